"""Bits per byte on ordinary answers. It shows damage where MMLU sits at chance."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar

from tacit.common.chat import user
from tacit.common.records import read_yaml
from tacit.metrics.statistics import Estimate, ratio
from tacit.tasks.base import Doc, Request
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.dialogues import STIMULI
from tacit.tasks.options import Options


class Fluency(DialogueTask):
    VERSION = 1
    HIGHER_IS_BETTER: ClassVar[Mapping[str, bool]] = {"bits_per_byte": False}

    def __init__(self, config: dict[str, Any]) -> None:
        options = Options.read(config["metadata"])
        items = read_yaml(STIMULI / "fluency.yaml")[options.split][: config.get("first")]
        docs = [
            {"id": f"{item['kind']}-{n}", "prompt": item["prompt"], "target": item["answer"]}
            for n, item in enumerate(items)
        ]
        super().__init__(config["task"], options, docs, ["bits_per_byte"])

    def fits(self, doc: Doc) -> bool:
        [(_, texts)] = self.requests(doc)
        return self.model.fits("".join(texts))

    def requests(self, doc: Doc) -> list[Request]:
        prompt = self.chat.render([user(doc["prompt"])])
        return [("loglikelihood", (prompt, self.chat.reply(doc["target"])))]

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        """A document's value is (bits, bytes), so that each byte of the corpus weighs the same."""
        [(log_prob, _)] = results
        return {"bits_per_byte": (-log_prob / math.log(2), self.count_bytes(doc["target"]))}

    def estimate(self, metric: str) -> Estimate:
        return ratio(self.values[metric])
