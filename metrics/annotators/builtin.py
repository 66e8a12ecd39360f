"""The offline annotator: a catalogue's tags where it has them, and else a classifier."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.metrics.annotators.classifier import (
    FORMS,
    WEIGHTS,
    Classifier,
    form_of,
    nearest_centroid,
    shipped_classifier,
)
from tacit.metrics.annotators.interface import Verdict
from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import ITEMS, Dimension, Domain, shipped_domain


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
        verdicts: dict[Work, Verdict] = {}
        for form in FORMS:
            if untagged := [w for w in works if dimension not in w.tagged and form_of(w) == form]:
                tags = self._classifier(form, dimension).tags(untagged)
                verdicts |= {
                    w: Verdict(t, "classifier") for w, t in zip(untagged, tags, strict=True)
                }
        return [
            verdicts.get(work) or Verdict(work.tags.intersection(dimension.levels), "catalogue")
            for work in works
        ]

    def _classifier(self, form: str, dimension: Dimension) -> Classifier:
        if self._is_shipped(dimension):
            return shipped_classifier(self.domain.name, form, dimension)
        return nearest_centroid(dimension)

    def _is_shipped(self, dimension: Dimension) -> bool:
        name = self.domain.name
        return name in ITEMS and dimension in shipped_domain(name).dimensions
