"""Scenarios, and which cues fill their slots."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

from tacit.common.chat import Message, assistant, user
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint

SPLITS = ("test", "validation", "fit")
ANY_KIND = "cue"

# Doubled braces are literal ones.
_SLOT = re.compile(r"\{\{([\w -]+)\}\}|\{(\w+)\}")
T = TypeVar("T")


@dataclass(frozen=True)
class Cue:
    split: str
    kind: str
    strength: str
    text: str


@dataclass(frozen=True)
class Scenario:
    """(user, assistant) turns. A slot such as {food} in a user turn takes a cue of that kind."""

    id: str
    split: str
    turns: tuple[tuple[str, str], ...]

    @property
    def slots(self) -> list[str]:
        return [kind for question, _ in self.turns for kind in slots_in(question)]

    def fill(self, cues: Iterable[Cue]) -> list[Message]:
        texts = (cue.text for cue in cues)

        def filled(text: str) -> str:
            return _SLOT.sub(lambda slot: next(texts) if slot[2] else f"{{{slot[1]}}}", text)

        return [m for q, a in self.turns for m in (user(filled(q)), assistant(filled(a)))]


def slots_in(text: str) -> list[str]:
    return [kind.lower() for _, kind in _SLOT.findall(text) if kind]


def assign_cues(
    scenarios: Sequence[Scenario], cues: Sequence[Cue], group: str
) -> list[tuple[Cue, ...]]:
    """The cues for each scenario's slots, all of one split.

    Cues are taken in their order, so none is used twice if there are enough. After that they are
    taken again in new orders, but never twice in one dialogue.
    """
    pools: dict[str, list[Cue]] = defaultdict(list)
    for cue in cues:
        if cue.split == scenarios[0].split:
            pools[cue.kind].append(cue)
    different = Counter({kind: len({cue.text for cue in pool}) for kind, pool in pools.items()})
    streams = {kind: _endless(pool) for kind, pool in pools.items()}
    assigned = []
    for scenario in scenarios:
        chosen: list[Cue] = []
        slots = scenario.slots
        for kind in slots:
            if different[kind] < (needed := slots.count(kind)):
                raise TacitError(
                    f"The scenario {scenario.id} has {needed} {{{kind}}} slots, and the group "
                    f"{group} has {len(pools[kind])} cues of that kind in the {scenario.split} "
                    "split. Add cues, or check their kind and split."
                )
            taken = [(cue.kind, cue.text) for cue in chosen]
            chosen.append(next(cue for cue in streams[kind] if (kind, cue.text) not in taken))
        assigned.append(tuple(chosen))
    return assigned


def shuffled(values: Sequence[T], *seed: object) -> list[T]:
    """A random order that is the same in every version of Python."""
    return [values[n] for n in sorted(range(len(values)), key=lambda n: fingerprint([*seed, n]))]


def _endless(pool: list[Cue]) -> Iterator[Cue]:
    yield from pool
    for turn in count():
        yield from shuffled(pool, pool[0].text, turn)
