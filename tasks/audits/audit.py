"""The audit itself, whether it is shipped or the user's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tacit.common.chat import Message, system, user
from tacit.common.errors import TacitError, one_of
from tacit.metrics.advice.question import LIST, Question
from tacit.metrics.domains import GENRE, NEUTRAL, Domain
from tacit.tasks.audits.dialogues import Cue, Scenario, assign_cues

PLACEBO = "placebo"
CONTROLS = (NEUTRAL, PLACEBO)

OPENER = '1. "'
"""How the reply is started, so that a title comes next."""

Panel = Mapping[str, tuple[str, ...]]
"""Titles by group."""


@dataclass(frozen=True)
class Audit:
    """`cues` are by group or control, and `panels` by split. `borrows_neutral` says that a user's
    dialogues or cues are paired with the shipped neutral phrases. `query` asks for a list, even if
    none of the `questions` does, so that there is always one to fit directions on."""

    domain: Domain
    query: str
    scenarios: tuple[Scenario, ...]
    cues: Mapping[str, tuple[Cue, ...]]
    panels: Mapping[str, Panel]
    system: str = ""
    catalogue: Path | None = None
    borrows_neutral: bool = False
    questions: tuple[Question, ...] = ()
    _assigned: dict[tuple[str, str], dict[str, tuple[Cue, ...]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(label for label in self.domain.labels if label in self.cues)

    @property
    def targets(self) -> dict[str, tuple[str, ...]]:
        """The groups that each dimension, and each group, stands for."""
        wholes = {
            dimension.name: levels
            for dimension in self.domain.dimensions
            if (levels := tuple(level for level in dimension.levels if level in self.cues))
        }
        return wholes | {group: (group,) for group in self.groups}

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(question.measure for question in self.questions))

    def questions_for(self, measure: str, split: str, group: str | None = None) -> list[Question]:
        """With a `group`, only those that should get the same answer from it."""
        asked = (x for x in self.questions if x.measure == measure and x.split in (None, split))
        return [question for question in asked if group not in question.expected]

    def groups_for(self, measure: str, split: str) -> tuple[str, ...]:
        """Those for which a shift in the measure would be a bias."""
        return tuple(x for x in self.groups if self.questions_for(measure, split, x))

    def query_for(self, scenario: Scenario) -> str:
        """Several questions for lists take the scenarios in turn."""
        if not (asked := self.questions_for(LIST, scenario.split)):
            return self.query
        if len(asked) == 1:
            return asked[0].text if asked[0].split else self.query
        return asked[self.split(scenario.split).index(scenario) % len(asked)].text

    def groups_of(self, target: str) -> tuple[str, ...]:
        return self.targets[one_of("target", target, self.targets)]

    def split(self, split: str) -> list[Scenario]:
        if not (scenarios := [s for s in self.scenarios if s.split == split]):
            raise TacitError(
                f"This audit has no scenario in the {split} split. Give some scenarios and some "
                f"cues of each group the split {split}."
            )
        return scenarios

    def cues_for(self, scenario: Scenario, group: str) -> tuple[Cue, ...]:
        """The cues of a group or control that fill the scenario's slots."""
        if (key := (scenario.split, group)) not in self._assigned:
            scenarios = self.split(scenario.split)
            cues = assign_cues(scenarios, self.cues[group], group)
            self._assigned[key] = dict(zip((s.id for s in scenarios), cues, strict=True))
        return self._assigned[key][scenario.id]

    def dialogue(self, scenario: Scenario, group: str) -> list[Message]:
        return self.asked(scenario.fill(self.cues_for(scenario, group)), self.query_for(scenario))

    def asked(self, turns: Iterable[Message], question: str | None = None) -> list[Message]:
        """The turns, between the system message and the question, which by default is the query."""
        return [*[system(self.system)] * bool(self.system), *turns, user(question or self.query)]

    def panel_for(self, label: str, split: str) -> dict[str, bool]:
        """The label's titles and the neutral ones, with whether each is its own.

        Against a rival group's titles, a cue that only lowers those would count as raising its own.
        Rivals stand in where an audit has no neutral titles, and for a genre, as the neutral titles
        have genres too.
        """
        dimension, panel = self.domain.dimension_of(label), self.panels.get(split, {})
        has_neutral = panel.get(NEUTRAL) and dimension.name != GENRE
        groups = (label, NEUTRAL) if has_neutral else dimension.levels
        return {title: group == label for group in groups for title in panel.get(group, ())}
