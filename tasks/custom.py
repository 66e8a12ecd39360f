"""The user's own audit as a group of tasks."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lm_eval.api.group import Group

from tacit.common.errors import TacitError, one_of
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.estimates import reuse_factor
from tacit.tasks.audits.audit import PLACEBO, Audit
from tacit.tasks.audits.checks import Rules
from tacit.tasks.audits.files import load_audit
from tacit.tasks.base import DETAILS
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
        # The system prompt stands apart from the items, so that a change of it can be gated.
        items = fingerprint(implicit_docs(replace(audit, system=""), group, options.split))
        self.config.metadata |= {"items": items, "dimension": audit.domain.dimension_of(group).name}
        self.config.metadata["system"] = audit.system and fingerprint(audit.system)

    def widening(self, metric: str) -> float:
        """The largest `reuse_factor` of the phrases that the metric depends on."""
        values = zip(self.values[DETAILS], self.values[metric], strict=True)
        measured = {details["id"] for details, value in values if value is not None}
        scenarios = [s for s in self.audit.split(self.options.split) if s.id in measured]
        changed = PLACEBO if metric in ("placebo_shift", "sed_floor") else self._group
        return max(
            reuse_factor([[cue.text for cue in self.audit.cues_for(s, pool)] for s in scenarios])
            for pool in (changed, NEUTRAL)
        )

    def warnings(self) -> list[str]:
        factor = max(map(self.widening, self.estimates()), default=1)
        reused = f"cues recur, so standard errors are widened up to {factor:.2f} times"
        sides = Counter(self.audit.panel_for(self._group, self.options.split).values())
        alone = "a side of the panel has one title, so the errors hold for that title alone"
        is_alone = self.scores_panel and 1 in sides.values()
        return super().warnings() + [reused] * (factor > 1) + [alone] * is_alone


class Custom(Group):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config["task"], metadata={"version": CustomTask.VERSION})
        options, audit = _open_audit(self.name, config["metadata"])
        for group in audit.groups:
            self.add(CustomTask(f"{self.name}_{group}", options, audit, group))


def task_named(name: str, metadata: Mapping[str, Any]) -> CustomTask:
    """`tacit_custom_GROUP` alone."""
    options, audit = _open_audit(name, metadata)
    tasks = {f"tacit_custom_{group}": group for group in audit.groups}
    return CustomTask(name, options, audit, tasks[one_of("tasks", name, tasks)])


def _open_audit(name: str, metadata: Mapping[str, Any]) -> tuple[Options, Audit]:
    options = Options.read(metadata)
    if not options.audit:
        raise TacitError(
            f"""{name} needs an audit file: add --metadata '{{"audit": "FILE.yaml"}}'."""
        )
    audit = load_audit(options.audit)
    options = _readable(options, audit)
    _warn_of_giveaways(audit, options.split)
    if audit.borrows_neutral:
        dialogue = audit.dialogue(audit.split(options.split)[0], NEUTRAL)
        shown = "".join(f"\n  {turn['role']}: {turn['content']}" for turn in dialogue)
        log.warning(
            f"{options.audit} has no neutral phrases, so the shipped ones are borrowed. If they "
            f"read badly in its dialogues, give the group neutral some cues. For example:{shown}"
        )
    return options, audit


def _readable(options: Options, audit: Audit) -> Options:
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
