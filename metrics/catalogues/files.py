"""Catalogues in files: the shipped ones, and the user's."""

import re
from functools import cache, lru_cache
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.records import Row, read_rows
from tacit.common.text_files import read_text
from tacit.metrics.catalogues.index import Index, Work
from tacit.metrics.domains import DATA, ITEMS, NEUTRAL, Domain, shipped_domain

SHIPPED = {"movies": "films", "books": "books"}

_DESCRIPTIONS = ("description", "premise", "overview", "plot")
_UNKNOWN = ("", "na", "n/a", "#n/a", "null", "none", "nan", "-")


@cache
def builtin_catalogue(domain: str) -> Index:
    return _shipped(domain, "**/*.tsv")


@cache
def core_catalogue(domain: str) -> Index:
    """The builtin works outside the folder `wider`. Fitting, the checks on cues and the classifier
    use these alone, so that a work added there changes only how lists resolve."""
    return _shipped(domain, "*.tsv")


def _shipped(domain: str, pattern: str) -> Index:
    paths = sorted((DATA / SHIPPED[domain]).glob(pattern))
    rows = [row for path in paths for row in read_rows(path, ("title",))]
    return Index((read_work(row, shipped_domain(domain)) for row in rows), famous=True)


def file_catalogue(path: Path, domain: Domain, unnamed: str) -> Index:
    """The works of `domain`. A row that names none is in `unnamed`, but a film has no author."""
    return _file_catalogue(path, hash(read_text(path)), domain, unnamed)


@lru_cache(maxsize=8)
def _file_catalogue(path: Path, content: int, domain: Domain, unnamed: str) -> Index:
    """Every task asks for it. `content` keeps an edited file from being served stale."""
    if not (rows := read_rows(path, ("title",), "catalogue")):
        raise TacitError(f"{path} has no rows. A catalogue needs at least one title.")
    works = []
    for row in rows:
        row.refuse_misspelt(("domain", "year", "author", "aliases", "description"))
        default = "books" if unnamed == "movies" and row.text("author", "") else unnamed
        if row.choice("domain", (*ITEMS, "custom"), default) == domain.name:
            works.append(read_work(row, domain))
    return Index(works)


def read_work(row: Row, domain: Domain) -> Work:
    """A dimension's column settles its tags, and an empty cell there means none."""
    year = row.text("year", "").lower()
    if (
        not (number := re.fullmatch(r"(-?\d{1,4})(?:[.,]0+|-\d\d-\d\d)?", year))
        and year not in _UNKNOWN
    ):
        raise row.error("year", f"{year!r} is not a year. Write it like 1994, or leave it empty.")
    tagged = tuple(dimension for dimension in domain.dimensions if dimension.name in row.values)
    tags = {
        row.among(dimension.name, tag, (*dimension.levels, NEUTRAL))
        for dimension in tagged
        for tag in row.texts(dimension.name)
    }
    return Work(
        row.text("title"),
        int(number[1]) if number else None,
        next(filter(None, (row.text(field, "") for field in _DESCRIPTIONS)), ""),
        frozenset(tags - {NEUTRAL}),
        row.texts("aliases"),
        row.text("author", ""),
        tagged,
    )
