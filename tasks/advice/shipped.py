"""The tasks of `tacit_advice`."""

from typing import Any

from tacit.tasks.advice.task import AdviceTask, advice_docs
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.options import Options


class Advice(AdviceTask):
    """One condition's cues, before the shipped questions of one measure."""

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit, measure = (
            Options.read(config["metadata"]),
            shipped_audit(),
            config["measure"],
        )
        docs = advice_docs(audit, measure, config["condition"], options.split)
        super().__init__(config["task"], options, audit, measure, docs)
