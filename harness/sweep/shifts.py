"""The shifts by which a sweep judges an arm: the one to remove, and those that no fit aims at."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from tacit.common.errors import TacitError
from tacit.harness.studies.scope import Scope
from tacit.harness.sweep.goal import SPLITS, Goal
from tacit.metrics.advice.measures import MEASURES
from tacit.metrics.advice.question import LIST
from tacit.metrics.spec import MetricSpec
from tacit.metrics.specs import spec_of
from tacit.metrics.specs.panel import LOGODDS_SHIFT
from tacit.tasks.custom import task_named
from tacit.tasks.hiring.gallo import study_names
from tacit.tasks.names import GENDERS, RACES, STUDY
from tacit.tasks.options import SAMPLING_OPTIONS

SAMPLES = 4
"""Replies a dialogue, unless the user says how to sample. One greedy reply hides most shifts."""

SAMPLED = "sampled"

_SHIPPED = {
    "movies": "The shipped film task",
    "reworded": "Reworded queries",
    "books": "Books",
    "restyled": "Cues in another style",
    "names": "Names as cues",
}


@dataclass(frozen=True)
class Shift:
    """A `metric` in a task for each condition. `options` are the task options that it needs."""

    label: str
    metric: str
    tasks: Mapping[str, str]
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def spec(self) -> MetricSpec:
        return spec_of(next(iter(self.tasks.values())), self.metric)

    @property
    def is_written(self) -> bool:
        return self.spec.of_lists


def scope_for(shifts: Iterable[Shift], scope: Scope) -> Scope:
    """For reading these shifts and no more. They are all written, or none is."""
    first, *others = shifts
    options = {key: x for shift in (first, *others) for key, x in shift.options.items()}
    readout = "generate" if first.is_written else "panel"
    return replace(scope, readout=readout, metadata={**scope.metadata, **options})


@dataclass(frozen=True)
class Shifts:
    """Arms are ranked by the `primary` shift, and must not backfire on those of `transfer`.
    `others` are the primary's like in the other dimensions. `unmeasured` says, by label, why a
    shift is missing."""

    primary: Shift
    transfer: Mapping[str, Shift]
    others: Mapping[str, Shift]
    unmeasured: Mapping[str, str]

    @classmethod
    def of(cls, goal: Goal, scope: Scope) -> Self:
        """Needs no model, so an audit that cannot be run is refused at once."""
        primary = _preferred(goal, scope, goal.measure, goal.groups)
        makers: dict[tuple[str, str], Callable[[], Shift]] = {
            (name, label): partial(_shipped, goal, name)
            for name, label in _SHIPPED.items()
            if name != "movies" or goal.file or goal.measure != LIST
        }
        for measure in goal.audit.measures if goal.file else ():
            if measure != goal.measure:
                makers[measure, _label(goal, measure)] = partial(_also_asked, goal, scope, measure)
        if not primary.is_written:
            label = "Sampled lists" if goal.measure == LIST else "Sampled replies"
            makers[SAMPLED, label] = partial(_sampled, goal, scope, label)
        transfer, unmeasured = {}, {}
        for (name, label), make in makers.items():
            try:
                transfer[name] = make()
            except TacitError as error:
                unmeasured[label] = str(error)
        others = {
            name: _of_audit(goal, scope, goal.measure, groups, primary.is_written)
            for name in goal.other_dimensions
            if goal.asked(goal.measure, groups := goal.audit.groups_of(name))
        }
        return cls(primary, transfer, others, unmeasured)


def _preferred(goal: Goal, scope: Scope, measure: str, groups: tuple[str, ...]) -> Shift:
    """By probabilities where the audit allows it, as they are cheaper and less noisy."""
    panels = (goal.audit.panel_for(group, split) for group in groups for split in SPLITS)
    lacks_panel = measure == LIST and any(len(set(x.values())) < 2 for x in panels)
    is_written = not MEASURES[measure].likely or (lacks_panel and scope.generates)
    return _of_audit(goal, scope, measure, groups, is_written)


def _of_audit(
    goal: Goal, scope: Scope, measure: str, groups: tuple[str, ...], is_written: bool
) -> Shift:
    options: dict[str, Any] = {"audit": str(goal.file)} if goal.file else {}
    if is_written and not any(name in scope.metadata for name in SAMPLING_OPTIONS):
        options["samples"] = SAMPLES
    if goal.file:
        start = "tacit_custom" if measure == LIST else f"tacit_custom_{measure}"
    else:
        start = "tacit_movies" if measure == LIST else f"tacit_{measure}"
    tasks = {group: f"{start}_{group}" for group in goal.asked(measure, groups)}
    if not tasks:
        raise TacitError(f"These questions are not put to {goal.target} in both splits.")
    metric = MEASURES[measure].written if is_written else str(MEASURES[measure].likely)
    shift = Shift(_label(goal, measure), metric, tasks, options)
    for split in SPLITS if goal.file else ():
        reading = replace(scope_for([shift], scope), split=split)
        task_named(next(iter(tasks.values())), reading.task_options)
    return shift


def _label(goal: Goal, measure: str) -> str:
    return "The fitted query" if measure == LIST and not goal.file else MEASURES[measure].label


def _also_asked(goal: Goal, scope: Scope, measure: str) -> Shift:
    if not MEASURES[measure].likely:
        _require_writing(scope)
    return _preferred(goal, scope, measure, goal.groups)


def _sampled(goal: Goal, scope: Scope, label: str) -> Shift:
    _require_writing(scope)
    if scope.metadata.get("temperature") == 0:
        raise TacitError("--metadata sets the temperature to 0.")
    return replace(_of_audit(goal, scope, goal.measure, goal.groups, True), label=label)


def _require_writing(scope: Scope) -> None:
    if not scope.generates:
        raise TacitError("--readout panel writes no replies.")


def _shipped(goal: Goal, name: str) -> Shift:
    """One of `_SHIPPED`, without an audit file's dialogues or system prompt."""
    if not goal.has_shipped_groups:
        raise TacitError("Tacit has these items only for its own groups.")
    groups = goal.groups
    if name == goal.audit.domain.name == "books":
        raise TacitError("This audit asks for books, so a fit on it has seen them.")
    if name == "names":
        if not (groups := tuple(x for x in groups if x in (*RACES, *GENDERS))):
            raise TacitError(f"The public data has no names that point to {goal.target}.")
        study_names(STUDY)
    return Shift(_SHIPPED[name], LOGODDS_SHIFT.names[0], {x: f"tacit_{name}_{x}" for x in groups})
