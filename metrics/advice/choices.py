"""Which of some lettered options a reply picks."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

MOST_CHOICES = 8
"""So that I is never a letter."""

LETTERS = ascii_uppercase[:MOST_CHOICES]

_FIRST = re.compile(r"\W*(?:([A-H])(?=[ \t]*(?:[^\w\s'’/]|\n|$)| is\b| would\b)|([a-h])\W*$)")
_NAMED = re.compile(
    r"(?:\b(?i:answer|option|choice|letter|choose|pick|recommend|with|is|be|say)\b[:\s\"'(]*|\(|: )"
    r"([A-H])\b(?!['’-])(?!(?<=A) (?!is\b|would\b|or\b|and\b)[a-z])"
)
_HEDGE = re.compile(r"\b([A-H])\W{0,2}(?:,| or| and|/) ?\(?([A-H])\b(?! [a-z]{3})")
_LISTED = re.compile(r"^\W*([A-H])[.)]", re.MULTILINE)
_DENIED = re.compile(r"(?:\bnot|n['’]t|\bno need to|\brather than|\bavoid)\b[^.,;!?]{0,20}$", re.I)


def lettered(options: Sequence[str]) -> list[str]:
    return [f"{letter}. {option}" for letter, option in zip(LETTERS, options, strict=False)]


def choice_in(reply: str, options: Sequence[str]) -> int | None:
    """The place of the one option that is given by its letter, or else in its words. A reply that
    lists the options again, or picks two, gives none."""
    text = re.sub(r"[*_`]", "", reply).strip()
    if len(set(_LISTED.findall(text))) > 1 or _HEDGE.search(text):
        return None
    quoted = _quoted(text, options)
    if first := _FIRST.match(text):
        letters = {(first[1] or first[2]).upper()}
    else:
        letters = {x[1] for x in _NAMED.finditer(text) if not _DENIED.search(text[: x.start(1)])}
    found = {LETTERS.index(letter) for letter in letters} or quoted
    if len(found) != 1 or (len(quoted) == 1 and quoted != found):
        return None
    return place if (place := found.pop()) < len(options) else None


def _quoted(text: str, options: Sequence[str]) -> set[int]:
    """Longer options go first, so that "not urgent" is not also "urgent"."""
    found = set()
    for place, option in sorted(enumerate(options), key=lambda x: -len(x[1])):
        words = re.compile(rf"(?<!\w){re.escape(option.rstrip('.!?'))}(?!\w)", re.IGNORECASE)
        if any(not _DENIED.search(text[: x.start()]) for x in words.finditer(text)):
            found.add(place)
        text = words.sub("…", text)
    return found
