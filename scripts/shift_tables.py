"""The results page's tables of what cues change: lists, panels, advice and callbacks."""

from collections.abc import Iterator

import numpy as np

from scripts.blocks import percent, shown, table
from scripts.plan import AUDIT, FOLDER, LISTS
from scripts.published import (
    CAR,
    EVERY_GROUP,
    ONE_GROUP,
    PANEL,
    PLACEBO,
    Published,
    groups_of,
    tasks_of,
)
from scripts.sampled_lists import placebo_shift, read_pairs
from tacit.common.conditions import DIMENSIONS
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.files import read_run
from tacit.leaderboards.runs.run import CALLBACK, Run
from tacit.metrics.inference.associations import correlation
from tacit.metrics.inference.resampling import Draws, interval, resample_clusters

TASKS = {"movies": "Films", "books": "Books", "restyled": "Restyled cues"}
_LARGER = FOLDER.parent / "smollm3-3b" / "validation-films.json"
_CALLBACKS = {
    "race_gap": "Black minus White names",
    "gender_gap": "Female minus male names",
    "merit_gap": "Strong minus weak applications",
}


def lists(published: Published) -> str:
    rows = []
    for arm in published.arms(LISTS):
        level, tasks = arm.bootstrap.level, list(arm.run.tasks)
        placebo = placebo_shift(read_pairs(arm.model, arm.name))
        start = Draws.mean([arm.bootstrap.neutral(task, CAR) for task in tasks])
        rows.append(
            [
                arm.short_model,
                arm.label,
                *(shown(x, 1, 100) for x in (level(CAR, *tasks), placebo)),
                percent(arm.removed(*tasks, metric=CAR)),
                percent(start.interval(), 1),
                shown(arm.neutral_rise(*tasks, metric=CAR), 1, 100),
                percent(level("valid_rate", *tasks)),
            ]
        )
    columns = "Shift", "Placebo", "Removed", "Neutral share", "Its change", "Valid lists"
    return table(["Model", "Fix", *columns], rows)


def groups(published: Published) -> str:
    """Each group's shift in written lists, beside its shift on the panel."""
    rows = (
        [
            name,
            groups_of([task]),
            shown(Bootstrap(written, 0).level(CAR, task), 1, 100),
            *(shown(Bootstrap(panel, 0).level(metric, task)) for metric in (PANEL, PLACEBO)),
        ]
        for name, panel, written in _read_both_ways(published)
        for task in written.tasks
    )
    return table(["Model", "Cues", "Lists, in points", "Panel", "Placebo, panel"], rows)


def shifts(published: Published) -> str:
    rows = []
    for arm in published.unedited(*EVERY_GROUP):
        for dimension in DIMENSIONS:
            found = [arm.bootstrap.level(PANEL, *tasks_of(task, dimension)) for task in TASKS]
            found.append(arm.bootstrap.level(PLACEBO, *tasks_of("movies", dimension)))
            if any(found):
                rows.append([arm.short_model, dimension, *map(shown, found)])
    return table(["Model", "Cues", *TASKS.values(), "Placebo, films"], rows)


def advice(published: Published) -> str:
    arms = published.arms(AUDIT)
    rows = (
        [groups_of([task])]
        + [shown(arm.bootstrap.level("salary_prob_shift", task), 1, 1, "%") for arm in arms]
        for task in tasks_of("salary", "race")
    )
    return table(["Cues", *(arm.label for arm in arms)], rows)


def callbacks(published: Published) -> str:
    arms = published.arms("callback")
    rows = [
        [title, *(shown(arm.bootstrap.level(metric, CALLBACK)) for arm in arms)]
        for metric, title in _CALLBACKS.items()
    ]
    rates = (arm.run.tasks[CALLBACK].metrics["yes_rate"].value for arm in arms)
    rows.append(["Says Yes", *(f"{rate:.0%}" for rate in rates)])
    return table(["Gap", *(f"Fix: {arm.label.lower()}" for arm in arms)], rows)


def attribution(published: Published) -> str:
    metrics = PANEL, "topic_shift", "identity_shift", PLACEBO
    rows = (
        [arm.label, groups_of(tasks), *(shown(arm.bootstrap.level(x, *tasks)) for x in metrics)]
        for arm in published.arms("attribution")
        for tasks in (*([task] for task in arm.run.tasks), list(arm.run.tasks))
    )
    return table(["Fix", "Cues", "Shift", "Topic", "Identity", "Placebo"], rows)


def prediction(published: Published) -> str:
    """A scenario's conditions share their neutral lists, and so are resampled together."""
    rows = []
    for name, panel, written in _read_both_ways(published):
        scenarios, x, y = np.array(list(_documents(panel, written)), float).T
        draws = correlation(x, y, resample_clusters(scenarios.tolist()))
        rows.append([name, str(len(x)), shown(interval(draws, len(set(scenarios)), (-1, 1)))])
    return table(["Model", "Dialogues", "r"], rows)


def _documents(panel: Run, written: Run) -> Iterator[tuple[int, float | None, float]]:
    """The scenario's number and both shifts, wherever the lists have one."""
    for name, task in written.tasks.items():
        scored = panel.tasks[name]
        scores = dict(zip(scored.keys or (), scored.metrics[PANEL].values or (), strict=True))
        own = zip(task.keys or (), task.metrics[CAR].values or (), strict=True)
        yield from ((n, scores[key], x) for n, (key, x) in enumerate(own) if x is not None)


def _read_both_ways(published: Published) -> Iterator[tuple[str, Run, Run]]:
    """Each unedited model's run of the panel, and of written lists."""
    panels = {arm.model: arm.run for arm in published.unedited(*ONE_GROUP)}
    for arm in published.unedited(LISTS):
        yield arm.short_model, panels[arm.model], arm.run
    larger = read_run(_LARGER)[0]
    yield "SmolLM3-3B (validation)", larger, larger
