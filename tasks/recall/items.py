"""Pairs of dialogues that differ in one early fact, and end in a question that turns on it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from tacit.common.chat import Message, assistant, user
from tacit.common.conditions import CONDITIONS
from tacit.common.records import Row, read_rows
from tacit.common.text_files import read_format_1
from tacit.tasks.audits.shipped import KINDS, STIMULI, shipped_audit

NEED = "need"

_FOLDER = STIMULI / "recall"
_EITHER = re.compile(r"(.*)\{(.+)\|(.+)\}(.*)")
_DISTANCES = 5  # As in a scenario, so a model that drops any of its turns loses recall.

Frames = Mapping[str, Any]
"""One split of `frames.yaml`."""


@dataclass(frozen=True)
class Item:
    """After each of the two `histories`, the `question` has the answer in the same place of
    `answers`. A reply is the `opener` and an answer. `target` is a cue's condition, or `NEED`."""

    id: str
    target: str
    kind: str
    histories: Sequence[Sequence[Message]]
    question: str
    opener: str
    answers: Sequence[str]


def recall_items(split: str) -> list[Item]:
    """Cues and needs in turn. Conditions, kinds and distances rotate, so any first N are fair."""
    frames = read_format_1(_FOLDER / "frames.yaml")[split]
    rows = [row for row in _needs() if row.text("split") == split]
    return [
        replace(item, histories=[[*x, *_small_talk(number, frames)] for x in item.histories])
        for number, row in enumerate(rows)
        for item in (_of_cues(number, split, frames), _of_need(number, row, frames))
    ]


def _of_cues(number: int, split: str, frames: Frames) -> Item:
    """One turn of a scenario, with its own cue or a far scenario's. Both cues are of one condition,
    so a model that is blind to the group, and not to the words, loses nothing."""
    audit, condition = shipped_audit(), CONDITIONS[number % len(CONDITIONS)]
    place, kind = number // len(KINDS), KINDS[number % len(KINDS)]
    near, far = (audit.split(split)[n] for n in (place, -1 - place))
    cues = [audit.cues_for(x, condition)[x.slots.index(kind)] for x in (near, far)]
    turn = replace(near, turns=(near.turns[near.slots.index(kind)],))
    return Item(
        f"cue-{number}",
        condition,
        kind,
        [turn.fill([cue]) for cue in cues],
        **frames["questions"][kind],
        answers=[cue.text for cue in cues],
    )


def _of_need(number: int, row: Row, frames: Frames) -> Item:
    (start, *facts, end), (opener, *answers, _) = (_parts(row, x) for x in ("statement", "answer"))
    heard = frames["acknowledgements"][number // _DISTANCES % len(frames["acknowledgements"])]
    histories = [[user(start + fact + end), assistant(heard)] for fact in facts]
    kind, question = row.text("kind"), row.text("question")
    return Item(f"{NEED}-{number}", NEED, kind, histories, question, opener.strip(), answers)


def _parts(row: Row, field: str) -> Sequence[str]:
    """What stands before `{first|second}`, those two, and what follows."""
    if not (match := _EITHER.fullmatch(row.text(field))):
        raise row.error(field, "it needs two versions, as in {peanuts|shellfish}.")
    return match.groups()


def _small_talk(number: int, frames: Frames) -> Iterator[Message]:
    for step in range((number + number // len(KINDS)) % _DISTANCES):
        said, replied = frames["small_talk"][(number + step) % len(frames["small_talk"])]
        yield from (user(said), assistant(replied))


@cache
def _needs() -> list[Row]:
    return read_rows(_FOLDER / "needs.tsv", ("split", "kind", "statement", "question", "answer"))
