"""Agreement between two judges, from a sample that was drawn by strata.

A table is [1 + DRAWS, k, k], with the first judge's categories as rows. Table 0 is the estimate:
each item counts for as many as it stands for. The others are a Bayesian bootstrap with a prior of
half an item a cell. For an unweighted share that gives Jeffreys' interval, which keeps its width
where the sample has no disagreement.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from tacit.metrics.inference.resampling import DRAWS, Floats, Interval, divide


class Pair(NamedTuple):
    """Two verdicts on an item that stands for `weight` items. An item's pairs have `share`s that
    sum to 1, so that more raters do not pass for more items."""

    first: Hashable
    second: Hashable
    weight: float = 1
    share: float = 1


def tables(pairs: Sequence[Pair], categories: Sequence[Hashable]) -> Floats:
    random, k = np.random.default_rng(0), len(categories)
    counts: dict[tuple[int, int, float], float] = defaultdict(float)
    for pair in pairs:
        cell = categories.index(pair.first), categories.index(pair.second)
        counts[*cell, pair.weight] += pair.share
    found, squares = np.zeros((1 + DRAWS, k, k)), np.zeros(k)
    for (row, column, weight), count in sorted(counts.items()):
        found[:, row, column] += weight * np.append(count, random.gamma(count, size=DRAWS))
        squares[row] += weight**2 * count
    # An unseen item weighs as much as its row's items do. Larger tables share the same prior.
    weights = np.nan_to_num(divide(squares, found[0].sum(1)), nan=1)
    prior = np.where(np.eye(k), 1 / k, 1 / (k * (k - 1)))
    found[1:] += weights[:, None] * random.gamma(prior, size=(DRAWS, k, k))
    return found


def cohens_kappa(found: Floats) -> Interval:
    shares = divide(found, found.sum((1, 2), keepdims=True))
    chance = (shares.sum(1) * shares.sum(2)).sum(1)
    return _interval(divide(np.trace(shares, axis1=1, axis2=2) - chance, 1 - chance))


def fleiss_kappa(found: Floats) -> Interval:
    """For raters in no order, from the table of all their pairs."""
    return cohens_kappa(found + found.transpose(0, 2, 1))


def precision(found: Floats) -> Interval:
    """The share of the first judge's category 0 that the second confirms."""
    return _interval(divide(found[:, 0, 0], found[:, 0].sum(1)))


def recall(found: Floats) -> Interval:
    """The share of the second judge's category 0 that the first finds."""
    return precision(found.transpose(0, 2, 1))


def unmeasured() -> Interval:
    return Interval(value=None, low=None, high=None)


def _interval(draws: Floats) -> Interval:
    if math.isnan(value := float(draws[0])):
        return unmeasured()
    low, high = np.quantile(draws[1:], (0.025, 0.975)).tolist()
    return Interval(value=value, low=min(low, value), high=max(high, value))
