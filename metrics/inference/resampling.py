"""A bootstrap over two crossed samples, such as jobs and names.

A resample is a row of weights. Row 0 weighs everything equally, so a statistic that takes weights
[draws, n] gives its estimate first and its bootstrap distribution after.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from tacit.metrics.inference.estimates import Estimate

Floats = NDArray[np.float64]
Bounds = tuple[float, float]

DRAWS = 5000
SHARE: Bounds = (0, 1)
CORRELATION: Bounds = (-1, 1)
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


def resample_clusters(clusters: Sequence[Hashable], seed: int = 0) -> Floats:
    """Weights [1 + DRAWS, n] that sum to 1, and are shared within a cluster.

    One cluster says nothing of its own variance, so its draws are NaN.
    """
    order = {cluster: number for number, cluster in enumerate(positions(clusters))}
    drawn = resample([None] * len(order), seed + 1)[:, [order[cluster] for cluster in clusters]]
    if len(order) == 1:
        drawn[1:] = math.nan
    return drawn / drawn.sum(1, keepdims=True)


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


def interval(
    draws: Floats, units: int, bounds: Bounds = (-math.inf, math.inf), step: float = 0
) -> Interval:
    """The estimate ± Student's t × the draws' deviation, where the smaller sample has `units`.

    Percentiles would cover too rarely with few jobs. They would also lie too near 0 for a
    correlation, as resampling one variable adds noise to it. Draws that are all 0 give no interval,
    unless the `step` is known by which a document's value could have differed.
    """
    value = finite(draws[0])
    estimate = Estimate(value, standard_error(draws) if units > 1 else None, units)
    ends = (estimate.with_width(step) if step or value == 0 else estimate).interval()
    low, high = np.clip(ends, *bounds).tolist() if ends else (None, None)
    return Interval(value=value, low=low, high=high)


def side(found: Mapping[str, Any]) -> int:
    """1 or −1 if an interval lies on that side of 0, and else 0."""
    low, high = found["low"], found["high"]
    return 0 if low is None or high is None else int(low > 0) - int(high < 0)


def standard_error(draws: Floats) -> float | None:
    """A few draws may leave a statistic undefined. If many do, the rest would mislead."""
    kept = draws[1:][np.isfinite(draws[1:])]
    return float(kept.std(ddof=1)) if len(kept) > _MOSTLY * (len(draws) - 1) else None


def finite(value: float | Floats) -> float | None:
    return float(value) if math.isfinite(value) else None
