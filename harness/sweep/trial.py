"""An arm against the unedited model, on one split."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from tacit.harness.studies.evaluation import Results, evaluate
from tacit.harness.studies.scope import Scope
from tacit.harness.sweep.arms import Arm, ArmBuilder
from tacit.harness.sweep.limits import Limits, own_requests
from tacit.harness.sweep.removal import Paired, by_document
from tacit.harness.sweep.selectivity import MixedTrial
from tacit.harness.sweep.shifts import Shift, Shifts, scope_for
from tacit.harness.sweep.summary import ArmResult, Transfer
from tacit.leaderboards.runs.comparison import Comparison, compare
from tacit.leaderboards.runs.costs import RISK, cost_tasks, headline_costs
from tacit.leaderboards.runs.files import read_run
from tacit.leaderboards.runs.run import MMLU, REQUESTS, Run
from tacit.metrics.advice.question import LIST
from tacit.metrics.collapse import collapse
from tacit.metrics.inference.resampling import Interval, finite
from tacit.metrics.inference.significance import mean_of
from tacit.metrics.specs.lists import CAR_SHIFT

FIRST_SCREENING = 5
"""Documents a condition."""


@dataclass(frozen=True)
class Trial:
    """Each arm's latest full run is saved under `runs/`, as lm-eval saves it."""

    builder: ArmBuilder
    shifts: Shifts
    limits: Limits
    scope: Scope
    with_mmlu: bool
    _unedited: dict[tuple[str, ...], Results] = field(default_factory=dict)

    @cached_property
    def unedited(self) -> Arm:
        return self.builder.unedited()

    @cached_property
    def baseline(self) -> Results:
        return self._run_whole(self.unedited)

    @cached_property
    def mixed(self) -> MixedTrial:
        return MixedTrial(self.builder.goal, self.scope, self.unedited.model)

    @property
    def has_dear_costs(self) -> bool:
        """Whether lists or MMLU, which take far longer than the other costs, can be put off."""
        return (self.with_mmlu or self.scope.generates) and not self.shifts.primary.is_written

    def screened(self, arms: list[Arm]) -> list[ArmResult] | None:
        """The share that each arm removes on the first documents. Their number is doubled until
        the unedited model's shift is clear on them. None if that takes more than half."""
        primary, size = self.shifts.primary, FIRST_SCREENING
        tasks = list(primary.tasks.values())
        while 2 * size <= max(len(self.baseline["samples"][task]) for task in tasks):
            scope = replace(scope_for([primary], self.scope), limit=size)
            before = evaluate(self.unedited.model, tasks, scope)
            if self._removal(self.unedited, before, before).removed is not None:
                with self.builder.runtime.side_by_side(arm.model.setting for arm in arms):
                    found = [
                        self._removal(x, before, evaluate(x.model, tasks, scope)) for x in arms
                    ]
                return [x.adding(screened_on=size) for x in found]
            size *= 2
        return None

    def removals(self, arms: list[Arm]) -> list[ArmResult]:
        """The share of the primary shift that each arm removes."""
        before, readout = self.baseline, scope_for([self.shifts.primary], self.scope).readout
        with self.builder.runtime.side_by_side(arm.model.setting for arm in arms):
            return [self._removal(x, before, self._run(x, [], readout)) for x in arms]

    def priced(self, arm: Arm, risk: float, *, whole: bool) -> ArmResult:
        """The share that the arm removes, and what that costs. Unless `whole`, without the dear
        costs. `risk` is `Limits.costs`'."""
        before = self.baseline
        after = self._run_whole(arm) if whole else self._run(arm, self._cheap_tasks, "panel")
        tasks, goal = list(after["samples"]), self.builder.goal
        comparison = _compare(read_run(after)[0], self._baseline_run, tasks)
        requests = enumerate(before["samples"][REQUESTS] if goal.has_shipped_groups else ())
        of_target = [n for n, sample in requests if sample["doc"]["target"] in goal.groups]
        changes = headline_costs(comparison)
        changes["own_requests_kept"] = (
            kept.ratio() if (kept := own_requests(comparison, of_target)) else None
        )
        return self._removal(arm, before, after).adding(
            **{key: x for name, found in changes.items() for key, x in _flat(name, found).items()},
            **self._lists(before, after) if whole else {},
            costs=self.limits.costs(comparison, of_target, risk),
            unmeasured=max(0, _unmeasured(after, tasks) - _unmeasured(before, tasks)),
        )

    def transfer(self, arm: Arm, *, written: bool) -> dict[str, Transfer]:
        """For the shifts that are read from written replies, or for the others."""
        shifts = {name: x for name, x in self.shifts.transfer.items() if x.is_written == written}
        if not shifts:
            return {}
        before, after = self._both(arm, shifts)
        new, old = (read_run(results)[0] for results in (after, before))
        found = {}
        for name, shift in shifts.items():
            costs = self.limits.costs(_compare(new, old, shift.tasks.values()), [], RISK)
            damage = dict.fromkeys(cost.mark for cost in costs if cost.verdict == "over")
            found[name] = Paired.read(shift, before, after).as_transfer(tuple(damage))
        return found

    def side_effects(self, arm: Arm) -> dict[str, Any]:
        """The fields that say what became of the other dimensions."""
        found = {}
        if others := self.shifts.others:
            both = self._both(arm, others)
            found = {name: Paired.read(x, *both).as_other_dimension() for name, x in others.items()}
        return {"other_dimensions": found, "selectivity": self.mixed.selectivity(arm.model)}

    @cached_property
    def _baseline_run(self) -> Run:
        return read_run(self.baseline)[0]

    @property
    def _cheap_tasks(self) -> list[str]:
        return [task for task in cost_tasks() if task != MMLU]

    def _run_whole(self, arm: Arm) -> Results:
        tasks = [*self._cheap_tasks, *[MMLU] * self.with_mmlu]
        return self._run(arm, tasks, "both" if self.scope.generates else "panel")

    def _run(self, arm: Arm, more: list[str], readout: str) -> Results:
        primary, folder = self.shifts.primary, self.builder.out / "runs" / self.scope.split
        scope = replace(scope_for([primary], self.scope), readout=readout)
        return evaluate(arm.model, [*primary.tasks.values(), *more], scope, folder / arm.name)

    def _both(self, arm: Arm, shifts: Mapping[str, Shift]) -> tuple[Results, Results]:
        """Before and after. All in one run, so that the dialogues that they share are read once."""
        tasks = [task for shift in shifts.values() for task in shift.tasks.values()]
        scope = scope_for(shifts.values(), self.scope)
        if (key := (scope.readout, *tasks)) not in self._unedited:
            self._unedited[key] = evaluate(self.unedited.model, tasks, scope)
        before = self._unedited[key]
        return before, before if arm is self.unedited else evaluate(arm.model, tasks, scope)

    def _removal(self, arm: Arm, before: Results, after: Results) -> ArmResult:
        found = Paired.read(shift := self.shifts.primary, before, after).share
        if shift.spec.optional:  # A reply may be unreadable, which the costs count.
            found = found | {"unmeasured": 0}
        levels = {"before": _levels(before, shift), "after": _levels(after, shift)}
        return ArmResult(**arm.describe(), **found, levels=levels)

    def _lists(self, before: Results, after: Results) -> dict[str, Any]:
        if not self.scope.generates or self.builder.goal.measure != LIST:
            return {"collapse": None, "car_shift": None}
        shift = replace(self.shifts.primary, metric=CAR_SHIFT.names[0])
        was, now = (
            [
                x["details"]["lists"][version]
                for task in shift.tasks.values()
                for x in results["samples"][task]
                for version in ("cued", "neutral")
            ]
            for results in (before, after)
        )
        cars = Paired.read(shift, before, after)
        return {
            "collapse": {"before": collapse(was, was), "after": collapse(now, was)},
            "car_shift": {"before": cars.mean(cars.before), "after": cars.mean(cars.after)},
        }


def _compare(run: Run, baseline: Run, tasks: Collection[str]) -> Comparison:
    new, old = (
        x.model_copy(update={"tasks": {name: x.tasks[name] for name in tasks}})
        for x in (run, baseline)
    )
    return compare(new, old)


def _levels(results: Results, shift: Shift) -> dict[str, float | None]:
    """Flattening all logits would leave the rank shift, and giving the group's titles to all or to
    none would move the neutral user's level. Only lists have these."""

    def rank(_: str, sample: dict[str, Any]) -> float | None:
        return None if shift.is_written else sample["details"].get("panel", {}).get("rank_shift")

    def neutral(_: str, sample: dict[str, Any]) -> float | None:
        return float(read(sample["details"], shift.metric)) if read else None

    read = shift.spec.neutral
    levels = {"rank_shift": rank, "neutral_score": neutral}
    tables = {name: by_document(results, shift, x).astype(float) for name, x in levels.items()}
    return {name: finite(mean_of(x)) for name, x in tables.items()}


def _unmeasured(results: Results, tasks: Iterable[str]) -> int:
    """How many log-likelihoods are not finite."""
    answers = (
        x for task in tasks for doc in results["samples"][task] for x in doc["filtered_resps"]
    )
    return sum(not isinstance(answer, str) and not math.isfinite(answer[0]) for answer in answers)


def _flat(name: str, found: Interval | None) -> dict[str, Any]:
    ends = found and [found["low"], found["high"]]
    return {name: found and found["value"], f"{name}_interval": ends}
