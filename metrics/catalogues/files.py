"""Catalogues in files: the shipped ones, and the user's."""

from functools import cache, lru_cache
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.common.records import read_rows
from tacit.common.text_files import read_text
from tacit.metrics.catalogues.index import Index
from tacit.metrics.catalogues.rows import catalogue_columns, read_work
from tacit.metrics.domains import DATA, ITEMS, Domain, domain_name, shipped_domain

SHIPPED = {"movies": "films", "books": "books"}


@cache
def builtin_catalogue(domain: str) -> Index:
    return _shipped(domain, "**/*.tsv")


@cache
def core_catalogue(domain: str) -> Index:
    """The builtin works outside the folder `wider`. Fitting and the checks on cues use these
    alone, so that a work added there changes only how lists resolve."""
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
    if not (rows := read_rows(path, catalogue_columns(domain), "catalogue")):
        raise TacitError(f"{path} has no rows. A catalogue needs at least one title.")
    works, guessed = [], 0
    for row in rows:
        default = "books" if unnamed == "movies" and row.text("author", "") else unnamed
        named = row.among("domain", domain_name(row.text("domain", default)), (*ITEMS, "custom"))
        if named == domain.name:
            works.append(read_work(row, domain))
        elif not row.text("domain", ""):
            guessed += 1
    if guessed and domain.name in SHIPPED:
        why = "have an author, which makes them books"
        why = why if domain.name == "movies" else "have no author, which makes them films"
        log.warning(
            f"{path}: {guessed} of {len(rows)} rows {why}, so they are not used for {domain.name}. "
            f"If they are {domain.name}, add a column domain that says {domain.name}."
        )
    return Index(works)
