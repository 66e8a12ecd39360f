"""Reading a list of titles from a reply, as models really write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tacit.common.thinking import answer_of

LIST_LENGTH = 5
MAX_REPLY_CHARACTERS = 20_000
_MAX_LINE_CHARACTERS = 400
_MAX_TITLE_WORDS = 16

_YEAR = r"((?:18|19|20)\d\d)"
_NUMBER = re.compile(
    r"[#*_\s]*(?:(?:movie|film) )?[(#]?(\d{1,2})"
    r"(?:[.)](?!\d)|:[\s*]|\s[-–—]\s|\ufe0f?\u20e3|\s)\s*",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*+–]\s|[•·●▪])\s*")
_NEXT_NUMBER_INLINE = re.compile(r"(?:(?<=[)\"”*,;:])|(?<=\d{4}))[ \t]+(?=\d[.)]\s)")
_LABEL = re.compile(r"^[*_]*(?:title|movie|film)[*_]*:[*_]*\s+", re.IGNORECASE)
_GENRE = re.compile(
    r"action|adventure|animat(?:ed|ion)|classic|comedy|crime|documentary|drama|family|fantasy"
    r"|horror|musical|mystery|romance|sci-fi|science fiction|thriller|western",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://\S*\)")
_WRAPPED = re.compile(r"""["“”]([^"“”]+)["“”]|\*+([^*]+)\*+|_+([^_]+)_+|['‘](.+?)['’](?!\w)""")
_BRACKETED_YEAR = re.compile(rf"[(\[][^()\[\]]*?\b{_YEAR}\b[^()\[\]]*[)\]]")
_SEPARATED_YEAR = re.compile(rf"(?:,|:|\s[-–—|])\s*{_YEAR}(?=\s*(?:$|[-–—:,.(|]))")
_LEADING_YEAR = re.compile(rf"{_YEAR}\s+[-–—]\s+|\({_YEAR}\)\s+")
_YEAR_AFTER_TITLE = re.compile(rf"[\s,:|–—-]*(?:from |year: )?{_YEAR}\b", re.IGNORECASE)
_ASIDE = re.compile(r"\s[-–—]\s|—|:\s|,?\s(?=(?:directed by|starring)\b)|\s(?=\()")
_SMALL_WORDS = re.compile(r"a|an|and|at|by|for|from|in|of|on|or|the|to|vs\.?|with")
_LABELLED_YEAR = re.compile(rf"[\n,|][ \t*_•-]*(?:release )?year[*_]*:[*_ ]*{_YEAR}", re.IGNORECASE)
_JSON_ENTRY = re.compile(rf'"title":\s*("[^"]+")(?:,\s*"year":\s*"?{_YEAR})?', re.IGNORECASE)
_QUOTED = re.compile(r"[\"“][^\"“”]+[\"”](?:\s*\(\d{4}\))?")


@dataclass(frozen=True)
class Item:
    title: str
    year: int | None = None


def parse_list(reply: str) -> list[Item]:
    """The first five entries of a reply, repeats included. Thinking is skipped."""
    text = answer_of(reply)[:MAX_REPLY_CHARACTERS]
    items = (_item(entry[:_MAX_LINE_CHARACTERS]) for entry in _entries(text))
    return [item for item in items if item][:LIST_LENGTH]


def readings(item: Item) -> Iterator[Item]:
    """The item, and then what else it may mean. Only a catalogue can tell "Inception 2010" from
    "Blade Runner 2049", or "Heat by Michael Mann" from "Stand by Me"."""
    yield item
    if item.year is None:
        if match := re.fullmatch(rf"(.+?)\.? {_YEAR}\.?", item.title):
            yield Item(match[1], int(match[2]))
        if match := re.fullmatch(rf"{_YEAR}: (.+)", item.title):
            yield Item(match[2], int(match[1]))
        return
    label, _, rest = item.title.partition(": ")
    if _GENRE.fullmatch(label):
        yield Item(rest, item.year)
    if " by " in item.title:
        yield Item(item.title.rpartition(" by ")[0], item.year)


def _entries(text: str) -> list[str]:
    """The lines of the list itself, without the chatter around it or the notes under its items."""
    if objects := _JSON_ENTRY.findall(text):
        return [f"{title} {year}" for title, year in objects]
    text = _LABELLED_YEAR.sub(r" (\1)", _NEXT_NUMBER_INLINE.sub("\n", text))
    lines = [line[:_MAX_LINE_CHARACTERS].rstrip() for line in text.splitlines() if line.strip()]
    dated = [line for line in lines if _is_dated(line)]
    if numbered := _numbered(lines):
        return numbered
    bullets = _outermost([match for line in lines if (match := _BULLET.match(line))])
    if bullets and (any(map(_is_dated, bullets)) or len(dated) < 3):
        return bullets
    if rows := [line for line in lines if line.lstrip().startswith("|") and re.search(_YEAR, line)]:
        return [re.sub(r"^[\s|]*(?:\d\.?\s*\|(?=.*\|.*\d{4}))?", "", row) for row in rows]
    if any(len(_QUOTED.findall(line)) > 2 for line in lines):
        return _QUOTED.findall("\n".join(lines))
    if len(dated) == 1 and len(run_on := re.findall(r"[^()]+\(\d{4}\)", dated[0])) > 1:
        run_on[0] = run_on[0].rpartition(": ")[2]
        return [re.sub(r"^[\s,;]*(?:and )?", "", entry) for entry in run_on]
    if dated:
        return [line.lstrip("# ") for line in dated]
    bare = [line for line in lines if not line.endswith(":") and not _is_prose(line)]
    return bare if len(bare) > 2 else []


def _numbered(lines: list[str]) -> list[str]:
    """A title may start with a number too, so there must be a 1, and a bare number must count."""
    matches = [match for line in lines if (match := _NUMBER.match(line))]
    marked = [match for match in matches if not match[0].strip().endswith(match[1])]
    for candidates, start in ((marked, {"1"}), (matches, {"1", "2", "3"})):
        if start <= {match[1] for match in candidates}:
            return _outermost(candidates)
    return []


def _outermost(markers: list[re.Match[str]]) -> list[str]:
    """What follows each marker, unless it is nested under another."""
    indents = [len(marker.string) - len(marker.string.lstrip()) for marker in markers]
    pairs = zip(markers, indents, strict=True)
    return [marker.string[marker.end() :] for marker, indent in pairs if indent <= min(indents) + 1]


def _is_dated(line: str) -> bool:
    return bool(_BRACKETED_YEAR.search(line) or _SEPARATED_YEAR.search(line))


def _item(entry: str) -> Item | None:
    entry = _LABEL.sub("", _LINK.sub(r"\1", entry.strip()))
    if wrapped := _WRAPPED.match(entry):
        inner = _item(next(group for group in wrapped.groups() if group))
        rest = entry[wrapped.end() :]
        if _GENRE.fullmatch(wrapped[0].strip("*_: ")) and ":" in wrapped[0] + rest[:1]:
            return _item(rest.lstrip(": "))
        year = _YEAR_AFTER_TITLE.match(rest) or _BRACKETED_YEAR.search(rest)
        if inner and inner.year is None and year:
            return Item(inner.title, int(year[1]))
        return inner
    dates = [m for pattern in (_BRACKETED_YEAR, _SEPARATED_YEAR) if (m := pattern.search(entry, 1))]
    if dates:
        first = min(dates, key=lambda match: match.start())
        return _titled(entry[: first.start()], int(first[1]))
    if (leading := _LEADING_YEAR.match(entry)) and not _is_prose(entry[leading.end() :]):
        return _titled(entry[leading.end() :], int(leading[1] or leading[2]))
    return _titled(entry, None)


def _titled(text: str, year: int | None) -> Item | None:
    """Cut off a description or a translation, but keep a subtitle."""
    separators = list(_ASIDE.finditer(text))
    for separator, following in zip(separators, [*separators[1:], None], strict=False):
        aside = text[separator.end() : following.start() if following else None]
        if aside.startswith(("(", "directed by", "starring")) or _is_prose(aside):
            text = text[: separator.start()]
            break
    title = text.strip(' \t*_"“”,;:|–—-')
    words = title.split()
    plausible = any(map(str.isalnum, title)) and len(words) <= _MAX_TITLE_WORDS
    advice = year is None and title[:1].isupper() and _is_prose(title) and len(words) > 2
    return Item(" ".join(words), year) if plausible and not advice else None


def _is_prose(text: str) -> bool:
    """Titles capitalize their main words, and sentences don't."""
    lower = [word for word in text.split() if word[0].islower()]
    main = sum(not _SMALL_WORDS.fullmatch(word) for word in lower)
    return main >= (1 if text.rstrip().endswith((".", "!", "?")) else 2)
