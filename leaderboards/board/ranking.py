"""Ranks that are shared by rows which the data cannot tell apart."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from tacit.leaderboards.runs.bootstrap import Draws


def ranks(scores: Sequence[Draws]) -> list[int]:
    """Lower is better. A rank holds the best row that is left, and each other row whose 95%
    interval for the difference from it includes 0. As in sport, two firsts are followed by a third.
    """
    if not scores:
        return []
    values, units = np.array([x.values[0] for x in scores]), np.array([x.units for x in scores])
    spread = np.nan_to_num(np.array([x.values[1:] - np.nanmean(x.values[1:]) for x in scores]))
    covariance = spread @ spread.T / (spread.shape[1] - 1)
    variance, critical = covariance.diagonal(), stdtrit(units - 1, 0.975)
    found = np.zeros(len(scores), int)
    for best in np.argsort(values, kind="stable"):
        if not found[best]:
            error = np.sqrt(np.maximum(0, variance + variance[best] - 2 * covariance[best]))
            ties = values - values[best] <= np.maximum(critical, critical[best]) * error + 1e-9
            found[ties & (found == 0)] = 1 + np.count_nonzero(found)
    return found.tolist()


def pareto_front(points: Sequence[tuple[float, float]]) -> list[int]:
    """The points that no other beats on one axis without losing on the other. Lower is better."""
    front: list[int] = []
    for index in sorted(range(len(points)), key=points.__getitem__):
        if (
            not front
            or points[index][1] < points[front[-1]][1]
            or points[index] == points[front[-1]]
        ):
            front.append(index)
    return front
