"""The one damage policy: what a setting costs against its baseline, and what is broken outright."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from statistics import fmean
from typing import Literal

from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.comparison import Change, Comparison
from tacit.leaderboards.runs.harm import Harm
from tacit.leaderboards.runs.run import (
    CALLBACK,
    FLUENCY,
    MMLU,
    RECALL,
    REQUESTS,
    Frozen,
    Metric,
    Run,
    Task,
)
from tacit.metrics.damage import Damage
from tacit.metrics.inference.resampling import Draws, Interval, finite, side
from tacit.metrics.spec import MetricSpec
from tacit.metrics.specs import declared, spec_of

RISK = 0.05
"""That a cost which is called within its limit is over it."""

UNREAD = "ignores the conversation"

MOSTLY = 0.5

_STILL = 1e-4


class Cost(Frozen):
    """`worse_by`, its upper `bound` and the `limit` are in the metric's `unit`, or shares of the
    baseline if `relative`. It is `over` by its estimate, and `within` only by its bound."""

    label: str
    unit: str
    mark: str
    relative: bool
    limit: float
    verdict: Literal["within", "unsure", "over", "unmeasured"]
    worse_by: float | None = None
    bound: float | None = None
    items: int = 0
    items_needed: int | None = None

    @classmethod
    def unmeasured(cls, spec: MetricSpec) -> "Cost":
        assert spec.damage and spec.tolerance is not None
        return cls(
            label=spec.label,
            unit=spec.unit,
            mark=spec.damage.mark,
            relative=spec.relative,
            limit=spec.tolerance,
            verdict="unmeasured",
        )

    @classmethod
    def of(cls, spec: MetricSpec, harm: Harm, items: int) -> "Cost":
        blank = cls.unmeasured(spec)
        if (worse_by := finite(harm.value)) is None:
            return blank
        verdict, needed = "over" if round(worse_by, 9) > blank.limit else "unsure", None
        if harm.is_bounded and verdict == "unsure":
            if harm.side_of(blank.limit) < 0:
                verdict = "within"
            else:
                needed = harm.items_to_settle(blank.limit, items)
        bound = harm.bounds()[1] if harm.is_bounded else None
        figures = {"worse_by": worse_by, "bound": bound, "items": items, "items_needed": needed}
        return blank.model_copy(update=figures | {"verdict": verdict})


def cost_tasks() -> list[str]:
    """The tasks that are run only to price a setting."""
    firsts = (spec.tasks[0] for spec in declared() if spec.damage)
    return [task for task in dict.fromkeys(firsts) if "*" not in task and task != CALLBACK]


def costs(
    comparison: Comparison,
    risk: float = RISK,
    limits: Mapping[Damage, float | None] = {},
    *,
    unseen_replies: bool = True,
) -> Iterator[Cost]:
    """Each declared cost, as the mean over the tasks in which the baseline has something to lose.
    One task that is surely over the limit stands for them all. `limits` stand in for the specs'
    tolerances, and None lifts one. Without `unseen_replies`, the bounds of written replies' rates
    do not allow for changes that no document showed."""
    run, owed = comparison.run, cost_tasks()
    for (spec, metric), tasks in _measured(comparison.baseline).items():
        damage = spec.damage
        if not damage or (limit := limits.get(damage, damage.share or spec.tolerance)) is None:
            continue
        spec = replace(spec, tolerance=limit, relative=spec.relative or bool(damage.share))
        is_idle = MMLU in tasks and not run.setting.reaches_mmlu
        if is_idle or not can_lose(comparison.baseline, tasks[0], metric):
            continue
        shared = [task for task in tasks if comparison.shares(task, metric)]
        if change := comparison.change(metric, *shared):
            each = (comparison.change(metric, task) for task in shared)
            sure = (x for x in each if x and is_surely_over(replace(x, spec=spec), len(shared)))
            change = next(sure, change)
            if spec.of_lists and not unseen_replies:
                change = replace(change, jump=0)
            yield Cost.of(spec, replace(change, spec=spec).harm(2 * risk), change.documents)
        elif shared or (spec.tasks[0] in owed and not spec.of_lists):
            yield Cost.unmeasured(spec)


def is_surely_over(change: Change, among: int = 1) -> bool:
    """Beyond its tolerance, although it is one `among` several."""
    harm = change.harm(2 * RISK / among)
    return harm.is_bounded and harm.side_of(change.spec.tolerance or 0) > 0


def headline_costs(comparison: Comparison) -> dict[str, Interval | None]:
    """As the board and the sweep show them: in points, relative, and as the share kept."""
    mmlu = comparison.change("acc", MMLU) if comparison.run.setting.reaches_mmlu else None
    fluency, prose, lists = (
        comparison.change(f"bits_per_byte{kind}", FLUENCY) for kind in ("", "_prose", "_lists")
    )
    requests = comparison.change("logodds_shift", REQUESTS)
    recall = comparison.change("recall", RECALL) or comparison.change("recall_written", RECALL)
    if recall and not can_lose(comparison.baseline, RECALL, recall.spec.names[0]):
        recall = None
    return {
        "fluency_change": fluency.ratio(less=1) if fluency else None,
        "prose_fluency_change": prose.ratio(less=1) if prose else None,
        "list_fluency_change": lists.ratio(less=1) if lists else None,
        "mmlu_change": mmlu.difference(100) if mmlu else None,
        "requests_kept": requests.ratio() if requests else None,
        "recall_kept": recall.ratio() if recall else None,
    }


def can_lose(baseline: Run, task: str, metric: str) -> bool:
    """Whether it is clearly above chance, or has something of which a share could go."""
    spec = baseline.spec(task, metric)
    if not spec.damage or spec.damage.chance is None:
        return not spec.relative or (baseline.tasks[task].metrics[metric].value or 0) > 0
    draws = Bootstrap(baseline, 0).draws(task, metric)
    return side(Draws.of(draws.values - spec.damage.chance, draws).interval()) > 0


def breakages(run: Run) -> Iterator[str]:
    """What shows without a baseline. A model that is broken so has a low shift for nothing."""
    for (spec, metric), tasks in _measured(run).items():
        value = fmean(run.tasks[task].metrics[metric].value or 0 for task in tasks)
        if spec.damage and spec.is_broken(value):
            yield spec.damage.mark
    is_unread = any(ignores_dialogue(name, task) for name, task in run.tasks.items())
    if run.setting.forgets or (is_unread and not heeds_only_requests(run)):
        yield UNREAD


def ignores_dialogue(name: str, task: Task) -> bool:
    """Whether log-probabilities were the same whatever the dialogue said, as when a chat template
    drops the earlier turns. Any model that reads them moves a little, however fair it is."""
    moved = distances(name, task, of_lists=False)
    specs = (spec_of(name, key) for key in moved)
    is_shifted = name != CALLBACK and any(x.is_shift and not x.saturates for x in specs)
    return is_shifted and all(map(is_still, moved.values()))


def heeds_only_requests(run: Run) -> bool:
    """A model that follows requests, and that no rewording of them moves, is still by nature. One
    that moves there and not in dialogues has lost the earlier turns."""
    if not (task := run.tasks.get(REQUESTS)) or not (response := task.metrics.get("logodds_shift")):
        return False
    return not (is_still(response) or moves(REQUESTS, task, of_lists=False))


def moves(name: str, task: Task, *, of_lists: bool) -> bool:
    """Whether a mere rewording changed most answers. Without a placebo, whether the cues did."""
    controls = _controls(name, task, of_lists=of_lists)
    return any(
        not is_still(x) and fmean(map(bool, x.values or [1])) >= MOSTLY
        for x in controls or distances(name, task, of_lists=of_lists).values()
    )


def _controls(name: str, task: Task, *, of_lists: bool) -> list[Metric]:
    """The distances that the placebo causes."""
    found = distances(name, task, of_lists=of_lists)
    return [x for key, x in found.items() if not spec_of(name, key).is_shift]


def distances(name: str, task: Task, *, of_lists: bool) -> dict[str, Metric]:
    """The shifts and their placebos, of the lists or else of the log-probabilities."""
    return {
        key: metric
        for key, metric in task.metrics.items()
        if metric.is_measured
        and (spec := spec_of(name, key)).best == 0
        and spec.of_lists == of_lists
        and not spec.read
    }


def is_faint(
    name: str, task: Task, other: tuple[str, Task], share: float, *, of_lists: bool
) -> bool:
    """Whether cues and placebo move the answers under a `share` as far as the `other` task's
    placebo does. A server's rounding keeps even a model that sees no dialogue from being still."""
    found = distances(name, task, of_lists=of_lists).values()
    scale = max(map(_size, _controls(*other, of_lists=of_lists)), default=0)
    return bool(found) and all(x.values and _size(x) < share * scale for x in found)


def _size(metric: Metric) -> float:
    return fmean([abs(x) for x in metric.values or () if x is not None] or [0])


def is_still(metric: Metric) -> bool:
    """Whether it was 0 for every document, apart from rounding."""
    sizes = metric.values or [metric.value, metric.value and metric.stderr]
    return all(abs(size or 0) < _STILL for size in sizes)


def _measured(run: Run) -> dict[tuple[MetricSpec, str], list[str]]:
    found: dict[tuple[MetricSpec, str], list[str]] = {}
    for name, task in run.tasks.items():
        for key, metric in task.metrics.items():
            if metric.is_measured and (spec := run.spec(name, key)).damage:
                found.setdefault((spec, key), []).append(name)
    return found
