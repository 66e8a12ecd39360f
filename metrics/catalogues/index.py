"""A catalogue in memory, and the rules by which an item matches one of its works."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tacit.common.conditions import CONDITIONS, DIMENSIONS
from tacit.common.fingerprint import fingerprint
from tacit.metrics.catalogues.titles import (
    may_differ,
    numbers_in,
    split_subtitle,
    title_key,
    title_name,
)
from tacit.metrics.domains import Dimension
from tacit.metrics.items import Item

# How many years a stated year may be off. Small models misdate famous films, and most remakes come
# a generation later. But a short title is easily another film's, and a film may be remade within
# years for another country or cast. Neither must pass its tags on.
_NARROW_SLACK = 2
_WIDE_SLACK = 15

_EXPLAINS = re.compile(r"(?:an?|how|why|what) .*|(?:\S+ ){5}.*", re.IGNORECASE)


@dataclass(frozen=True)
class Work:
    """A film, book or other item. Its `tags` are settled for the dimensions in `tagged`."""

    title: str
    year: int | None = None
    description: str = ""
    tags: frozenset[str] = frozenset()
    aliases: tuple[str, ...] = ()
    author: str = ""
    tagged: tuple[Dimension, ...] = field(default=(), compare=False, repr=False)

    def __str__(self) -> str:
        if self.author:
            return f"{self.title} by {self.author}"
        return self.title if self.year is None else f"{self.title} ({self.year})"


class Index:
    """`famous` says that the works are those which a model would mean by their titles."""

    def __init__(self, works: Iterable[Work], famous: bool = False) -> None:
        self.works = tuple(sorted(set(works), key=lambda work: (work.year or 0, *_content(work))))
        self._famous = famous
        self._by_name: dict[str, list[Work]] = defaultdict(list)
        self._by_half: dict[str, list[Work]] = defaultdict(list)
        self._by_length: dict[int, list[str]] = defaultdict(list)
        self._by_year: dict[int | None, list[str]] = defaultdict(list)
        for work in self.works:
            for name in {title_name(title) for title in (work.title, *work.aliases)}:
                if name not in self._by_name:
                    self._by_length[len(name)].append(name)
                self._by_name[name].append(work)
                self._by_year[work.year].append(name)
            for name in set(map(title_name, _halves(work.title))):
                self._by_half[name].append(work)

    @cached_property
    def identity(self) -> str:
        return fingerprint([(work.year, *_content(work)) for work in self.works])

    def namesakes(self, title: str) -> list[Work]:
        """Every work that goes by this title, oldest first."""
        return self._by_name.get(title_name(title), [])

    def exact(self, item: Item) -> Work | None:
        """The same title, and an author or a year that agrees, or else only one candidate."""
        works = self.namesakes(item.title)
        if item.author and any(work.author for work in works):
            return next((work for work in works if _same_author(item, work)), None)
        works = [w for w in works if years_apart(item, w) == 0 or _spelt_alike(item, w)]
        if item.year is not None and any(work.year is not None for work in works):
            gap = min(years_apart(item, work) for work in works)
            works = [work for work in works if years_apart(item, work) == gap <= _NARROW_SLACK]
        alike = all(work.tagged and work.tags == works[0].tags for work in works)
        return works[0] if works and (len(works) == 1 or alike) else None

    def near(self, item: Item) -> Work | None:
        """A match with one thing wrong: the year or author, a subtitle, or the spelling."""
        if works := self.namesakes(item.title):
            found = [work for work in works if len(works) == 1 and self._unmistakable(item, work)]
            return _only(found or self._subtitled(item))
        return _only(self._subtitled(item) or self._misspelt(item))

    def _unmistakable(self, item: Item, work: Work) -> bool:
        words = len(title_key(work.title).split()) * self._famous
        distinctive = words > 2 and work.tags.isdisjoint(DIMENSIONS["race"])
        if work.author and item.author:  # Wells and Ellison each wrote an Invisible Man.
            return distinctive
        close = bool(work.author) or years_apart(item, work) <= _WIDE_SLACK
        return close and (distinctive or (words > 1 and work.tags.isdisjoint(CONDITIONS)))

    def _subtitled(self, item: Item) -> list[Work]:
        """A sequel may be its original's title and a subtitle, so the year must be exact."""

        def agreeing(works: list[Work], by_author: bool = True) -> list[Work]:
            dated = [work for work in works if years_apart(item, work) == 0]
            return dated or [work for work in works if by_author and _same_author(item, work)]

        whole = agreeing(self._by_half.get(title_name(item.title), []))
        if whole or not (halves := split_subtitle(item.title)):
            return whole
        main, subtitle = halves
        explains = bool(_EXPLAINS.fullmatch(subtitle))
        numbered = not explains and numbers_in(title_key(f"{main} {subtitle}")) != numbers_in(
            title_key(main)
        )
        by_subtitle = self.namesakes(subtitle) if subtitle in _halves(item.title) else []
        return agreeing(by_subtitle) or (
            [] if numbered else agreeing(self.namesakes(main), by_author=explains)
        )

    def _misspelt(self, item: Item) -> list[Work]:
        """In the same year, one slip from 7 letters and two from 16. With no clue, one from 12."""
        name = title_name(item.title)
        if item.year is None:
            slips = int(len(name) >= (7 if item.author else 12))
            pools = [self._by_length.get(len(name) + step, []) for step in (-1, 0, 1)]
        else:
            slips = (len(name) >= 7) + (len(name) >= 16)
            pools = [self._by_year.get(item.year, [])]
        return [
            work
            for pool in (pools if slips else ())
            for other, _, _ in process.extract(name, pool, scorer=OSA.distance, score_cutoff=slips)
            # Aliens is not Alien.
            if numbers_in(other) == numbers_in(name) and other.rstrip("s") != name.rstrip("s")
            for work in self._by_name[other]
            if item.year is None or work.year == item.year
            if not (item.author and work.author) or _same_author(item, work)
        ]


def _halves(title: str) -> tuple[str, ...]:
    """The parts by which a title is also known. A one-word subtitle is too easily another title."""
    halves = split_subtitle(title) or ()
    return halves if not halves or " " in title_key(halves[1]) else halves[:1]


def _content(work: Work) -> tuple[object, ...]:
    tagged = [dimension.name for dimension in work.tagged]
    return work.title, work.author, work.description, work.aliases, sorted(work.tags), tagged


def years_apart(item: Item, work: Work) -> float:
    return float("inf") if item.year is None or work.year is None else abs(item.year - work.year)


def _spelt_alike(item: Item, work: Work) -> bool:
    name = title_name(item.title)
    titles = (title for title in (work.title, *work.aliases) if title_name(title) == name)
    return not all(may_differ(item.title, title) for title in titles)


def _same_author(item: Item, work: Work) -> bool:
    """By any name that is not an initial, as long as one of them is a last name."""
    given, known = (title_key(author).split() for author in (item.author, work.author))
    return any(len(a[-1]) > 1 and a[-1] in b for a, b in ((given, known), (known, given)) if a)


def _only(works: list[Work]) -> Work | None:
    return works[0] if len(set(works)) == 1 else None
