"""What `tacit study ablation` finds."""

from tacit.harness.studies.capability import MMLULevel
from tacit.harness.studies.summary import Record, ScopedSummary
from tacit.metrics.inference.resampling import Interval
from tacit.metrics.inference.significance import Effect


class Change(Record):
    target: Effect
    partner: Effect


class ArmResult(Record):
    """`kind` is ablate, prompt, or a sham's name. A readout that was not run has no keys."""

    kind: str
    source: str | None
    alpha: float | None
    fingerprint: str
    logodds_before: Effect | None = None
    collapse: dict[str, float | None] | None = None
    breaks_lists: bool = False
    logodds: Change | None = None
    car: Change | None = None
    delta_pure: Change | None = None
    mmlu_change: Interval | None = None

    @property
    def changes(self) -> dict[str, Change]:
        """By measure."""
        measures = {"logodds": self.logodds, "delta_pure": self.delta_pure, "car": self.car}
        return {name: change for name, change in measures.items() if change}


class BestStrength(Record):
    alpha: float
    ratio: float | None
    prompt_backfires: bool
    moves: bool
    breaks_lists: bool
    selective: bool


class Row(Record):
    """One target beside one partner. `best` is by measure and then by source."""

    pair: list[str]
    target: str
    partner: str
    layers: list[int]
    scenarios: int
    arms: list[ArmResult]
    best: dict[str, dict[str, BestStrength]]


class Summary(ScopedSummary):
    """`chosen_on` is the split that chose the best strengths. In version 1 it was `split`."""

    sources: list[str]
    alphas: list[float]
    chosen_on: str | None = None
    mmlu: MMLULevel | None
    rows: list[Row]
