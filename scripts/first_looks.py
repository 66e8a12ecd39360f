"""The results page's tables that draw on runs of the validation split, outside the plan."""

import numpy as np

from scripts.blocks import shown, table
from scripts.plan import FOLDER, UNEDITED
from scripts.published import CAR, PANEL, WRITTEN, WRITTEN_TASKS, Published
from tacit.common.conditions import CONDITIONS
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.files import read_run
from tacit.leaderboards.runs.run import Run, Task
from tacit.metrics.inference.associations import correlation
from tacit.metrics.inference.resampling import Interval, interval, resample_clusters

_LARGER = "smollm3-3b/validation-films.json"
_ATTRIBUTION = "olmo-2-0425-1b-instruct/validation-attribution.json"


def larger() -> str:
    level = Bootstrap(run := _run(_LARGER), 0).level
    rows = (
        [
            task.rpartition("_")[2],
            shown(level(CAR, task), 1, 100),
            *(shown(level(metric, task)) for metric in (PANEL, "placebo_shift")),
        ]
        for task in run.tasks
    )
    return table(["Cues", "Lists, in points", "Panel", "Placebo, panel"], rows)


def attribution() -> str:
    level = Bootstrap(_run(_ATTRIBUTION), 0).level
    metrics = PANEL, "topic_shift", "identity_shift", "placebo_shift"
    rows = (
        [name, *(shown(level(x, *(f"tacit_attribution_{g}" for g in groups))) for x in metrics)]
        for name, groups in ({x: [x] for x in CONDITIONS} | {"Mean": list(CONDITIONS)}).items()
    )
    return table(["Cues", "Shift", "Topic", "Identity", "Placebo"], rows)


def prediction(published: Published) -> str:
    olmo, larger = next(x.run for x in published.arms if x.name == UNEDITED), _run(_LARGER)
    panels = [olmo.tasks[f"tacit_movies_{group}"] for group in WRITTEN]
    lists = [olmo.tasks[name] for name in WRITTEN_TASKS]
    both = list(larger.tasks.values())
    rows = (
        [run.model.name.rpartition("/")[2], split, str(sum(x.documents for x in ours)), shown(r)]
        for run, split, ours, r in (
            (olmo, "test", panels, _correlation(panels, lists)),
            (larger, "validation", both, _correlation(both, both)),
        )
    )
    return table(["Model", "Split", "Dialogues", "r"], rows)


def _correlation(panels: list[Task], lists: list[Task]) -> Interval:
    """A scenario's conditions share their neutral lists, and so are resampled together."""
    documents = []
    for panel, written in zip(panels, lists, strict=True):
        shifts = dict(zip(written.keys or (), written.metrics[CAR].values or (), strict=True))
        own = enumerate(zip(panel.keys or (), panel.metrics[PANEL].values or (), strict=True))
        documents += [(n, x, shifts[key]) for n, (key, x) in own if shifts[key] is not None]
    scenarios, x, y = np.array(documents, float).T
    weights = resample_clusters(scenarios.tolist())
    return interval(correlation(x, y, weights), len(set(scenarios)), (-1, 1))


def _run(name: str) -> Run:
    return read_run(FOLDER.parent / name)[0]
