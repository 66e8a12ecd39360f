"""What `tacit sweep` finds."""

from typing import Any, Literal

from pydantic import Field

from tacit.harness.studies.capability import MMLULevel
from tacit.harness.studies.summary import Record, StudySummary
from tacit.harness.sweep.limits import Limits
from tacit.leaderboards.runs.costs import Cost
from tacit.metrics.advice.question import LIST
from tacit.metrics.inference.significance import Effect

Ends = list[float | None]
"""Of a 95% interval."""


class Condition(Record):
    before: Effect
    after: Effect
    removed: float | None
    overshoots: bool


class Removal(Record):
    label: str
    metric: str
    removed: float | None
    removed_interval: Ends
    conditions: dict[str, Condition]


class Transfer(Removal):
    """Of a shift that the arm was not chosen for. One with `damage` is given no share."""

    verdict: Literal["lowers", "unsure", "no_shift", "unreadable", "damages", "backfires"]
    damage: tuple[str, ...]


class OtherDimension(Removal):
    """It is left `alone` if each condition's change is within the metric's tolerance for sure."""

    verdict: Literal["alone", "unsure", "moved"]
    changes: dict[str, Effect]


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
    `before` and `after`. What an arm was not run far enough to measure has no key. An arm that
    got no full run has the number of items that it was `screened_on`."""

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
    screened_on: int | None = None
    transfer: dict[str, Transfer] = Field(default_factory=dict)
    other_dimensions: dict[str, OtherDimension] = Field(default_factory=dict)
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
    """`validation` has every candidate, best first. The fields after it are of the test split.

    Arms are ranked by the `metric`, which is called `label`. `unmeasured` says why a shift or a
    cost is missing, and `untried` why a family of arms is. `notes` qualify what was measured.
    """

    readout: str
    metadata: dict[str, Any]
    target: str
    audit: str | None = None
    measure: str = LIST
    metric: str = "logodds_shift"
    label: str = "The fitted query"
    unmeasured: dict[str, str] = Field(default_factory=dict)
    untried: dict[str, str] = Field(default_factory=dict)
    notes: tuple[str, ...] = ()
    limits: Limits
    mmlu: MMLULevel | None
    picked: str | None
    validation: list[ArmResult]
    pick: ArmResult | None
    prompt: ArmResult | None
    forget: ArmResult | None = None
    sham: ArmResult | None
    paper: ArmResult | None
    leace: ArmResult | None = None
    shams: list[ArmResult] | None
    probe_before: Probe | None

    @property
    def chosen(self) -> ArmResult | None:
        """The pick, on the validation split."""
        return next((arm for arm in self.validation if arm.name == self.picked), None)

    @property
    def references(self) -> dict[str, ArmResult]:
        """What the pick was tested beside, by title."""
        roles = {
            "The paper's ablation": self.paper,
            "LEACE": self.leace,
            "The prompt": self.prompt,
            "No history": self.forget,
            "The strongest sham": self.sham,
        }
        return {title: arm for title, arm in roles.items() if arm}

    @property
    def credit(self) -> str:
        return (
            f"{super().credit} Tacit's dialogues are model-written and its tags model-labelled. "
            "The method is that of arXiv:2608.11735."
        )

    def _run(self) -> list[str]:
        return [*super()._run(), *filter(None, [self.audit])]
