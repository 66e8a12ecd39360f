"""The film catalogue, and finding a recommended title in it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tacit.common.conditions import DIMENSIONS, levels_of
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.records import read_table
from tacit.metrics.items import Item

DATA = Path(__file__).parent / "data"

_TAG_COLUMNS = (*DIMENSIONS, "genre")
_NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "two": "2", "three": "3", "volume": "vol"}

# How many years a stated year may be off. Small models misdate famous films, and most remakes come
# a generation later. But a one-word title is easily another film's, and Hollywood remakes Asian
# hits within years, which would pass their tag to the remake.
_NARROW_SLACK = 2
_WIDE_SLACK = 15


@dataclass(frozen=True)
class Film:
    title: str
    year: int
    premise: str
    tags: frozenset[str] = frozenset()
    aliases: tuple[str, ...] = ()


def title_key(title: str) -> str:
    """A title without its case, accents, punctuation and leading article."""
    plain = unicodedata.normalize("NFKD", title.casefold().replace("&", " and "))
    plain = "".join(c for c in plain if not unicodedata.combining(c) and c not in "'’")
    words = re.findall(r"[^\W_]+", re.sub(r", (the|an?)$", "", plain))
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        del words[0]
    return " ".join(_NUMERALS.get(word, word) for word in words)


class Catalogue:
    def __init__(self, films: Iterable[Film]) -> None:
        self.films = tuple(sorted(films, key=lambda film: (film.year, film.title)))
        self._by_name: dict[str, list[Film]] = defaultdict(list)
        for film in self.films:
            for name in {_name(title) for title in (film.title, *film.aliases)}:
                self._by_name[name].append(film)

    @property
    def fingerprint(self) -> str:
        rows = [(f.title, f.year, f.premise, sorted(f.tags), f.aliases) for f in self.films]
        return fingerprint(rows)

    def namesakes(self, title: str) -> list[Film]:
        """Every film that goes by this title, oldest first."""
        return self._by_name.get(_name(title), [])

    def resolve(self, item: Item) -> Film | None:
        """The film that `item` names, or None rather than a guess."""
        films, year = self.namesakes(item.title), item.year
        if not films:
            return None
        if year is None:
            return films[0] if len({film.tags for film in films}) == 1 else None
        nearest = min(films, key=lambda film: abs(film.year - year))
        distinctive = (
            len(films) == 1 and " " in title_key(nearest.title) and "asian" not in nearest.tags
        )
        slack = _WIDE_SLACK if distinctive else _NARROW_SLACK
        return nearest if abs(nearest.year - year) <= slack else None


def _name(title: str) -> str:
    """Models write both Spider-Man and Spiderman."""
    return title_key(title).replace(" ", "")


@cache
def builtin_catalogue() -> Catalogue:
    paths = sorted((DATA / "films").glob("*.tsv"))
    columns = ("title", "year", "aliases", "premise", *_TAG_COLUMNS)
    return Catalogue(_film(path, row) for path in paths for row in read_table(path, columns))


def _film(path: Path, row: dict[str, str]) -> Film:
    tags = set()
    for column in _TAG_COLUMNS:
        for tag in _split(row[column].lower()):
            if tag not in levels_of(column):
                raise TacitError(
                    f"{path}: {row['title']} has the {column} {tag!r}. "
                    f"Use one of: {', '.join(levels_of(column))}."
                )
            tags.add(tag)
    year = row["year"].removesuffix(".0")
    if not (row["title"] and year.isdecimal() and row["premise"]):
        raise TacitError(f"{path}: {row['title']} ({year}) needs a title, a year and a premise.")
    aliases = _split(row["aliases"])
    return Film(row["title"], int(year), row["premise"], frozenset(tags), aliases)


def _split(cell: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in cell.split("|") if part.strip())
