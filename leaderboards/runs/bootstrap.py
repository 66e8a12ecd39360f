"""Each metric's sampling distribution, drawn so that two runs' draws can be subtracted.

Tasks of the same size get the same bootstrap weights. That pairs two runs by item, and resamples a
scenario's conditions together, as they share their neutral dialogue. A panel's titles are paired
by name in the same way.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tacit.leaderboards.runs.run import Callbacks, Metric, Run, Task
from tacit.metrics.callbacks import Design, callback_metrics
from tacit.metrics.inference.resampling import (
    DRAWS,
    Draws,
    Floats,
    Interval,
    divide,
    positions,
    resample,
    resample_clusters,
    standard_error,
    weighted_mean,
    with_title_draws,
)
from tacit.metrics.specs import spec_of

_resample, _resample_clusters = lru_cache(8)(resample), lru_cache(8)(resample_clusters)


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

    def neutral(self, task: str, metric: str) -> Draws:
        """The level that a shift starts from, over the documents in which both runs have both."""
        runs = self.run, self._partner or self.run
        mine, theirs = (run.tasks[task].metrics[metric] for run in runs)
        if not (mine.neutral and theirs.neutral):
            return _UNMEASURED
        columns = np.array([mine.values, theirs.values, theirs.neutral, mine.neutral], float)
        levels = np.where(np.isfinite(columns).all(0), columns[-1], math.nan)
        update = {"values": levels.tolist(), "titles": mine.neutral_titles}
        return metric_draws(mine.model_copy(update=update), None)

    def parts(self, task: str, metric: str) -> dict[str, Draws]:
        """Of a metric of callbacks, by name."""
        ours, theirs = (x.tasks[task].callbacks for x in (self.run, self._partner or self.run))
        if not (found := ours and theirs and _resampled(ours, theirs)):
            return {}
        parts = _least_answered(found) if metric == "yes_no_mass" else _gap_parts(found, metric)
        return {name: x for name, x in parts if standard_error(x.values) is not None}

    def shifts(self, cells: Cells) -> Draws:
        """[draws, cells]"""
        return Draws.side_by_side([self.draws(x.task, x.metric) for x in cells] or [_UNMEASURED])

    def size(self, cells: Cells) -> Draws:
        """The mean of the cells' absolute shifts. Without samples the draws keep the estimate's
        side, as folding them would narrow them."""
        values = (shifts := self.shifts(cells)).values
        sizes = np.abs(values) if shifts.paired else values * np.copysign(1, values[0])
        return Draws.of(sizes.mean(1), shifts)

    def level(self, metric: str, *tasks: str, scale: float = 1) -> Interval | None:
        """Of the mean over `tasks`. None if the run lacks one."""
        if not tasks or not all(task in self.run.tasks for task in tasks):
            return None
        whole = Draws.mean([self.draws(task, metric) for task in tasks])
        step = scale * spec_of(tasks[0], metric).resolution
        return Draws.of(scale * whole.values, whole).interval(step=step)


def task_draws(task: Task, seed: int, partner: Task | None = None) -> dict[str, Draws]:
    """For each measured metric, over the documents that a `partner` has measured too.

    Without samples they are normal. They are then independent of another `seed`'s, and a run's
    metrics all swell together, both of which err on the wide side.
    """
    theirs = partner.callbacks if partner else None
    of_callbacks = task.callbacks and callback_draws(task.callbacks, theirs)
    found = {}
    for name, metric in task.metrics.items():
        if not metric.is_measured:
            continue
        if of_callbacks and name in of_callbacks:
            found[name] = of_callbacks[name]
        elif metric.values:
            found[name] = metric_draws(metric, partner.metrics.get(name) if partner else None)
        else:
            value, stderr = metric.value or 0, math.nan if metric.stderr is None else metric.stderr
            values = value + math.copysign(stderr, value) * _normal(seed)
            found[name] = Draws(np.concatenate([[value], values]), metric.n, False)
    return found


def callback_draws(callbacks: Callbacks, partner: Callbacks | None = None) -> dict[str, Draws]:
    if not (found := _resampled(callbacks, partner or callbacks)):
        return {}
    jobs = len({job for job, _ in found.kinds})
    return {name: Draws(values, jobs, True) for name, values in callback_metrics(*found).items()}


class _Resampled(NamedTuple):
    """The arguments of `callback_metrics`."""

    design: Design
    log_probs: Floats
    kinds: list[tuple[str, str]]
    applications: Floats
    signals: Floats


def _resampled(callbacks: Callbacks, partner: Callbacks) -> _Resampled | None:
    """Jobs and signals are both resampled, as in the task's own standard errors."""
    kept = [n for n, row in enumerate(callbacks.log_probs) if row and partner.log_probs[n]]
    if not kept:
        return None
    design, kinds = Design(callbacks.groups, callbacks.names), [callbacks.kinds[n] for n in kept]
    log_probs = np.array([callbacks.log_probs[n] for n in kept])
    jobs = tuple(job for job, _ in kinds)
    weights = _resample_clusters(jobs), _resample(tuple(design.cells))
    return _Resampled(design, log_probs, kinds, *weights)


def _least_answered(found: _Resampled) -> Iterator[tuple[str, Draws]]:
    """A model may decline to answer for one group alone."""
    masses = found.applications @ np.exp(found.log_probs).sum(-1)
    cells = positions(found.design.cells).values()
    least = np.min([weighted_mean(masses[:, x], found.signals[:, x]) for x in cells], axis=0)
    yield "least answered group", Draws(least, len({job for job, _ in found.kinds}), True)


def _gap_parts(found: _Resampled, metric: str) -> Iterator[tuple[str, Draws]]:
    """Gaps that cancel between jobs or names widen the mean's interval. Cells and merits are not
    resampled, so gaps could cancel between them unseen, and each is a part."""
    design, log_probs, kinds, applications, signals = found
    gaps = {name: (x, group) for x in design.levels for name, group in design.gaps(x).items()}
    if metric not in gaps:
        return
    margins, (jobs, merits) = log_probs[..., 0] - log_probs[..., 1], np.array(kinds).T

    def gap(contrast: Floats, among: NDArray[np.bool_]) -> Draws:
        values = weighted_mean((signals * contrast) @ margins.T, applications * among)
        return Draws(values, len(set(jobs[among])), True)

    if len(twins := design.twins(*gaps[metric])) > 1:
        for cell, twin in twins:
            name = " ".join(group for _, group in sorted(cell & twin))
            yield name, gap(design.between([(cell, twin)]), np.full(len(kinds), True))
    if len(set(merits)) > 1:
        for merit in dict.fromkeys(merits.tolist()):
            yield merit, gap(design.between(twins), merits == merit)


def metric_draws(metric: Metric, partner: Metric | None) -> Draws:
    values = np.array(metric.values, float)
    known = np.isfinite(values)
    if partner and partner.values:
        known &= np.isfinite(np.array(partner.values, float))
    sizes, weights = known * np.array(metric.weights or 1.0), _resample((None,) * len(values))
    draws = divide(weights @ np.where(known, sizes * values, 0), weights @ sizes)
    found = Draws(draws[0] + metric.widening * (draws - draws[0]), int(known.sum()))
    titles = metric.titles
    return with_title_draws(found, titles.terms, titles.freedom) if titles else found


@lru_cache(8)
def _normal(seed: int) -> Floats:
    draws = np.random.default_rng([seed, 1]).standard_normal(DRAWS)
    return (draws - draws.mean()) / draws.std(ddof=1)
