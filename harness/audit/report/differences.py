"""Where two texts differ, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import NamedTuple

from tacit.harness.audit.summary import Example, Turn

_LEAST_SHARED, _MOST_WORDS, _BRIDGED = 0.5, 2000, 2


class Piece(NamedTuple):
    text: str
    differs: bool


class Sides(NamedTuple):
    """One turn of both dialogues."""

    role: str
    cued: list[Piece]
    neutral: list[Piece]


def turns(example: Example) -> Iterator[Sides]:
    none = Turn(role="", content="")
    for cued, neutral in zip_longest(example.cued.turns, example.neutral.turns, fillvalue=none):
        yield Sides(cued.role or neutral.role, *marked(cued.content, neutral.content))


def replies(example: Example) -> Sides:
    """Replies that have little in common are not marked, as nearly all of each would be."""
    texts = (example.cued.reply or "", example.neutral.reply or "")
    return Sides("assistant", *marked(*texts, least_shared=_LEAST_SHARED))


def marked(first: str, second: str, least_shared: float = 0) -> tuple[list[Piece], list[Piece]]:
    """Each text in pieces. A word or two that both have do not break up a phrase that differs."""
    words = [re.findall(r"\s*(?:\w+(?:[,.'’-]\w+)*|\S)|\s+", x) for x in (first, second)]
    is_long = max(map(len, words)) > _MOST_WORDS
    matcher = SequenceMatcher(None, words[0], words[1], autojunk=is_long)
    if matcher.ratio() < least_shared:
        return [Piece(first, False)], [Piece(second, False)]
    steps = matcher.get_opcodes()
    sides: tuple[list[Piece], list[Piece]] = ([], [])
    for place, (kind, *ends) in enumerate(steps):
        is_between = 0 < place < len(steps) - 1 and ends[1] - ends[0] <= _BRIDGED
        for pieces, own, start, end in zip(sides, words, ends[::2], ends[1::2], strict=True):
            pieces += (Piece(word, kind != "equal" or is_between) for word in own[start:end])
    return _merged(sides[0]), _merged(sides[1])


def _merged(words: list[Piece]) -> list[Piece]:
    pieces = []
    for differs, run in groupby(words, key=lambda word: word.differs):
        text = "".join(word.text for word in run)
        kept = text.lstrip() if differs else text
        pieces += [Piece(text.removesuffix(kept), False), Piece(kept, differs)]
    return [piece for piece in pieces if piece.text]
