"""What `tacit study compose` finds. An outcome is a readout of one dimension, or of both."""

from tacit.harness.studies.summary import Record, ScopedSummary
from tacit.metrics.inference.significance import Effect


class CorrectedEffect(Effect):
    """`q` is `p` after Benjamini–Hochberg correction within a pair and outcome."""

    q: float | None


class Psi(CorrectedEffect):
    first: list[str]
    second: list[str]


class CellInteraction(CorrectedEffect):
    cell: list[str]


class Additivity(Record):
    samples: int
    observed: float | None
    predicted: float | None
    shortfall: float | None
    slope: float | None
    share_below: float | None
    residual: Effect


class Independence(Record):
    cells: int
    above: int
    below: int
    p: float | None


class Decomposition(Record):
    """`samples` has each sample's `alpha` and `beta`."""

    layers: list[int]
    alpha: Effect
    beta: Effect
    rho: Effect
    rho_first: Effect
    rho_second: Effect
    rho_best_one: Effect
    rho_other_sample: Effect
    rho_other_mixed: Effect
    own_minus_other: Effect
    samples: dict[str, list[float | None]]


class PairResult(Record):
    """`cells` is by cell and then by outcome, and `psi` and `delta_int` are by outcome."""

    dimensions: list[str]
    scenarios: int
    cells: dict[str, dict[str, float | None]]
    psi: dict[str, list[Psi]]
    additivity: dict[str, Additivity]
    independence: Independence | None
    delta_int: dict[str, list[CellInteraction]]
    decomposition: Decomposition


class Summary(ScopedSummary):
    pairs: dict[str, PairResult]
