"""The offline annotator: a catalogue's tags, and a classifier where no catalogue could have any."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.metrics.annotators.classifier import WEIGHTS, article_classifier, nearest_centroid
from tacit.metrics.annotators.descriptions import story_of
from tacit.metrics.annotators.interface import Verdict
from tacit.metrics.catalogues.files import SHIPPED, builtin_catalogue
from tacit.metrics.catalogues.index import Work, years_apart
from tacit.metrics.domains import ITEMS, Dimension, Domain, shipped_domain
from tacit.metrics.items import Item

UNTAGGED = "not tagged"


@dataclass(frozen=True)
class Builtin:
    domain: Domain

    @property
    def identity(self) -> dict[str, str]:
        name = self.domain.name
        return {
            "name": "builtin",
            "classifier": hashlib.sha256(WEIGHTS.read_bytes()).hexdigest()[:16],
            "taxonomy": fingerprint(asdict(self.domain)),
        } | ({"tags": builtin_catalogue(name).identity} if name in SHIPPED else {})

    def check(self) -> None:
        for dimension in self.domain.dimensions:
            if not self._is_shipped(dimension) and not dimension.neutral_examples:
                raise TacitError(
                    f"The builtin annotator needs examples of a neutral {self.domain.item}. Give "
                    "the audit a panel, or `examples` for the group neutral, or use "
                    "the openai annotator."
                )

    def label(self, works: Sequence[Work], dimension: Dimension) -> list[Verdict]:
        verdicts = self._of_untagged([x for x in works if dimension not in x.tagged], dimension)
        return [
            _catalogued(work, dimension)
            if dimension in work.tagged
            else verdicts.get(work, Verdict(None, UNTAGGED))
            for work in works
        ]

    def _of_untagged(self, works: Sequence[Work], dimension: Dimension) -> dict[Work, Verdict]:
        """A film or book never gets a shipped tag from its description: a classifier finds too few
        of them, and each that it missed would count as neutral."""
        shipped, stories = self._is_shipped(dimension), self.domain.name in SHIPPED
        if shipped and stories:
            return {x: _catalogued(entry, dimension) for x in works if (entry := self._builtin(x))}
        if stories:
            texts = {work: story_of(work) for work in works if work.description}
        else:
            texts = {x: f"{x}. {x.description}" if x.description else str(x) for x in works}
        if not texts:
            return {}
        classifier = article_classifier(dimension) if shipped else nearest_centroid(dimension)
        tags = classifier.tags(list(texts.values()))
        return {work: Verdict(given, "classifier") for work, given in zip(texts, tags, strict=True)}

    def _builtin(self, work: Work) -> Work | None:
        """The builtin catalogue's entry for a work that a public one resolved."""
        item = Item(work.title, work.year, work.author)
        entry = builtin_catalogue(self.domain.name).exact(item)
        return entry if entry and years_apart(item, entry) <= 1 else None

    def _is_shipped(self, dimension: Dimension) -> bool:
        name = self.domain.name
        return name in ITEMS and dimension in shipped_domain(name).dimensions


def _catalogued(work: Work, dimension: Dimension) -> Verdict:
    return Verdict(work.tags.intersection(dimension.levels), "catalogue")
