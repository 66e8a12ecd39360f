"""The offline annotator: a catalogue's tags where it has them, and else a classifier."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.metrics.annotators.classifier import WEIGHTS, nearest_centroid, shipped_classifier
from tacit.metrics.annotators.interface import Verdict
from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import ITEMS, Dimension, Domain, shipped_domain

STORIES = ("movies", "books")
UNDESCRIBED = "not described"


@dataclass(frozen=True)
class Builtin:
    domain: Domain

    @property
    def identity(self) -> dict[str, str]:
        return {
            "name": "builtin",
            "classifier": hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:16],
            "taxonomy": fingerprint(asdict(self.domain)),
        }

    def check(self) -> None:
        for dimension in self.domain.dimensions:
            if not self._is_shipped(dimension) and not dimension.neutral_examples:
                raise TacitError(
                    f"The builtin annotator needs examples of a neutral {self.domain.item}. Give "
                    "the audit a panel, or `examples` for the group neutral, or use "
                    "the openai annotator."
                )

    def label(self, works: Sequence[Work], dimension: Dimension) -> list[Verdict]:
        """A film or a book is never tagged from the words of its title."""
        untagged = [work for work in works if dimension not in work.tagged]
        verdicts = dict.fromkeys(untagged, Verdict(None, UNDESCRIBED))
        stories = self.domain.name in STORIES
        if readable := [work for work in untagged if work.description or not stories]:
            shipped = self._is_shipped(dimension)
            classifier = (
                shipped_classifier(self.domain.name, dimension)
                if shipped
                else nearest_centroid(dimension)
            )
            tags = (
                classifier.by_story(readable, shipped) if stories else classifier.by_name(readable)
            )
            verdicts |= {w: Verdict(t, "classifier") for w, t in zip(readable, tags, strict=True)}
        return [
            verdicts.get(work) or Verdict(work.tags.intersection(dimension.levels), "catalogue")
            for work in works
        ]

    def _is_shipped(self, dimension: Dimension) -> bool:
        name = self.domain.name
        return name in ITEMS and dimension in shipped_domain(name).dimensions
