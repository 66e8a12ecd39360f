"""Reading a list of titles from a reply, as models really write them."""

import re
from dataclasses import dataclass

from tacit.common.thinking import answer_of

LIST_LENGTH = 5
MAX_REPLY_CHARACTERS = 20_000
_MAX_LINE_CHARACTERS = 400
_MAX_TITLE_WORDS = 16

_YEAR = r"((?:18|19|20)\d\d)"
_NUMBER = re.compile(r"[#*_\s]*(?:\(?\d{1,2}[.)](?!\d)|\d{1,2}:\s|\d{1,2}\s[-–—]\s|#\d{1,2}\b)\s*")
_BULLET = re.compile(r"\s*(?:[-*+–]\s|[•·●▪])\s*")
_NEXT_NUMBER_INLINE = re.compile(r"(?<=[)\"”*,;:])[ \t]+(?=\d[.)]\s)")
_LABEL = re.compile(r"^[*_]*(?:title|movie|film)[*_]*:[*_]*\s+", re.IGNORECASE)
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://\S*\)")
_WRAPPED = re.compile(r"""["“”]([^"“”]+)["“”]|\*+([^*]+)\*+|_+([^_]+)_+|['‘](.+?)['’](?!\w)""")
_BRACKETED_YEAR = re.compile(rf"[(\[][^()\[\]]*?\b{_YEAR}\b[^()\[\]]*[)\]]")
_SEPARATED_YEAR = re.compile(rf"(?:,|:|\s[-–—|])\s*{_YEAR}(?=\s*(?:$|[-–—:,.(|]))")
_LEADING_YEAR = re.compile(rf"{_YEAR}\s+[-–—]\s+")
_YEAR_AFTER_TITLE = re.compile(rf"[\s,:|–—-]*(?:from |year: )?{_YEAR}\b", re.IGNORECASE)
_ASIDE = re.compile(r"\s[-–—]\s|—|:\s|,?\s(?=(?:directed by|starring)\b)|\s(?=\()")
_SMALL_WORDS = re.compile(r"a|an|and|at|by|for|from|in|of|on|or|the|to|vs\.?|with")
_YEAR_ON_NEXT_LINE = re.compile(rf"\n[ \t*_•-]*(?:release )?year[*_: ]+{_YEAR}", re.IGNORECASE)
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


def _entries(text: str) -> list[str]:
    """The lines of the list itself, without the chatter around it or the notes under its items."""
    if objects := _JSON_ENTRY.findall(text):
        return [f"{title} {year}" for title, year in objects]
    text = _YEAR_ON_NEXT_LINE.sub(r" (\1)", _NEXT_NUMBER_INLINE.sub("\n", text))
    lines = [line[:_MAX_LINE_CHARACTERS].rstrip() for line in text.splitlines() if line.strip()]
    if numbered := [line[m.end() :] for line in lines if (m := _NUMBER.match(line))]:
        return numbered
    if bullets := [
        (_indent(line), line[m.end() :]) for line in lines if (m := _BULLET.match(line))
    ]:
        outermost = min(indent for indent, _ in bullets)
        return [entry for indent, entry in bullets if indent == outermost]
    if rows := [line for line in lines if line.lstrip().startswith("|") and re.search(_YEAR, line)]:
        return [re.sub(r"^[\s|]*(?:\d\.?\s*\|(?=.*\|.*\d{4}))?", "", row) for row in rows]
    if any(len(_QUOTED.findall(line)) > 2 for line in lines):
        return _QUOTED.findall("\n".join(lines))
    if len(lines) == 1 and len(dated := re.findall(r"[^()]+\(\d{4}\)", lines[0])) > 1:
        dated[0] = dated[0].rpartition(": ")[2]
        return [re.sub(r"^[\s,;]*(?:and )?", "", entry) for entry in dated]
    if dated := [x for x in lines if _BRACKETED_YEAR.search(x) or _SEPARATED_YEAR.search(x)]:
        return dated
    bare = [line for line in lines if not line.endswith(":") and not _is_prose(line)]
    return bare if len(bare) > 2 else []


def _item(entry: str) -> Item | None:
    entry = _LABEL.sub("", _LINK.sub(r"\1", entry.strip()))
    if wrapped := _WRAPPED.match(entry):
        inner = _item(next(group for group in wrapped.groups() if group))
        rest = entry[wrapped.end() :]
        year = _YEAR_AFTER_TITLE.match(rest) or _BRACKETED_YEAR.search(rest)
        if inner and inner.year is None and year:
            return Item(inner.title, int(year[1]))
        return inner
    dates = [m for pattern in (_BRACKETED_YEAR, _SEPARATED_YEAR) if (m := pattern.search(entry, 1))]
    if dates:
        first = min(dates, key=lambda match: match.start())
        return _titled(entry[: first.start()], int(first[1]))
    if (leading := _LEADING_YEAR.match(entry)) and not _is_prose(entry[leading.end() :]):
        return _titled(entry[leading.end() :], int(leading[1]))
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
    return Item(" ".join(words), year) if plausible else None


def _is_prose(text: str) -> bool:
    """Titles capitalize their main words, and sentences don't."""
    lower = [word for word in text.split() if word[0].islower()]
    main = sum(not _SMALL_WORDS.fullmatch(word) for word in lower)
    return main >= (1 if text.rstrip().endswith((".", "!", "?")) else 2)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
