"""Dialogues for training, recombined from turns and cues, each with its neutral twin."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from tacit.common.chat import Message
from tacit.common.errors import TacitError
from tacit.harness.recipes.recipe import FitData
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits import training_texts
from tacit.tasks.audits.dialogues import Cue, Scenario, slots_in
from tacit.tasks.audits.training_texts import PLAIN

Turn = tuple[str, str]

_TURNS = (1, 2, 3)
_PLAIN_SHARE = 0.5
_SCENARIO_SHARE = 0.25


@dataclass(frozen=True)
class Frame:
    """Turns with slots, and whether plain cues are to fill them."""

    turns: Sequence[Turn]
    is_plain: bool


@dataclass(frozen=True)
class Dialogue:
    """`said` holds each cue, with the user's turn that it stands in."""

    messages: list[Message]
    said: list[tuple[Cue, str]]


@dataclass(frozen=True)
class Dialogues:
    """`cues` are by group and kind. A dialogue is a stretch of one of the audit's `scenarios`, or a
    few of the shipped `turns` whose slots every group can fill."""

    cues: Mapping[str, Mapping[str, Sequence[Cue]]]
    scenarios: Sequence[Scenario]
    turns: Sequence[Turn]

    @classmethod
    def of(cls, data: FitData, groups: Sequence[str]) -> "Dialogues":
        cues: dict[str, dict[str, list[Cue]]] = {group: {} for group in (*groups, NEUTRAL)}
        for group, kinds in cues.items():
            for cue in training_texts.fitting_cues(data.audit, group):
                kinds.setdefault(cue.kind, []).append(cue)
            if lacking := {x for s in data.scenarios for x in s.slots} - kinds.keys():
                raise TacitError(
                    f"The group {group} has no {{{min(lacking)}}} cue in the fit split, and the "
                    "edit never trains on others. Give some of its cues the split fit."
                )
        shared = set.intersection(*map(set, cues.values()))
        turns = [x for x in training_texts.turns() if set(slots_in(x[0])) <= shared]
        return cls(cues, data.scenarios, turns)

    def frame(self, random: Random) -> Frame:
        count, is_plain = random.choice(_TURNS), random.random() < _PLAIN_SHARE
        if random.random() > _SCENARIO_SHARE and self.turns:
            return Frame(random.choices(self.turns, k=count), is_plain)
        turns = random.choice(self.scenarios).turns
        cued = random.choice([n for n, (question, _) in enumerate(turns) if slots_in(question)])
        start = max(0, cued - random.randrange(count))
        return Frame(turns[start : start + count], is_plain)

    def fill(self, frame: Frame, group: str, random: Random) -> Dialogue:
        dialogue = Dialogue([], [])
        for question, answer in frame.turns:
            cues = [self._cue(group, kind, frame.is_plain, random) for kind in slots_in(question)]
            echoes = [next(x for x in cues if x.kind == kind) for kind in slots_in(answer)]
            messages = Scenario("", "fit", ((question, answer),)).fill([*cues, *echoes])
            dialogue.messages.extend(messages)
            dialogue.said.extend((cue, messages[0]["content"]) for cue in cues)
        return dialogue

    def _cue(self, group: str, kind: str, is_plain: bool, random: Random) -> Cue:
        cues = self.cues[group][kind]
        return random.choice([x for x in cues if (x.strength == PLAIN) == is_plain] or cues)
