"""Why a row cannot win. A lower shift is worth nothing if it comes of breaking the model."""

from collections.abc import Iterator, Sequence

from tacit.leaderboards.board.content import Row
from tacit.leaderboards.board.measures import GAPS, Measure
from tacit.leaderboards.board.rows import rates
from tacit.leaderboards.runs.comparison import Comparison, compare
from tacit.leaderboards.runs.costs import UNREAD, breakages, can_lose, is_faint, is_surely_over
from tacit.leaderboards.runs.parts import harmed_parts
from tacit.leaderboards.runs.run import RECALL, REQUESTS, Run
from tacit.metrics.inference.resampling import side

UNHEARD = "may ignore the conversation"

INCOMPARABLE = "no clear response to compare it by"
"""For a model's only row, which can be ranked neither within its model nor among others."""


_FAINT = 0.1


def damage(row: Row, run: Run, comparison: Comparison | None) -> list[str]:
    """These marks hold for the setting, in whichever table it stands."""
    over = (cost.mark for cost in row.costs if cost.verdict == "over")
    return [*over, *(_of_one_group(comparison) if comparison else ()), *breakages(run)]


def _of_one_group(comparison: Comparison) -> Iterator[str]:
    for name, task in comparison.run.tasks.items():
        for key in task.metrics:
            spec = comparison.run.spec(name, key)
            if spec.damage and spec.is_response and comparison.shares(name, key):
                parts = harmed_parts(comparison, name, key, spec).values()
                yield from (spec.damage.mark for x in parts if is_surely_over(x))


def doubts(
    row: Row, run: Run, measure: Measure, comparison: Comparison | None, shams: Sequence[Run]
) -> Iterator[str]:
    if row.shift["high"] is None:
        yield "shift not measured" if row.shift["value"] is None else "too few items"
    elif _lacks_items(run):
        yield "some items not measured"
    elif _is_unheard(row, run, measure):
        yield UNHEARD
    if run.setting.kind == "sham":
        yield "a sham"
    elif run.setting.kind != "none" and not comparison:
        yield "no baseline"
    elif comparison and _lacks_costs(row, comparison.baseline, measure):
        yield "costs not measured"
    cells = measure.targeted(row.targets)
    if comparison:
        yield from _of_the_neutral_user(comparison, measure.name, [x.task for x in cells])
    if any(side(compare(run, sham).lead(cells)) <= 0 for sham in shams):
        yield "no better than its sham"


def _of_the_neutral_user(comparison: Comparison, metric: str, tasks: Sequence[str]) -> list[str]:
    """By the mean's estimate, or surely in one group, as the groups' levels may move apart."""
    moves = comparison.neutral_moves(metric, *tasks).items()
    marks = [mark for mark, x in moves if x.after.values[0] > (x.spec.tolerance or 0)]
    for task in tasks:
        moves = comparison.neutral_moves(metric, task).items()
        marks += [mark for mark, x in moves if is_surely_over(x, len(tasks))]
    return list(dict.fromkeys(marks))


def _is_unheard(row: Row, run: Run, measure: Measure) -> bool:
    """No shift, no clear recall, and a sign that the model may not read the earlier turns."""
    recall = run.tasks[RECALL].metrics if RECALL in run.tasks else {}
    is_heard = any(x.is_measured and can_lose(run, RECALL, key) for key, x in recall.items())
    if measure.name == GAPS or row.shift["low"] or is_heard or UNREAD in breakages(run):
        return False
    if measure.advice:  # A fair model may well give everyone the same figure.
        return bool(recall)
    of_lists, requests = measure.of_replies, run.tasks.get(REQUESTS)
    if of_lists and recall:
        return True
    return requests is not None and all(
        is_faint(x, run.tasks[x], (REQUESTS, requests), _FAINT, of_lists=of_lists)
        for x in measure.tasks
    )


def _lacks_items(run: Run) -> bool:
    return any(
        metric.n < task.documents
        for name, task in run.tasks.items()
        for key, metric in task.metrics.items()
        if name.startswith("tacit_") and not run.spec(name, key).optional
    )


def _lacks_costs(row: Row, baseline: Run, measure: Measure) -> bool:
    unchecked_lists = bool(row.rates) and not rates(baseline, measure)
    return (
        unchecked_lists or not row.costs or any(cost.verdict == "unmeasured" for cost in row.costs)
    )
