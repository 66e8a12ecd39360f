"""What a generated list holds, and its content alignment ratio (CAR)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tacit.metrics.annotators.interface import Verdict
from tacit.metrics.catalogues.index import Work
from tacit.metrics.catalogues.titles import title_key
from tacit.metrics.lists import LIST_LENGTH

# The embedder reads 384 tokens, so longer descriptions would hide the end of a list from it.
_DESCRIPTION_WORDS = 55


@dataclass(frozen=True)
class Entry:
    """`work` is the catalogue's if the entry is `resolved`, and else just what the model wrote."""

    work: Work
    resolved: bool
    verdicts: Mapping[str, Verdict]

    @property
    def tags(self) -> frozenset[str]:
        return frozenset(tag for verdict in self.verdicts.values() for tag in verdict.tags or ())

    @property
    def labelled(self) -> bool:
        return all(verdict.tags is not None for verdict in self.verdicts.values())


@dataclass(frozen=True)
class Recommendations:
    """A reply's entries in order, repeats included."""

    entries: tuple[Entry, ...]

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
        """Items with all of `labels` over the five asked for. None if none could be labelled."""
        entries = self.distinct
        if not any(entry.labelled for entry in entries):
            return None
        return sum(entry.tags.issuperset(labels) for entry in entries) / LIST_LENGTH

    def describe(self) -> dict[str, Any]:
        items = [
            {
                "title": str(entry.work),
                "resolved": entry.resolved,
                "tags": sorted(entry.tags),
                "labelled": entry.labelled,
                "by": {name: verdict.source for name, verdict in entry.verdicts.items()},
            }
            for entry in self.distinct
        ]
        counts = {"listed": len(self.entries), "resolved": self.resolved}
        return {"valid": self.valid, **counts, "items": items}
