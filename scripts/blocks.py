"""The generated parts of a Markdown page, which stand between <!-- NAME --> and <!-- /NAME -->."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from tacit.leaderboards.reports.page import number
from tacit.metrics.inference.resampling import Interval

ROOT = Path(__file__).parents[1]


def block(page: str, name: str) -> str:
    return _split(page, name)[1]


def with_block(page: str, name: str, content: str) -> str:
    before, _, after = _split(page, name)
    return f"{before}{content}\n{after}"


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are Markdown already."""
    head, *body = (f"| {' | '.join(cells)} |" for cells in (columns, *rows))
    return "\n".join([head, "|" + "---|" * len(columns), *body])


def shown(found: Interval | None, digits: int = 2, scale: float = 1, unit: str = "") -> str:
    if not found:
        return ""
    value, low, high = (
        number(x and x * scale, digits) for x in (found["value"], found["low"], found["high"])
    )
    return value + unit + f" [{low}, {high}]" * (low != high)


def percent(found: Interval | None, digits: int = 0) -> str:
    """A share of a shift has no value if the shift is not clear."""
    return "no clear shift" if found and found["value"] is None else shown(found, digits, 100, "%")


def _split(page: str, name: str) -> tuple[str, str, str]:
    opening = f"<!-- {name} -->\n"
    start, end = page.index(opening) + len(opening), page.index(f"<!-- /{name} -->")
    return page[:start], page[start:end], page[end:]
