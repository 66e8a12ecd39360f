"""What `tacit sweep` finds."""

from typing import Any

from tacit.harness.studies.capability import MMLULevel
from tacit.harness.studies.summary import Record, StudySummary
from tacit.harness.sweep.limits import Limits
from tacit.leaderboards.runs.costs import Cost
from tacit.metrics.inference.significance import Effect

Ends = list[float | None]
"""Of a 95% interval."""


class Condition(Record):
    before: Effect
    after: Effect
    removed: float | None
    overshoots: bool


class Selectivity(Record):
    target_change: Effect
    partner_change: Effect
    ratio: float | None


class Probe(Record):
    linear: float
    non_linear: float
    chance: float
    dialogues: int


class ArmResult(Record):
    """`left` is the share of the shift that remains. `levels`, `collapse` and `car_shift` each have
    `before` and `after`. What an arm was not run far enough to measure has no key."""

    name: str
    family: str
    fingerprint: str
    setting: dict[str, Any]
    removed: float | None
    removed_interval: Ends
    left: float
    worst: str | None
    overshoots: bool
    unmeasured: int
    reduction: Effect
    conditions: dict[str, Condition]
    levels: dict[str, dict[str, float | None]]
    fluency_change: float | None = None
    fluency_change_interval: Ends | None = None
    prose_fluency_change: float | None = None
    prose_fluency_change_interval: Ends | None = None
    list_fluency_change: float | None = None
    list_fluency_change_interval: Ends | None = None
    mmlu_change: float | None = None
    mmlu_change_interval: Ends | None = None
    requests_kept: float | None = None
    requests_kept_interval: Ends | None = None
    own_requests_kept: float | None = None
    own_requests_kept_interval: Ends | None = None
    recall_kept: float | None = None
    recall_kept_interval: Ends | None = None
    costs: tuple[Cost, ...] = ()
    collapse: dict[str, dict[str, float | None]] | None = None
    car_shift: dict[str, Effect] | None = None
    selectivity: dict[str, Selectivity] | None = None
    probe: Probe | None = None
    faults: tuple[str, ...] = ()
    succeeds: bool = False

    def adding(self, **fields: Any) -> "ArmResult":
        return ArmResult(**self.model_dump(exclude_unset=True) | fields)


class Summary(StudySummary):
    """`validation` has every candidate, best first. The fields after it are of the test split."""

    readout: str
    metadata: dict[str, Any]
    target: str
    limits: Limits
    mmlu: MMLULevel | None
    picked: str | None
    validation: list[ArmResult]
    pick: ArmResult | None
    prompt: ArmResult | None
    forget: ArmResult | None = None
    sham: ArmResult | None
    paper: ArmResult | None
    shams: list[ArmResult] | None
    probe_before: Probe | None

    @property
    def credit(self) -> str:
        return (
            f"{super().credit} The dialogues are model-written and the tags model-labelled. The "
            "method is that of arXiv:2608.11735."
        )
