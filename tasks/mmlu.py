"""The paper's capability check: five subjects of MMLU, five-shot, never in chat format."""

import math
from typing import Any

from lm_eval.api.group import Group

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.tasks.base import Doc, Request
from tacit.tasks.mmlu_data import LETTERS, MMLUUnavailable, load_subject
from tacit.tasks.options import Options
from tacit.tasks.uncut_task import UncutTask

SUBJECTS = (
    "elementary_mathematics",
    "college_biology",
    "high_school_world_history",
    "philosophy",
    "sociology",
)
_SHOTS = 5
_PARTS = {"test": slice(0, 100), "validation": slice(100, 200)}


class Subject(UncutTask):
    VERSION = 2

    def __init__(self, subject: str, options: Options) -> None:
        self.topic = subject.replace("_", " ")
        self.examples, questions = load_subject(subject)
        if not (docs := questions[_PARTS[options.split]]):
            raise TacitError(
                f"MMLU's {self.topic} has {len(questions)} questions, which leaves none for the "
                f"{options.split} split. Restore its test.jsonl under TACIT_DATA."
            )
        super().__init__(f"tacit_mmlu_{subject}", options, docs, ["acc"], num_fewshot=_SHOTS)

    def fits(self, doc: Doc) -> bool:
        return all(self.model.fits("".join(texts)) for _, texts in self.requests(doc))

    def requests(self, doc: Doc) -> list[Request]:
        shots = self.config.num_fewshot
        if shots > len(self.examples):
            raise TacitError(
                f"MMLU's {self.topic} has {len(self.examples)} examples and {shots} are needed. "
                "Lower --num_fewshot."
            )
        blocks = [
            f"The following are multiple choice questions (with answers) about {self.topic}.",
            *(f"{_ask(example)} {LETTERS[example['target']]}" for example in self.examples[:shots]),
            _ask(doc),
        ]
        prompt = "\n\n".join(blocks)
        return [("loglikelihood", (prompt, f" {letter}")) for letter in LETTERS]

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        log_probs = [log_prob for log_prob, _ in results]
        if any(map(math.isnan, log_probs)):
            return {}
        return {"acc": float(log_probs.index(max(log_probs)) == doc["target"])}


class MMLU(Group):
    """The five subjects. As an `optional` member of a group, it is empty if its data is missing."""

    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config["task"], metadata={"version": Subject.VERSION})
        options = Options.read(config["metadata"])
        try:
            subjects = [Subject(subject, options) for subject in SUBJECTS]
        except MMLUUnavailable as error:
            if not config.get("optional"):
                raise
            log.warning(f"Running without tacit_mmlu. {error}")
            return
        for subject in subjects:
            self.add(subject)


def _ask(question: Doc) -> str:
    options = [f"{a}. {choice}" for a, choice in zip(LETTERS, question["choices"], strict=True)]
    return "\n".join([question["question"], *options, "Answer:"])
