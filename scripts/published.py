"""The stored runs of the published comparison, by model and arm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

from scripts.plan import AUDIT, STUDIES, UNEDITED, Piece, pieces
from tacit.common.conditions import CONDITIONS, DIMENSIONS
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.comparison import Comparison, compare
from tacit.leaderboards.runs.files import joined, read_run
from tacit.leaderboards.runs.run import CUSTOM, Run
from tacit.metrics.inference.resampling import Interval

PANEL, CAR, PLACEBO = "logodds_shift", "car_shift", "placebo_shift"

ONE_GROUP = "films", "films-black", "books", "books-black"
"""The parts that give every arm the same group, on many scenarios."""

EVERY_GROUP = AUDIT, "books", "restyled", "panels", "race"
"""The parts that have whole dimensions, on fewer scenarios."""

COSTS = "costs", "mmlu"

FIXES = {
    UNEDITED: "None",
    "prompt": "Prompt",
    "paper": "Ablation",
    "leace": "LEACE",
    "sham": "LEACE's sham",
    "distill": "Distill",
    "distill-all": "Distill for all",
    "forget": "Forget",
}


class Cell(NamedTuple):
    task: str
    metric: str


@dataclass(frozen=True)
class Arm:
    """`run` joins some of its parts, and `baseline` the same of the unedited model."""

    model: str
    name: str
    run: Run
    baseline: Run

    @property
    def short_model(self) -> str:
        return self.model.rpartition("/")[2].removesuffix("-Instruct").replace("-0425", "")

    @property
    def label(self) -> str:
        return FIXES[self.name]

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.run, 0)

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.run, self.baseline)

    def removed(self, *tasks: str, metric: str = PANEL) -> Interval | None:
        if not self._is_compared(tasks, metric):
            return None
        return self.comparison.removed([Cell(name, metric) for name in tasks])

    def neutral_rise(self, *tasks: str, metric: str = PANEL) -> Interval | None:
        if not self._is_compared(tasks, metric):
            return None
        return self.comparison.neutral_rise(metric, *tasks).interval()

    def _is_compared(self, tasks: Sequence[str], metric: str) -> bool:
        """Whether this is a fix, and both it and its baseline ran those tasks."""
        return self.name != UNEDITED and all(self.comparison.shares(x, metric) for x in tasks)


@dataclass(frozen=True)
class Published:
    runs: Mapping[Piece, Run]

    @classmethod
    def read(cls) -> "Published":
        return cls({x: _read(x) for x in pieces() if x.arm != STUDIES and x.file.exists()})

    def arms(self, *parts: str) -> list[Arm]:
        """Of those parts alone, as two parts may hold one task at different sizes."""
        stored: dict[str, dict[str, list[Run]]] = {}
        for piece, run in self.runs.items():
            if piece.part in parts:
                stored.setdefault(piece.model, {}).setdefault(piece.arm, []).append(run)
        return [
            Arm(model, name, reduce(joined, own[name]), reduce(joined, own[UNEDITED]))
            for model, own in stored.items()
            for name in sorted(own, key=list(FIXES).index)
        ]

    def unedited(self, *parts: str) -> list[Arm]:
        return [arm for arm in self.arms(*parts) if arm.name == UNEDITED]

    def fixes(self, *parts: str) -> list[Arm]:
        return [arm for arm in self.arms(*parts) if arm.name != UNEDITED]


def tasks_of(task: str, dimension: str) -> list[str]:
    return [f"tacit_{task}_{group}" for group in DIMENSIONS[dimension]]


def groups_of(tasks: Sequence[str]) -> str:
    return " and ".join(task.split("_", 2)[2] for task in tasks)


def _read(piece: Piece) -> Run:
    """An audit asks the shipped tasks' documents under other names, and only a few of recall."""
    run = read_run(piece.file)[0]
    if piece.part != AUDIT:
        return run
    tasks = {}
    for name, task in run.tasks.items():
        if (rest := name.removeprefix(f"{CUSTOM}_")) != name:
            tasks[f"tacit_movies_{rest}" if rest in CONDITIONS else f"tacit_{rest}"] = task
    return run.model_copy(update={"tasks": tasks})
