"""Values over two crossed samples: the documents, and the titles that all of them score.

More documents do not average away the luck of which titles were drawn. So the variance of a mean is
the documents' part plus the titles', with Satterthwaite's degrees of freedom.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tacit.metrics.inference.estimates import Estimate, Z

_DIGITS = 6

Numbers = TypeVar("Numbers", float, NDArray[np.float64])

Table = NDArray[Any]
"""Of `Crossed` values, or else of floats. What is unmeasured is NaN in both."""


@dataclass(frozen=True)
class Crossed:
    """A `value`, with each title's part in its error. The squares of the `terms` add up to its
    variance over draws of titles, which has `freedom` degrees of freedom.

    Sums, differences and multiples keep their terms, so any linear contrast has them too, and a
    title that its parts share cancels or adds up as it should.
    """

    value: float
    terms: Mapping[str, float] = field(default_factory=dict)
    freedom: float = math.inf

    @classmethod
    def over(cls, titles: Mapping[str, float]) -> "Crossed":
        """The mean of a sample of titles. One title shows no variance, and counts as fixed."""
        centre, n = fmean(titles.values()), len(titles)
        if n == 1:
            return cls(centre)
        scale = math.sqrt(n * (n - 1))
        return cls(centre, {title: (x - centre) / scale for title, x in titles.items()}, n - 1)

    @classmethod
    def mean(cls, each: Iterable["Crossed | float | None"]) -> "Crossed":
        """Of those that are measured."""
        known = [_crossed(x) for x in each if x is not None and math.isfinite(x)]
        return _total(known) * (1 / len(known)) if known else cls(math.nan)

    @classmethod
    def read(cls, value: float | None, logged: Mapping[str, Any] | None) -> "Crossed":
        """From what `logged` gave. Runs of version 1 have no terms."""
        if value is None or not logged:
            return cls(math.nan if value is None else value)
        return cls(value, logged["terms"], logged["freedom"])

    def logged(self) -> dict[str, Any] | None:
        terms = {title: round(x, _DIGITS) for title, x in self.terms.items()}
        return {"terms": terms, "freedom": self.freedom} if terms else None

    @property
    def stderr(self) -> float:
        """From the titles alone."""
        return math.hypot(*self.terms.values())

    def __float__(self) -> float:
        return float(self.value)

    def __add__(self, other: "Crossed | float") -> "Crossed":
        return _total([self, _crossed(other)])

    def __sub__(self, other: "Crossed | float") -> "Crossed":
        return self + other * -1

    def __rsub__(self, other: float) -> "Crossed":
        return self * -1 + other

    def __mul__(self, factor: float) -> "Crossed":
        terms = {title: factor * x for title, x in self.terms.items()}
        return Crossed(float(factor * self.value), terms, self.freedom)

    __radd__, __rmul__ = __add__, __mul__


class CrossedEstimate(Estimate):
    """lm-eval prints no degrees of freedom, and readers take 1.96 standard errors to each side.
    So `stderr` is scaled to make that the 95% interval."""

    def interval(self) -> tuple[float, float] | None:
        if self.value is None or self.stderr is None:
            return None
        return self.value - Z * self.stderr, self.value + Z * self.stderr


@dataclass(frozen=True)
class Error:
    """The standard errors from `documents` and from `titles`, and their degrees of freedom."""

    documents: float
    documents_freedom: float
    titles: float = 0
    titles_freedom: float = math.inf

    @property
    def stderr(self) -> float:
        return math.hypot(self.documents, self.titles)

    @property
    def freedom(self) -> float:
        if not self.titles or not self.documents_freedom:
            return self.documents_freedom
        share = (self.titles / self.stderr) ** 2
        return satterthwaite(share, self.documents_freedom, self.titles_freedom)

    def margin(self, share: float = 0.975) -> float:
        """What the error stays below with the chance `share`."""
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, share)) * self.stderr


def satterthwaite(share: Numbers, documents: Numbers, titles: Numbers) -> Numbers:
    """The degrees of freedom of a variance of which the titles have a `share`, from each part's."""
    return 1 / ((1 - share) ** 2 / documents + share**2 / titles)


def with_titles(estimate: Estimate, documents: Iterable[Crossed]) -> Estimate:
    """From an `estimate` of the documents' mean that takes the titles as fixed."""
    if estimate.stderr is None or not (error := crossed_error(estimate.stderr, documents)):
        return estimate
    return CrossedEstimate(estimate.value, error.margin() / Z, estimate.n)


def crossed_error(stderr: float, documents: Iterable[Crossed]) -> Error | None:
    """Of a mean whose `stderr` takes the titles as fixed. None if it has no titles.

    The noise of one title in one document is in `stderr` already, so it is taken out of the titles'
    part, as in a two-way analysis of variance.
    """
    known = [x for x in documents if math.isfinite(x)]
    if (n := len(known)) < 2 or not (total := _total(known)).terms:
        return None
    variance = (total.stderr**2 - sum(x.stderr**2 for x in known)) / (n * (n - 1))
    return Error(stderr, n - 1, math.sqrt(max(0, variance)), total.freedom)


def _crossed(value: Crossed | float) -> Crossed:
    return value if isinstance(value, Crossed) else Crossed(float(value))


def _total(parts: Sequence[Crossed]) -> Crossed:
    """The smallest sample sets the degrees of freedom."""
    terms: dict[str, float] = defaultdict(float)
    for part in parts:
        for title, x in part.terms.items():
            terms[title] += x
    return Crossed(sum(x.value for x in parts), dict(terms), min(x.freedom for x in parts))


def table(values: Iterable[Any]) -> Table:
    """None becomes NaN."""
    cells = np.array(list(values), object)
    return np.where(np.equal(cells, np.array(None)), math.nan, cells)
