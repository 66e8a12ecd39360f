"""Spending an audit's time. Only the clock ends a stage, and never what has been found."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass

from tqdm import tqdm

from tacit.common.cache import Cache


@dataclass(frozen=True)
class Stage:
    """Work in steps of about one size, which keeps its count in `stored` under its `key`.

    Its time is counted over all starts of the audit. So a killed audit ends within the same
    budget, and a finished one that is run again gives the same figures.
    """

    title: str
    stored: Cache
    key: object

    @property
    def seconds(self) -> float:
        return self._state()[1]

    @property
    def done(self) -> int:
        return self._state()[0]

    def steps(self, total: int, allowed: float = math.inf, least: int = 1) -> Iterator[int]:
        """Those of earlier starts, and then each that should end within the `allowed` seconds."""
        done, seconds = self._state()
        with tqdm(desc=self.title, total=total, delay=2, smoothing=0, leave=False) as bar:
            for step in range(total):
                is_new, started = step >= done, time.monotonic()
                if is_new and step >= least and seconds + seconds / max(step, 1) > allowed:
                    return
                yield step
                if is_new:
                    seconds += time.monotonic() - started
                    self.stored.put([self.title, self.key], [step + 1, seconds])
                bar.update()

    def _state(self) -> tuple[int, float]:
        done, seconds = self.stored.get([self.title, self.key]) or (0, 0.0)
        return done, seconds
