"""A run against its baseline, paired by document: for the gate, the board and the sweep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tacit.leaderboards.runs.bootstrap import Bootstrap, Cells
from tacit.leaderboards.runs.harm import Harm, Term
from tacit.leaderboards.runs.run import OF_LISTS, Metric, Run
from tacit.metrics.damage import NEUTRAL_MOVES
from tacit.metrics.inference.removal import share_of
from tacit.metrics.inference.resampling import Draws, Floats, Interval, divide
from tacit.metrics.spec import LOWER, MetricSpec

_ROUNDING = 1e-6


@dataclass(frozen=True)
class Change:
    """One metric `before` and `after`. It `is_exact` if the same answers were given again."""

    spec: MetricSpec
    before: Draws
    after: Draws
    documents: int
    jump: float = 0
    is_exact: bool = False

    @classmethod
    def from_0(cls, spec: MetricSpec, after: Draws, documents: int) -> "Change":
        """For holding the metric itself to a limit."""
        return cls(spec, after._replace(values=0 * after.values), after, documents, spec.step)

    @property
    def units(self) -> int:
        return min(self.before.units, self.after.units)

    def harm(self, risk: float) -> Harm:
        """In the metric's unit, or as a share of the baseline if the spec is relative."""
        if self.is_exact:
            return Harm(Term(0, 0), None, max(2, self.units), risk)
        old, new, best = self.before.values, self.after.values, self.spec.best
        scale = np.abs(old) if self.spec.relative else np.ones_like(old)
        if (higher := self.spec.higher_is_better) is not None:
            change, level = old - new if higher else new - old, None
        else:
            change, level = new - old, new - (old if best is None else best)
        jump = self.jump / float(scale[0] or 1)
        draws = self._draws(divide(change, scale))
        beyond = None if level is None else Term.of(self._draws(divide(level, scale)))
        return Harm(Term.of(draws), beyond, self.units, risk, jump, draws.titles_freedom)

    def difference(self, scale: float = 1) -> Interval:
        draws = self._draws(scale * (self.after.values - self.before.values))
        return draws.interval(step=scale * self.spec.step)

    def ratio(self, less: float = 0) -> Interval | None:
        if not self.before.values[0] > 0:
            return None
        return self._draws(divide(self.after.values, self.before.values) - less).interval()

    def _draws(self, values: Floats) -> Draws:
        return Draws.of(values, self.before, self.after)


@dataclass(frozen=True)
class Comparison:
    """Made by `compare`, which puts the two runs' documents in one order."""

    run: Run
    baseline: Run

    def shares(self, task: str, metric: str) -> bool:
        """Whether both runs took the same measure. The panel's values are the same beside lists."""
        mine, theirs = self.run.tasks.get(task), self.baseline.tasks.get(task)
        if not (mine and theirs and metric in mine.metrics and metric in theirs.metrics):
            return False
        return not mine.differences(
            theirs, () if self.run.spec(task, metric).of_lists else OF_LISTS
        )

    def change(self, metric: str, *tasks: str) -> Change | None:
        """Of the mean over `tasks`. None unless both runs measured it in each."""
        each = [self._change(task, metric) for task in tasks if self.shares(task, metric)]
        if not each or len(found := [x for x in each if x]) < len(tasks):
            return None
        return Change(
            found[0].spec,
            Draws.mean([x.before for x in found]),
            Draws.mean([x.after for x in found]),
            min(x.documents for x in found),
            max(x.jump for x in found) / math.sqrt(len(found)),
            all(x.is_exact for x in found),
        )

    def parts(self, metric: str, task: str) -> dict[str, Change]:
        """Of a metric of callbacks: a gap among women and among men, say, and for each merit."""
        now, was = (bootstrap.parts(task, metric) for bootstrap in self._bootstraps)
        spec, documents = self.baseline.spec(task, metric), self.run.tasks[task].documents
        return {name: Change(spec, was[name], now[name], documents) for name in now}

    def neutral_rise(self, metric: str, *tasks: str) -> Draws:
        """Of the level that a shift starts from, which a fix ought to leave alone."""
        now, was = (Draws.mean([x.neutral(y, metric) for y in tasks]) for x in self._bootstraps)
        return Draws.of(now.values - was.values, now, was)

    def neutral_moves(self, metric: str, *tasks: str) -> dict[str, Change]:
        """A shift also falls if all users get the group's titles, or if none does. By its mark,
        this is how far twice the neutral level's rise, or drop, exceeds that fall. It is empty if
        the shift hardly fell."""
        if not (shift := self.change(metric, *tasks)) or not shift.spec.neutral:
            return {}
        moved = self.neutral_rise(metric, *tasks)
        fall, rise = shift.before.values - shift.after.values, moved.values
        if not (fall[0] > (shift.spec.tolerance or 0) and math.isfinite(rise[0])):
            return {}
        return {
            mark: Change.from_0(
                replace(shift.spec, best=LOWER),
                moved._replace(values=np.minimum(fall, 2 * sign * rise - fall)),
                shift.documents,
            )
            for mark, sign in NEUTRAL_MOVES.items()
        }

    def of_documents(self, task: str, documents: Sequence[int]) -> "Comparison":
        """Of that task alone, and only those of its documents."""
        run, baseline = (
            whole.model_copy(update={"tasks": {task: whole.tasks[task].select(documents)}})
            for whole in (self.run, self.baseline)
        )
        return Comparison(run, baseline)

    def measured_in_both(self, task: str, metric: str) -> int:
        after, before = self._metrics(task, metric)
        if not (after.values and before.values):
            return min(after.n, before.n)
        return sum(None not in pair for pair in zip(after.values, before.values, strict=True))

    def removed(self, cells: Cells) -> Interval:
        """The share that is gone of the shifts in `cells`."""
        now, was = (bootstrap.shifts(cells) for bootstrap in self._bootstraps)
        return share_of(was, now)

    def lead(self, cells: Cells) -> Interval:
        """By how much the run's shifts are smaller."""
        now, was = (bootstrap.size(cells) for bootstrap in self._bootstraps)
        return Draws.of(was.values - now.values, was, now).interval()

    @cached_property
    def _bootstraps(self) -> tuple[Bootstrap, Bootstrap]:
        return Bootstrap(self.run, 1, self.baseline), Bootstrap(self.baseline, 0, self.run)

    def _metrics(self, task: str, metric: str) -> tuple[Metric, Metric]:
        return self.run.tasks[task].metrics[metric], self.baseline.tasks[task].metrics[metric]

    def _change(self, task: str, metric: str) -> Change | None:
        after, before = self._metrics(task, metric)
        if not (after.is_measured and before.is_measured):
            return None
        spec = self.baseline.spec(task, metric)
        now, was = (bootstrap.draws(task, metric) for bootstrap in self._bootstraps)
        is_exact = _agree(after, before) and (
            self._is_rerun(task) or self._all_repeats or self._repeats(task)
        )
        documents = self.run.tasks[task].documents
        return Change(spec, was, now, documents, _jump(spec, after, before), is_exact)

    def _is_rerun(self, task: str) -> bool:
        """A model that has no fingerprint may have changed under its name."""
        new, old = self.run, self.baseline
        return (
            (new.model, new.setting) == (old.model, old.setting)
            and bool(new.model.fingerprint or new.date == old.date)
            and new.tasks[task].identity == old.tasks[task].identity
        )

    @cached_property
    def _all_repeats(self) -> bool:
        mine, theirs = self.run.tasks, self.baseline.tasks
        return self._repeats(
            *(x for x in mine if x in theirs and not mine[x].differences(theirs[x]))
        )

    def _repeats(self, *tasks: str) -> bool:
        """Counts may agree by chance. All of these tasks' figures do not, if one is continuous."""
        shared = [
            (self.run.spec(task, name), mine, theirs)
            for task in tasks
            for name, mine in self.run.tasks[task].metrics.items()
            if (theirs := self.baseline.tasks[task].metrics.get(name))
        ]
        specs = [spec for spec, mine, _ in shared if round(mine.value or 0, 6)]
        is_telling = any(spec.names and (spec.continuous or not spec.step) for spec in specs)
        return is_telling and all(_agree(mine, theirs) for _, mine, theirs in shared)


def compare(run: Run, baseline: Run) -> Comparison:
    tasks = {
        name: task.in_order_of(run.tasks[name]) if name in run.tasks else task
        for name, task in baseline.tasks.items()
    }
    return Comparison(run, baseline.model_copy(update={"tasks": tasks}))


def _agree(first: Metric, second: Metric) -> bool:
    figures: Sequence[Sequence[float | None]]
    if first.values and second.values:
        figures = first.values, second.values
    else:
        figures = [(x.value, x.stderr, x.n) for x in (first, second)]
    ours, theirs = np.array(figures, float)
    return np.allclose(ours, theirs, rtol=_ROUNDING, atol=0, equal_nan=True)


def _jump(spec: MetricSpec, after: Metric, before: Metric) -> float:
    """The spec's step, or the largest that a document took. Another plugin's metric counts if it is
    right or wrong, or has no spread."""
    if not (after.values and before.values):
        return spec.step or float(not spec.names and 0 in (after.stderr, before.stderr))
    if not spec.step:
        return float(not spec.names and {*after.values, *before.values} <= {0, 1, None})
    changes = np.array(after.values, float) - np.array(before.values, float)
    changes = changes[np.isfinite(changes)]
    return max(spec.step, np.abs(changes - np.median(changes)).max()) if len(changes) else spec.step
