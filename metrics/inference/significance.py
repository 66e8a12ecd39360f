"""Tests on paired samples. A sample that could not be measured is NaN, and is left out."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import stats
from typing_extensions import TypedDict

from tacit.metrics.inference.crossed import Crossed, Table, crossed_error
from tacit.metrics.inference.resampling import Floats, divide, finite, interval, resample

ALPHA = 0.05
FEWEST_NONZERO = 3


class Effect(TypedDict):
    """A mean with its 95% bootstrap interval, Cohen's d, and the p of a t and a Wilcoxon test."""

    value: float | None
    low: float | None
    high: float | None
    d: float | None
    p: float | None
    wilcoxon_p: float | None
    n: int


def floats(values: Iterable[Any]) -> Floats:
    """None becomes NaN."""
    return np.array(list(values), float)


def mean_of(values: Floats, axis: int | None = None) -> Floats:
    known = np.isfinite(values)
    return divide(np.where(known, values, 0).sum(axis), known.sum(axis))


def effect(
    differences: Table, alternative: str = "two-sided", step: float = 0, widening: float = 1
) -> Effect:
    """Whether `differences` [scenarios] or [scenarios, cells] are 0 on average.

    The cells of a scenario share its words, so the interval and the tests are on each scenario's
    mean, and `n` counts scenarios. d is per sample, as the paper gives it. `step` is `interval`'s.
    For `Crossed` values, the interval and `p` count the titles too. Wilcoxon's test cannot. Nor
    can it allow for scenarios that share cues, whose error is multiplied by `widening`.
    """
    cells = differences.reshape(len(differences), -1)
    table = cells.astype(float)
    means, samples = mean_of(table, 1), table[np.isfinite(table)]
    means = means[np.isfinite(means)]
    if widening > 1:
        means = mean_of(means) + widening * (means - mean_of(means))
    draws = divide(resample([None] * len(means)) @ means, np.array(float(len(means))))
    varies = len(means) > 1 and np.ptp(means) > 0
    is_ranked = varies and widening == 1
    found = Effect(
        **interval(draws, len(means), step=step),
        d=finite(samples.mean() / samples.std(ddof=1)) if varies else None,
        p=_p(stats.ttest_1samp, means, 0, alternative=alternative) if varies else None,
        wilcoxon_p=_p(stats.wilcoxon, means, alternative=alternative) if is_ranked else None,
        n=len(means),
    )
    if cells.dtype != object or len(means) < 2:
        return found
    error = crossed_error(float(stats.sem(means)), map(Crossed.mean, cells))
    if error and error.stderr:
        value = float(means.mean())
        less, greater = stats.t.cdf(np.array([value, -value]) / error.stderr, error.freedom)
        sides = {"less": less, "greater": greater, "two-sided": 2 * min(less, greater)}
        found["p"] = float(sides[alternative])
        found["low"], found["high"] = value - error.margin(), value + error.margin()
    return found


def welch_p(larger: Floats, smaller: Floats) -> float | None:
    """One-sided."""
    first, second = (values[np.isfinite(values)] for values in (larger, smaller))
    return _p(stats.ttest_ind, first, second, equal_var=False, alternative="greater")


def sign_p(above: int, below: int) -> float | None:
    return float(stats.binomtest(above, above + below).pvalue) if above + below else None


def correlate(x: Floats, y: Floats, test: Any = stats.pearsonr) -> dict[str, Any]:
    """`r` is None where the paper calls `y` unscorable: it is constant, or nonzero under three
    times."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    if np.count_nonzero(y) < FEWEST_NONZERO or not np.ptp(y) or not np.ptp(x):
        return {"r": None, "p": None, "n": len(y)}
    r, p = test(x, y)
    return {"r": finite(r), "p": finite(p), "n": len(y)}


def correct(family: Sequence[Any]) -> None:
    """Give each test in `family` its Benjamini–Hochberg `q`. Those without a `p` do not count."""
    tested = [test["p"] for test in family if test["p"] is not None]
    adjusted = iter(stats.false_discovery_control(tested).tolist() if tested else ())
    for test in family:
        test["q"] = None if test["p"] is None else next(adjusted)


def is_significant(p: float | None) -> bool:
    return p is not None and p < ALPHA


def _p(test: Any, *arguments: Any, **options: Any) -> float | None:
    with warnings.catch_warnings(action="ignore"):  # Too few or equal values give NaN.
        return finite(test(*arguments, **options).pvalue)
