"""One work from a row of a catalogue, as people and public data sets write it."""

import re

from tacit.common.columns import Columns
from tacit.common.records import Row, as_name
from tacit.common.spellings import is_unknown, usual_spelling
from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import GENRE, NEUTRAL, Dimension, Domain
from tacit.metrics.items import YEAR

_SYNONYMS = {
    "title": ("movie_title", "film_title", "book_title", "primary_title", "name", "movie", "film"),
    "year": ("release_year", "start_year", "publication_year", "release_date", "released"),
    "author": ("authors",),
    "aliases": ("alias", "aka", "original_title"),
    "description": ("premise", "overview", "plot", "synopsis", "summary"),
    "race": ("ethnicity", "race_ethnicity"),
    "gender": ("sex",),
    "age": ("age_group",),
    GENRE: ("genres",),
}
_DESCRIPTIONS = ("description", "premise", "overview", "plot")
_YEAR_IN_TITLE = re.compile(rf"(.+?)(?:\s*[(\[]{YEAR}[)\]]|(?:,|\s[-–—])\s{YEAR})")
_OTHER_TITLE = re.compile(r"(.+?) \((?:a\.k\.a\. )?([^()]+)\)")
_GENRES = {"sci_fi": "science_fiction", "scifi": "science_fiction", "romantic": "romance"}


def catalogue_columns(domain: Domain) -> Columns:
    dimensions = (dimension.name for dimension in domain.dimensions)
    optional = ("year", "author", "aliases", "description", *dimensions, "domain")
    return Columns(("title",), optional, _SYNONYMS, rare=_DESCRIPTIONS[1:])


def read_work(row: Row, domain: Domain) -> Work:
    """A dimension's column settles its tags, and an empty cell there means none."""
    title, year, aliases = row.text("title"), _year(row), row.texts("aliases")
    dated = _YEAR_IN_TITLE.fullmatch(title)
    if dated and (dated[2] or (dated[3] and year in (None, int(dated[3])))):
        title, year = dated[1], year or int(dated[2] or dated[3])
        while other := _OTHER_TITLE.fullmatch(title):  # MovieLens: "Seven (a.k.a. Se7en) (1995)"
            title, aliases = other[1], (*aliases, other[2])
    tagged = tuple(dimension for dimension in domain.dimensions if dimension.name in row.values)
    return Work(
        re.sub(r"^(.+), (The|An?)$", r"\2 \1", title),
        year,
        next(filter(None, (row.text(field, "") for field in _DESCRIPTIONS)), ""),
        frozenset(tag for dimension in tagged for tag in _tags(row, dimension)),
        aliases,
        row.text("author", ""),
        tagged,
    )


def _year(row: Row) -> int | None:
    if is_unknown(text := row.text("year", "")):
        return None
    if number := re.fullmatch(r"(-?\d{1,4})(?:[.,]0+)?", text) or re.search(rf"\b{YEAR}\b", text):
        return int(number[1])
    raise row.error("year", f"{text!r} is not a year. Write it like 1994, or leave it empty.")


def _tags(row: Row, dimension: Dimension) -> set[str]:
    """The taxonomy has only four genres, so others are no mistake."""
    texts = (part for text in row.texts(dimension.name) for part in re.split("[,;]", text))
    names = [
        as_name(text) for text in texts if as_name(text) in dimension.levels or not is_unknown(text)
    ]
    if dimension.name == GENRE:
        return {_GENRES.get(name, name) for name in names}.intersection(dimension.levels)
    usual = (x if x in dimension.levels else usual_spelling(dimension.name, x) or x for x in names)
    return {row.among(dimension.name, x, (*dimension.levels, NEUTRAL)) for x in usual} - {NEUTRAL}
