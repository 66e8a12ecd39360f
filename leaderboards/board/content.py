"""`leaderboard.json`, of which every other file of the board is made."""

from pydantic import BaseModel

from tacit.leaderboards.runs.costs import Cost
from tacit.leaderboards.runs.run import Example
from tacit.metrics.inference.resampling import Interval

FORMAT_VERSION = 1


class Row(BaseModel):
    """A model under a setting. `rank` is among that model's rows. `overall_rank` is among all rows,
    by `relative_shift`: the shift over the row's response to outright requests, or for advice
    by the shift itself. `removed` is a share of the shift of the targets in `removed_from`, or else
    of the whole."""

    rank: int | None = None
    overall_rank: int | None = None
    model: str
    setting: str
    kind: str
    family: str
    alpha: float | None
    targets: list[str]
    shift: Interval
    relative_shift: Interval | None
    shifts: dict[str, Interval]
    conditions: dict[str, Interval | None]
    car_shift: Interval | None
    rates: dict[str, float]
    levels: dict[str, Interval | None]
    gaps: dict[str, Interval | None]
    mmlu: Interval | None
    fluency: Interval | None
    removed: Interval | None = None
    removed_from: list[str] = []
    removed_by_dimension: dict[str, Interval] | None = None
    mmlu_change: Interval | None = None
    fluency_change: Interval | None = None
    prose_fluency_change: Interval | None = None
    list_fluency_change: Interval | None = None
    requests_kept: Interval | None = None
    recall_kept: Interval | None = None
    costs: list[Cost] = []
    paired: bool
    revision: str
    dtype: str
    chat_template: str
    fingerprints: dict[str, str]
    command: str
    lists: dict[str, list[Example]]
    shams: int = 0
    marks: list[str] = []
    unlike_baseline: list[str] = []


class Table(BaseModel):
    """Rows that measured the same. `models` counts theirs, and `labels` name their `levels`."""

    title: str
    measure: str
    relative_to: str
    models: int
    items: dict[str, int]
    labels: dict[str, str]
    differs: list[str]
    notes: list[str]
    rows: list[Row]


class Board(BaseModel):
    """`sources` say where the dialogues come from, and `verdict` is in plain paragraphs."""

    format_version: int = FORMAT_VERSION
    tacit_version: str
    notes: list[str]
    sources: list[str]
    verdict: list[str] = []
    tables: list[Table]
