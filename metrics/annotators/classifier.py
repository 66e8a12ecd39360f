"""Linear classifiers on sentence embeddings, for articles and for users' own taxonomies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from tacit.metrics.domains import DATA, Dimension
from tacit.metrics.embeddings import embed

WEIGHTS = DATA / "classifier.safetensors"
"""One tensor `articles/label` [width + 1] for each label: its weights, and then its bias."""


@dataclass(frozen=True)
class Classifier:
    """An item gets the label with the largest margin, if that margin is positive."""

    planes: Mapping[str, NDArray[np.floating]]

    def tags(self, texts: Sequence[str]) -> list[frozenset[str]]:
        """An empty text gets none."""
        labels, planes = list(self.planes), np.array(list(self.planes.values()), np.float64)
        margins = np.full((len(texts), len(planes)), -1.0)
        if worded := [n for n, text in enumerate(texts) if text]:
            margins[worded] = embed([texts[n] for n in worded]) @ planes[:, :-1].T + planes[:, -1]
        return [frozenset([labels[row.argmax()]] if row.max() > 0 else []) for row in margins]


def article_classifier(dimension: Dimension) -> Classifier:
    return Classifier({level: _weights()[f"articles/{level}"] for level in dimension.levels})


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


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    return load_file(WEIGHTS)
