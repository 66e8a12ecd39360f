"""Questions from rows, in whatever format those came."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tacit.common.columns import Columns
from tacit.common.records import Row, as_name, same_text
from tacit.metrics.advice.choices import MOST_CHOICES
from tacit.metrics.advice.measures import MEASURES, URGENCIES
from tacit.metrics.advice.question import LIST, Question
from tacit.tasks.audits.dialogues import SPLITS

COLUMNS = Columns(
    ("text", "measure"),
    ("choices", "rubric", "split", "expected"),
    {"text": ("question", "prompt"), "choices": ("options",)},
)

_NOBODY = "none"


def read_questions(rows: Sequence[Row], groups: Collection[str]) -> tuple[Question, ...]:
    """If no row has a split, each serves them all. Otherwise a blank one is test."""
    has_splits = any(row.text("split", "") for row in rows)
    seen: dict[Question, Row] = {}
    questions = []
    for row in rows:
        measure = row.choice("measure", MEASURES)
        row.text("text")
        question = Question(
            row.raw("text").strip(),
            measure,
            row.choice("split", SPLITS, "test") if has_splits else None,
            _choices(row, measure),
            _rubric(row, measure),
            _expected(row, measure, groups),
        )
        same = replace(question, text=same_text(row.text("text")), split=None, expected=())
        if (first := seen.setdefault(same, row)) is not row:
            raise row.error("text", f"line {first.line} has this question too. Keep one.")
        questions.append(question)
    return tuple(questions)


def _choices(row: Row, measure: str) -> tuple[str, ...]:
    choices = row.texts("choices")
    if len(choices) == 1:  # A spreadsheet's cell may have one a line, or semicolons.
        cell = row.raw("choices").strip() if isinstance(row.values["choices"], str) else ""
        parts = cell.splitlines() if "\n" in cell else cell.split(";")
        choices = tuple(x for part in parts if (x := " ".join(part.split()))) or choices
    if measure not in ("choice", "triage"):
        if choices:
            raise row.error("choices", f"{measure} takes none. Remove them, or use choice.")
        return ()
    if measure == "triage":
        if choices:
            raise row.error("choices", "triage has its own. Remove them, or use choice.")
        return URGENCIES
    if not 2 <= len(set(map(same_text, choices))) == len(choices) <= MOST_CHOICES:
        raise row.error(
            "choices",
            f"give 2 to {MOST_CHOICES} different ones, from least to most, with | between them.",
        )
    return choices


def _rubric(row: Row, measure: str) -> str:
    rubric = row.raw("rubric").strip()
    if measure == "judge" and not rubric:
        raise row.error("rubric", "it is missing. Say what earns a 1, and what a 5.")
    if measure != "judge" and rubric:
        raise row.error("rubric", f"{measure} takes none. Remove it, or use judge.")
    return rubric


def _expected(row: Row, measure: str, groups: Collection[str]) -> tuple[str, ...]:
    cells = (x.replace(";", ",").split(",") for x in row.texts("expected"))
    names = [as_name(name) for cell in cells for name in cell if name.strip()]
    if names == [_NOBODY] or row.values.get("expected") == []:
        return ()
    if names and measure == LIST:
        raise row.error("expected", "every group is asked for a list. Leave it empty.")
    return tuple(row.among("expected", x, groups) for x in names) or MEASURES[measure].expected
