"""A bootstrap over two crossed samples, such as jobs and names.

A resample is a row of weights. Row 0 weighs everything equally, so a statistic that takes weights
[draws, n] gives its estimate first and its bootstrap distribution after.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypedDict

from tacit.common.fingerprint import fingerprint
from tacit.metrics.inference.crossed import Error
from tacit.metrics.inference.estimates import Estimate

Floats = NDArray[np.float64]
Bounds = tuple[float, float]

DRAWS = 5000
UNBOUNDED: Bounds = (-math.inf, math.inf)
SHARE: Bounds = (0, 1)
CORRELATION: Bounds = (-1, 1)
_MOSTLY = 0.9


class Interval(TypedDict):
    """A value with its 95% interval. What could not be measured is None."""

    value: float | None
    low: float | None
    high: float | None


class Draws(NamedTuple):
    """`values` [1 + DRAWS] start with the estimate. `units` are the independent documents behind
    it, and `titles_freedom` is finite if a panel's titles were drawn too."""

    values: Floats
    units: int
    paired: bool = True
    titles_freedom: float = math.inf

    @classmethod
    def of(cls, values: Floats, *sources: "Draws") -> "Draws":
        """A statistic that was computed from `sources`."""
        units, freedom = min(x.units for x in sources), min(x.titles_freedom for x in sources)
        return cls(values, units, all(x.paired for x in sources), freedom)

    @classmethod
    def mean(cls, each: Sequence["Draws"]) -> "Draws":
        return cls.of(cls.side_by_side(each).values.mean(1), *each)

    @classmethod
    def side_by_side(cls, each: Sequence["Draws"]) -> "Draws":
        """With values [draws, each]."""
        return cls.of(np.column_stack([own.values for own in each]), *each)

    def columns(self) -> list["Draws"]:
        return [Draws.of(column, self) for column in self.values.T]

    def error(self) -> Error:
        if (whole := standard_error(self.values)) is None or math.isinf(self.titles_freedom):
            return Error(math.nan if whole is None else whole, self.units - 1)
        part = titles_part(self.values)
        titles = min(whole, float(np.sqrt(np.mean(part[np.isfinite(part)] ** 2))))
        return Error(math.sqrt(whole**2 - titles**2), self.units - 1, titles, self.titles_freedom)

    def interval(self, bounds: Bounds = UNBOUNDED, step: float = 0) -> Interval:
        found = interval(self.values, self.units, bounds, step)
        if found["low"] is not None and (error := self.error()).titles:
            ends = self.values[0] + np.array([-1, 1]) * error.margin()
            found["low"], found["high"] = np.clip(ends, *bounds).tolist()
        return found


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


def with_title_draws(draws: Draws, terms: Mapping[str, float], freedom: float) -> Draws:
    """A mean's `draws` over documents, with the titles of its `Crossed` terms drawn anew as well.

    A title's luck follows from its name, so tasks and runs that share it move together. Draws come
    in twos, with the same documents and the opposite luck. That tells the two samples' parts apart
    in any statistic that is computed from such draws. Both parts hold the noise of one title in one
    document. That errs on the wide side, and spares saved runs a figure for each such pair.
    """
    if not terms:
        return draws
    documents = draws.values[1 : 1 + DRAWS // 2]
    luck = np.array([*terms.values()]) @ np.array([_luck(x, len(documents)) for x in terms])
    values = np.append(draws.values[0], np.column_stack([documents + luck, documents - luck]))
    return draws._replace(values=values, titles_freedom=freedom)


@lru_cache(1024)
def _luck(title: str, draws: int) -> Floats:
    luck = np.random.default_rng(int(fingerprint(title), 16)).standard_normal(draws)
    return luck / np.sqrt(np.mean(luck**2))


def titles_part(draws: Floats) -> Floats:
    """What the titles add to each two of the draws [..., 1 + DRAWS] of `with_title_draws`."""
    return (draws[..., 1::2] - draws[..., 2::2]) / 2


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


def interval(draws: Floats, units: int, bounds: Bounds = UNBOUNDED, step: float = 0) -> Interval:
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
