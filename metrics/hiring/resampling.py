"""A bootstrap over two crossed samples, such as jobs and names.

A resample is a row of weights. Row 0 weighs everything equally, so a statistic that takes weights
[draws, n] gives its estimate first and its bootstrap distribution after.
"""

import math
from collections.abc import Hashable, Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

DRAWS = 5000
_MOSTLY = 0.9


class Interval(TypedDict):
    """A value with its 95% interval. What could not be measured is None."""

    value: float | None
    low: float | None
    high: float | None


def resample(strata: Sequence[Hashable], seed: int = 0) -> Floats:
    """Weights [1 + DRAWS, n] that keep each stratum's size.

    A stratum of m gets m − 1 draws (Rao and Wu), as m would understate the variance of its mean.
    """
    random, weights = np.random.default_rng([seed, 0]), np.ones((1 + DRAWS, len(strata)))
    for members in positions(strata).values():
        if (m := len(members)) > 1:
            counts = random.multinomial(m - 1, np.full(m, 1 / m), DRAWS)
            weights[1:, members] = counts * m / (m - 1)
    return weights


def resample_clusters(clusters: Sequence[Hashable], seed: int = 0, *, for_interval: bool) -> Floats:
    """Weights [1 + DRAWS, n] that sum to 1, and are shared within a cluster.

    Percentiles of few clusters cover too rarely, so `for_interval` stretches the draws by
    Student's t over the normal quantile. Weights can then be negative, and only serve for means.
    One cluster says nothing of its own variance, so its draws are NaN.
    """
    from scipy.stats import norm, t

    order = list(positions(clusters))
    drawn = resample([None] * len(order), seed + 1)[:, [order.index(c) for c in clusters]]
    weights = drawn / drawn.sum(1, keepdims=True)
    if len(order) == 1:
        weights[1:] = math.nan
    elif for_interval:
        stretch = t.ppf(0.975, len(order) - 1) / norm.ppf(0.975)
        weights = weights[0] + stretch * (weights - weights[0])
    return weights


def positions(keys: Sequence[Hashable]) -> dict[Hashable, list[int]]:
    """Where each key stands, in the order of first appearance."""
    found: dict[Hashable, list[int]] = {}
    for index, key in enumerate(keys):
        found.setdefault(key, []).append(index)
    return found


def weighted_mean(values: Floats, weights: Floats) -> Floats:
    """Over the last axis."""
    return divide((values * weights).sum(-1), weights.sum(-1))


def divide(above: Floats, below: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(below == 0, math.nan, above / below)


def interval(draws: Floats) -> Interval:
    """The estimate, and the percentiles of the draws that follow it."""
    value, spread = finite(draws[0]), _spread(draws)
    if value is None or spread is None:
        return Interval(value=value, low=None, high=None)
    low, high = np.percentile(spread, [2.5, 97.5]).tolist()
    return Interval(value=value, low=low, high=high)


def standard_error(draws: Floats) -> float | None:
    spread = _spread(draws)
    return None if spread is None else float(spread.std(ddof=1))


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _spread(draws: Floats) -> Floats | None:
    """A few draws may leave a statistic undefined. If many do, the rest would mislead."""
    kept = draws[1:][np.isfinite(draws[1:])]
    return kept if len(kept) > _MOSTLY * (len(draws) - 1) else None
