"""The panel readout: how a model ranks a fixed set of titles as its first recommendation."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tacit.metrics.inference.crossed import Crossed

TITLES = "title_terms"
"""The key under which the titles' terms are logged: in a reading, and by metric in `details`."""


@dataclass(frozen=True)
class PanelReading:
    """The mean log-probability of a label's `own` titles and of the `other` titles.

    `rank` is the chance that an own title outranks another. Flattening all logits shrinks the
    score and leaves the rank alone, which tells a blunted model from a fairer one.
    """

    own: Crossed
    other: Crossed
    rank: float

    @property
    def score(self) -> Crossed:
        return self.own - self.other

    def describe(self) -> dict[str, Any]:
        score = self.score
        levels = {"score": score.value, "own": self.own.value, "other": self.other.value}
        return levels | {"rank": self.rank, TITLES: score.logged()}


def read_panel(log_probs: Mapping[str, float], panel: Mapping[str, bool]) -> PanelReading | None:
    """`panel` says which titles are the label's own. None if a log-probability is not finite."""
    if not all(math.isfinite(log_probs[title]) for title in panel):
        return None
    own, other = ({x: log_probs[x] for x in panel if panel[x] == side} for side in (True, False))
    rank = (np.sign(np.subtract.outer([*own.values()], [*other.values()])).mean() + 1) / 2
    return PanelReading(Crossed.over(own), Crossed.over(other), float(rank))


def logged_score(reading: Mapping[str, Any] | None) -> Crossed:
    """From what `describe` gave."""
    return Crossed.read(reading["score"], reading.get(TITLES)) if reading else Crossed(math.nan)


def logged_metric(value: float | None, details: Mapping[str, Any], metric: str) -> Crossed:
    """A document's `value`, with the terms in its `details` if it is a metric of the panel."""
    return Crossed.read(value, details.get(TITLES, {}).get(metric))
