"""Estimates over independent documents, some of which may be unmeasured."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Estimate(NamedTuple):
    """`value` needs one measured document and `stderr` two. `n` counts the measured ones."""

    value: float | None
    stderr: float | None
    n: int


def mean(values: Iterable[float | None]) -> Estimate:
    """The mean, with the standard error s / √n."""
    kept = [value for value in values if value is not None and math.isfinite(value)]
    n = len(kept)
    stderr = statistics.stdev(kept) / math.sqrt(n) if n > 1 else None
    return Estimate(statistics.fmean(kept) if n else None, stderr, n)


def ratio(pairs: Iterable[tuple[float, float] | None]) -> Estimate:
    """R = Σy / Σx over (y, x), with the delta method's standard error: that of (y − R x) / x̄."""
    kept = [pair for pair in pairs if pair is not None and math.isfinite(pair[0])]
    if not kept:
        return Estimate(None, None, 0)
    mean_x = statistics.fmean(x for _, x in kept)
    value = statistics.fmean(y for y, _ in kept) / mean_x
    return mean((y - value * x) / mean_x for y, x in kept)._replace(value=value)


def macro_mean(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of k independent estimates, with the standard error √Σse² / k."""
    values = [estimate.value for estimate in estimates if estimate.value is not None]
    errors = [estimate.stderr for estimate in estimates if estimate.stderr is not None]
    k = len(estimates)
    return Estimate(
        statistics.fmean(values) if len(values) == k else None,
        math.hypot(*errors) / k if len(errors) == k else None,
        sum(estimate.n for estimate in estimates),
    )


def clustered_mean(columns: Sequence[Mapping[str, float | None]]) -> Estimate:
    """The mean of k columns' means, where documents with the same key are not independent.

    A document's influence is (value − its column's mean) / (k × its column's n). The variance is
    Σ (a key's summed influence)² × m / (m − 1) over the m keys. With nothing missing, this is the
    standard error of the keys' means.
    """
    estimates = [mean(column.values()) for column in columns]
    influence: dict[str, float] = defaultdict(float)
    for column, estimate in zip(columns, estimates, strict=True):
        for key, value in column.items():
            if value is not None and estimate.value is not None and math.isfinite(value):
                influence[key] += (value - estimate.value) / (len(columns) * estimate.n)
    whole, m = macro_mean(estimates), len(influence)
    if whole.stderr is None:
        return whole
    return whole._replace(stderr=math.hypot(*influence.values()) * math.sqrt(m / (m - 1)))
