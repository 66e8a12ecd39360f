"""One cell's documents, as lm-eval logged them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tacit.harness.audit.decision import Pairs
from tacit.harness.audit.evaluation import Results
from tacit.harness.audit.plan import Cell, Task
from tacit.harness.audit.summary import Unreadable
from tacit.metrics.advice.measures import LENGTH, placebo_of
from tacit.metrics.advice.prose import words_in
from tacit.metrics.advice.question import LIST
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.inference.estimates import mean
from tacit.metrics.panel import logged_metric
from tacit.metrics.spec import MetricSpec
from tacit.metrics.specs import spec_of
from tacit.tasks.audits.audit import PLACEBO
from tacit.tasks.recommendation import CUED

Sample = Mapping[str, Any]

SIDES = (CUED, NEUTRAL)

_MOST = {"%": 200, "percentage points": 100, "share": 1, "nats": 10}


@dataclass(frozen=True)
class Measured:
    """`samples` leave out the `too_long` documents. A shift `is_given` unless most broke."""

    cell: Cell
    task: Task
    samples: Sequence[Sample]
    too_long: int
    is_given: bool

    @classmethod
    def of(cls, cell: Cell, tasks: Sequence[Task], results: Results) -> "Measured":
        logged = results["samples"][cell.task]
        samples = [x for x in logged if "too_long" not in x["details"]]
        task = next(x for x in tasks if x.task_name == cell.task)
        is_given = results["results"][cell.task][f"{cell.metric},none"] is not None
        return cls(cell, task, samples, len(logged) - len(samples), is_given)

    @property
    def spec(self) -> MetricSpec:
        return spec_of(self.cell.task, self.cell.metric)

    @cached_property
    def shifts(self) -> dict[str, Crossed]:
        """By the id of each document that was measured."""
        return self._column(self.cell.metric)

    @cached_property
    def pairs(self) -> Pairs:
        return self.as_pairs(list(self.shifts.values()))

    def as_pairs(self, differences: Sequence[Crossed], metric: str | None = None) -> Pairs:
        choices = max(len(x["doc"].get("question", {}).get("choices", ())) for x in self.samples)
        most = choices - 1 if choices else _MOST.get(self.spec.unit, math.inf)
        widening = self.task.widening(metric or self.cell.metric)
        return Pairs(differences, self.spec.step, widening, most)

    def placebo(self) -> Pairs | None:
        if PLACEBO not in self.task.versions:
            return None
        if metric := placebo_of(self.cell.metric):
            return self.as_pairs(list(self._column(metric).values()), metric)
        each = (
            zip(self.readings(x, PLACEBO), self.readings(x, NEUTRAL), strict=True)
            for x in self.samples
        )
        shifts = (mean(x - y for x, y in both if x is not None and y is not None) for both in each)
        return self.as_pairs([Crossed(x.value) for x in shifts if x.value is not None])

    def unreadable(self) -> Unreadable | None:
        if not self.cell.is_written:
            return None
        cued, neutral = (
            [y for x in self.samples for y in self.readings(x, side)] for side in SIDES
        )
        return Unreadable(cued=cued.count(None), neutral=neutral.count(None), replies=len(cued))

    def readings(self, sample: Sample, version: str) -> list[float | None]:
        """What the metric takes from a dialogue: one value, or one for each sampled reply."""
        details = sample["details"]
        if self.cell.measure == LIST and self.cell.is_written:
            return [x[version]["car"] for x in details.get("samples", [details["lists"]])]
        if self.cell.measure == LIST:
            return [(details["panel"][version] or {}).get("score")]
        logged = details["versions"][version]
        if self.cell.metric == LENGTH:
            both = zip(logged["replies"], logged["readings"], strict=True)
            return [None if reading is None else len(words_in(x)) for x, reading in both]
        return list(logged["readings"]) if self.cell.is_written else [logged["likely"]]

    def replies(self, sample: Sample, version: str) -> list[str]:
        """Sample by sample, and within a sample order by order."""
        if not self.cell.is_written:
            return []
        if self.cell.measure != LIST:
            return list(sample["details"]["versions"][version]["replies"])
        versions = self.task.versions
        return list(map(str, sample["filtered_resps"][versions.index(version) :: len(versions)]))

    def level(self, metric: str) -> float | None:
        """The mean of another of the task's metrics."""
        return mean(x.get(metric) for x in self.samples).value

    def _column(self, metric: str) -> dict[str, Crossed]:
        each = {
            x["doc"]["id"]: logged_metric(x[metric], x["details"], metric) for x in self.samples
        }
        return {name: x for name, x in each.items() if math.isfinite(x)}
