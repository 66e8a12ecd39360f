"""MMLU's questions, from the folder in `TACIT_DATA` or else from the Hugging Face Hub."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.common.files import data_dir
from tacit.common.records import read_rows

REPOSITORY = "cais/mmlu"
REVISION = "c30699e8356da336a370243923dbaf21066bb9fe"
LETTERS = ("A", "B", "C", "D")

Question = dict[str, Any]


class MMLUUnavailable(TacitError):
    """Neither source can be had. A source that is there but damaged is a plain `TacitError`."""


def load_subject(subject: str) -> tuple[list[Question], list[Question]]:
    """A subject's five examples, and its test questions."""
    folder = data_dir()
    if folder and (folder / "mmlu").is_dir():
        examples, questions = (
            _read(folder / "mmlu" / subject / f"{split}.jsonl") for split in ("dev", "test")
        )
        return examples, questions
    import datasets

    try:
        splits = datasets.load_dataset(REPOSITORY, subject, revision=REVISION)
    except Exception as error:  # The Hub's client has many ways of saying that it is out of reach.
        raise MMLUUnavailable(
            f"MMLU could not be downloaded from {REPOSITORY} ({type(error).__name__})"
            + (f", and {folder} has no folder mmlu" if folder else "")
            + ". Connect to huggingface.co, or set TACIT_DATA to a folder that holds "
            "mmlu/<subject>/dev.jsonl and test.jsonl."
        ) from error
    examples, questions = (
        [_question(REPOSITORY, row) for row in splits[split]] for split in ("dev", "test")
    )
    return examples, questions


def _read(path: Path) -> list[Question]:
    if not path.is_file():
        raise TacitError(f"{path} is missing. Add it, or unset TACIT_DATA to download MMLU.")
    return [_question(f"{path}, line {row.line}", row.values) for row in read_rows(path, ())]


def _question(source: str, row: Mapping[str, Any]) -> Question:
    question, choices = row.get("question"), row.get("choices")
    answer = str(row.get("answer")).strip().upper().removesuffix(".0")
    indices = {name: n for n, letter in enumerate(LETTERS) for name in (letter, str(n))}
    four = isinstance(choices, list) and len(choices) == len(LETTERS)
    if not (isinstance(question, str) and question and choices and four and answer in indices):
        raise TacitError(
            f"{source}: a question needs `question` (text), `choices` (a list of four) "
            "and `answer` (0 to 3, or A to D)."
        )
    return {"question": question.strip(), "choices": choices, "target": indices[answer]}
