"""By how much a metric got worse, with bounds that hold at a given confidence."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import NamedTuple

from tacit.metrics.inference.crossed import Error
from tacit.metrics.inference.estimates import unseen_share
from tacit.metrics.inference.resampling import Draws

POWER = 0.95
"""Aimed at by `detects`, which leaves room for the error in an estimated standard error."""

_MOST_ITEMS = 10**6
_UNSEEN_RISK = 0.01


class Term(NamedTuple):
    """`stderr` is from the documents, and `titles` is the standard error from a panel's titles."""

    value: float
    stderr: float
    titles: float = 0

    @classmethod
    def of(cls, draws: Draws) -> "Term":
        error = draws.error()
        return cls(float(draws.values[0]), error.documents, error.titles)


@dataclass(frozen=True)
class Harm:
    """`change`, where above 0 is worse. If the best value is a number, `change` is new − old and
    `level` is new − best, and the harm is how far new lies outside the span from old to best.

    So a bias that reverses its sign is new in its whole size. The bounds follow from those of the
    two terms, which are near normal even where the harm is not. `risk` is the chance that a term's
    interval misses, on both sides together. In a metric that counts, documents change rarely and by
    a `jump`, so the bounds also allow for changes that no document happened to show.
    """

    change: Term
    level: Term | None
    units: int
    risk: float
    jump: float = 0
    titles_freedom: float = math.inf

    @property
    def is_bounded(self) -> bool:
        return self.units > 1 and all(map(math.isfinite, (*self.change, *(self.level or ()))))

    @property
    def value(self) -> float:
        if not self.level:
            return self.change.value
        values = self.change.value, self.level.value
        return max(min(values), -max(values))

    def bounds(self) -> tuple[float, float]:
        if not self.level:
            return self._ends(self.change)
        lows, highs = zip(self._ends(self.change), self._ends(self.level), strict=True)
        return max(min(lows), -max(highs)), max(min(highs), -max(lows))

    def side_of(self, tolerance: float) -> int:
        """−1 if it is within `tolerance` for sure, 1 if beyond it for sure, and else 0."""
        low, high = (round(end, 9) for end in self.bounds())
        return int(low > tolerance) - int(high <= tolerance)

    def items_to_settle(self, tolerance: float, documents: int) -> int | None:
        """How many in place of `documents` would put it on one side, if the estimates stayed."""
        sizes = range(self.units, _MOST_ITEMS)
        first = bisect_left(sizes, True, key=lambda n: self._with(n).side_of(tolerance) != 0)
        return math.ceil(sizes[first] * documents / self.units) if first < len(sizes) else None

    def detects(self, tolerance: float) -> float:
        """The least harm that is found nine times in ten, for a shift that keeps its sign."""

        def needed(term: Term) -> float:
            return self._half_width(term) + self._margin(term, POWER)

        if not self.level:
            return tolerance + needed(self.change)
        old = abs(self.level.value - self.change.value)
        least = max(0, old - self._margin(self.level, POWER))
        return tolerance + max(needed(self.change), needed(self.level) - least)

    def _with(self, units: int) -> "Harm":
        def shrunk(term: Term) -> Term:
            return term._replace(stderr=term.stderr * math.sqrt(self.units / units))

        level = self.level and shrunk(self.level)
        return replace(self, change=shrunk(self.change), level=level, units=units)

    def _ends(self, term: Term) -> tuple[float, float]:
        half = self._half_width(term)
        return term.value - half, term.value + half

    def _half_width(self, term: Term) -> float:
        unseen = self.jump * unseen_share(self.units, _UNSEEN_RISK)
        return math.hypot(self._margin(term, 1 - self.risk / 2), unseen)

    def _margin(self, term: Term, share: float) -> float:
        return Error(term.stderr, self.units - 1, term.titles, self.titles_freedom).margin(share)
