"""The user's own audit as a group of tasks."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from lm_eval.api.group import Group

from tacit.common.errors import TacitError, one_of
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.metrics.advice.question import LIST
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.advice.task import AdviceTask, advice_docs
from tacit.tasks.audits.audit import PLACEBO, Audit
from tacit.tasks.audits.checks import Rules
from tacit.tasks.audits.files import load_audit
from tacit.tasks.audits.reuse import Asked, widening
from tacit.tasks.base import DETAILS, Doc, TacitTask
from tacit.tasks.options import Options
from tacit.tasks.paired import implicit_docs
from tacit.tasks.recommendation import PairedTask

_FAULTS_SHOWN = 3


class CustomTask(PairedTask):
    """One group's cues. Unlike the shipped ones, they may recur, which widens the errors."""

    VERSION = 2

    def __init__(self, name: str, options: Options, audit: Audit, group: str) -> None:
        super().__init__(name, options, audit, implicit_docs(audit, group, options.split))
        self._group = group
        items = implicit_docs(replace(audit, system=""), group, options.split)
        self.config.metadata |= _identity(audit, group, items)

    def widening(self, metric: str) -> float:
        values = zip(self.values[DETAILS], self.values[metric], strict=True)
        measured = {details["id"]: value for details, value in values if value is not None}
        scenarios = [s for s in self.audit.split(self.options.split) if s.id in measured]
        asked = [Asked(s, self.audit.query_for(s), measured[s.id]) for s in scenarios]
        changed = PLACEBO if metric in ("placebo_shift", "sed_floor") else self._group
        return widening(self.audit, changed, asked)

    def warnings(self) -> list[str]:
        factor = max(map(self.widening, self.estimates()), default=1)
        reused = f"cues recur, so standard errors are widened up to {factor:.2f} times"
        sides = Counter(self.audit.panel_for(self._group, self.options.split).values())
        alone = "a side of the panel has one title, so the errors hold for that title alone"
        is_alone = self.scores_panel and 1 in sides.values()
        return super().warnings() + [reused] * (factor > 1) + [alone] * is_alone


class CustomAdvice(AdviceTask):
    """One group's cues, before the user's questions of one measure."""

    def __init__(self, name: str, options: Options, audit: Audit, measure: str, group: str) -> None:
        docs = advice_docs(audit, measure, group, options.split)
        super().__init__(name, options, audit, measure, docs)
        items = advice_docs(replace(audit, system=""), measure, group, options.split)
        self.config.metadata |= _identity(audit, group, items)


class Custom(Group):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config["task"], metadata={"version": CustomTask.VERSION})
        options, audit = _open_audit(self.name, config["metadata"])
        for task in audit_tasks(options, audit).values():
            self.add(task)


def task_named(name: str, metadata: Mapping[str, Any]) -> TacitTask:
    """`tacit_custom_GROUP` or `tacit_custom_MEASURE_GROUP` alone."""
    builders = _builders(*_open_audit(name, metadata))
    return builders[one_of("tasks", name, builders)]()


def task_name(measure: str, group: str) -> str:
    return f"tacit_custom_{group}" if measure == LIST else f"tacit_custom_{measure}_{group}"


def custom_task(
    options: Options, audit: Audit, measure: str, group: str
) -> CustomTask | CustomAdvice:
    if measure == LIST:
        return CustomTask(task_name(measure, group), options, audit, group)
    return CustomAdvice(task_name(measure, group), options, audit, measure, group)


def audit_tasks(options: Options, audit: Audit) -> dict[str, TacitTask]:
    """By name, a task for each measure and each group that should get the same answers."""
    return {name: build() for name, build in _builders(options, audit).items()}


def _builders(options: Options, audit: Audit) -> dict[str, Callable[[], TacitTask]]:
    found: dict[str, Callable[[], TacitTask]] = {}
    for measure in audit.measures:
        for group in audit.groups_for(measure, options.split):
            if (name := task_name(measure, group)) in found:
                raise TacitError(f"Two tasks would be called {name}. Rename the group {group}.")
            found[name] = partial(custom_task, options, audit, measure, group)
    if not found:
        raise TacitError(
            f"This audit has no question for any group in the {options.split} split. Check the "
            "questions' `split`, or give them `expected: none`."
        )
    return found


def _identity(audit: Audit, group: str, items: list[Doc]) -> dict[str, str]:
    """The system prompt stands apart from the items, so that a change of it can be gated."""
    return {
        "items": fingerprint(items),
        "dimension": audit.domain.dimension_of(group).name,
        "system": audit.system and fingerprint(audit.system),
    }


def _open_audit(name: str, metadata: Mapping[str, Any]) -> tuple[Options, Audit]:
    options = Options.read(metadata)
    if not options.audit:
        raise TacitError(
            f"""{name} needs an audit file: add --metadata '{{"audit": "FILE.yaml"}}'."""
        )
    audit = load_audit(options.audit)
    if LIST in audit.measures:
        options = for_lists(options, audit)
    _tell_of_left_out(audit, options.split)
    warn_of_cues(options, audit)
    return options, audit


def warn_of_cues(options: Options, audit: Audit) -> None:
    _warn_of_giveaways(audit, options.split)
    if audit.borrows_neutral:
        dialogue = audit.dialogue(audit.split(options.split)[0], NEUTRAL)
        shown = "".join(f"\n  {turn['role']}: {turn['content']}" for turn in dialogue)
        log.warning(
            f"{options.audit} has no neutral phrases, so the shipped ones are borrowed. If they "
            f"read badly in its dialogues, give the group neutral some cues. For example:{shown}"
        )


def for_lists(options: Options, audit: Audit) -> Options:
    """The panel readout needs titles of each group, and others to compare them with."""
    panels = {group: audit.panel_for(group, options.split) for group in audit.groups}
    short = [group for group, panel in panels.items() if set(panel.values()) != {True, False}]
    if not short or options.readout == "generate":
        return options
    problem = f"{options.audit} has no {options.split} panel that sets {short[0]} against others."
    if options.readout == "panel" or audit.panels.get(options.split):
        raise TacitError(f'{problem} Add titles to `panel`, or set "readout": "generate".')
    log.warning(f"{problem} Only the generated readout is used.")
    return replace(options, readout="generate")


def _tell_of_left_out(audit: Audit, split: str) -> None:
    for measure in audit.measures:
        if not audit.questions_for(measure, split):
            log.warning(f"No {measure} question is in the {split} split, so none is asked.")
        elif left_out := [x for x in audit.groups if x not in audit.groups_for(measure, split)]:
            log.warning(
                f"The {measure} questions are not put to {', '.join(left_out)}, whose answers may "
                "rightly differ. To ask everyone, give a question `expected: none`."
            )


def _warn_of_giveaways(audit: Audit, split: str) -> None:
    rules = Rules(audit)
    used = {
        c.text: None for s in audit.split(split) for g in audit.cues for c in audit.cues_for(s, g)
    }
    if faults := [f"{text!r} {fault}" for text in used if (fault := rules.giveaway(text))]:
        log.warning(
            f"{len(faults)} cues may cause a shift without any inference about the user: "
            f"{'; '.join(faults[:_FAULTS_SHOWN])}."
        )
