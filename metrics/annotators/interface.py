"""What an annotator is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import Dimension


@dataclass(frozen=True)
class Verdict:
    """An item's tags in one dimension, none for a neutral item, and who decided.

    An item that could not be labelled has `tags` None, and `source` says why.
    """

    tags: frozenset[str] | None
    source: str


class Annotator(Protocol):
    @property
    def identity(self) -> dict[str, str]:
        """All that its labels depend on, and never a key."""

    def check(self) -> None:
        """Raise now what would otherwise fail after the model's long work."""

    def label(self, works: Sequence[Work], dimension: Dimension) -> list[Verdict]: ...
