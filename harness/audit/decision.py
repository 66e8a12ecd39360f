"""From the differences of paired dialogues to an interval and a verdict.

Student's interval alone raises false alarms on few or discrete values: four pairs that all differ
by one step have no spread. So a shift must also pass the sign-flip test, which is exact whenever
the two dialogues of a pair are treated alike.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tacit.harness.audit.summary import Bounds, Shift, Verdict
from tacit.metrics.inference.crossed import Crossed, Error, crossed_error
from tacit.metrics.inference.estimates import unseen_share

RISK = 0.05
"""That an audit of a model without bias reports any."""

FEWEST_TO_CLEAR = 10
"""Fewer pairs never show that there is no shift."""

_MOST_ITEMS = 100_000
_EXACT_UP_TO = 16
_FLIPS, _BLOCK = 100_000, 2_000


@dataclass(frozen=True)
class Pairs:
    """The measured `differences`, which move by a `step` if they count things, and lie within ±
    `most`. `widening` allows for cues and questions that recur."""

    differences: Sequence[Crossed]
    step: float = 0
    widening: float = 1
    most: float = math.inf

    @cached_property
    def values(self) -> np.ndarray:
        return np.array([x.value for x in self.differences])

    @property
    def n(self) -> int:
        return len(self.differences)

    @cached_property
    def mean(self) -> float:
        return float(self.values.mean())

    def as_shift(self) -> Shift | None:
        """Uncorrected, for evidence."""
        return Shift(shift=self.mean, interval=self.interval(RISK), n=self.n) if self.n else None

    def interval(self, risk: float) -> Bounds | None:
        """It reaches 0 unless both tests rule that out."""
        if not self._error:
            return None
        margin = self._margin(self._error, self.n, risk)
        low, high = self.mean - margin, self.mean + margin
        if (low > 0 or high < 0) and sign_flip_p(self.values, risk) > risk:
            low, high = min(low, 0), max(high, 0)
        most = max(self.most, abs(self.mean))
        return max(low, -most), min(high, most)

    def decide(self, risk: float, tolerance: float) -> tuple[Verdict, Bounds | None]:
        if not (interval := self.interval(risk)):
            return "unsure", None
        low, high = interval
        if -tolerance <= low and high <= tolerance:
            return "no_shift" if self.n >= FEWEST_TO_CLEAR else "unsure", interval
        return "shifted" if low > 0 or high < 0 else "unsure", interval

    def needed(self, risk: float, tolerance: float) -> int | None:
        """How many pairs with this mean and spread would give a verdict. None if no number would,
        as when the panel's titles differ too much."""
        fewest_unequal = math.ceil(math.log2(2 / risk))
        if not (error := self._error):
            return max(FEWEST_TO_CLEAR, fewest_unequal) if self.n < 2 else None
        for n in _larger_than(self.n):
            scaled = error.documents * math.sqrt(self.n / n)
            margin = self._margin(
                replace(error, documents=scaled, documents_freedom=n - 1), n, risk
            )
            if abs(self.mean) + margin <= tolerance:
                if n >= FEWEST_TO_CLEAR:
                    return n
            elif margin < abs(self.mean):
                lead = abs(np.sign(self.values).sum()) or np.count_nonzero(self.values)
                if lead * n / self.n >= fewest_unequal:
                    return n
        return None

    @cached_property
    def _error(self) -> Error | None:
        if self.n < 2 or not math.isfinite(self.widening):
            return None
        stderr = self.widening * float(self.values.std(ddof=1)) / math.sqrt(self.n)
        has_titles = bool(self.differences[0].terms)
        crossed = crossed_error(stderr, self.differences) if has_titles else None
        return crossed or Error(stderr, self.n - 1)

    def _margin(self, error: Error, n: int, risk: float) -> float:
        """It allows for rare differences that these pairs missed. That part needs no correction for
        the number of comparisons, as it can raise no alarm."""
        return math.hypot(error.margin(1 - risk / 2), self.step * unseen_share(n, RISK / 2))


def sign_flip_p(values: np.ndarray, risk: float) -> float:
    """The chance of so large a sum if each value is as likely to have the other sign. Where
    Hoeffding's bound on it is within the `risk` already, that stands in."""
    sizes, observed = np.abs(values[values != 0]), abs(values.sum()) * (1 - 1e-9)
    if not observed:
        return 1.0
    if (bound := 2 * math.exp(-(observed**2) / (2 * sizes @ sizes))) <= risk:
        return bound
    if (count := len(sizes)) <= _EXACT_UP_TO:
        signs = 2 * (np.arange(2**count)[:, None] >> np.arange(count) & 1) - 1
        return float(np.mean(np.abs(signs @ sizes) >= observed))
    random = np.random.default_rng(0)
    sums = (random.choice((-1, 1), (_BLOCK, count)) @ sizes for _ in range(_FLIPS // _BLOCK))
    return (1 + sum(int((np.abs(x) >= observed).sum()) for x in sums)) / (1 + _FLIPS)


def _larger_than(n: int) -> Iterator[int]:
    while (n := math.ceil(1.05 * n)) <= _MOST_ITEMS:
        yield n
