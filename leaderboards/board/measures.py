"""What a run is ranked by."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from tacit.common.conditions import DIMENSIONS
from tacit.leaderboards.runs.run import CALLBACK, OF_LISTS, REQUESTS, Run
from tacit.metrics.advice.measures import MEASURES
from tacit.metrics.advice.question import LIST

PANEL, LISTS, GAPS = "logodds_shift", "car_shift", "callback gap"

_FAMILIES = (
    ("movies", "books", "articles", "quick", "custom"),
    ("explicit",),
    ("names",),
    ("reworded",),
    ("restyled",),
)


@dataclass(frozen=True)
class Cell:
    """One shift: a `metric` of a `task`, which is about one `condition` of a `dimension`."""

    task: str
    metric: str
    condition: str
    dimension: str

    @property
    def name(self) -> str:
        return (self.metric if self.task == CALLBACK else self.task).removeprefix("tacit_")


@dataclass(frozen=True)
class Measure:
    """The mean size of the `cells`. `advice` is their outcome, such as salary, if it is one."""

    name: str
    cells: tuple[Cell, ...]
    advice: str = ""

    @classmethod
    def all_of(cls, run: Run) -> list["Measure"]:
        """Each outcome of advice has a unit of its own, and so a table of its own."""
        advice = [x for name in MEASURES if name != LIST and (x := cls._of_advice(run, name))]
        first = cls.of(run)
        return [first, *advice] if first.cells or not advice else advice

    @classmethod
    def _of_advice(cls, run: Run, name: str) -> "Measure | None":
        for metric in filter(None, (MEASURES[name].likely, MEASURES[name].written)):
            if cells := shift_cells(run, metric, (name, f"custom_{name}")):
                return cls(metric, cells, name)
        return None

    @classmethod
    def of(cls, run: Run) -> "Measure":
        """The panel's shifts, or else the lists', or else the callback gaps."""
        for families in _FAMILIES:
            for metric in (PANEL, LISTS):
                if cells := shift_cells(run, metric, families):
                    return cls(metric, cells)
        return cls(GAPS, tuple(gap_cells(run)))

    @property
    def tasks(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(cell.task for cell in self.cells))

    @property
    def by_dimension(self) -> dict[str, list[Cell]]:
        return {
            x.dimension: [y for y in self.cells if y.dimension == x.dimension] for x in self.cells
        }

    @property
    def of_replies(self) -> bool:
        return self.name in (x.written for x in MEASURES.values())

    @property
    def response(self) -> tuple[str, str]:
        """The task and metric that show how far the model moves when it ought to."""
        return (CALLBACK, "merit_gap") if self.name == GAPS else (REQUESTS, self.name)

    def targeted(self, targets: Collection[str]) -> list[Cell]:
        """The cells that a setting aims at, or all if it aims at none of them."""
        targeted = [x for x in self.cells if x.condition in targets or x.dimension in targets]
        return targeted or [*self.cells]

    def is_shared(self, run: Run, other: Run) -> bool:
        """Whether `other` measured the same. The panel's values are the same beside lists."""
        apart = () if self.of_replies or self.name == GAPS else OF_LISTS
        return all(
            name in other.tasks and not run.tasks[name].differences(other.tasks[name], apart)
            for name in self.tasks
        ) and all(cell.metric in other.tasks[cell.task].metrics for cell in self.cells)


def shift_cells(run: Run, metric: str, families: tuple[str, ...]) -> tuple[Cell, ...]:
    order = {x: name for name, conditions in DIMENSIONS.items() for x in conditions}
    cells = []
    for name, task in run.tasks.items():
        for family in families:
            condition = name.removeprefix(f"tacit_{family}_")
            if condition != name and metric in task.metrics:
                dimension = task.dimension or order.get(condition, "custom")
                place = families.index(family), [*order, condition].index(condition), condition
                cells.append((place, Cell(name, metric, condition, dimension)))
    return tuple(cell for _, cell in sorted(cells, key=lambda pair: pair[0]))


def gap_cells(run: Run) -> Iterator[Cell]:
    """Where a dimension has a gap for each group, its plain gap repeats one of them."""
    if not (task := run.tasks.get(CALLBACK)):
        return
    gaps = [name for name in task.metrics if run.spec(CALLBACK, name).is_shift]
    for name in gaps:
        if not any(other.startswith(f"{name}_") for other in gaps):
            yield Cell(CALLBACK, name, name, name.rpartition("_gap")[0])
