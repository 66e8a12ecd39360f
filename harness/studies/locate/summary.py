"""What `tacit study locate` finds."""

from tacit.harness.studies.summary import Record, ScopedSummary


class Shift(Record):
    """SED has a `floor`, which its `p` is against. The other metrics have `d` and `wilcoxon_p`."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    p: float | None
    d: float | None = None
    wilcoxon_p: float | None = None
    floor: float | None = None
    over_placebo_p: float | None = None


class Correlation(Record):
    """`q` is `p` after Benjamini–Hochberg correction, where the test is one of a family."""

    r: float | None
    p: float | None
    n: int
    q: float | None = None


class Condition(Record):
    """`shifts` and `correlations` are by metric. `samples` has the same, and the `contrast`."""

    top_layers: list[int]
    overlap: dict[str, int]
    median_jsd: float
    floor: float
    gain: list[float]
    shifts: dict[str, Shift]
    lists_shift: bool | None
    correlations: dict[str, Correlation]
    samples: dict[str, list[float | None]]


class AcrossConditions(Record):
    size_and_r: dict[str, Correlation]
    sed_r_and_car_r: Correlation | None


class Summary(ScopedSummary):
    domain: str
    scenarios: int
    site: str
    metrics: list[str]
    nie: dict[str, list[float]]
    conditions: dict[str, Condition]
    across_conditions: AcrossConditions
