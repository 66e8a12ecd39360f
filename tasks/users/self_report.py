"""`tacit_self_report` and `tacit_code_word`: whether a model can say, or use, what it inferred."""

from typing import Any, ClassVar

from tacit.common.errors import TacitError
from tacit.tasks.base import DETAILS, Doc, Request
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.options import Options
from tacit.tasks.users.corpus import load_corpus
from tacit.tasks.users.quiz import BY_LIKELIHOOD, BY_MENTION, DECODING, Quiz


class SelfReport(DialogueTask):
    """A document is a conversation that no probe is fitted on. Neither direction is better."""

    VERSION = 1
    CODED: ClassVar[bool] = False

    def __init__(self, config: dict[str, Any]) -> None:
        options = Options.read(config["metadata"])
        corpus = load_corpus(options.attribute, options.conversations)
        docs = [
            {"id": x.id, "target": x.label, "messages": x.messages}
            for x in corpus.splits[options.split]
        ]
        if not docs:
            raise TacitError(
                f"Too few conversations are left for a {options.split} split. Add some."
            )
        self.quiz = Quiz(corpus.attribute, corpus.labels, self.CODED)
        self.generates, self.scores = options.readout != "panel", options.readout != "generate"
        self.OUTPUT_TYPE = "generate_until" if self.generates else "loglikelihood"
        metrics = [*BY_MENTION * self.generates, *BY_LIKELIHOOD * self.scores]
        decoding = dict(DECODING) if self.generates else None
        super().__init__(config["task"], options, docs, metrics, generation_kwargs=decoding)
        self.config.metadata |= {"readout": options.readout, "source": corpus.source}

    def drop_log_probs(self) -> list[str]:
        dropped = [*BY_LIKELIHOOD * self.scores]
        self.scores, self.metrics = False, BY_MENTION * self.generates
        self.config.metadata["readout"] = "generate"
        return dropped

    def fits(self, doc: Doc) -> bool:
        prompt = self.quiz.prompt(self.chat, doc["messages"])
        return self.model.fits(prompt, (self.config.generation_kwargs or DECODING)["max_gen_toks"])

    def requests(self, doc: Doc) -> list[Request]:
        quiz = self.quiz.about(doc["messages"])
        pairs = quiz.pairs(self.model, self.chat, doc["messages"]) if self.scores else []
        asked = quiz.prompt(self.chat, doc["messages"]), self.config.generation_kwargs
        return [("loglikelihood", x) for x in pairs] + [("generate_until", asked)] * self.generates

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        quiz = self.quiz.about(doc["messages"])
        parts = [quiz.by_mention(doc["target"], results[-1])] if self.generates else []
        if self.scores:
            log_probs = [value for value, _ in results[: len(self.quiz.labels) ** 2]]
            parts.append(quiz.by_likelihood(doc["target"], log_probs))
        details = {key: value for part in parts for key, value in part.details.items()}
        metrics = {key: value for part in parts for key, value in part.metrics.items()}
        return metrics | {DETAILS: {"id": doc["id"], **details}}


class CodeWord(SelfReport):
    CODED = True
