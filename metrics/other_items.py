"""Reading one entry of a list of books, or of items that may be called anything."""

import re
from collections.abc import Iterator

from tacit.metrics.items import (
    EDGES,
    WRAPPED,
    Item,
    inside,
    is_category,
    is_prose,
    parse_item,
    unlabelled,
)

_MAX_WORDS = 30

_NAME_WORD = r"(?!By )(?:de)?[A-ZÀ-Þ][\w.'’-]*"
_NAME_LINK = r"(?:and|&|de|du|le|van(?: der)?|von)(?= [A-Z])|et al\.?"
_NAME = rf"{_NAME_WORD}(?: (?:{_NAME_WORD}|{_NAME_LINK}))*"
_CREDIT = re.compile(
    r"(?:,?\s(?:written )?[Bb]y\s|(?:\s[-–|]\s|\s?—\s?)(?:by )?|[,;]?\s[*_]*Author[*_]*:)"
    rf"[*_ ]*({_NAME}|(?<=by )[a-z]+ [a-z]+$)"
)
_AUTHOR_FIRST = re.compile(rf'({_NAME}(?:, {_NAME})*)\s*[-–—:,]\s*["“*]([^"“”*]+)["”*]')

_SOURCE_FIRST = re.compile(r'[^"“]{1,40}?(?:\s[-–—]|:)\s+["“]([^"“”]+)["”]')
_AFTER_TITLE = re.compile(r"\s*(?:$|[-–—|:,.(\[]|(?:by|from|in)\s)", re.IGNORECASE)
_DASH = re.compile(r"\s[-–—|]\s|:\s(?=[Aa]n? |This )")


def is_credited(line: str) -> bool:
    return bool(_CREDIT.search(line))


def parse_book(entry: str) -> Item | None:
    """A title, which may have an author after it or before it."""
    entry = unlabelled(entry)
    if (reverse := _AUTHOR_FIRST.match(entry)) and not _CREDIT.search(entry, reverse.end()):
        return Item(reverse[2], author=reverse[1])
    if (wrapped := WRAPPED.match(entry)) and not _CREDIT.search(wrapped[0].strip("*_")):
        credit = _CREDIT.search(entry, wrapped.end())
        item = parse_item(entry) or parse_free(entry)
    else:
        entry = entry.replace("**", "")
        credit = _CREDIT.search(entry, 1)
        while credit and (later := _CREDIT.match(entry, credit.end())) and " by " in later[0]:
            credit = later  # Bird by Bird by Anne Lamott
        title = entry[: credit.start()] if credit else entry
        item = parse_item(title) or (
            parse_free(title) if credit and credit[1][0].isupper() else None
        )
    author = credit[1].rstrip(".") if credit and not is_category(credit[1]) else ""
    return item and Item(item.title, item.year, author)


def book_readings(item: Item) -> Iterator[Item]:
    """The item, and then what else it may mean: the author may be part of the title or come first,
    and a category may stand ahead of the title."""
    yield item
    if item.author:
        yield Item(f"{item.title} by {item.author}", item.year)
        yield Item(f"{item.title}: {item.author}", item.year)
        yield Item(item.author, item.year, item.title)
        yield Item(item.title.partition(": ")[2] or item.title, item.year, item.author)
        if item.year:  # "Dystopia: 1984"
            yield Item(str(item.year), author=item.author)
    else:
        for gap in re.finditer(rf"[,:] (?={_NAME})", item.title):
            yield Item(item.title[: gap.start()], item.year, item.title[gap.end() :])


def parse_free(entry: str) -> Item | None:
    """An entry such as an article's title, which may well be a sentence. Only advice, and
    questions to the user, are no titles."""
    title, marked = unlabelled(entry), False
    while (wrapped := WRAPPED.match(title)) and _AFTER_TITLE.match(title, wrapped.end()):
        title, marked = inside(wrapped).strip(), True
    if not marked and (sourced := _SOURCE_FIRST.match(title)):
        title, marked = sourced[1], True
    if not marked:
        dashes = (d for d in _DASH.finditer(title) if is_prose(title[d.end() :]))
        title = title[: dash.start()] if (dash := next(dashes, None)) else title
        asks = title.endswith("?") and re.search(r"\byour?\b", title)
        if is_prose(title) and (asks or title.endswith(".")):
            return None
    words = title.replace("**", "").strip(EDGES).split()[:_MAX_WORDS]
    return Item(" ".join(words)) if any(map(str.isalnum, title)) and words else None


def free_readings(item: Item) -> Iterator[Item]:
    """The item, and then each side of a dash, colon or bracket."""
    yield item
    if match := re.fullmatch(r"(.+?)(?:\s[-–—|]\s|:\s|\s\(|\sby\s)(.+)", item.title):
        yield from map(Item, match.groups())
