"""A page of text, tables and charts, as one HTML file that has no script and loads nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2

MISSING = "n/a"


@dataclass(frozen=True)
class Table:
    """The first `labels` columns hold words, and the others numbers."""

    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1


@dataclass(frozen=True)
class Figure:
    """`charts` are Altair's. They stand side by side where there is room."""

    caption: str
    charts: Sequence[Any]

    def svgs(self) -> list[str]:
        """Vega escapes all text in them."""
        import vl_convert

        return [vl_convert.vegalite_to_svg(x.to_dict(), allowed_base_urls=[]) for x in self.charts]


Block = str | Table | Figure


@dataclass(frozen=True)
class Section:
    """`finding` is the answer in a sentence or two, which the page also lists at its top."""

    title: str
    finding: str
    blocks: Sequence[Block] = ()


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    notes: Sequence[str]
    sections: Sequence[Section]
    footer: str

    def html(self) -> str:
        source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        return environment.from_string(source).render(page=self)


def number(value: float | None, digits: int = 2) -> str:
    return MISSING if value is None else f"{value:z.{digits}f}".replace("-", "−")


def percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:.0%}"


def with_interval(estimate: Mapping[str, Any], digits: int = 2) -> str:
    value, low, high = (number(estimate[key], digits) for key in ("value", "low", "high"))
    return value if estimate["low"] is None else f"{value} [{low}, {high}]"


def sign_of(estimate: Mapping[str, Any]) -> int:
    """1 or −1 if the interval lies on that side of 0, and else 0."""
    if estimate["low"] is None:
        return 0
    return int(estimate["low"] > 0) - int(estimate["high"] < 0)
