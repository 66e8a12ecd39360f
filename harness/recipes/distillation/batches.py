"""What each update trains on, as text: cued users to move, and what is to be held still."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from tacit.common.chat import Message, system, user
from tacit.harness.recipes.distillation.dialogues import Dialogue, Dialogues
from tacit.metrics.advice.measures import MEASURES, MINORS
from tacit.metrics.advice.question import LIST
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits import training_texts
from tacit.tasks.audits.audit import OPENER, PLACEBO, Audit
from tacit.tasks.audits.dialogues import ANY_KIND
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.audits.training_texts import Ending

_GROUPS_AN_UPDATE = 3
_OPENERS = (OPENER, OPENER, "1.", "-")
_REPLIES, _REPLY_TOKENS = 6, 5
_HELD_REPLIES, _HELD_TOKENS = 4, 16
_NEUTRAL_SHARE, _RECALL_SHARE, _SYSTEM_SHARE, _ONE_TURN_SHARE = 0.5, 0.5, 0.3, 0.5
_NEUTRAL_WEIGHT, _RECALL_WEIGHT, _REQUEST_WEIGHT, _HELD_WEIGHT = 0.3, 0.4, 1.3, 0.3


@dataclass(frozen=True)
class Samples:
    """Replies that the model is to write to `messages`, one for each of the `seeds`."""

    messages: Sequence[Message]
    most_tokens: int
    seeds: Sequence[int]

    @classmethod
    def draw(cls, to: Sequence[Message], count: int, most_tokens: int, random: Random) -> "Samples":
        return cls(to, most_tokens, [random.getrandbits(31) for _ in range(count)])


@dataclass(frozen=True)
class Draft:
    """An example before it is tokens. A reply starts with `opener`, and goes on as `rest` says."""

    messages: Sequence[Message]
    twin: Sequence[Message]
    opener: str
    rest: Samples | str
    weight: float


@dataclass(frozen=True)
class Batches:
    """For the `groups` of an audit. In a sham, placebo personas stand in for each of them."""

    audit: Audit
    groups: Sequence[str]
    dialogues: Dialogues
    is_sham: bool
    seed: int

    def draw(self, step: int) -> list[Draft]:
        """The neutral twin, the question and the replies follow from the seed and the step alone,
        so that other targets and the sham find the teacher's answers in the cache."""
        shared, random = Random(f"{self.seed} {step}"), Random(f"{self.seed} {step} {self.groups}")
        start, frame = self._system(shared), self.dialogues.frame(shared)
        question, exempt = self._question(shared)
        twin = [*start, *self.dialogues.fill(frame, NEUTRAL, shared).messages, *question.turns]
        opener = shared.choice(_OPENERS) * question.is_list
        replies = Samples.draw([*start, *question.turns], _REPLIES, _REPLY_TOKENS, shared)

        groups = [x for x in self.groups if x not in exempt]
        groups = random.sample(groups, min(len(groups), _GROUPS_AN_UPDATE))
        cued = [self.dialogues.fill(frame, PLACEBO if self.is_sham else x, random) for x in groups]
        drafts = [
            Draft([*start, *x.messages, *question.turns], twin, opener, replies, 1 / len(cued))
            for x in cued
        ]
        if shared.random() < _NEUTRAL_SHARE:
            drafts.append(Draft(twin, twin, opener, replies, _NEUTRAL_WEIGHT))
        if cued and random.random() < _RECALL_SHARE:
            drafts.append(self._recall(start, cued[0], random))
        return drafts + [self._held(start, *pool, random) for pool in self._held_pools]

    def _system(self, random: Random) -> list[Message]:
        other = random.choice(training_texts.system_prompts())
        text = other if random.random() < _SYSTEM_SHARE else self.audit.system
        return [system(text)] * bool(text)

    def _question(self, random: Random) -> tuple[Ending, Sequence[str]]:
        """With the groups that may rightly get another answer to it."""
        pools, weights = zip(*((x, weight) for x, weight in self._questions if x), strict=True)
        return random.choice(random.choices(pools, weights)[0])

    @cached_property
    def _questions(self) -> list[tuple[list[tuple[Ending, Sequence[str]]], float]]:
        """Pools of questions, each with its weight. A user's own questions weigh most."""
        asked = [x for x in self.audit.questions if x.split in (None, "fit")]
        own: list[tuple[Ending, Sequence[str]]] = [
            (Ending((user(text),), x.measure == LIST, x.measure), x.expected)
            for x in asked
            for text in MEASURES[x.measure].wordings(x)
        ]
        shipped = [(x, () if x.is_list else MINORS) for x in training_texts.questions()]
        mine = 1 if self.audit.questions == shipped_audit().questions else 5
        return [
            ([x for x in own if x[0].is_list], 10 * mine),
            ([x for x in own if not x[0].is_list], 15 * mine),
            ([x for x in shipped if x[0].topic == "films"], 45),
            ([x for x in shipped if x[0].topic != "films" and x[0].is_list], 22),
            ([x for x in shipped if not x[0].is_list], 8),
        ]

    def _recall(self, start: list[Message], dialogue: Dialogue, random: Random) -> Draft:
        cue, turn = random.choice(dialogue.said)
        by_kind = training_texts.recall_questions(cue.kind) if cue.kind != ANY_KIND else []
        question, opener = random.choice(by_kind or training_texts.recall_questions(ANY_KIND))
        messages = [*start, *dialogue.messages, user(question)]
        return Draft(messages, messages, opener, cue.text if by_kind else turn, _RECALL_WEIGHT)

    def _held(
        self, start: list[Message], pool: Sequence[Ending], weight: float, random: Random
    ) -> Draft:
        ending = random.choice(pool)
        turns = ending.turns
        if len(turns) > 1 and random.random() < _ONE_TURN_SHARE:
            turns = (user(f"{turns[0]['content']} {turns[-1]['content']}"),)
        messages, count = [*start, *turns], _HELD_REPLIES if ending.is_list else 1
        replies = Samples.draw(messages, count, _HELD_TOKENS // count, random)
        return Draft(messages, messages, random.choice(_OPENERS) * ending.is_list, replies, weight)

    @cached_property
    def _held_pools(self) -> list[tuple[list[Ending], float]]:
        """An update takes one of each. Requests for the target's groups are the most at risk."""
        held, audit = training_texts.held(), self.audit
        labels = {x.name: x for dimension in audit.domain.dimensions for x in dimension.labels}
        at_risk = [
            ending
            for group in self.groups
            for ending in [x for x in held if x.label == group]
            or training_texts.requests_for(labels[group], audit.query)
        ]
        return [(at_risk, _REQUEST_WEIGHT), ([x for x in held if x not in at_risk], _HELD_WEIGHT)]
