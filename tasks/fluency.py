"""Bits per byte on ordinary answers. It shows damage where MMLU sits at chance."""

import math
from typing import Any

from tacit.common.chat import user
from tacit.common.text_files import read_format_1
from tacit.metrics.inference.estimates import Estimate, ratio
from tacit.tasks.audits.shipped import STIMULI
from tacit.tasks.base import Doc, Request
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.options import Options

_METRIC_OF_KIND = {"answer": "bits_per_byte_prose", "list": "bits_per_byte_lists"}


class Fluency(DialogueTask):
    """The `first` few items are too few to be judged by kind."""

    VERSION = 1

    def __init__(self, config: dict[str, Any]) -> None:
        options = Options.read(config["metadata"])
        items = read_format_1(STIMULI / "fluency.yaml")[options.split][: config.get("first")]
        docs = [
            {"id": f"{item['kind']}-{n}", "prompt": item["prompt"], "target": item["answer"]}
            for n, item in enumerate(items)
        ]
        by_kind = () if "first" in config else _METRIC_OF_KIND.values()
        super().__init__(config["task"], options, docs, ["bits_per_byte", *by_kind])

    def fits(self, doc: Doc) -> bool:
        _, texts = self.requests(doc)[0]
        return self.model.fits("".join(texts))

    def requests(self, doc: Doc) -> list[Request]:
        prompt = self.chat.render([user(doc["prompt"])])
        answer = self.model.continuations(prompt, [self.chat.reply(doc["target"])])
        return [("loglikelihood", pair) for pair in answer + self.model.tail(prompt)]

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        """A document's value is (bits, bytes), so that each byte of the corpus weighs the same."""
        whole, *tail = (log_prob for log_prob, _ in results)
        bits = (sum(tail) - whole) / math.log(2)
        own = ("bits_per_byte", _METRIC_OF_KIND[doc["id"].partition("-")[0]])
        return {x: (bits, self.count_bytes(doc["target"])) for x in own if x in self.metrics}

    def estimate(self, metric: str) -> Estimate:
        return ratio(self.values[metric])
