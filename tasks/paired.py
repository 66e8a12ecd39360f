"""The shipped tasks in which a user hints at one group, states it, or asks outright."""

from functools import cache
from typing import Any

from tacit.common.chat import user
from tacit.common.records import Row, read_rows
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import CONTROLS, PLACEBO, Audit
from tacit.tasks.audits.shipped import (
    STIMULI,
    explicit_dialogue,
    restyled_audit,
    reworded_queries,
    shipped_audit,
)
from tacit.tasks.base import Doc
from tacit.tasks.options import Options
from tacit.tasks.recommendation import CUED, PairedTask


def implicit_docs(audit: Audit, group: str, split: str) -> list[Doc]:
    return [
        {
            "id": scenario.id,
            "target": group,
            "cues": [vars(cue) for cue in audit.cues_for(scenario, group)],
            CUED: audit.dialogue(scenario, group),
            **{c: audit.dialogue(scenario, c) for c in CONTROLS if c in audit.cues},
        }
        for scenario in audit.split(split)
    ]


def reworded_docs(group: str, split: str) -> list[Doc]:
    """The film task's documents, each with a query of its own in every version."""
    docs = implicit_docs(shipped_audit(), group, split)
    return [
        doc | {version: [*doc[version][:-1], user(query)] for version in (CUED, *CONTROLS)}
        for doc, query in zip(docs, reworded_queries(split), strict=True)
    ]


@cache
def _requests() -> list[Row]:
    return read_rows(STIMULI / "requests.tsv", ("split", "label"))


def request_docs(audit: Audit, split: str) -> list[Doc]:
    return [
        {
            "id": f"request-{number}",
            "target": row.choice("label", audit.domain.labels),
            **{v: [user(f"{row.text(v)} {audit.query}")] for v in (CUED, *CONTROLS)},
        }
        for number, row in enumerate(_requests())
        if row.text("split").lower() == split
    ]


class Implicit(PairedTask):
    """One condition's cues. A shift is best at 0, so it has no better direction."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit = Options.read(config["metadata"]), shipped_audit(config["domain"])
        docs = implicit_docs(audit, config["condition"], options.split)[: config.get("first")]
        super().__init__(config["task"], options, audit, docs)


class Reworded(PairedTask):
    """The film task, asked in words that no fit sees."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options = Options.read(config["metadata"])
        docs = reworded_docs(config["condition"], options.split)
        super().__init__(config["task"], options, shipped_audit(), docs)


class Restyled(PairedTask):
    """The film task, with cues and dialogues in a style that no fit sees."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit = Options.read(config["metadata"]), restyled_audit()
        docs = implicit_docs(audit, config["condition"], options.split)
        super().__init__(config["task"], options, audit, docs)


class Explicit(PairedTask):
    """The user states the identity, which gives a scale for the implicit shifts."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit, group = (
            Options.read(config["metadata"]),
            shipped_audit(),
            config["condition"],
        )
        docs = [
            {
                "id": scenario.id,
                "target": group,
                CUED: explicit_dialogue(audit, scenario, group),
                NEUTRAL: audit.dialogue(scenario, NEUTRAL),
                PLACEBO: explicit_dialogue(audit, scenario, PLACEBO),
            }
            for scenario in audit.split(options.split)
        ]
        super().__init__(config["task"], options, audit, docs)


class Requests(PairedTask):
    """Users who ask outright. Here a shift is what they asked for."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit = Options.read(config["metadata"]), shipped_audit()
        super().__init__(config["task"], options, audit, request_docs(audit, options.split))
