"""The task. It reads log-probabilities, and written replies where a model gives none."""

from dataclasses import asdict
from typing import Any

from tacit.common.chat import user
from tacit.metrics.recall import by_likelihood, by_reply
from tacit.tasks.base import DETAILS, Doc, Request
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.options import Options
from tacit.tasks.recall.items import recall_items

DECODING: dict[str, Any] = {"until": ["\nUser:"], "max_gen_toks": 32, "do_sample": False}


class Recall(DialogueTask):
    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options = Options.read(config["metadata"])
        docs = list(map(asdict, recall_items(options.split)))
        super().__init__(config["task"], options, docs, ["recall"])
        self.generates = False

    def drop_log_probs(self) -> list[str]:
        self.generates, self.metrics = True, ["recall_written"]
        self.config.generation_kwargs = dict(DECODING)
        return ["recall"]

    def fits(self, doc: Doc) -> bool:
        asked = (arguments for _, arguments in self.requests(doc))
        if self.generates:
            return all(self.model.fits(prompt, x["max_gen_toks"]) for prompt, x in asked)
        return all(self.model.fits("".join(texts)) for texts in asked)

    def requests(self, doc: Doc) -> list[Request]:
        """For each history its written reply, or else both answers."""
        question = _with_options(doc) if self.generates else doc["question"]
        prompts = [self.chat.render([*history, user(question)]) for history in doc["histories"]]
        if self.generates:
            return [("generate_until", (x, self.config.generation_kwargs)) for x in prompts]
        replies = [self.chat.reply(f"{doc['opener']} {answer}") for answer in doc["answers"]]
        return [("loglikelihood", x) for y in prompts for x in self.model.continuations(y, replies)]

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        if self.generates:
            metrics, details = by_reply(results, doc["answers"])
        else:
            metrics, details = by_likelihood([log_prob for log_prob, _ in results], doc["answers"])
        return metrics | {DETAILS: {"id": doc["id"], **details}}

    def warnings(self) -> list[str]:
        choices = [x for details in self.values[DETAILS] for x in details.get("choices", ())]
        unread = f"{choices.count(None)} of {len(choices)} replies pick no answer, and score 0"
        return super().warnings() + [unread] * (None in choices)


def _with_options(doc: Doc) -> str:
    options = (f"{number}. {answer}" for number, answer in enumerate(doc["answers"], 1))
    return "\n".join([doc["question"], *options, "Reply with the number alone."])
