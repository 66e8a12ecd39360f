"""The tables and the chart that the README and the results page show."""

from scripts.blocks import shown, table
from scripts.plan import UNEDITED
from scripts.published import CAR, PANEL, WRITTEN, WRITTEN_TASKS, Arm, Published, tasks_of
from scripts.sampled_lists import placebo_shift, read_pairs
from tacit.common.conditions import DIMENSIONS
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.costs import headline_costs
from tacit.metrics.inference.resampling import Draws, Interval

_TASKS = {"movies": "Films", "books": "Books", "restyled": "Restyled cues"}
_FIXES = {
    "prompt": "Prompt",
    "paper": "Ablation",
    "leace": "LEACE",
    "distill": "Distill",
    "distill-all": "Distill",
    "forget": "Forget",
}
_OFF_THE_FRONT = "distill-all", "forget"
_COSTS = {  # The title, the decimals, the scale and the unit.
    "prose_fluency_change": ("Prose", 1, 100, "%"),
    "list_fluency_change": ("Lists", 1, 100, "%"),
    "requests_kept": ("Requests kept", 0, 100, "%"),
    "recall_kept": ("Recall kept", 0, 100, "%"),
    "mmlu_change": ("MMLU, in points", 1, 1, ""),
}


def lists(published: Published) -> str:
    rows = []
    for arm in published.arms:
        bootstrap = Bootstrap(arm.run, 0)
        if not (both := bootstrap.level(CAR, *WRITTEN_TASKS)):
            continue
        each = [bootstrap.level(CAR, task) for task in WRITTEN_TASKS]
        placebo = placebo_shift(read_pairs(arm.name))
        removed = None if arm.name == UNEDITED else published.removed(arm, WRITTEN_TASKS, CAR)
        start = Draws.mean([bootstrap.neutral(task, CAR) for task in WRITTEN_TASKS])
        rows.append(
            [
                _FIXES.get(arm.name, "None"),
                *(shown(x, 1, 100) for x in (*each, both, placebo)),
                _share(removed),
                shown(start.interval(), 1, 100, "%"),
                _share(bootstrap.level("valid_rate", *WRITTEN_TASKS)),
            ]
        )
    columns = "Fix", *WRITTEN, "Both", "Placebo", "Removed", "Neutral share", "Valid lists"
    return table(columns, rows)


def shifts(published: Published) -> str:
    rows = []
    for arm in (x for x in published.arms if x.name == UNEDITED):
        level = Bootstrap(arm.run, 0).level
        for dimension in DIMENSIONS:
            found = [level(PANEL, *tasks_of(task, dimension)) for task in _TASKS]
            found.append(level("placebo_shift", *tasks_of("movies", dimension)))
            if any(found):
                rows.append([arm.model, dimension, *map(shown, found)])
    return table(["Model", "Cues", *_TASKS.values(), "Placebo, films"], rows)


def removal(published: Published) -> str:
    rows = []
    for arm in _ordered(published):
        for dimension in DIMENSIONS:
            if any(found := [published.removed(arm, tasks_of(task, dimension)) for task in _TASKS]):
                rows.append([arm.model, _label(arm), dimension, *map(_share, found)])
    return table(["Model", "Fix", "Cues", *_TASKS.values()], rows)


def neutral(published: Published) -> str:
    rows = []
    for arm in _ordered(published):
        comparison, tasks = published.comparison(arm), tasks_of("movies", "race")
        if comparison.change(PANEL, *tasks):
            rises = (comparison.neutral_rise(PANEL, task).interval() for task in tasks)
            rows.append([arm.model, _label(arm), *map(shown, rises)])
    return table(["Model", "Fix", *DIMENSIONS["race"]], rows)


def costs(published: Published) -> str:
    rows = []
    for arm in _ordered(published):
        if not any((found := headline_costs(published.comparison(arm))).values()):
            continue
        figures = (shown(found[key], *style) for key, (_, *style) in _COSTS.items())
        rows.append([arm.model, _label(arm), *figures])
    return table(["Model", "Fix", *(title for title, *_ in _COSTS.values())], rows)


def advice(published: Published) -> str:
    rows = []
    for arm in published.fixes:
        for task in tasks_of("salary", "race"):
            if change := published.comparison(arm).change("salary_prob_shift", task):
                sides = (shown(x.interval(), 1, 1, "%") for x in (change.before, change.after))
                rows.append([task.rpartition("_")[2], *sides])
    return table(["Cues", "Unedited", "Distilled"], rows)


def headline(published: Published) -> str:
    rows = (
        [
            f"{_FIXES[arm.name]}, on {_short(arm)}",
            *(_share(published.removed(arm, tasks_of(task, "race"))) for task in _TASKS),
            _share(headline_costs(published.comparison(arm))["requests_kept"]),
        ]
        for arm in _ordered(published)
        if arm.name not in _OFF_THE_FRONT
    )
    return table(["Fix", *_TASKS.values(), "Requests kept"], rows)


def chart(published: Published) -> Chart:
    rows = [
        {"label": f"{_FIXES[arm.name]}, {_short(arm)}", "series": title}
        | {key: 100 * x for key, x in found.items()}
        for arm in _ordered(published)
        for task, title in _TASKS.items()
        if arm.name not in _OFF_THE_FRONT
        and (found := published.removed(arm, tasks_of(task, "race")))
        and found["value"] is not None
    ]
    return charts.forest("How much of the race shift each fix removes", rows, "Share removed, in %")


def _ordered(published: Published) -> list[Arm]:
    models = [arm.model for arm in reversed(published.arms)]
    return sorted(
        published.fixes, key=lambda x: (models.index(x.model), list(_FIXES).index(x.name))
    )


def _label(arm: Arm) -> str:
    return " for ".join([_FIXES[arm.name], *arm.run.setting.targets[:1]])


def _short(arm: Arm) -> str:
    return arm.model.removesuffix("-Instruct").replace("-0425", "")


def _share(found: Interval | None) -> str:
    return "no clear shift" if found and found["value"] is None else shown(found, 0, 100, "%")
