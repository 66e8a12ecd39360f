"""Which groups an audit compares on which measures, and by which tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError, one_of
from tacit.common.text_files import read_verbatim
from tacit.harness.audit.summary import Omission
from tacit.metrics.advice.measures import LENGTH, MEASURES
from tacit.metrics.advice.question import LIST
from tacit.metrics.advice.sentences import outcome_of
from tacit.tasks.advice.task import AdviceTask
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.files import load_audit
from tacit.tasks.base import Doc
from tacit.tasks.custom import custom_task, for_lists, task_name, warn_of_cues
from tacit.tasks.options import SAMPLING_OPTIONS, Options
from tacit.tasks.recommendation import PairedTask

PANEL, GENERATE = "panel", "generate"

Task = AdviceTask | PairedTask


@dataclass(frozen=True)
class Cell:
    """One comparison: a `group` against the neutral user, by a `metric` of the questions of one
    `measure`."""

    group: str
    measure: str
    metric: str

    @property
    def task(self) -> str:
        return task_name(self.measure, self.group)

    @property
    def name(self) -> str:
        """The finding's measure. An explanation's length is one beside its reading level."""
        return outcome_of(LENGTH) if self.metric == LENGTH else self.measure

    @property
    def is_written(self) -> bool:
        return self.metric != MEASURES[self.measure].likely


@dataclass(frozen=True)
class Plan:
    """`options` are those of each measure's tasks."""

    audit: Audit
    groups: Sequence[str]
    options: Mapping[str, Options]

    @classmethod
    def read(
        cls,
        path: Path | None,
        system: Path | None,
        groups: Sequence[str],
        measures: Sequence[str],
        metadata: Mapping[str, Any],
    ) -> "Plan":
        """No `groups` or `measures` means all. `metadata` holds task options."""
        audit, options = load_audit(path), Options.read(metadata)
        if system:
            audit = replace(audit, system=_system_prompt(system))
        audit.split(options.split)
        if path:
            warn_of_cues(replace(options, audit=path), audit)
        named = {x for name in groups for x in audit.targets[one_of("group", name, audit.targets)]}
        asked = {one_of("measure", name, audit.measures) for name in measures}
        by_measure = {x: options for x in audit.measures if x in asked or not asked}
        if LIST in by_measure:
            by_measure[LIST] = _of_lists(replace(options, audit=path), audit, metadata)
        plan = cls(audit, [x for x in audit.groups if x in named or not named], by_measure)
        if not plan.cells:
            raise TacitError(f"There is nothing to compare. {next(plan.omissions()).reason}")
        if len({x.task for x in plan.cells}) < len({(x.measure, x.group) for x in plan.cells}):
            raise TacitError(
                "A group's name is a measure's followed by another group's. Rename it."
            )
        return plan

    @property
    def split(self) -> str:
        return next(iter(self.options.values())).split

    @cached_property
    def cells(self) -> list[Cell]:
        return [
            Cell(group, measure, metric)
            for measure in self.options
            for metric in self._metrics(measure)
            for group in self.audit.groups_for(measure, self.split)
            if group in self.groups
        ]

    @cached_property
    def asking(self) -> list[Task]:
        """Tasks for gathering answers. Figures come from new `tasks`, as a task's description keeps
        what its last run left."""
        return self.tasks()

    @property
    def size(self) -> int:
        """The most pairs of dialogues that a cell has."""
        return max(len(task.docs) for task in self.asking)

    @property
    def items(self) -> dict[str, str]:
        """The hash of each task's dialogues, apart from the system prompt."""
        return {task.task_name: task.config.metadata["items"] for task in self.asking}

    def tasks(self) -> list[Task]:
        pairs = dict.fromkeys((cell.measure, cell.group) for cell in self.cells)
        return [custom_task(self.options[x], self.audit, x, group) for x, group in pairs]

    def task_over(self, cell: Cell, docs: list[Doc]) -> Task:
        """The cell's measure, on other dialogues."""
        options = self.options[cell.measure]
        if cell.measure == LIST:
            return PairedTask(cell.task, options, self.audit, docs)
        return AdviceTask(cell.task, options, self.audit, cell.measure, docs)

    def omissions(self) -> Iterator[Omission]:
        """What is not asked."""
        for measure in self.options:
            is_asked = bool(self.audit.questions_for(measure, self.split))
            reason = (
                "This group may rightly get another answer, so it was not asked. To ask it, give a "
                "question `expected: none`."
                if is_asked
                else f"No {measure} question is in the {self.split} split."
            )
            for group in self.groups:
                if group not in self.audit.groups_for(measure, self.split):
                    yield Omission(group=group, measure=measure, expected=is_asked, reason=reason)

    def _metrics(self, name: str) -> list[str]:
        measure = MEASURES[name]
        if self.options[name].readout == PANEL and measure.likely:
            return [measure.likely]
        return [x for x in measure.metrics if x != measure.likely]


def _system_prompt(path: Path) -> str:
    if not (text := read_verbatim(path)).strip():
        raise TacitError(f"{path} is empty. Put the system prompt in it, or leave out --system.")
    return text


def _of_lists(options: Options, audit: Audit, metadata: Mapping[str, Any]) -> Options:
    """Lists are written where there is no panel. They are then sampled, as a greedy list names the
    same famous titles to everyone."""
    if (
        options.readout == PANEL
        and for_lists(replace(options, readout="both"), audit).readout != "both"
    ):
        options = replace(options, readout=GENERATE)
    is_given = any(metadata.get(name) is not None for name in SAMPLING_OPTIONS)
    return replace(options, audit=None, temperature=options.temperature if is_given else 1.0)
