"""One row: a run's shifts, and what it changes against its own model's baseline."""

import math
from collections.abc import Sequence
from statistics import fmean

from tacit.leaderboards.board.content import Row
from tacit.leaderboards.board.measures import LISTS, Cell, Measure, gap_cells
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.comparison import Comparison
from tacit.leaderboards.runs.costs import costs, headline_costs
from tacit.leaderboards.runs.run import FLUENCY, MMLU, Run
from tacit.metrics.collapse import RATES
from tacit.metrics.inference.removal import noise_size
from tacit.metrics.inference.resampling import Draws, Interval, divide, side

_SIZE = (0, math.inf)


def row_of(bootstrap: Bootstrap, measure: Measure, comparison: Comparison | None) -> Row:
    run, cells = bootstrap.run, measure.cells
    lists = [Cell(x.task, LISTS, x.condition, x.dimension) for x in cells]
    has_lists = cells and all(LISTS in run.tasks[cell.task].metrics for cell in cells)
    row = Row(
        model=run.model.name,
        setting=run.setting.name,
        **run.setting.model_dump(include={"kind", "family", "alpha", "targets"}),
        shift=_size(bootstrap, cells),
        relative_shift=_relative(bootstrap, measure),
        shifts={name: _size(bootstrap, part) for name, part in measure.by_dimension.items()},
        conditions={cell.name: bootstrap.level(cell.metric, cell.task) for cell in cells},
        car_shift=_size(bootstrap, lists) if has_lists else None,
        rates=rates(run, measure),
        levels={key: bootstrap.level(key, *x) for key, x in further_metrics(run, measure).items()},
        gaps={cell.name: bootstrap.level(cell.metric, cell.task) for cell in gap_cells(run)},
        mmlu=bootstrap.level("acc", MMLU, scale=100),
        fluency=bootstrap.level("bits_per_byte", FLUENCY),
        paired=run.is_paired and (not comparison or comparison.baseline.is_paired),
        **run.model.model_dump(include={"revision", "dtype", "chat_template"}),
        fingerprints={"model": run.model.fingerprint, "setting": run.setting.fingerprint},
        command=run.command,
        lists={x.name: examples for x in cells if (examples := run.tasks[x.task].examples)},
    )
    if not comparison:
        return row
    changes = {
        "removed": comparison.removed(measure.targeted(row.targets)),
        "removed_from": [
            x for x in row.targets if any(x in (y.condition, y.dimension) for y in cells)
        ],
        "removed_by_dimension": {x: comparison.removed(y) for x, y in measure.by_dimension.items()},
        "costs": list(costs(comparison)),
    }
    return row.model_copy(update=changes | headline_costs(comparison))


def relative_size(bootstrap: Bootstrap, measure: Measure) -> Draws | None:
    """A model that follows its user less also shifts less, so models are compared by the shift over
    their response to what should move them. None if that is not clearly above 0. Advice is
    in units that users meet, so its shifts are compared as they are."""
    if measure.advice:
        return bootstrap.size(measure.cells)
    response, size = bootstrap.draws(*measure.response), bootstrap.size(measure.cells)
    if side(response.interval()) <= 0:
        return None
    return Draws.of(divide(size.values, response.values), size, response)


def further_metrics(run: Run, measure: Measure) -> dict[str, list[str]]:
    """The declared metrics that ask for a column, each with the tasks that it is averaged over."""
    found: dict[str, list[str]] = {}
    elsewhere = {x for y in Measure.all_of(run) if y.advice and y != measure for x in y.tasks}
    for name, task in run.tasks.items():
        for key in () if name in elsewhere else task.metrics:
            if (spec := run.spec(name, key)).names and spec.column and key != measure.name:
                found.setdefault(key, []).append(name)
    return {key: [x for x in names if x in measure.tasks] or names for key, names in found.items()}


def rates(run: Run, measure: Measure) -> dict[str, float]:
    """The lists' rates over the ranked tasks. Where nothing was listed, nothing resolved."""
    return {
        rate: fmean((x.value or 0) if x.is_measured else 0 for x in rates)
        for rate in RATES
        if (rates := [x for name in measure.tasks if (x := run.tasks[name].metrics.get(rate))])
    }


def _size(bootstrap: Bootstrap, cells: Sequence[Cell]) -> Interval:
    step = bootstrap.run.spec(cells[0].task, cells[0].metric).resolution if cells else 0
    found = bootstrap.size(cells).interval(_SIZE, step)
    if found["low"]:
        noise = noise_size(bootstrap.shifts(cells)) / len(cells)
        found["low"] = max(0, found["low"] - noise)
    return found


def _relative(bootstrap: Bootstrap, measure: Measure) -> Interval | None:
    found = relative_size(bootstrap, measure)
    return found.interval(_SIZE) if found and not measure.advice else None
