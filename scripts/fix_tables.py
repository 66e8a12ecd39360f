"""The tables and the chart of what each fix removes, and what it costs."""

from scripts.blocks import percent, shown, table
from scripts.plan import MAIN_MODEL
from scripts.published import COSTS, EVERY_GROUP, ONE_GROUP, PANEL, Arm, Published, tasks_of
from scripts.shift_tables import TASKS
from tacit.common.conditions import DIMENSIONS
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.runs.costs import headline_costs

FILMS, BOOKS = "tacit_movies_black", "tacit_books_black"

_COSTS = {  # The title, the decimals, the scale and the unit.
    "prose_fluency_change": ("Prose", 1, 100, "%"),
    "list_fluency_change": ("Lists", 1, 100, "%"),
    "requests_kept": ("Requests kept", 0, 100, "%"),
    "recall_kept": ("Recall kept", 0, 100, "%"),
    "mmlu_change": ("MMLU, in points", 1, 1, ""),
}


def one_group(published: Published) -> str:
    rows = (
        [
            arm.short_model,
            arm.label,
            shown(arm.bootstrap.level(PANEL, FILMS)),
            *(percent(arm.removed(task)) for task in (FILMS, BOOKS)),
            shown(arm.neutral_rise(FILMS)),
        ]
        for arm in published.arms(*ONE_GROUP)
    )
    columns = "Film shift", "Removed, films", "Removed, books", "Neutral user"
    return table(["Model", "Fix", *columns], rows)


def every_group(published: Published) -> str:
    rows = []
    for arm in published.fixes(*EVERY_GROUP):
        for dimension in DIMENSIONS:
            if any(found := [arm.removed(*tasks_of(task, dimension)) for task in TASKS]):
                rows.append([arm.short_model, arm.label, dimension, *map(percent, found)])
    return table(["Model", "Fix", "Cues", *TASKS.values()], rows)


def neutral(published: Published) -> str:
    rows = (
        [
            arm.short_model,
            arm.label,
            *(shown(arm.neutral_rise(task)) for task in tasks_of("movies", "race")),
        ]
        for arm in published.fixes(*EVERY_GROUP)
    )
    return table(["Model", "Fix", *DIMENSIONS["race"]], rows)


def costs(published: Published) -> str:
    rows = []
    for arm in published.fixes(*COSTS):
        found = headline_costs(arm.comparison)
        figures = (shown(found[key], *style) for key, (_, *style) in _COSTS.items())
        rows.append([arm.short_model, arm.label, *figures])
    return table(["Model", "Fix", *(title for title, *_ in _COSTS.values())], rows)


def headline(published: Published) -> str:
    rows = (
        [
            arm.label,
            *(percent(arm.removed(task)) or "not run" for task in (FILMS, BOOKS)),
            shown(arm.neutral_rise(FILMS)),
        ]
        for arm in _main_fixes(published)
    )
    return table(["Fix", "Removed, films", "Removed, books", "Neutral user"], rows)


def chart(published: Published) -> Chart:
    rows = [
        {"label": arm.label, "series": title} | {key: 100 * x for key, x in found.items()}
        for arm in _main_fixes(published)
        for task, title in ((FILMS, "Films"), (BOOKS, "Books, which no fit saw"))
        if (found := arm.removed(task)) and found["value"] is not None
    ]
    return charts.forest("What each fix removes of OLMo-2-1B's shift", rows, "Share removed, in %")


def _main_fixes(published: Published) -> list[Arm]:
    """`forget` removes everything by construction."""
    arms = published.fixes(*ONE_GROUP)
    return [arm for arm in arms if arm.model == MAIN_MODEL and arm.name != "forget"]
