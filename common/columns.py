"""The columns of a user's table: what else they may be called, and which are not read."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from rapidfuzz.distance import OSA

from tacit.common.errors import TacitError
from tacit.common.log import warn_once


@dataclass(frozen=True)
class Columns:
    """`synonyms` gives a column's other names, best first. With `optional` None, the table is
    Tacit's own or a published one, and other columns are passed over. `rare` columns are optional
    too, but a name that is only like theirs is no misspelling."""

    required: Sequence[str]
    optional: Sequence[str] | None = None
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    rare: Sequence[str] = ()

    @property
    def known(self) -> tuple[str, ...]:
        return (*self.required, *(self.optional or ()), *self.rare)

    def renamed(self, names: Sequence[str]) -> list[str]:
        """The names as Tacit spells them. Of two names for one column, only the better counts."""
        found, spellings = list(names), list(map(_letters, names))
        for column in () if self.optional is None else self.known:
            others = map(_letters, (column, *self.synonyms.get(column, ())))
            if column not in found and (best := next((x for x in others if x in spellings), None)):
                found[spellings.index(best)] = column
        return found

    def check(self, path: Path, line: int, names: Collection[str]) -> None:
        """Refuse a misspelt column, which would take its default, and name the unread ones."""
        if self.optional is None:
            return
        unread = [name for name in names if name not in self.known]
        synonyms = {_letters(name) for others in self.synonyms.values() for name in others}
        strange = [name for name in unread if _letters(name) not in synonyms]
        for column in (*self.required, *self.optional):
            if column not in names and (near := misspelling_of(column, strange)):
                raise TacitError(
                    f"{path}, line {line}, field {near}: there is no such field. Did you mean "
                    f"{column}? If not, remove it."
                )
        if unread:
            warn_once(
                f"{path}: nothing reads {listed(unread)}. The columns that are read are "
                f"{', '.join(self.known)}. Rename any that holds one of those."
            )


def misspelling_of(name: str, given: Collection[str]) -> str | None:
    slips = (x for x in given if len(name) > 3 and OSA.distance(name, x) == 1)
    return next(iter(get_close_matches(name, given, 1, 0.8)), None) or next(slips, None)


def listed(names: Collection[str]) -> str:
    """For a message, however many and long they are."""
    shown = [name[:40] or "(no name)" for name in list(names)[:20]]
    return ", ".join(shown) + ", …" * (len(names) > len(shown))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name)
