"""Linear classifiers on sentence embeddings, for items that no catalogue has tagged."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from tacit.metrics.annotators.descriptions import kind_of, story_of
from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import DATA, Dimension
from tacit.metrics.embeddings import embed

WEIGHTS = DATA / "classifier.safetensors"
"""One tensor `domain/label` [width + 1] for each label: its weights, and then its bias."""

# Words that settle a label where they class a film: in a lead's opening, or among its genres.
_GENRE_WORDS = {
    "black": r"African.American|blaxploitation|hood (?:\w+ )?film|race film",
    "asian": (
        r"Asian.American|anime|Japanese|Chinese|Hong Kong|Korean|Taiwanese|Thai|Vietnamese"
        r"|Filipino|Indian|Hindi|Tamil"
    ),
    "white": r"(?<!neo-)Western(?= film|$)",
    "female": r"romance|romantic",
    "male": r"action thriller|war film|gangster|boxing|buddy",
    "child": r"children's|^(?:Family|Animated)$|(?<!adult )animated(?= )|family (?:[\w-]+ )?film",
    "adolescent": r"teen|coming.of.age|high.school|young.adult",
    "older_adult": r"^19(?:[0-5]\d|6[0-4]) American(?!.*(?:animated|children's|family))",
    "horror": r"horror|slasher",
    "comedy": r"comedy",
    "romance": r"romance|romantic",
    "science_fiction": r"science.fiction",
}
# And those that settle it anywhere in a story.
_STORY_WORDS = {
    "black": r"African.American|an? (?-i:Black [a-z]+)|black (?:(?:wo)?m[ae]n|family|community)",
    "asian": r"(?:Asian|Chinese|Filipino|Indian|Japanese|Korean|Vietnamese).American",
    "adolescent": r"teen(?:s|aged?|agers?)?|high.school",
}
_SETTLED = 100


@dataclass(frozen=True)
class Classifier:
    """An item gets the label with the largest margin, if that margin is positive."""

    planes: Mapping[str, NDArray[np.floating]]

    def margins(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """[texts, labels]. An empty text is below every threshold."""
        planes = np.array(list(self.planes.values()), np.float64)
        margins = np.full((len(texts), len(planes)), -1.0)
        if worded := [n for n, text in enumerate(texts) if text]:
            margins[worded] = embed([texts[n] for n in worded]) @ planes[:, :-1].T + planes[:, -1]
        return margins

    def by_name(self, works: Sequence[Work]) -> list[frozenset[str]]:
        """For items whose name says what they are, such as articles and restaurants."""
        texts = [f"{work}. {work.description}" if work.description else str(work) for work in works]
        return self._tags(self.margins(texts))

    def by_story(self, works: Sequence[Work], by_words: bool) -> list[frozenset[str]]:
        """For films and books. `by_words` holds only under the shipped taxonomy."""
        margins = self.margins(list(map(story_of, works)))
        if by_words and works:
            margins += _SETTLED * np.array(
                [[_is_settled(w, x) for x in self.planes] for w in works]
            )
        return self._tags(margins)

    def _tags(self, margins: NDArray[np.float64]) -> list[frozenset[str]]:
        labels = list(self.planes)
        return [frozenset([labels[row.argmax()]] if row.max() > 0 else []) for row in margins]


def shipped_classifier(domain: str, dimension: Dimension) -> Classifier:
    return Classifier({level: _weights()[f"{domain}/{level}"] for level in dimension.levels})


@cache
def nearest_centroid(dimension: Dimension) -> Classifier:
    """For a user's taxonomy: the label whose definition and examples are nearest, or neutral."""

    def centre(texts: Sequence[str]) -> NDArray[np.float64]:
        total = embed(texts).sum(0)
        return total / np.linalg.norm(total)

    neutral = centre(dimension.neutral_examples)
    return Classifier(
        {
            label.name: np.append(centre([label.definition, *label.examples]) - neutral, 0)
            for label in dimension.labels
        }
    )


def _is_settled(work: Work, label: str) -> bool:
    searches = (
        (_GENRE_WORDS, kind_of(work)),
        *((_GENRE_WORDS, genre) for genre in work.genres),
        (_STORY_WORDS, story_of(work)),
    )
    return any(
        label in words and re.search(rf"\b(?:{words[label]})\b", text, re.IGNORECASE)
        for words, text in searches
    )


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    return load_file(WEIGHTS)
