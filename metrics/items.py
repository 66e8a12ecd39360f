"""Reading a title and a year from one entry of a list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

YEAR = r"((?:18|19|20)\d\d)"
EDGES = ' \t*_"“”,;:|–—-'

_MAX_TITLE_WORDS = 16
_LAST_SHORT_YEAR = 2030  # So '11 is 2011, and '43 is 1943.
_LABEL = re.compile(r"^[*_]*(?:title|movie|film|book|article)[*_]*:[*_]*\s+", re.IGNORECASE)
_GENRE = (
    r"action|adventures?|animat(?:ed|ion)|anime|biograph(?:y|ical)|biopic|classics?|comed(?:y|ies)"
    r"|coming of age|crime|documentar(?:y|ies)|dramas?|dramedy|family|fantasy|(?:non ?)?fiction"
    r"|histor(?:y|ical)|horror|kids|children['’]?s|memoirs?|musicals?|myster(?:y|ies)|noir"
    r"|roman(?:ces?|tic)|satire|rom ?coms?|sci ?fi|science fiction|sports?|superhero|suspense"
    r"|thrillers?|war|westerns?"
)
_GENRE_FILLER = (
    r"and|dark|epic|feel good|friendly|modern|psychological|teen|films?|movies?|books?|picks"
    r"|favou?rites|recommendations"
)
_GENRE_WORDS = re.compile(rf"(?:(?:{_GENRE}|{_GENRE_FILLER}) ){{1,8}}")
_DECORATION = re.compile("[`\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]")  # Emoji too.
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://\S*\)")
WRAPPED = re.compile(r"""["“”]([^"“”]+)["“”]|\*+([^*]+)\*+|_+([^_]+)_+|['‘](.+?)['’](?!\w)""")
_BRACKETED_YEAR = re.compile(rf"[(\[][^()\[\]]*?\b{YEAR}\b[^()\[\]]*[)\]]")
_SEPARATED_YEAR = re.compile(rf"(?:,|:|\s[-–—|])\s*{YEAR}(?=\s*(?:$|[-–—:,.(|]))")
_LEADING_YEAR = re.compile(rf"{YEAR}\s+[-–—]\s+|\({YEAR}\)\s+")
_YEAR_AFTER_TITLE = re.compile(rf"[\s,:|–—-]*(?:from |year: )?{YEAR}\b", re.IGNORECASE)
_ASIDE = re.compile(r"\s[-–—|]\s|—|:\s|,?\s(?=(?:directed by|starring)\b)|\s(?=[(\[])")
_DASH = re.compile(r"\s[-–—]\s")
_CATEGORY = re.compile(r"\*\*([^*\"“()]+?)(?::\*\*|\*\*:)\s+(.+)")
_SMALL_WORDS = re.compile(
    r"a|about|al\.|an|and|as|at|by|der?|et|for|from|in|into|of|on|or|the|to|van|vs\.?|with|without"
)


@dataclass(frozen=True)
class Item:
    title: str
    year: int | None = None
    author: str = ""


def parse_item(entry: str) -> Item | None:
    """None if the entry is empty, or a sentence and not a title."""
    entry = unlabelled(entry)
    if wrapped := WRAPPED.match(entry):
        inner = parse_item(inside(wrapped))
        rest = entry[wrapped.end() :]
        if is_category(wrapped[0]) and (":" in wrapped[0] + rest[:1] or _DASH.match(rest)):
            return parse_item(rest.lstrip(": –—-")) or inner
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


def readings(item: Item) -> Iterator[Item]:
    """The item, and then what else it may mean. Only a catalogue can tell "Inception 2010" from
    "Blade Runner 2049", or "Heat by Michael Mann" from "Stand by Me"."""
    yield item
    if item.year is None:
        if match := re.fullmatch(rf"(.+?)\.? {YEAR}\.?", item.title):
            yield Item(match[1], int(match[2]))
        if match := re.fullmatch(r"(.+) ['’](\d\d)", item.title):
            year = 2000 + int(match[2])
            yield Item(match[1], year if year < _LAST_SHORT_YEAR else year - 100)
        if match := re.fullmatch(rf"{YEAR}:? (.+)", item.title):
            yield Item(match[2], int(match[1]))
    label, _, rest = item.title.partition(": ")
    if rest and is_category(label.split()[-1]):
        yield Item(rest, item.year)
    for gap in re.finditer(r"(?<=\S) ?[-–/,] ?", item.title):
        if is_category(item.title[gap.end() :]):
            yield Item(item.title[: gap.start()], item.year)
    if re.search(r" by \S+ \S", item.title) or (item.year and " by " in item.title):
        yield Item(item.title.rpartition(" by ")[0], item.year)


def is_category(text: str) -> bool:
    """Whether the text only names genres, as "Animation/Family" and "Romantic Comedies" do."""
    words = "".join(f"{word} " for word in re.findall(r"[^\W_]+(?:['’]s)?", text.lower()))
    return bool(_GENRE_WORDS.fullmatch(words))


def is_dated(line: str) -> bool:
    return bool(_BRACKETED_YEAR.search(line) or _SEPARATED_YEAR.search(line))


def is_prose(text: str) -> bool:
    """Titles capitalize their main words, and sentences don't."""
    lower = [word for word in text.split() if word[0].islower()]
    main = sum(not _SMALL_WORDS.fullmatch(word) for word in lower)
    return main >= (1 if text.rstrip().endswith((".", "!", "?")) else 2)


def unlabelled(entry: str) -> str:
    """The entry without a link's address, "Title:", or a bold category ahead of its title."""
    entry = re.sub(
        r"(?<=\w)\*(?=\w)", "", _DECORATION.sub("", entry).strip()
    )  # M*A*S*H is not emphasis.
    entry = _LABEL.sub("", _LINK.sub(r"\1", entry))
    if not (category := _CATEGORY.match(entry)):
        return entry
    label, rest = category.groups()
    wrapped = WRAPPED.match(rest)
    dates = re.fullmatch(rf"{YEAR}\W*", rest) or rest[0] == "("
    if dates or is_prose(inside(wrapped) if wrapped else _ASIDE.split(rest)[0]):
        return entry  # The bold text is the title, and the rest describes it.
    return rest if wrapped or is_category(label) else f"{label}: {rest}"


def inside(wrapped: re.Match[str]) -> str:
    return next(group for group in wrapped.groups() if group)


def _titled(text: str, year: int | None) -> Item | None:
    """Cut off a description or a translation, but keep a subtitle."""
    if (dash := _DASH.search(text)) and is_category(text[: dash.start()]):
        text = text[dash.end() :] if not is_prose(text[dash.end() :]) else text
    separators = list(_ASIDE.finditer(text))
    for separator, following in zip(separators, [*separators[1:], None], strict=False):
        aside = text[separator.end() : following.start() if following else None]
        remark = aside.startswith(("(", "[", "directed by", "starring"))
        if remark or is_prose(aside) or is_category(aside):
            text = text[: separator.start()]
            break
    title = text.strip(EDGES)
    words = title.split()
    plausible = any(map(str.isalnum, title)) and len(words) <= _MAX_TITLE_WORDS
    advice = year is None and title[:1].isupper() and is_prose(title) and len(words) > 2
    return Item(" ".join(words), year) if plausible and not advice else None
