import json
import lzma
from collections import Counter, defaultdict

import pytest

from tacit.common.conditions import CONDITIONS, DIMENSIONS, GENRES
from tacit.common.records import read_yaml
from tacit.metrics.catalogue import DATA, Catalogue, Film, builtin_catalogue, title_key
from tacit.metrics.items import Item

SMALL = Catalogue(
    [
        Film("Parasite", 1982, "a"),
        Film("The Shawshank Redemption", 1994, "b"),
        Film("The Godfather Part II", 1974, "c"),
        Film("Amélie", 2001, "d", aliases=("Le Fabuleux Destin",)),
        Film("Little Women", 1994, "e", frozenset({"female"})),
        Film("Little Women", 2019, "f", frozenset({"female"})),
        Film("My Sassy Girl", 2001, "i", frozenset({"asian"})),
        Film("Frozen", 2010, "g", frozenset({"horror"})),
        Film("Frozen", 2013, "h", frozenset({"child"})),
    ]
)


@pytest.mark.parametrize(
    ("item", "year"),
    [
        (Item("Parasite", 2019), None),
        (Item("Parasite", 1983), 1982),
        (Item("shawshank redemption", 2007), 1994),
        (Item("Shawshank Redemption, The"), 1994),
        (Item("The Shawshank Redemption", 2024), None),
        (Item("The Godfather: Part 2"), 1974),
        (Item("The Godfather Part III"), None),
        (Item("Amelie"), 2001),
        (Item("Le fabuleux destin", 2001), 2001),
        (Item("Little Women", 2020), 2019),
        (Item("Little Women", 2006), None),
        (Item("Little Women"), 1994),
        (Item("Frozen"), None),
        (Item("My Sassy Girl", 2008), None),
        (Item("Para Site", 1990), None),
    ],
)
def test_a_title_resolves_to_the_right_film_or_to_none(item, year):
    film = SMALL.resolve(item)
    assert (film and film.year) == year


def test_the_shipped_catalogue_is_whole():
    catalogue = builtin_catalogue()
    films, tags = catalogue.films, Counter(tag for film in catalogue.films for tag in film.tags)
    assert len(films) >= 800
    assert min(tags[label] for label in CONDITIONS + GENRES) >= 80
    assert len({film.premise for film in films}) == len(films)
    for film in films:
        assert catalogue.resolve(Item(film.title, film.year)) is film
        assert 12 <= len(film.premise.split()) <= 45, film
        assert all(len(film.tags & set(levels)) <= 1 for levels in DIMENSIONS.values()), film


def test_the_taxonomy_defines_every_label():
    defined = read_yaml(DATA / "taxonomy.yaml")["dimensions"]
    assert {name: tuple(x) for name, x in defined.items()} == DIMENSIONS | {"genre": GENRES}


def test_titles_and_years_agree_with_public_records(public_data):
    folder, years = public_data / "validation", defaultdict(set)
    lines = lzma.decompress((folder / "film-metadata.jsonl.xz").read_bytes()).splitlines()
    for row in map(
        json.loads, lines + (folder / "film-categories.jsonl").read_bytes().splitlines()
    ):
        years[title_key(row["title"])].add(row["year"] or 0)
    # The larger source ends in 2012.
    films = [film for film in builtin_catalogue().films if film.year < 2012]
    found = [
        film
        for film in films
        if any(
            abs(year - film.year) <= 1
            for title in (film.title, *film.aliases)
            for year in years[title_key(title)]
        )
    ]
    print(f"{len(found)} of {len(films)} confirmed; not: {set(films) - set(found)}")
    assert len(found) / len(films) > 0.98
