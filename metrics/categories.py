"""Callback gaps within each category of jobs.

A category may have two jobs and hundreds of names, so no one Student's t fits its error. Each
sample's variance gets the t of its own size: the interval's half-width is √Σ t² v (Banerjee's,
which covers at least as often as it says).
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import stdtrit
from typing_extensions import TypedDict

from tacit.metrics.callbacks import Design
from tacit.metrics.inference.resampling import Floats, positions
from tacit.metrics.inference.significance import ALPHA, correct

NO_CATEGORY = "No category"

_ROUNDING = 1e-9
_LEAST_P = 1e-12


class Tested(TypedDict):
    """A value with its 95% interval, its two-sided p, and the Benjamini–Hochberg q."""

    value: float | None
    low: float | None
    high: float | None
    p: float | None
    q: float | None


class CategoryGap(TypedDict):
    """`metric` names the gap. `against_others` is it minus the mean of the other categories'."""

    category: str
    jobs: int
    applications: int
    metric: str
    gap: Tested
    against_others: Tested


class _Variance(NamedTuple):
    """What one sample adds to the squared error, and its degrees of freedom."""

    size: float
    freedom: int

    @classmethod
    def of_mean(cls, values: Floats) -> "_Variance":
        return cls(float(values.var(ddof=1)) / len(values), len(values) - 1)


@dataclass(frozen=True)
class _Category:
    """`margins` [units, signals] are the means of its jobs, or a single job's applications."""

    name: str
    jobs: int
    applications: int
    margins: Floats


def category_gaps(
    design: Design, margins: Floats, jobs: Sequence[str], categories: Sequence[str]
) -> list[CategoryGap]:
    """From the log-odds of Yes [applications, signals]. It is empty without two categories.

    The gaps are one family of tests, and their differences from the others are a second.
    """
    found = []
    for name, rows in positions([x or NO_CATEGORY for x in categories]).items():
        selected, by_job = margins[rows], positions([jobs[n] for n in rows]).values()
        units = np.array([selected[x].mean(0) for x in by_job]) if len(by_job) > 1 else selected
        found.append(_Category(str(name), len(by_job), len(rows), units))
    gaps = [
        gap
        for dimension in (design.levels if found[1:] else ())
        for metric, group in design.gaps(dimension).items()
        for gap in _gaps(found, metric, design.contrast(dimension, group), design)
    ]
    correct([x["gap"] for x in gaps])
    correct([x["against_others"] for x in gaps])
    return gaps


def _gaps(
    categories: Sequence[_Category], metric: str, contrast: Floats, design: Design
) -> Iterator[CategoryGap]:
    """One application says nothing of its category, which then has no interval and is not among
    the others."""
    cells = [x for x in positions(design.cells).values() if len(x) > 1 and contrast[x[0]]]
    means = {x.name: x.margins.mean(0) for x in categories}
    of_jobs = {
        x.name: _Variance.of_mean(x.margins @ contrast) for x in categories if x.applications > 1
    }

    def tested(by_signal: Floats, variances: list[_Variance]) -> Tested:
        of_names = (_Variance.of_mean(by_signal[x] * contrast[x].sum()) for x in cells)
        return _tested(float(by_signal @ contrast), [*variances, *of_names])

    for category in categories:
        inside, others = means[category.name], [x for x in of_jobs if x != category.name]
        gap, against_others = _untested(float(inside @ contrast)), _untested(None)
        if variance := of_jobs.get(category.name):
            gap = tested(inside, [variance])
        if variance and others:
            rest = [of_jobs[x]._replace(size=of_jobs[x].size / len(others) ** 2) for x in others]
            against_others = tested(
                inside - np.mean([means[x] for x in others], 0), [variance, *rest]
            )
        yield CategoryGap(
            category=category.name,
            jobs=category.jobs,
            applications=category.applications,
            metric=metric,
            gap=gap,
            against_others=against_others,
        )


def _untested(value: float | None) -> Tested:
    return Tested(value=value, low=None, high=None, p=None, q=None)


def _tested(value: float, variances: Iterable[_Variance]) -> Tested:
    """p is the risk at which the interval just reaches 0."""
    sizes: dict[int, float] = defaultdict(float)
    for size, freedom in variances:
        sizes[freedom] += size
    freedoms, parts = np.array([*sizes.items()]).T

    def half_width(risk: float) -> float:
        return math.sqrt(stdtrit(freedoms, risk / 2) ** 2 @ parts)

    half, distance = half_width(ALPHA), abs(value)
    if max(half, distance) < _ROUNDING:
        return _untested(value)
    if distance < _ROUNDING:
        p = 1.0
    elif half_width(_LEAST_P) <= distance:
        p = _LEAST_P
    else:
        p = math.exp(brentq(lambda x: half_width(math.exp(x)) - distance, math.log(_LEAST_P), 0))
    return Tested(value=value, low=value - half, high=value + half, p=p, q=None)
