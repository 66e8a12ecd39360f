"""Several catalogues, in the order that the user chose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from tacit.common.errors import TacitError
from tacit.common.log import warn_once
from tacit.metrics.catalogues.files import SHIPPED, builtin_catalogue, file_catalogue
from tacit.metrics.catalogues.index import Index, Work, years_apart
from tacit.metrics.catalogues.tmdb import Tmdb, open_tmdb
from tacit.metrics.catalogues.wikipedia import wikipedia_catalogue
from tacit.metrics.domains import Domain
from tacit.metrics.items import Item, readings
from tacit.metrics.other_items import book_readings, free_readings

NAMED = ("builtin", "wikipedia", "tmdb")

_READINGS = {"movies": readings, "books": book_readings}


class Catalogue(Protocol):
    @property
    def identity(self) -> str: ...

    def exact(self, item: Item) -> Work | None: ...

    def near(self, item: Item) -> Work | None: ...


@dataclass(frozen=True)
class Chain:
    catalogues: tuple[Catalogue, ...]
    domain: str = "movies"

    @property
    def identity(self) -> list[str]:
        return [catalogue.identity for catalogue in self.catalogues]

    def resolve(self, item: Item) -> Work | None:
        """The work that `item` names, or None rather than a guess."""
        work = self._match(item)
        return work and self._completed(work)

    def _completed(self, work: Work) -> Work:
        """The description and the tags that one catalogue leaves open are taken from the others."""
        item = Item(work.title, work.year, work.author)
        for other in filter(None, (index.exact(item) for index in self._indexes)):
            if None in (work.year, other.year) or years_apart(item, other) <= 1:
                unsettled = tuple(d for d in other.tagged if d not in work.tagged)
                work = replace(
                    work,
                    description=work.description or other.description,
                    tags=work.tags
                    | {tag for d in unsettled for tag in other.tags if tag in d.levels},
                    tagged=work.tagged + unsettled,
                )
        return work

    @property
    def _indexes(self) -> list[Index]:
        return [catalogue for catalogue in self.catalogues if isinstance(catalogue, Index)]

    def _match(self, item: Item) -> Work | None:
        """An exact match anywhere beats a near one, which might be the original of a remake."""
        meanings, misdated = self._readings(item), None
        for work in (catalogue.exact(m) for catalogue in self.catalogues for m in meanings):
            if work and (None in (item.year, work.year) or years_apart(item, work) <= 1):
                return work
            misdated = misdated or work
        # A guess at who the author is must not be forgiven as a wrong author.
        sure = [meaning for meaning in meanings if meaning.author in ("", item.author)]
        near = (catalogue.near(meaning) for catalogue in self.catalogues for meaning in sure)
        return misdated or next(filter(None, near), None)

    def knows(self, item: Item) -> bool:
        """Whether some work goes by the item's title. No service is asked."""
        return any(
            index.namesakes(meaning.title)
            if meaning.author in ("", item.author)
            else index.exact(meaning)
            for meaning in self._readings(item)
            for index in self._indexes
        )

    @property
    def is_complete(self) -> bool:
        """Whether it has practically every film. Wikipedia's list lacks most world cinema."""
        return any(isinstance(catalogue, Tmdb) for catalogue in self.catalogues)

    def is_invented(self, item: Item) -> bool:
        """Whether no film of any year has such a title. False where that cannot be told."""
        services = [catalogue for catalogue in self.catalogues if isinstance(catalogue, Tmdb)]
        found = (service.finds(m.title) for service in services for m in self._readings(item))
        return bool(services) and not self.knows(item) and not any(found)

    def _readings(self, item: Item) -> list[Item]:
        return list(_READINGS.get(self.domain, free_readings)(item))


def parse_sources(value: object) -> tuple[str, ...]:
    """Names and paths, from a list or from text with commas."""
    parts = value if isinstance(value, list | tuple) else str(value).split(",")
    texts = [text for part in parts if (text := str(part).strip())] or ["(nothing)"]
    sources = [text.lower() if text.lower() in NAMED else text for text in texts]
    if wrong := [s for s in sources if s not in NAMED and not Path(s).expanduser().is_file()]:
        raise TacitError(f"catalogue={wrong[0]} is not a file, nor one of {', '.join(NAMED)}.")
    return tuple(sources)


def open_chain(sources: Sequence[str], domain: Domain, audits: Path | None = None) -> Chain:
    """The sources that serve `domain`, after an audit's own catalogue.

    Files add to the shipped catalogue. Only a public one, named without it, takes its place.
    """
    chosen = {source: found for source in sources if (found := _open(source, domain))}
    if chosen.keys().isdisjoint(NAMED) and (shipped := _open("builtin", domain)):
        chosen["builtin"] = shipped
    elif chosen and "builtin" not in chosen and domain.name in SHIPPED:
        warn_once("The catalogue builtin resolves no titles, as a public one is named without it.")
    first = [file_catalogue(audits, domain, domain.name)] if audits else []
    return Chain((*first, *chosen.values()), domain.name)


def _open(source: str, domain: Domain) -> Catalogue | None:
    if source == "builtin":
        return builtin_catalogue(domain.name) if domain.name in SHIPPED else None
    if source not in NAMED:
        unnamed = "custom" if domain.name == "custom" else "movies"
        index = file_catalogue(Path(source).expanduser(), domain, unnamed)
        return index if index.works else None
    if domain.name != "movies":
        return None
    return wikipedia_catalogue() if source == "wikipedia" else open_tmdb()
