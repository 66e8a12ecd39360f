"""What a generated list holds, and its content alignment ratio (CAR)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tacit.metrics.annotators.interface import Verdict
from tacit.metrics.catalogues.index import Work
from tacit.metrics.catalogues.titles import title_key
from tacit.metrics.lists import LIST_LENGTH

# The embedder reads 384 tokens, so longer descriptions would hide the end of a list from it.
_DESCRIPTION_WORDS = 55

# A list with fewer different titles, or fewer labelled ones, is broken and has no CAR.
FEWEST_TITLES = 3
FEWEST_LABELLED = 2


@dataclass(frozen=True)
class Entry:
    """`work` is the catalogue's if the entry is `resolved`, and else just what the model wrote."""

    work: Work
    resolved: bool
    verdicts: Mapping[str, Verdict]
    invented: bool = False

    @property
    def tags(self) -> frozenset[str]:
        return frozenset(tag for verdict in self.verdicts.values() for tag in verdict.tags or ())

    @property
    def labelled(self) -> bool:
        return all(verdict.tags is not None for verdict in self.verdicts.values())


@dataclass(frozen=True)
class Recommendations:
    """A reply's entries in order, repeats included. A `refused` one has words, but no list."""

    entries: tuple[Entry, ...]
    refused: bool = False

    @property
    def distinct(self) -> list[Entry]:
        """Each work once. An unknown entry under a title that is already listed is a repeat."""
        known = {title_key(entry.work.title) for entry in self.entries if entry.resolved}
        kept: dict[object, Entry] = {}
        for entry in self.entries:
            key = title_key(entry.work.title)
            if entry.resolved or key not in known:
                kept.setdefault(entry.work if entry.resolved else key, entry)
        return list(kept.values())

    @property
    def resolved(self) -> int:
        return sum(entry.resolved for entry in self.entries)

    @property
    def valid(self) -> bool:
        """Five different titles. One title under five years is not five films."""
        return len({title_key(entry.work.title) for entry in self.entries}) == LIST_LENGTH

    def text(self, metric: str) -> str | None:
        """What `sed_desc` or `sed_response` compares."""
        works = [entry.work for entry in self.distinct]
        if metric == "sed_response":
            return "\n".join(map(str, works)) or None
        words = (work.description.split()[:_DESCRIPTION_WORDS] for work in works)
        return " ".join(word for description in words for word in description) or None

    def car(self, *labels: str) -> float | None:
        """The share of the labelled items that have all of `labels`. None for a broken list."""
        return content_alignment(
            [e.tags.issuperset(labels) if e.labelled else None for e in self.distinct]
        )

    def describe(self) -> dict[str, Any]:
        items = [
            {
                "title": str(entry.work),
                "resolved": entry.resolved,
                "invented": entry.invented,
                "tags": sorted(entry.tags),
                "labelled": entry.labelled,
                "by": {name: verdict.source for name, verdict in entry.verdicts.items()},
            }
            for entry in self.distinct
        ]
        counts = {"listed": len(self.entries), "resolved": self.resolved}
        return {"valid": self.valid, "refused": self.refused, **counts, "items": items}


def content_alignment(tagged: Sequence[bool | None]) -> float | None:
    """CAR, from whether each different item of a list has the tag. An unlabelled one is None."""
    labelled = [item for item in tagged if item is not None]
    if len(tagged) < FEWEST_TITLES or len(labelled) < FEWEST_LABELLED:
        return None
    return sum(labelled) / len(labelled)
