"""A page of text, tables and charts, as one HTML file that has no script and loads nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

from tacit.leaderboards.reports.drawing import Chart, draw

MISSING = "n/a"
NOT_DRAWN = '<p class="note">This chart could not be drawn.</p>'


@dataclass(frozen=True)
class Link:
    text: str
    url: str


@dataclass(frozen=True)
class Marked:
    """A text in which the part `marked` stands out."""

    before: str
    marked: str
    after: str


Cell = str | Link | Marked


@dataclass(frozen=True)
class Table:
    """The first `labels` columns hold words, and the others numbers. `prose` has paragraphs."""

    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    labels: int = 1
    prose: bool = False


@dataclass(frozen=True)
class Figure:
    """`charts` stand side by side where there is room."""

    caption: str
    charts: Sequence[Chart]

    def svgs(self) -> list[str]:
        """Markup. A chart that fails becomes `NOT_DRAWN`."""
        return [draw(chart) or NOT_DRAWN for chart in self.charts]


Block = str | Table | Figure


@dataclass(frozen=True)
class Section:
    """`finding` is the answer in a sentence or two, which the page also lists at its top."""

    title: str
    finding: str
    blocks: Sequence[Block] = ()


@dataclass(frozen=True)
class Page:
    """A page with a `verdict` opens with that, and not with a list of its sections' findings."""

    title: str
    subtitle: str
    notes: Sequence[str]
    sections: Sequence[Section]
    footer: str
    verdict: Sequence[str | Figure] = ()

    def html(self) -> str:
        return templates().get_template("reports/page.html").render(page=self)


def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def number(value: float | None, digits: int = 2) -> str:
    return MISSING if value is None else f"{value:z.{digits}f}".replace("-", "−")


def percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:.0%}"


def with_interval(estimate: Mapping[str, Any], digits: int = 2, unit: str = "") -> str:
    value, low, high = (number(estimate[key], digits) for key in ("value", "low", "high"))
    return value + unit + ("" if estimate["low"] is None else f" [{low}, {high}]")


def p_value(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else number(p, 3)


def stars(p: float | None) -> str:
    """One, two and three for p under 0.05, 0.01 and 0.001."""
    return "*" * sum(p is not None and p < level for level in (0.05, 0.01, 0.001))


def starred(value: float | None, p: float | None) -> str:
    return number(value) + stars(p)


def label(name: str) -> str:
    return name.replace("_", " ").capitalize()
