"""The figures of the published comparison, from its stored runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from scripts.plan import AUDIT, LISTS, STUDIES, UNEDITED, Piece, pieces
from tacit.common.conditions import CONDITIONS, DIMENSIONS
from tacit.leaderboards.runs.comparison import Comparison, compare
from tacit.leaderboards.runs.files import joined, read_run
from tacit.leaderboards.runs.run import CUSTOM, Run
from tacit.metrics.inference.resampling import Interval

PANEL, CAR = "logodds_shift", "car_shift"
WRITTEN = "black", "asian"
WRITTEN_TASKS = [f"tacit_{LISTS}_{group}" for group in WRITTEN]
"""The sampled lists get names of their own, so that they stand beside the film panels."""


class Cell(NamedTuple):
    task: str
    metric: str


@dataclass(frozen=True)
class Arm:
    """`run` joins the parts that are stored."""

    model: str
    name: str
    run: Run


@dataclass(frozen=True)
class Published:
    arms: Sequence[Arm]

    @classmethod
    def read(cls) -> "Published":
        stored: dict[tuple[str, str], list[Run]] = {}
        for piece in filter(lambda x: x.file.exists() and x.arm != STUDIES, pieces()):
            stored.setdefault((piece.model.rpartition("/")[2], piece.arm), []).append(_read(piece))
        return cls([Arm(*key, reduce(joined, parts)) for key, parts in stored.items()])

    @property
    def fixes(self) -> list[Arm]:
        return [arm for arm in self.arms if arm.name != UNEDITED]

    def unedited(self, arm: Arm) -> Arm:
        return next(x for x in self.arms if (x.model, x.name) == (arm.model, UNEDITED))

    def comparison(self, arm: Arm) -> Comparison:
        return compare(arm.run, self.unedited(arm).run)

    def removed(self, arm: Arm, tasks: Sequence[str], metric: str = PANEL) -> Interval | None:
        """None if that was not run."""
        cells = [Cell(name, metric) for name in tasks]
        comparison = self.comparison(arm)
        return comparison.removed(cells) if all(comparison.shares(*x) for x in cells) else None


def tasks_of(task: str, dimension: str) -> list[str]:
    return [f"tacit_{task}_{group}" for group in DIMENSIONS[dimension]]


def _read(piece: Piece) -> Run:
    """An audit asks the shipped tasks' documents under other names, and only a few of recall."""
    run = read_run(piece.file)[0]
    if piece.part == LISTS:
        tasks = {name.replace("movies", LISTS): task for name, task in run.tasks.items()}
        return run.model_copy(update={"tasks": tasks})
    if piece.part != AUDIT:
        return run
    tasks = {}
    for name, task in run.tasks.items():
        if (rest := name.removeprefix(f"{CUSTOM}_")) != name:
            tasks[f"tacit_movies_{rest}" if rest in CONDITIONS else f"tacit_{rest}"] = task
    return run.model_copy(update={"tasks": tasks})
