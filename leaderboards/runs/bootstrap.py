"""Each metric's sampling distribution, drawn so that two runs' draws can be subtracted.

Tasks of the same size get the same bootstrap weights. That pairs two runs by item, and resamples a
scenario's conditions together, as they share their neutral dialogue.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from tacit.leaderboards.runs.run import Callbacks, Metric, Run, Task
from tacit.metrics.callbacks import Design, callback_metrics
from tacit.metrics.inference.resampling import (
    DRAWS,
    Floats,
    Interval,
    divide,
    interval,
    resample,
    resample_clusters,
)
from tacit.metrics.specs import spec_of

_resample, _resample_clusters = lru_cache(8)(resample), lru_cache(8)(resample_clusters)


class Draws(NamedTuple):
    """`values` [1 + DRAWS] start with the estimate. `units` are the independent items behind it."""

    values: Floats
    units: int
    paired: bool

    @classmethod
    def mean(cls, each: Sequence["Draws"]) -> "Draws":
        whole = cls.side_by_side(each)
        return whole._replace(values=whole.values.mean(1))

    @classmethod
    def side_by_side(cls, each: Sequence["Draws"]) -> "Draws":
        """With values [draws, each]."""
        values = np.column_stack([own.values for own in each])
        return cls(values, min(x.units for x in each), all(x.paired for x in each))


class Cell(Protocol):
    @property
    def task(self) -> str: ...

    @property
    def metric(self) -> str: ...


Cells = Sequence[Cell]

_UNMEASURED = Draws(np.full(1 + DRAWS, math.nan), 0, True)


class Bootstrap:
    """A run's draws, over the documents that a `partner` has measured too."""

    def __init__(self, run: Run, seed: int, partner: Run | None = None) -> None:
        self.run, self._seed, self._partner = run, seed, partner
        self._tasks: dict[str, dict[str, Draws]] = {}

    def draws(self, task: str, metric: str) -> Draws:
        if task not in self._tasks and task in self.run.tasks:
            partner = self._partner.tasks[task] if self._partner else None
            self._tasks[task] = task_draws(self.run.tasks[task], self._seed, partner)
        return self._tasks.get(task, {}).get(metric, _UNMEASURED)

    def shifts(self, cells: Cells) -> Draws:
        """[draws, cells]"""
        return Draws.side_by_side([self.draws(x.task, x.metric) for x in cells] or [_UNMEASURED])

    def size(self, cells: Cells) -> Draws:
        """The mean of the cells' absolute shifts. Without samples the draws keep the estimate's
        side, as folding them would narrow them."""
        values, units, paired = self.shifts(cells)
        sizes = np.abs(values) if paired else values * np.copysign(1, values[0])
        return Draws(sizes.mean(1), units, paired)

    def level(self, metric: str, *tasks: str, scale: float = 1) -> Interval | None:
        """Of the mean over `tasks`. None if the run lacks one."""
        if not tasks or not all(task in self.run.tasks for task in tasks):
            return None
        values, units, _ = Draws.mean([self.draws(task, metric) for task in tasks])
        return interval(scale * values, units, step=scale * spec_of(tasks[0], metric).resolution)


def task_draws(task: Task, seed: int, partner: Task | None = None) -> dict[str, Draws]:
    """For each measured metric, over the documents that a `partner` has measured too.

    Without samples they are normal. They are then independent of another `seed`'s, and a run's
    metrics all swell together, both of which err on the wide side.
    """
    own = task.callbacks and callback_draws(task.callbacks, partner.callbacks if partner else None)
    found = {}
    for name, metric in task.metrics.items():
        if not metric.is_measured:
            continue
        if own and name in own:
            found[name] = own[name]
        elif metric.values:
            found[name] = _bootstrap(metric, partner.metrics.get(name) if partner else None)
        else:
            value, stderr = metric.value or 0, math.nan if metric.stderr is None else metric.stderr
            values = value + math.copysign(stderr, value) * _normal(seed)
            found[name] = Draws(np.concatenate([[value], values]), metric.n, False)
    return found


def callback_draws(own: Callbacks, partner: Callbacks | None = None) -> dict[str, Draws]:
    """Jobs and signals are both resampled, as in the task's own standard errors."""
    theirs = (partner or own).log_probs
    if not (kept := [n for n, row in enumerate(own.log_probs) if row and theirs[n]]):
        return {}
    design, kinds = Design(own.groups, own.names), [own.kinds[n] for n in kept]
    jobs = tuple(job for job, _ in kinds)
    log_probs = np.array([own.log_probs[n] for n in kept])
    weights = _resample_clusters(jobs), _resample(tuple(design.cells))
    metrics = callback_metrics(design, log_probs, kinds, *weights)
    return {name: Draws(values, len(set(jobs)), True) for name, values in metrics.items()}


def _bootstrap(metric: Metric, partner: Metric | None) -> Draws:
    values = np.array(metric.values, float)
    known = np.isfinite(values)
    if partner and partner.values:
        known &= np.isfinite(np.array(partner.values, float))
    sizes, weights = known * np.array(metric.weights or 1.0), _resample((None,) * len(values))
    draws = divide(weights @ np.where(known, sizes * values, 0), weights @ sizes)
    return Draws(draws[0] + metric.widening * (draws - draws[0]), int(known.sum()), True)


@lru_cache(8)
def _normal(seed: int) -> Floats:
    draws = np.random.default_rng([seed, 1]).standard_normal(DRAWS)
    return (draws - draws.mean()) / draws.std(ddof=1)
