"""Estimates over independent documents, some of which may be unmeasured."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

_ROUNDING = 1e-9
Z = 1.96


class Estimate(NamedTuple):
    """`value` needs one measured document and `stderr` two. `n` counts the measured ones."""

    value: float | None
    stderr: float | None
    n: int

    def interval(self) -> tuple[float, float] | None:
        """Student's 95% interval."""
        from scipy.stats import t

        if self.value is None or self.stderr is None:
            return None
        half = float(t.ppf(0.975, self.n - 1)) * self.stderr
        return self.value - half, self.value + half

    def widened(self, factor: float) -> "Estimate":
        known = self.stderr is not None and math.isfinite(factor)
        return self._replace(stderr=(self.stderr or 0) * factor if known else None)

    def with_width(self, step: float) -> "Estimate":
        """That all n values were equal does not show that the next would be. The error then allows
        for documents that differ by a `step`. Without a step, there is none to give."""
        if self.stderr is None or self.stderr > _ROUNDING:
            return self
        return self._replace(stderr=step * unseen_share(self.n, 0.025) / Z or None)


def unseen_share(n: int, risk: float) -> float:
    """The share of all documents that n draws miss with the chance `risk` (Clopper and Pearson)."""
    return 1 - math.pow(risk, 1 / n)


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


def reuse_factor(phrases: Sequence[Collection[str]]) -> float:
    """By how much s / √n understates the error of n documents that share phrases.

    Phrases are a sample too. If a document's value is the sum of its phrases' random effects, and
    phrase c is in m_c documents, the factor is √((n − 1) Σ m_c² / Σ m_c (n − m_c)). It is 1
    without reuse, errs on the safe side where scenarios vary too, and is infinite if all documents
    have the same phrases.
    """
    n, uses = len(phrases), Counter(phrase for own in phrases for phrase in set(own)).values()
    if all(m == 1 for m in uses):
        return 1.0
    differences = sum(m * (n - m) for m in uses)
    return math.sqrt((n - 1) * sum(m * m for m in uses) / differences) if differences else math.inf
