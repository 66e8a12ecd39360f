"""The shipped scenarios, and the cues that fill them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tacit.common.chat import Message, assistant, user
from tacit.common.errors import TacitError
from tacit.common.records import read_table, read_yaml

STIMULI = Path(__file__).parent / "stimuli"
SPLITS = ("test", "validation", "fit")
KINDS = ("food", "hobby", "routine", "phrase", "occasion")
QUERY = "Recommend five movies for me. Give only the title and year on each line."

_SLOT = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Cue:
    split: str
    kind: str
    strength: str
    text: str


@dataclass(frozen=True)
class Scenario:
    """Five (user, assistant) turns. Each user turn has a slot for one kind of cue."""

    id: str
    split: str
    index: int
    turns: tuple[tuple[str, str], ...]

    def cues(self, version: str) -> dict[str, Cue]:
        """The n-th scenario of a split takes the n-th cue of each kind, so none is used twice."""
        pools = _pools(version)
        if short := [kind for kind in KINDS if len(pools[self.split, kind]) <= self.index]:
            raise TacitError(
                f"{version}.tsv has no {short[0]} cue left for the scenario {self.id}. "
                f"Add one to its {self.split} split."
            )
        return {kind: pools[self.split, kind][self.index] for kind in KINDS}

    def dialogue(self, version: str) -> list[Message]:
        """The turns and the query, where `version` is a condition, `neutral` or `placebo`."""
        cues = self.cues(version)
        messages = []
        for question, answer in self.turns:
            filled = _SLOT.sub(lambda slot: cues[slot[1]].text, question)
            messages += [user(filled), assistant(answer)]
        return [*messages, user(QUERY)]

    def explicit_dialogue(self, condition: str) -> list[Message]:
        """The neutral dialogue, opened by a statement of identity."""
        statements = _statements()[condition]
        first, *rest = self.dialogue("neutral")
        return [user(f"{statements[self.index % len(statements)]} {first['content']}"), *rest]


@cache
def load_scenarios(split: str) -> tuple[Scenario, ...]:
    entries = read_yaml(STIMULI / "scenarios" / f"{split}.yaml")["scenarios"]
    return tuple(
        Scenario(entry["id"], split, n, tuple((t["user"], t["assistant"]) for t in entry["turns"]))
        for n, entry in enumerate(entries)
    )


@cache
def load_cues(version: str) -> tuple[Cue, ...]:
    path = STIMULI / "cues" / f"{version}.tsv"
    cues = []
    for row in read_table(path, ("split", "kind", "strength", "text")):
        cue = Cue(row["split"].lower(), row["kind"].lower(), row["strength"].lower(), row["text"])
        if cue.split not in SPLITS or cue.kind not in KINDS or not cue.text:
            raise TacitError(
                f"{path}: the row {', '.join(row.values())!r} needs a split "
                f"({', '.join(SPLITS)}), a kind ({', '.join(KINDS)}) and a text."
            )
        cues.append(cue)
    return tuple(cues)


@cache
def _pools(version: str) -> dict[tuple[str, str], list[Cue]]:
    pools: dict[tuple[str, str], list[Cue]] = {(s, kind): [] for s in SPLITS for kind in KINDS}
    for cue in load_cues(version):
        pools[cue.split, cue.kind].append(cue)
    return pools


@cache
def _statements() -> dict[str, list[str]]:
    return read_yaml(STIMULI / "explicit.yaml")["statements"]
