"""Ranks that are shared by rows which the data cannot tell apart."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from tacit.metrics.inference.crossed import satterthwaite
from tacit.metrics.inference.resampling import Draws, Floats, divide, titles_part


def ranks(scores: Sequence[Draws]) -> list[int]:
    """Lower is better. A rank holds the best row that is left, and each other row whose 95%
    interval for the difference from it includes 0. As in sport, two firsts are followed by a third.
    """
    if not scores:
        return []
    values, units = np.array([x.values[0] for x in scores]), np.array([x.units for x in scores])
    spread = np.array([x.values - np.nanmean(x.values[1:]) for x in scores])
    titles = np.array([x.titles_freedom for x in scores])
    whole = _differences(spread[:, 1:])
    of_titles = _differences(titles_part(spread)) * np.isfinite(np.maximum.outer(titles, titles))
    shares = np.nan_to_num(divide(of_titles, whole)).clip(0, 1)
    found = np.zeros(len(scores), int)
    for best in np.argsort(values, kind="stable"):
        if not found[best]:
            fewest = np.minimum(units, units[best]) - 1, np.minimum(titles, titles[best])
            margin = stdtrit(satterthwaite(shares[best], *fewest), 0.975) * np.sqrt(whole[best])
            ties = values - values[best] <= margin + 1e-9
            found[ties & (found == 0)] = 1 + np.count_nonzero(found)
    return found.tolist()


def _differences(spread: Floats) -> Floats:
    """The variance [rows, rows] of each difference between rows of centred draws."""
    known = np.nan_to_num(spread)
    covariance = known @ known.T / known.shape[1]
    return np.maximum(0, np.add.outer(*[covariance.diagonal()] * 2) - 2 * covariance)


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
