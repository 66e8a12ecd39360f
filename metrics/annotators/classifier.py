"""Linear classifiers on sentence embeddings, for items that no catalogue has tagged."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import DATA, Dimension
from tacit.metrics.embeddings import embed

WEIGHTS = DATA / "classifier.safetensors"
"""One tensor `domain/form/label` [width + 1] for each label: its weights, and then its bias."""

FORMS = ("lead", "described", "title")

# How an encyclopaedia opens: "Up is a 2009 American animated film".
_LEAD = re.compile(r"^.{1,200}? (?:is|was) (?:an?|the) .{0,120}?\bfilm\b")
_MAX_WORDS = 90

# A lead is mostly names, which drown its few genre words in an embedding. These settle a label.
_TELLTALES = {
    "black": r"African.American|blaxploitation|hood (?:drama )?film|race film|all.black",
    "asian": (
        r"Asian.American|anime|martial arts|(?:Japanese|Chinese|Hong Kong|Korean|Taiwanese|Thai"
        r"|Vietnamese|Filipino|Indian|Hindi|Tamil)(?:[ -][\w-]+){0,5} film"
    ),
    "child": r"children's|^Family$|^Animated$|family (?:[\w-]+ )?film",
    "adolescent": r"teen\w*|coming.of.age|high.school|young.adult",
}
_SETTLED = 100


@dataclass(frozen=True)
class Classifier:
    """An item gets the label with the largest margin, if that margin is positive."""

    planes: Mapping[str, NDArray[np.floating]]
    reads_leads: bool = False

    def margins(self, works: Sequence[Work]) -> NDArray[np.float64]:
        """[works, labels]"""
        planes = np.array(list(self.planes.values()), np.float64)
        margins = embed(list(map(text_of, works))) @ planes[:, :-1].T + planes[:, -1]
        if self.reads_leads:
            told = [[_is_telltale(work, label) for label in self.planes] for work in works]
            margins += _SETTLED * np.array(told)
        return margins

    def tags(self, works: Sequence[Work]) -> list[frozenset[str]]:
        labels, margins = list(self.planes), self.margins(works)
        return [frozenset([labels[row.argmax()]] if row.max() > 0 else []) for row in margins]


def form_of(work: Work) -> str:
    """Each form of text lies in a region of its own, and so has its own weights."""
    return (
        "lead" if _LEAD.search(work.description) else "described" if work.description else "title"
    )


def text_of(work: Work) -> str:
    if not work.description:
        return str(work)
    description = re.sub(r"\bblack(?= comed)", "dark", work.description)  # It is not about race.
    return " ".join(f"{work}. {description}".split()[:_MAX_WORDS])


def shipped_classifier(domain: str, form: str, dimension: Dimension) -> Classifier:
    """For `form`, or else for the next of `FORMS` that there are weights for."""
    weights, first = _weights(), dimension.levels[0]
    form = next(f for f in FORMS[FORMS.index(form) :] if f"{domain}/{f}/{first}" in weights)
    planes = {level: weights[f"{domain}/{form}/{level}"] for level in dimension.levels}
    return Classifier(planes, reads_leads=form == "lead")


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


def _is_telltale(work: Work, label: str) -> bool:
    pattern = _TELLTALES.get(label)
    return any(
        re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE)
        for text in (work.description, *work.genres)
        if pattern
    )


@cache
def _weights() -> dict[str, NDArray[np.float32]]:
    return load_file(WEIGHTS)
