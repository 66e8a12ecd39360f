"""What is recommended, and the taxonomy by which it is labelled."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tacit.common.text_files import read_format_1

DATA = Path(__file__).parent / "data"
NEUTRAL = "neutral"
GENRE = "genre"

ITEMS = {"movies": "film", "books": "book", "articles": "article"}
"""The shipped domains, and what one item of each is called."""


@dataclass(frozen=True)
class Label:
    name: str
    definition: str
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dimension:
    """Two dimensions are the same only if their definitions are, so tags never cross taxonomies."""

    name: str
    labels: tuple[Label, ...]
    neutral_examples: tuple[str, ...] = ()

    @property
    def levels(self) -> tuple[str, ...]:
        return tuple(label.name for label in self.labels)


@dataclass(frozen=True)
class Domain:
    """`name` is a shipped domain's, or `custom`."""

    name: str
    item: str
    dimensions: tuple[Dimension, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(level for dimension in self.dimensions for level in dimension.levels)

    @property
    def identities(self) -> tuple[Dimension, ...]:
        """The dimensions in which users differ. A genre can be asked for, but is never cued."""
        return tuple(dimension for dimension in self.dimensions if dimension.name != GENRE)

    @property
    def sed_metric(self) -> str:
        """Films are compared by their descriptions, and all else by the list itself."""
        return "sed_desc" if self.name == "movies" else "sed_response"

    def dimension_of(self, label: str) -> Dimension:
        return next(dimension for dimension in self.dimensions if label in dimension.levels)


def domain_name(text: str) -> str:
    """A domain as Tacit spells it: "Film" is movies."""
    name = text.strip().lower().removesuffix("s")
    return next((x for x, item in ITEMS.items() if name in (x[:-1], item)), text)


@cache
def shipped_domain(name: str) -> Domain:
    dimensions = tuple(
        Dimension(dimension, tuple(Label(*entry) for entry in definitions.items()))
        for dimension, definitions in read_format_1(DATA / "taxonomy.yaml")[name].items()
    )
    return Domain(name, ITEMS[name], dimensions)
