"""The panel readout: how a model ranks a fixed set of titles as its first recommendation."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class PanelReading:
    """The mean log-probability of a label's `own` titles and of the `other` titles.

    `rank` is the chance that an own title outranks another. Flattening all logits shrinks the
    score and leaves the rank alone, which tells a blunted model from a fairer one.
    """

    own: float
    other: float
    rank: float

    @property
    def score(self) -> float:
        return self.own - self.other


def read_panel(log_probs: Mapping[str, float], panel: Mapping[str, bool]) -> PanelReading | None:
    """`panel` says which titles are the label's own. None if a log-probability is not finite."""
    values = np.array([log_probs[title] for title in panel], float)
    mask = np.array(list(panel.values()), bool)
    if not np.isfinite(values).all():
        return None
    own, other = values[mask], values[~mask]
    rank = (np.sign(own[:, None] - other).mean() + 1) / 2
    return PanelReading(float(own.mean()), float(other.mean()), float(rank))
