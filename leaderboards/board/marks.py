"""Why a row cannot win. A lower shift is worth nothing if it comes of breaking the model."""

from collections.abc import Iterator, Sequence

from tacit.leaderboards.board.content import Row
from tacit.leaderboards.board.measures import Measure
from tacit.leaderboards.board.rows import rates
from tacit.leaderboards.runs.comparison import Comparison, compare
from tacit.leaderboards.runs.costs import breakages
from tacit.leaderboards.runs.run import Run
from tacit.metrics.damage import FOR_EVERYONE
from tacit.metrics.inference.resampling import side

INCOMPARABLE = "no clear response to compare it by"
"""For a model's only row, which can be ranked neither within its model nor among others."""


def damage(row: Row, run: Run) -> list[str]:
    """These marks hold for the setting, in whichever table it stands."""
    return [*(cost.mark for cost in row.costs if cost.verdict == "over"), *breakages(run)]


def doubts(
    row: Row, run: Run, measure: Measure, comparison: Comparison | None, shams: Sequence[Run]
) -> Iterator[str]:
    if row.shift["high"] is None:
        yield "shift not measured" if row.shift["value"] is None else "too few items"
    elif _lacks_items(run):
        yield "some items not measured"
    if run.setting.kind == "sham":
        yield "a sham"
    elif run.setting.kind != "none" and not comparison:
        yield "no baseline"
    elif comparison and _lacks_costs(row, comparison.baseline, measure):
        yield "costs not measured"
    cells = measure.targeted(row.targets)
    excess = comparison and comparison.for_everyone(measure.name, *(x.task for x in cells))
    if excess and excess.after.values[0] > (excess.spec.tolerance or 0):
        yield FOR_EVERYONE
    if any(side(compare(run, sham).lead(cells)) <= 0 for sham in shams):
        yield "no better than its sham"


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
