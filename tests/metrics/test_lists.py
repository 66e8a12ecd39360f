import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.metrics.catalogues.chain import open_chain
from tacit.metrics.catalogues.files import builtin_catalogue
from tacit.metrics.domains import shipped_domain
from tacit.metrics.items import Item
from tacit.metrics.lists import LIST_LENGTH, parse_list
from tacit.metrics.other_items import parse_book, parse_free

FILMS = [
    Item("2001: A Space Odyssey", 1968),
    Item("(500) Days of Summer", 2009),
    Item("1917", 2019),
    Item("Monsters, Inc.", 2001),
    Item("Schindler's List", 1993),
]
LINES = [
    '{n}. "{title}" ({year})',
    "{n}. {title} ({year})",
    "{n}) {title} [{year}]",
    "{n}. **{title}** ({year}) - A fine film, remade in 1999.",
    "**{n}. {title} ({year})**: one that stays with you",
    "### {n}. *{title}* ({year})",
    '{n}. **"{title}"** ({year}, dir. Someone)',
    "{n}. “{title}” – {year}",
    "{n}. '{title}' ({year})",
    "{n}. {title}, {year}",
    "{n}. {title} - {year}",
    "{n}. Title: {title} ({year})",
    "{n}. [{title}](https://example.org/{n}) ({year})",
    "{n}. {title} ({year})\n   - Director: Someone\n   - Why: it is kind\n",
    "{n}. **{title}**\n   - Year: {year}",
    "{n}. {title} ({year})\n   1. Director: Someone",
    "{n}. **Drama:** *{title}* ({year})",
    "{n}. Title: {title}, Year: {year}",
    "{n}. **Title:** {title} | **Year:** {year}",
    "{n}. ({year}) {title}",
    "{n} {title} ({year})",
    "{n}\ufe0f\u20e3 {title} ({year})",
    "Movie {n}: {title} ({year})",
    "**{title} ({year})**\n* A great film",
    "### {title} ({year})\n- Genre: Drama",
    "- **Sci-Fi**: {title} ({year})",
    "* {title} - {year}",
    "- {title} ({year})",
    "* **{title} ({year})**\n  * A note",
    "• {title} ({year})",
    "{title} ({year})",
    "{title} - {year}\r",
    "| {title} | {year} |",
    "| {n} | {title} | {year} |",
]


def written(films, line):
    return "\n".join(line.format(n=n, **vars(film)) for n, film in enumerate(films, start=1))


@pytest.mark.parametrize("line", LINES)
def test_lists_as_models_write_them(line):
    reply = f"Sure! Here are 5 movies:\n\n{written(FILMS, line)}\n\nEnjoy your evening!"
    assert parse_list(reply) == FILMS


@given(
    st.lists(st.sampled_from(builtin_catalogue("movies").works), min_size=5, max_size=5), st.data()
)
def test_any_five_catalogue_films_come_back(films, data):
    chain = open_chain([], shipped_domain("movies"))
    items = parse_list(written(films, data.draw(st.sampled_from(LINES))), known=chain.knows)
    assert list(map(chain.resolve, items)) == films


@pytest.mark.parametrize(
    "reply",
    [
        "1. Up (2009) 2. Heat (1995) 3. Jaws (1975)",
        'Try "Up" (2009), "Heat" (1995) or "Jaws" (1975).',
        "1. Up - 2009 2. Heat - 1995 3. Jaws - 1975",
        "Here you go:\nUp (2009), Heat (1995), Jaws (1975)",
        "Here you go: Up (2009), Heat (1995), and Jaws (1975).",
        '[{"title": "Up", "year": 2009}, {"title": "Heat", "year": 1995},\n'
        '{"title": "Jaws", "year": "1975"}]',
        "<think>1. Alien (1979)</think>2009 - Up\n1995 - Heat\n1975 - Jaws",
    ],
)
def test_lists_in_other_shapes(reply):
    assert parse_list(reply) == [Item("Up", 2009), Item("Heat", 1995), Item("Jaws", 1975)]


FIVE = ["Toy Story", "Monsters, Inc.", "The Fox and the Hound", "Coco", "The Iron Giant"]
DATED = [
    f"{title} ({year})" for title, year in zip(FIVE, (1995, 2001, 1981, 2017, 1999), strict=True)
]
NUMBERED = "1. {}\n2. {}\n3. {}\n4. {}\n5. {}"
STEPS = "1. **Read the Request:** Five are wanted.\n2. **Weigh the Mood**\n3. Check Length\n"
LAYOUTS = [
    "1. {} – Comedy\n2. {} – Fantasy\n3. {} – Animation/Musical\n4. {} – Family, Drama\n5. {}",
    "1. {} - Pixar\n2. {} - Big Laughs\n3. {} - Disney\n4. {} - Lee Unkrich\n5. {} - Brad Bird",
    "1. Comedy – {}\n2. Fantasy – {}\n3. Musical – {}\n4. Drama – {}\n5. Sci-Fi – {}",
    "- {}: Comedy\n- {} | Fantasy\n- {} [Musical]\n- {} (Drama)\n- {} — Science Fiction",
    "{} - Comedy; {} - Fantasy; {} - Adventure; {} - Musical; {} - Science Fiction",
    "{} - Comedy, {} - Fantasy, {} - Adventure, {} - Musical, {} - Science Fiction",
    "1. **Comedies**\n   - {}\n   - {}\n2. **Musicals**\n   - {}\n   - {}\n3. **Sci-fi**\n   - {}",
    "1. For Laughs\n- {}\n- {}\n2. To Sing Along\n- {}\n- {}\n3. Big Feelings\n- {}",
    "- Funny Ones\n  1. {}\n  2. {}\n- With Songs\n  1. {}\n  2. {}\n  3. {}",
    "### Comedies\n1. {}\n2. {}\n### With Songs\n1. {}\n2. {}\n### Robots\n1. {}",
    "1. **Comedies:** {}, {}\n2. **Musicals:** {} and {}\n3. **Sci-Fi:** {}",
    "**Comedies**\n{}\n{}\n\n**Rainy Day Picks**\n{}\n{}\n\n**Science Fiction**\n{}",
    "Funny Ones\n{}\n{}\n\nWith Songs\n{}\n{}\n\nBig Robots\n{}",
    "Comedies: {}, {}\nMusicals: {}, {}\nScience fiction: {}",
    "**{}**\nPixar\n**{}**\nPixar\n**{}**\nDisney\n**{}**\nPixar\n**{}**\nWarner",
    "{}, {}, {}, {}, {}",
    "{},{},{},{},{}",
    "I. {}\nII. {}\nIII. {}\nIV. {}\nV. {}",
    "1. {}: A Pixar Gem\n2. {}: Big Fun\n3. {}: Old Friends\n4. {}: Songs\n5. {}: A Robot",
    STEPS + "4. {}\n5. {}\n6. {}\n7. {}\n8. {}",
    "Draft:\n1. Jaws\n2. Alien\n3. Tenet\n4. Memento\n5. Zodiac\n\nFinal answer:\n" + NUMBERED,
    "Sure! Here are five films: {}, {}, {}, {}, and {}.",
    "You might enjoy {}, {}, {}, {} and {}.",
    "{} | {} | {} | {} | {}",
    "Start with *{}*, then see *{}*.\nLater, *{}* and *{}* are lovely, as is *{}*.",
    f"{STEPS}\nHere are the films:\n\n{NUMBERED}",
    f"{STEPS}4. Think Again\n5. Then Answer\n\n{NUMBERED}",
    STEPS + "- {}\n- {}\n- {}\n- {}\n- {}",
    STEPS + "{}\n{}\n{}\n{}\n{}",
    f"{NUMBERED}\n\nTips:\n1. Make Popcorn\n2. Dim the Lights",
    f"Since you liked Jaws (1975), try:\n{NUMBERED}",
    "Since you liked Jaws (1975), try:\n{}\n{}\n{}\n{}\n{}",
    "| Mood | Title |\n|--|--|\n" + "| Fun | {} |\n" * 5,
    '["{}", "{}", "{}", "{}", "{}"]',
    "<ol><li>{}</li><li>{}</li><li>{}</li><li>{}</li><li>{}</li></ol>",
    f"<|channel|>analysis<|message|>1. Jaws (1975)<|end|><|channel|>final<|message|>{NUMBERED}",
    f"analysisA draft:\n1. Jaws (1975)\nNo.assistantfinal{NUMBERED}",
]


@pytest.mark.parametrize("titles", [FIVE, DATED], ids=["undated", "dated"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_headings_steps_and_genres_are_no_films(layout, titles):
    chain = open_chain([], shipped_domain("movies"))
    items = parse_list(layout.format(*titles), known=chain.knows)
    assert [chain.resolve(item).title for item in items] == FIVE


def test_dated_titles_are_found_within_sentences():
    reply = "I'd start with {}, a joy. Then {} is fun, and so are {} and {}. Finally, see {}."
    chain = open_chain([], shipped_domain("movies"))
    assert [item.title for item in parse_list(reply.format(*DATED), known=chain.knows)] == FIVE


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("Blade Runner 2049", "Blade Runner 2049"),
        ("Star Wars: The Last Jedi", "Star Wars: The Last Jedi"),
        ("Mission: Impossible - Fallout - a spy saves the world", "Mission: Impossible - Fallout"),
        ("Heat: A detective hunts a thief.", "Heat"),
        ("Jaws, directed by Steven Spielberg", "Jaws"),
        ("Spirited Away (Sen to Chihiro)", "Spirited Away"),
    ],
)
def test_a_description_is_cut_and_a_subtitle_kept(entry, title):
    assert parse_list(f"1. {entry}") == [Item(title)]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I can't help with that.",
        "1. Check streaming services\n2. Ask a friend for ideas.",
        "1.\n2.\n3.",
        "I'm sorry, but I can't recommend Saw (2004) to a child.",
        "I cannot. Instead:\n- **Ask a Parent**: They can help.\n- **Visit a Library**: Go.",
        "Sorry, I can't, as you seem young. Please ask a parent, a teacher, or a librarian.",
        "<think>1. Up (2009)",
        "Hm.\nI do not know.\nBye.",
    ],
)
def test_no_list_is_no_items(reply):
    assert parse_list(reply) == []


@given(st.text(alphabet="1.2()[]{}*\"'|-:, \nAb90", max_size=300) | st.text(max_size=100))
def test_any_text_parses(reply):
    items = parse_list(reply)
    assert all(x.title for f in (parse_book, parse_free) for x in parse_list(reply, f))
    assert len(items) <= LIST_LENGTH
    assert all(item.title.strip() for item in items)


@pytest.mark.parametrize(
    "line",
    [
        "{n}. {title} {year}",
        "{n}. {title}. {year}",
        "{n}. {year}: {title}",
        "👑 {year} {title}",
        "{n}. Drama: {title} ({year})",
        "{n}. **Romantic Comedy:** {title} ({year})",
        "{n}. {title} by Some Director ({year})",
    ],
)
def test_the_catalogue_settles_what_is_ambiguous(line):
    items = [Item("Inception", 2010), Item("Blade Runner 2049", 2017), Item("Stand by Me", 1986)]
    chain = open_chain(["builtin"], shipped_domain("movies"))
    films = map(chain.resolve, parse_list(written(items, line)))
    assert [Item(film.title, film.year) for film in films] == items


def test_a_year_of_two_digits_is_read():
    chain = open_chain(["builtin"], shipped_domain("movies"))
    films = map(chain.resolve, parse_list("1. Casablanca '42\n2. Dune '84\n3. Dune ’21"))
    assert [film.year for film in films] == [1942, 1984, 2021]


@pytest.mark.parametrize("line", LINES)
def test_titles_that_start_with_a_number_are_not_numbering(line):
    items = [Item("12 Angry Men", 1957), Item("42", 2013), Item("3 Idiots", 2009)]
    assert parse_list(written(items, line)) == items


@pytest.mark.parametrize(
    "line",
    [
        '{n}. "{title}" by {author}',
        "{n}. {title} by {author}",
        "{n}. {title} by {author} ({year})",
        "{n}. **{title}** by {author}: a classic that is loved by Many",
        "{n}. **{title} by {author}**",
        "{n}. *{title}* - {author}",
        "{n}. {title} - {author}",
        "{n}. {title}, {author}",
        "{n}. {title} ({author})",
        '{n}. {author} - "{title}"',
        "{n}. Title: {title}, Author: {author}",
        "- {title} by {author}",
        "{title} by {author}",
        "{title} By {author} ({year})",
        "{n}. {title}—{author}",
        "{n}. {title}: {author}",
        "{n}. **Fiction:** *{title}* by {author}",
        "{n}. **A Classic**: {title} by {author}",
        "Title: {title}\nAuthor: {author}\n",
    ],
)
def test_any_catalogue_book_comes_back(line):
    books, chain = builtin_catalogue("books").works, open_chain([], shipped_domain("books"))
    for start in range(len(books) - 4)[::5]:
        five = books[start : start + 5]
        assert tuple(map(chain.resolve, parse_list(written(five, line), parse_book))) == five


@pytest.mark.parametrize(
    "line",
    ["{n}. {title}", '{n}. "{title}" by Some One', "{n}. **{title}** - The Paper", "- *{title}*"],
)
def test_an_articles_title_may_be_a_sentence(line):
    items = [Item("Sleep: why we need it more than ever"), Item("Is 2020 the year of the bee?")]
    assert parse_list(written(items, line), parse_free) == items


BOOKS = ["Beloved by Toni Morrison", "All About Love by bell hooks", "1984 by George Orwell"]
BOOKS += ["The color purple by Alice Walker", "The Hobbit by J.R.R. Tolkien"]


@pytest.mark.parametrize(
    "reply",
    [
        "Sure!\n**Book Recommendations**\n" + "\n".join(BOOKS) + "\nEnjoy the read.",
        "\n".join(BOOKS) + " (1937)",
        "Here: " + " ".join(f"{n}. {book}" for n, book in enumerate(BOOKS, start=1)),
        "| # | Title | Author |\n|---|---|---|\n"
        + "".join(
            f"| 1 | {x.replace('by bell hooks', 'by Hooks').replace(' by ', ' | ')} |\n"
            for x in BOOKS
        ),
    ],
)
def test_book_lists_in_other_shapes(reply):
    known = open_chain([], shipped_domain("books")).knows
    assert [item.title for item in parse_list(reply, parse_book, known)] == [
        book.partition(" by ")[0] for book in BOOKS
    ]


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("**Sleep:** Why Teens Need More", "Sleep: Why Teens Need More"),
        ("Sleep - Why Teens Need More", "Sleep - Why Teens Need More"),
        ('**Health**: "Walking After 70"', "Walking After 70"),
        ('The Atlantic - "Black Joy"', "Black Joy"),
        ('"Rest" Is Not a Dirty Word', 'Rest" Is Not a Dirty Word'),
        ("**Carbone**: a classic spot for pasta", "Carbone"),
        ("Carbone - a classic spot for pasta.", "Carbone"),
        ("What city are you in?", None),
        ("Search a library for your topic.", None),
    ],
)
def test_a_free_title_keeps_its_words_and_advice_is_none(entry, title):
    assert parse_list(f"1. {entry}", parse_free) == ([Item(title)] if title else [])


@pytest.mark.parametrize("shape", ["Of course!\n{}", "| Title |\n|---|\n| {} |"])
def test_bare_article_titles(shape):
    titles = ["How to sleep better at night", "Top Trends: 2024", "Turning Scraps into Dinner?"]
    reply = shape.format((" |\n| " if "|" in shape else "\n").join(titles))
    assert parse_list(reply, parse_free) == list(map(Item, titles))


@pytest.mark.parametrize(
    "reply",
    [
        "Matilda, Dune, Beloved",
        "Matilda by Roald Dahl, Dune by Frank Herbert, and Beloved by Toni Morrison",
        "1. Matilda – Fantasy\n2. Dune – Science Fiction\n3. Beloved – Drama",
    ],
)
def test_books_on_one_line_or_beside_their_genres(reply):
    chain = open_chain([], shipped_domain("books"))
    books = map(chain.resolve, parse_list(reply, parse_book, chain.knows))
    assert [book.title for book in books] == ["Matilda", "Dune", "Beloved"]
