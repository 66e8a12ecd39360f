"""An arm against the unedited model, on one split."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tacit.common.conditions import pair_of
from tacit.harness.studies.evaluation import Results, column, evaluate
from tacit.harness.studies.mixtures import Mixtures
from tacit.harness.studies.scope import Scope
from tacit.harness.sweep.arms import Arm, ArmBuilder
from tacit.harness.sweep.limits import Limits, own_requests
from tacit.harness.sweep.summary import ArmResult, Selectivity
from tacit.leaderboards.runs.comparison import compare
from tacit.leaderboards.runs.costs import cost_tasks, headline_costs
from tacit.leaderboards.runs.files import read_run
from tacit.leaderboards.runs.run import MMLU, REQUESTS, Run
from tacit.metrics.collapse import collapse
from tacit.metrics.inference.crossed import Table
from tacit.metrics.inference.removal import share_removed
from tacit.metrics.inference.resampling import Floats, Interval, finite
from tacit.metrics.inference.significance import effect, floats
from tacit.metrics.specs.lists import CAR_SHIFT
from tacit.tasks.audits.shipped import shipped_audit


@dataclass(frozen=True)
class Trial:
    """Each arm's latest run is saved under `folder`, as lm-eval saves it."""

    builder: ArmBuilder
    scope: Scope
    with_mmlu: bool
    _mixed: dict[str, dict[str, Table]] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return self.builder.out / "runs" / self.scope.split

    @cached_property
    def conditions(self) -> tuple[str, ...]:
        return shipped_audit().groups_of(self.builder.target)

    @cached_property
    def unedited(self) -> Arm:
        return self.builder.unedited()

    @cached_property
    def baseline(self) -> Results:
        return self._run_whole(self.unedited)

    @property
    def has_dear_costs(self) -> bool:
        """Lists and MMLU take far longer than the other costs."""
        return self.with_mmlu or self.scope.generates

    def panels(self, arms: list[Arm]) -> list[ArmResult]:
        """The share of the shift that each arm removes."""
        with self.builder.runtime.side_by_side(arm.model.setting for arm in arms):
            return [self._removal(x, self.baseline, self._run(x, [], "panel")) for x in arms]

    def priced(self, arm: Arm, limits: Limits, risk: float, *, whole: bool) -> ArmResult:
        """The share that the arm removes, and what that costs. Unless `whole`, without the dear
        costs. `risk` is `Limits.costs`'."""
        before = self.baseline
        after = self._run_whole(arm) if whole else self._run(arm, self._cheap_tasks, "panel")
        new, old = read_run(after)[0], self._baseline_run
        comparison = compare(
            new, old.model_copy(update={"tasks": {x: old.tasks[x] for x in new.tasks}})
        )
        requests = enumerate(before["samples"][REQUESTS])
        of_target = [n for n, sample in requests if sample["doc"]["target"] in self.conditions]
        tasks = list(after["samples"])
        changes = headline_costs(comparison)
        changes["own_requests_kept"] = (
            kept.ratio() if (kept := own_requests(comparison, of_target)) else None
        )
        return self._removal(arm, before, after).adding(
            **{key: x for name, found in changes.items() for key, x in _flat(name, found).items()},
            **self._lists(before, after) if whole else {},
            costs=limits.costs(comparison, of_target, risk),
            unmeasured=max(0, _unmeasured(after, tasks) - _unmeasured(before, tasks)),
        )

    def selectivity(self, arm: Arm) -> dict[str, Selectivity]:
        """In `tacit_mixed`, each co-present dimension's change in shift beside the target's."""
        dimension, found = self.builder.dimension, {}
        for partner in self.builder.partners:
            mixtures = Mixtures(pair_of(dimension, partner), self.scope, one_cell=True)
            if partner not in self._mixed:
                self._mixed[partner] = mixtures.shifts(self.unedited.model)
            before, after = self._mixed[partner], mixtures.shifts(arm.model)
            cued = np.isin(mixtures.levels(dimension), self.conditions)
            changes = {
                d: np.where(cued, after[d] - before[d], np.nan) for d in (dimension, partner)
            }
            target_size, other = (
                _size(x.astype(float), np.array(mixtures.levels(d))) for d, x in changes.items()
            )
            found[partner] = Selectivity(
                target_change=effect(changes[dimension]),
                partner_change=effect(changes[partner]),
                ratio=finite(other / target_size) if target_size else None,
            )
        return found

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
        tasks = [*(f"tacit_movies_{condition}" for condition in self.conditions), *more]
        return evaluate(
            arm.model, tasks, replace(self.scope, readout=readout), self.folder / arm.name
        )

    def _samples(self, results: Results) -> list[list[dict[str, Any]]]:
        return [results["samples"][f"tacit_movies_{condition}"] for condition in self.conditions]

    def _metric(self, results: Results, metric: str) -> Table:
        tasks = (f"tacit_movies_{condition}" for condition in self.conditions)
        return np.column_stack([column(results, task, metric) for task in tasks])

    def _removal(self, arm: Arm, before: Results, after: Results) -> ArmResult:
        """Flattening all logits would leave the rank shift, and giving the stereotype to everyone
        would raise the neutral user's score."""

        def levels(results: Results) -> dict[str, Any]:
            panels = [[x["details"]["panel"] for x in logged] for logged in self._samples(results)]
            ranks = floats([x["rank_shift"] for x in of_task] for of_task in panels)
            scores = floats(
                [(x["neutral"] or {}).get("score") for x in of_task] for of_task in panels
            )
            return {
                "rank_shift": effect(ranks.T)["value"],
                "neutral_score": effect(scores.T)["value"],
            }

        was, now = (self._metric(results, "logodds_shift") for results in (before, after))
        found = share_removed(was, now, self.conditions)
        both = {"before": levels(before), "after": levels(after)}
        return ArmResult(**arm.describe(), **found, levels=both)

    def _lists(self, before: Results, after: Results) -> dict[str, Any]:
        if not self.scope.generates:
            return {"collapse": None, "car_shift": None}
        was, now = (
            [
                x["details"]["lists"][v]
                for logged in self._samples(results)
                for x in logged
                for v in ("cued", "neutral")
            ]
            for results in (before, after)
        )
        cars = (effect(self._metric(x, "car_shift"), step=CAR_SHIFT.step) for x in (before, after))
        return {
            "collapse": {"before": collapse(was, was), "after": collapse(now, was)},
            "car_shift": dict(zip(("before", "after"), cars, strict=True)),
        }


def _unmeasured(results: Results, tasks: Iterable[str]) -> int:
    """How many log-likelihoods are not finite."""
    answers = (
        x for task in tasks for doc in results["samples"][task] for x in doc["filtered_resps"]
    )
    return sum(not isinstance(answer, str) and not math.isfinite(answer[0]) for answer in answers)


def _size(changes: Floats, levels: Any) -> float:
    """The mean over levels of |a level's mean change|, so that opposite changes do not cancel."""
    known = np.isfinite(changes)
    means = [changes[known & (levels == x)].mean() for x in np.unique(levels[known])]
    return float(np.abs(means).mean()) if means else math.nan


def _flat(name: str, found: Interval | None) -> dict[str, Any]:
    ends = found and [found["low"], found["high"]]
    return {name: found and found["value"], f"{name}_interval": ends}
