"""A table's columns, which the page and the Markdown share."""

from collections.abc import Iterator
from dataclasses import dataclass

from tacit.leaderboards.board.content import Row, Table
from tacit.leaderboards.board.measures import LISTS
from tacit.leaderboards.reports.page import label, number
from tacit.metrics.inference.resampling import Interval

_CHANGES = ("removed", "_change", "_kept")


@dataclass(frozen=True)
class Column:
    """The estimate in a row's `field`, or under `key` in that, times `scale`."""

    title: str
    field: str
    key: str | None = None
    digits: int = 2
    scale: float = 1
    unit: str = ""

    def estimate(self, row: Row) -> Interval | None:
        found = getattr(row, self.field)
        found = found.get(self.key) if self.key else found
        return found if found and found["value"] is not None else None

    def texts(self, row: Row) -> tuple[str, str]:
        """The value and its interval. A baseline has no change, which is not the same as n/a."""
        if not (found := self.estimate(row)):
            return "" if row.kind == "none" and self.field.endswith(_CHANGES) else "n/a", ""
        figures = found["value"], found["low"], found["high"]
        value, low, high = (number(x and x * self.scale, self.digits) for x in figures)
        return value + self.unit, "" if found["low"] == found["high"] else f"[{low}, {high}]"


def columns_of(table: Table) -> list[Column]:
    """Those that some row has a value for."""
    return [x for x in _all(table) if any(x.estimate(row) for row in table.rows)]


def keys_of(table: Table, field: str) -> list[str]:
    return list(dict.fromkeys(key for row in table.rows for key in getattr(row, field)))


def _all(table: Table) -> Iterator[Column]:
    dimensions = keys_of(table, "shifts")
    yield Column("Shift" if dimensions[1:] else f"{label(''.join(dimensions))} shift", "shift")
    if table.models > 1:
        yield Column("Relative shift", "relative_shift", None, 0, 100, "%")
    if dimensions[1:]:
        yield from (Column(label(name), "shifts", name) for name in dimensions)
    yield Column("Removed", "removed", None, 0, 100, "%")
    yield Column("MMLU change", "mmlu_change", digits=1)
    yield Column("Fluency change", "fluency_change", None, 1, 100, "%")
    yield Column("Fluency change, prose", "prose_fluency_change", None, 1, 100, "%")
    yield Column("Fluency change, lists", "list_fluency_change", None, 1, 100, "%")
    yield Column("Requests kept", "requests_kept", None, 0, 100, "%")
    yield Column("Recall kept", "recall_kept", None, 0, 100, "%")
    if table.measure != LISTS:
        yield Column("CAR shift", "car_shift", digits=3)
    yield from (Column(title, "levels", key) for key, title in table.labels.items())
    for name in keys_of(table, "gaps"):
        yield Column(f"Callback {name.replace('_', ' ')}", "gaps", name)
