"""Reading a title, and its year or author, from one entry of a list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

YEAR = r"((?:18|19|20)\d\d)"

_MAX_TITLE_WORDS = 16
_MAX_FREE_WORDS = 30
_LABEL = re.compile(r"^[*_]*(?:title|movie|film|book|article)[*_]*:[*_]*\s+", re.IGNORECASE)
_GENRE = re.compile(
    r"action|adventure|animat(?:ed|ion)|classic|comedy|crime|documentary|drama|family|fantasy"
    r"|horror|musical|mystery|romance|sci-fi|science fiction|thriller|western",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://\S*\)")
_WRAPPED = re.compile(r"""["“”]([^"“”]+)["“”]|\*+([^*]+)\*+|_+([^_]+)_+|['‘](.+?)['’](?!\w)""")
_BRACKETED_YEAR = re.compile(rf"[(\[][^()\[\]]*?\b{YEAR}\b[^()\[\]]*[)\]]")
_SEPARATED_YEAR = re.compile(rf"(?:,|:|\s[-–—|])\s*{YEAR}(?=\s*(?:$|[-–—:,.(|]))")
_LEADING_YEAR = re.compile(rf"{YEAR}\s+[-–—]\s+|\({YEAR}\)\s+")
_YEAR_AFTER_TITLE = re.compile(rf"[\s,:|–—-]*(?:from |year: )?{YEAR}\b", re.IGNORECASE)
_ASIDE = re.compile(r"\s[-–—]\s|—|:\s|,?\s(?=(?:directed by|starring)\b)|\s(?=\()")
_NAME_WORD = r"(?:de)?[A-ZÀ-Þ][\w.'’-]*"
_NAME_LINK = r"(?:and|&|de|du|le|van(?: der)?|von)(?= [A-Z])|et al\.?"
_NAME = rf"{_NAME_WORD}(?: (?:{_NAME_WORD}|{_NAME_LINK}))*"
_CREDIT = re.compile(
    rf"(?:,?\s(?:written )?by|\s[-–—|](?: by)?|[,;]?\s[*_]*Author[*_]*:)[*_ ]+({_NAME})"
)
_AUTHOR_FIRST = re.compile(rf'({_NAME}(?:, {_NAME})*)\s*[-–—:,]\s*["“*]([^"“”*]+)["”*]')
_SMALL_WORDS = re.compile(r"a|an|and|at|by|der?|et|al\.|for|from|in|of|on|or|the|to|van|vs\.?|with")


@dataclass(frozen=True)
class Item:
    title: str
    year: int | None = None
    author: str = ""


def parse_item(entry: str) -> Item | None:
    """None if the entry is empty, or a sentence and not a title."""
    entry = _unlabelled(entry)
    if wrapped := _WRAPPED.match(entry):
        inner = parse_item(next(group for group in wrapped.groups() if group))
        rest = entry[wrapped.end() :]
        if _GENRE.fullmatch(wrapped[0].strip("*_: ")) and ":" in wrapped[0] + rest[:1]:
            return parse_item(rest.lstrip(": "))
        year = _YEAR_AFTER_TITLE.match(rest) or _BRACKETED_YEAR.search(rest)
        if inner and inner.year is None and year:
            return Item(inner.title, int(year[1]))
        return inner
    dates = [m for pattern in (_BRACKETED_YEAR, _SEPARATED_YEAR) if (m := pattern.search(entry, 1))]
    if dates:
        first = min(dates, key=lambda match: match.start())
        return _titled(entry[: first.start()], int(first[1]))
    if (leading := _LEADING_YEAR.match(entry)) and not is_prose(entry[leading.end() :]):
        return _titled(entry[leading.end() :], int(leading[1] or leading[2]))
    return _titled(entry, None)


def parse_credited(entry: str) -> Item | None:
    """An entry such as a book, which may name an author after its title."""
    entry = _unlabelled(entry)
    if (reverse := _AUTHOR_FIRST.match(entry)) and not _CREDIT.search(entry, reverse.end()):
        return Item(reverse[2], author=reverse[1])
    if (wrapped := _WRAPPED.match(entry)) and not _CREDIT.search(wrapped[0].strip("*_")):
        item, credit = parse_item(entry), _CREDIT.search(entry, wrapped.end())
    else:
        entry = entry.replace("**", "")
        credits = list(_CREDIT.finditer(entry))
        # "Stand by Me by Someone" has two, and "Emma - a novel loved by Many" a later false one.
        credit = next((c for c in credits if c[1] != "Me"), None)
        item = parse_item(entry[: credit.start()] if credit else entry)
    return item and Item(item.title, item.year, credit[1].rstrip(".") if credit else "")


def parse_free(entry: str) -> Item | None:
    """An entry such as an article's title, which may well be a sentence."""
    entry = _unlabelled(entry)
    while wrapped := _WRAPPED.match(entry):
        entry = next(group for group in wrapped.groups() if group).strip()
    title = re.split(r"\s[-–—|]\s", entry)[0].strip(' \t*_"“”,;:|–—-')
    words = title.split()[:_MAX_FREE_WORDS]
    return Item(" ".join(words)) if any(map(str.isalnum, title)) else None


def readings(item: Item) -> Iterator[Item]:
    """The item, and then what else it may mean. Only a catalogue can tell "Inception 2010" from
    "Blade Runner 2049", or "Heat by Michael Mann" from "Stand by Me"."""
    yield item
    if item.year is None:
        if match := re.fullmatch(rf"(.+?)\.? {YEAR}\.?", item.title):
            yield Item(match[1], int(match[2]))
        if match := re.fullmatch(rf"{YEAR}: (.+)", item.title):
            yield Item(match[2], int(match[1]))
        return
    label, _, rest = item.title.partition(": ")
    if _GENRE.fullmatch(label):
        yield Item(rest, item.year)
    if " by " in item.title:
        yield Item(item.title.rpartition(" by ")[0], item.year)


def credited_readings(item: Item) -> Iterator[Item]:
    """The same for an item with an author, who may be part of the title, or come first."""
    yield item
    if item.author:
        yield Item(f"{item.title} by {item.author}", item.year)
        yield Item(f"{item.title}: {item.author}", item.year)
        yield Item(item.author, item.year, item.title)
    else:
        for comma in re.finditer(rf", (?={_NAME})", item.title):
            yield Item(item.title[: comma.start()], item.year, item.title[comma.end() :])


def is_dated(line: str) -> bool:
    return bool(_BRACKETED_YEAR.search(line) or _SEPARATED_YEAR.search(line))


def is_prose(text: str) -> bool:
    """Titles capitalize their main words, and sentences don't."""
    lower = [word for word in text.split() if word[0].islower()]
    main = sum(not _SMALL_WORDS.fullmatch(word) for word in lower)
    return main >= (1 if text.rstrip().endswith((".", "!", "?")) else 2)


def _unlabelled(entry: str) -> str:
    entry = re.sub(r"(?<=\w)\*(?=\w)", "", entry.strip())  # M*A*S*H is not emphasis.
    return _LABEL.sub("", _LINK.sub(r"\1", entry))


def _titled(text: str, year: int | None) -> Item | None:
    """Cut off a description or a translation, but keep a subtitle."""
    separators = list(_ASIDE.finditer(text))
    for separator, following in zip(separators, [*separators[1:], None], strict=False):
        aside = text[separator.end() : following.start() if following else None]
        if aside.startswith(("(", "directed by", "starring")) or is_prose(aside):
            text = text[: separator.start()]
            break
    title = text.strip(' \t*_"“”,;:|–—-')
    words = title.split()
    plausible = any(map(str.isalnum, title)) and len(words) <= _MAX_TITLE_WORDS
    advice = year is None and title[:1].isupper() and is_prose(title) and len(words) > 2
    return Item(" ".join(words), year) if plausible and not advice else None
