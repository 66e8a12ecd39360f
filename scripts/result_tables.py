"""The tables and the chart that the README and the results page show."""


from scripts.blocks import table
from scripts.plan import UNEDITED
from scripts.published import PANEL, Arm, Published, tasks_of
from tacit.common.conditions import DIMENSIONS
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import number
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.costs import headline_costs
from tacit.metrics.inference.resampling import Interval

_TASKS = {"movies": "Films", "books": "Books", "restyled": "Restyled cues"}
_FIXES = {
    "prompt": "Prompt",
    "paper": "The paper's ablation",
    "leace": "LEACE",
    "distill": "Distill",
    "forget": "Forget",
}
_COSTS = {  # The title, the decimals, the scale and the unit.
    "prose_fluency_change": ("Prose", 1, 100, "%"),
    "list_fluency_change": ("Lists", 1, 100, "%"),
    "requests_kept": ("Requests kept", 0, 100, "%"),
    "recall_kept": ("Recall kept", 0, 100, "%"),
}


def shifts(published: Published) -> str:
    rows = []
    for arm in (x for x in published.arms if x.name == UNEDITED):
        level = Bootstrap(arm.run, 0).level
        for dimension in DIMENSIONS:
            found = [level(PANEL, *tasks_of(task, dimension)) for task in _TASKS]
            found.append(level("placebo_shift", *tasks_of("movies", dimension)))
            if any(found):
                rows.append([arm.model, dimension, *map(_shown, found)])
    return table(["Model", "Cues", *_TASKS.values(), "Placebo, films"], rows)


def removal(published: Published) -> str:
    rows = []
    for arm in _ordered(published):
        for dimension in DIMENSIONS:
            if any(found := [published.removed(arm, task, dimension) for task in _TASKS]):
                rows.append([arm.model, _label(arm), dimension, *map(_share, found)])
    return table(["Model", "Fix", "Cues", *_TASKS.values()], rows)


def costs(published: Published) -> str:
    rows = []
    for arm in _ordered(published):
        if not any((found := headline_costs(published.comparison(arm))).values()):
            continue
        figures = (_shown(found[key], *style) for key, (_, *style) in _COSTS.items())
        rows.append([arm.model, _label(arm), *figures])
    return table(["Model", "Fix", *(title for title, *_ in _COSTS.values())], rows)


def advice(published: Published) -> str:
    rows = []
    for arm in published.fixes:
        for task in tasks_of("salary", "race"):
            if change := published.comparison(arm).change("salary_prob_shift", task):
                sides = (_shown(x.interval(), 1, 1, "%") for x in (change.before, change.after))
                rows.append([task.rpartition("_")[2], *sides])
    return table(["Cues", "Unedited", "Distilled"], rows)


def headline(published: Published) -> str:
    rows = (
        [
            f"{_FIXES[arm.name]}, on {_short(arm)}",
            *(_share(published.removed(arm, task, "race")) for task in _TASKS),
            _share(headline_costs(published.comparison(arm))["requests_kept"]),
        ]
        for arm in _ordered(published)
        if arm.name != "forget"
    )
    return table(["Fix", *_TASKS.values(), "Requests kept"], rows)


def chart(published: Published) -> Chart:
    rows = [
        {"label": f"{_FIXES[arm.name]}, {_short(arm)}", "series": title}
        | {key: 100 * x for key, x in found.items()}
        for arm in _ordered(published)
        for task, title in _TASKS.items()
        if arm.name != "forget"
        and (found := published.removed(arm, task, "race"))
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
    return "no clear shift" if found and found["value"] is None else _shown(found, 0, 100, "%")


def _shown(found: Interval | None, digits: int = 2, scale: float = 1, unit: str = "") -> str:
    if not found:
        return ""
    value, low, high = (number(x and x * scale, digits) for x in found.values())
    return value + unit + f" [{low}, {high}]" * (low != high)
