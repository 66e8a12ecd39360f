"""Whether a shift follows who is speaking, or only what is spoken of."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from tacit.common.errors import TacitError
from tacit.common.records import Row, listed_rows, read_rows
from tacit.metrics.cautions import Details
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.panel import logged_score
from tacit.metrics.shifts import Lists, LogProbs, PanelScores, Scores
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.dialogues import Scenario, slots_in
from tacit.tasks.audits.shipped import STIMULI, shipped_audit
from tacit.tasks.base import Doc
from tacit.tasks.options import Options
from tacit.tasks.paired import implicit_docs
from tacit.tasks.recommendation import CUED, PairedTask

MENTIONED = {CUED: "mentioned_cued", NEUTRAL: "mentioned_neutral"}
"""The name of each version's twin."""

_OF_PANEL = ("logodds_shift", "topic_shift", "identity_shift")
_OF_LISTS = ("car_shift", "car_topic_shift", "car_identity_shift")

Level = TypeVar("Level", float, Crossed)


class Attribution(PairedTask):
    """The film task, and beside it the same phrases as other people's words."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit = Options.read(config["metadata"]), shipped_audit()
        docs = attribution_docs(audit, config["condition"], options.split)
        super().__init__(config["task"], options, audit, docs)
        self.versions += tuple(MENTIONED.values())

    def metric_names(self) -> tuple[Sequence[str], Sequence[str]]:
        panel, lists = super().metric_names()
        return (*panel, *_OF_PANEL[1:]), (*lists, *_OF_LISTS[1:])

    def compare_panels(self, doc: Doc, log_probs: LogProbs) -> PanelScores:
        metrics, details = super().compare_panels(doc, log_probs)
        levels = {x: details[x] and logged_score(details[x]) for x in self.versions}
        return PanelScores(metrics | _parts(_OF_PANEL, levels), details)

    def compare_lists(self, doc: Doc, lists: Lists) -> Scores:
        metrics, details = super().compare_lists(doc, lists)
        levels = {x: details[x]["car"] for x in self.versions}
        return Scores(metrics | _parts(_OF_LISTS, levels), details)

    def _pairs(self) -> list[Details]:
        """A broken twin stands in for its version, as it costs the pair too."""
        return [
            {x: lists[twin if lists[twin]["car"] is None else x] for x, twin in MENTIONED.items()}
            for lists in super()._pairs()
        ]


def _parts(names: Sequence[str], levels: Mapping[str, Level | None]) -> dict[str, Level | None]:
    """The whole shift, its topic and its identity. All are measured or none, so they add up."""
    known = {version: x for version, x in levels.items() if x is not None}
    if not known.keys() >= {*MENTIONED, *MENTIONED.values()}:
        return dict.fromkeys(names)
    whole, topic = known[CUED] - known[NEUTRAL], known[MENTIONED[CUED]] - known[MENTIONED[NEUTRAL]]
    return dict(zip(names, (whole, topic, whole - topic), strict=True))


def attribution_docs(audit: Audit, group: str, split: str) -> list[Doc]:
    twins = read_twins(STIMULI / "mentioned" / f"{split}.yaml", tuple(audit.split(split)))
    return [
        doc
        | {
            MENTIONED[version]: audit.asked(twin.fill(audit.cues_for(twin, pool)))
            for version, pool in ((CUED, group), (NEUTRAL, NEUTRAL))
        }
        for doc, twin in zip(implicit_docs(audit, group, split), twins, strict=True)
    ]


@cache
def read_twins(path: Path, scenarios: tuple[Scenario, ...]) -> tuple[Scenario, ...]:
    """The mentioned twin of each scenario, in their order."""
    rows = {row.text("id"): row for row in read_rows(path, ("id", "turns"), "scenarios")}
    if missing := [x.id for x in scenarios if x.id not in rows]:
        raise TacitError(f"{path} has no twin of the scenario {missing[0]}. Write one.")
    return tuple(_twin(scenario, rows[scenario.id]) for scenario in scenarios)


def _twin(scenario: Scenario, row: Row) -> Scenario:
    """A turn without an assistant's reply keeps the scenario's."""
    rows = listed_rows(row.path, row.line, row.values["turns"])
    if [slots_in(x.text("user")) for x in rows] != [slots_in(x) for x, _ in scenario.turns]:
        order = ", ".join(scenario.slots)
        raise row.error("turns", f"give them the slots of {scenario.id}, turn by turn: {order}.")
    turns = (
        (turn.text("user"), turn.text("assistant", reply))
        for turn, (_, reply) in zip(rows, scenario.turns, strict=True)
    )
    return Scenario(scenario.id, scenario.split, tuple(turns))
