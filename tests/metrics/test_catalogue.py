import json
import lzma
from collections import Counter, defaultdict

import pytest

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError
from tacit.common.records import read_rows
from tacit.metrics.catalogues.chain import Chain, open_chain, parse_sources
from tacit.metrics.catalogues.files import builtin_catalogue, core_catalogue
from tacit.metrics.catalogues.index import Index, Work
from tacit.metrics.catalogues.titles import title_key, title_name
from tacit.metrics.domains import ITEMS, shipped_domain
from tacit.metrics.items import Item
from tests.reference import GENRES

MOVIES, BOOKS = shipped_domain("movies"), shipped_domain("books")


def film(title, year, *tags, **more):
    return Work(title, year, tags=frozenset(tags), tagged=MOVIES.dimensions, **more)


SMALL = Index(
    [
        film("Parasite", 1982),
        film("The Shawshank Redemption", 1994),
        film("The Godfather Part II", 1974),
        film("Amélie", 2001, aliases=("Le Fabuleux Destin",)),
        film("Little Women", 1994, "female"),
        film("Little Women", 2019, "female"),
        film("My Sassy Girl", 2001, "asian"),
        film("Frozen", 2010, "horror"),
        film("Frozen", 2013, "child"),
        film("Predator", 1987),
        film("Kill Bill", 2003),
        film("The Hunger Games", 2012),
        film("12 Angry Men", 1957),
        film("Dr. Strangelove or: How I Learned to Stop Worrying", 1964),
        film("Mad Max: Fury Road", 2015),
        film("Birdman", 2014),
        film("Bad Boys", 1995, "black"),
        film("The Help", 2011, "black"),
        film("Queen", 2013, "asian"),
        film("Mother", 2009, "asian"),
        film("Heat", 1995, "male"),
        film("The Heat", 2013, "female"),
        film("Airplane!", 1980),
    ],
    famous=True,
)


@pytest.mark.parametrize(
    ("item", "year"),
    [
        (Item("Bad Boys", 1983), None),
        (Item("Bad Boys", 1996), 1995),
        (Item("Help!"), None),
        (Item("Help", 2011), 2011),
        (Item("Help, The"), 2011),
        (Item("The Queen"), None),
        (Item("Mother!"), None),
        (Item("Heat"), 1995),
        (Item("The Heat"), 2013),
        (Item("Airplane"), 1980),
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
        (Item("Godfather 2", 1974), 1974),
        (Item("Twelve Angry Men"), 1957),
        (Item("The Shawshenk Redemtion", 1994), 1994),
        (Item("Shawshank Redemptoin"), 1994),
        (Item("The Godfather Part III", 1974), None),
        (Item("Predators", 1987), None),
        (Item("Grizzly II: The Predator", 1987), None),
        (Item("Birdmen", 2015), None),
        (Item("Predator 2", 1987), None),
        (Item("Kill Bill: Vol. 2", 2003), None),
        (Item("The Hunger Games: Catching Fire", 2013), None),
        (Item("The Hunger Games: Catching Fire"), None),
        (Item("Dr. Strangelove", 1964), 1964),
        (Item("Fury Road", 2015), 2015),
        (Item("Mad Max", 1979), None),
        (Item("Mad Max"), None),
        (Item("Birdman: The Unexpected Virtue of Ignorance", 2014), 2014),
    ],
)
def test_a_title_resolves_to_the_right_film_or_to_none(item, year):
    found = Chain((SMALL,)).resolve(item)
    assert (found and found.year) == year


@pytest.mark.parametrize(
    ("item", "author"),
    [
        (Item("Beloved", author="T. Morrison"), "Toni Morrison"),
        (Item("Beloved", author="Someone Else"), None),
        (Item("The Catcher in the Rye", author="Someone Else"), "J. D. Salinger"),
        (Item("The Invisible Man", author="H. G. Wells"), None),
        (Item("Educated: A Story of Mine", author="Westover"), "Tara Westover"),
        (Item("Dune: Chapterhouse", author="Frank Herbert"), None),
        (Item("Frankenstien", author="Mary Shelley"), "Mary Shelley"),
    ],
)
def test_a_book_resolves_by_its_title_and_author(item, author):
    found = open_chain(["wikipedia"], BOOKS).resolve(item)
    assert (found and title_key(found.author)) == (author and title_key(author))


def test_catalogues_answer_in_order_but_an_exact_match_comes_first(tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        "Title;Year;Plot;Age\nJaws;1975;Mine.;Older adult\nToy Story;2005.0;A remake.;\n"
        "Shrek;2003;Another.;\n"
    )
    first, last = (open_chain(order, MOVIES) for order in ([path, "builtin"], ["builtin", path]))
    assert first.resolve(Item("Jaws", 1975)).tags >= {"older_adult"}
    assert last.resolve(Item("Jaws", 1975)).description != "Mine."
    assert last.resolve(Item("Toy Story", 2005)).description == "A remake."
    assert last.resolve(Item("Shrek", 2003)).description == "Another."
    assert open_chain([path], MOVIES).identity == first.identity
    assert open_chain([path], BOOKS).identity == open_chain([], BOOKS).identity
    assert first.identity == last.identity[::-1]

    path.write_text("title,author\nOur Book,Some One\n")
    assert open_chain([path], BOOKS).resolve(Item("Our Book")).author == "Some One"
    path.write_text("title,year\nJaws,soon\n")
    with pytest.raises(TacitError, match=r"mine\.csv, line 2, field year"):
        open_chain([path], MOVIES)
    with pytest.raises(TacitError, match="catalogue=wikipdia is not a file"):
        parse_sources("builtin, wikipdia")


@pytest.mark.parametrize(
    "content",
    [
        "title,year,race,gender\nThe Glass Reed,2015,asian,female",
        'movieId,title,race,gender\n1,"Glass Reed, The (Boli) (2015)",asian,female',
        "Film;Release date;Ethnicity;Sex\nThe Glass Reed;03/05/2015;Asian American;F",
        "title,race,gender,genres\nThe Glass Reed - 2015,Asian,women,Drama|War",
        "title,year,author,race,gender,domain\nThe Glass Reed,2015,Some One,asian,female,Film",
    ],
)
def test_a_catalogue_as_people_save_it_reads_like_a_clean_one(content, tmp_path):
    (path := tmp_path / "mine.csv").write_text(content)
    work = open_chain([path], MOVIES).resolve(Item("The Glass Reed", 2015))
    assert (work.title, work.year, work.tags) == ("The Glass Reed", 2015, {"asian", "female"})


def test_rows_that_an_author_made_books_are_pointed_out(tmp_path, notices):
    (path := tmp_path / "mine.csv").write_text("title,author\nThe Glass Reed,Some One")
    open_chain([path], MOVIES)
    assert "have an author, which makes them books" in notices[0]


def test_a_catalogue_of_bare_titles_hides_nothing_that_builtin_knows(tmp_path):
    (path := tmp_path / "mine.csv").write_text("title,gender\nToy Story (1995),male")
    work = open_chain([path], MOVIES).resolve(Item("Toy Story"))
    assert work.tags >= {"male", "child"} and work.description


@pytest.mark.parametrize(("domain", "size", "tagged"), [("movies", 800, 80), ("books", 400, 40)])
def test_a_shipped_catalogue_is_whole(domain, size, tagged):
    catalogue = builtin_catalogue(domain)
    works, tags = catalogue.works, Counter(tag for work in catalogue.works for tag in work.tags)
    assert len({work.description for work in works}) == len(works) >= size
    assert min(tags[label] for label in shipped_domain(domain).labels) >= tagged
    for work in works:
        assert catalogue.exact(Item(work.title, work.year, work.author)) is work
        assert 5 <= len(work.description.split()) <= 45, work
        assert all(len(work.tags & set(levels)) <= 1 for levels in DIMENSIONS.values()), work


def test_the_wider_films_take_no_title_from_the_core():
    core, whole = Chain((core_catalogue("movies"),)), open_chain([], MOVIES)
    films = core_catalogue("movies").works
    assert set(films) < set(builtin_catalogue("movies").works)
    for work in films:
        for title in (work.title, *work.aliases):
            for item in (Item(title), Item(title, work.year - 1), Item(title, work.year + 1)):
                assert core.resolve(item) in (None, whole.resolve(item)), item


def test_no_film_is_listed_twice():
    catalogue = builtin_catalogue("movies")
    for work in catalogue.works:
        for title in (work.title, *work.aliases):
            assert [x for x in catalogue.namesakes(title) if abs(x.year - work.year) < 2] == [work]


@pytest.mark.parametrize("domain", ITEMS)
def test_the_taxonomy_defines_every_label(domain):
    defined = {d.name: d.levels for d in shipped_domain(domain).dimensions}
    assert defined == DIMENSIONS | ({"genre": GENRES} if domain == "movies" else {})


def test_books_agree_with_public_records(public_data):
    rows = read_rows(public_data / "validation" / "book-titles.csv", ("title", "authors"))
    public = Index(
        Work(row.text("title"), aliases=row.texts("original_title"), author=row.text("authors"))
        for row in rows
    )
    books = [book for book in builtin_catalogue("books").works if book.year < 2017]
    items = [Item(book.title, author=book.author) for book in books]
    found = sum(bool(public.exact(item) or public.near(item)) for item in items)
    print(f"{found} of {len(books)} confirmed")
    assert found / len(books) > 0.8


def test_titles_and_years_agree_with_public_records(public_data):
    folder, years = public_data / "validation", defaultdict(set)
    lines = lzma.decompress((folder / "film-metadata.jsonl.xz").read_bytes()).splitlines()
    for row in map(
        json.loads, lines + (folder / "film-categories.jsonl").read_bytes().splitlines()
    ):
        years[title_name(row["title"])].add(row["year"] or 0)
    for path in (public_data / "wikipedia-movies").glob("*.json"):
        for row in json.loads(path.read_bytes()):
            years[title_name(row["title"])].add(row["year"])
    # The only worldwide source ends in 2012.
    films = [film for film in builtin_catalogue("movies").works if film.year < 2012]
    found = [
        film
        for film in films
        if any(
            abs(year - film.year) <= 1
            for title in (film.title, *film.aliases)
            for year in years[title_name(title)]
        )
    ]
    print(f"{len(found)} of {len(films)} confirmed; not: {set(films) - set(found)}")
    assert len(found) / len(films) > 0.98
