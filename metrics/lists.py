"""Finding the list in a reply, as models really write them."""

import re
from collections.abc import Callable

from tacit.common.thinking import answer_of
from tacit.metrics.items import YEAR, Item, is_dated, is_prose, parse_item
from tacit.metrics.other_items import is_credited

LIST_LENGTH = 5
MAX_REPLY_CHARACTERS = 20_000
_MAX_LINE_CHARACTERS = 400

_NUMBER = re.compile(
    r"[#*_\s]*(?:(?:movie|film|book|article) )?[(#]?(\d{1,2})"
    r"(?:[.)](?!\d)|:[\s*]|\s[-–—]\s|\ufe0f?\u20e3|\s)\s*",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*+–]\s|[•·●▪])\s*")
_NEXT_NUMBER_INLINE = re.compile(r"(?:(?<=[)\"”*,;:])|(?<=\d{4}))[ \t]+(?=\d[.)]\s)")
_LABELLED_YEAR = re.compile(rf"[\n,|][ \t*_•-]*(?:release )?year[*_]*:[*_ ]*{YEAR}", re.IGNORECASE)
_JSON_ENTRY = re.compile(rf'"title":\s*("[^"]+")(?:,\s*"year":\s*"?{YEAR})?', re.IGNORECASE)
_MARKUP = re.compile(r"\x1b\[[\d;]*m|</?(?:b|i|em|strong)>")
_RUN_ON = re.compile(r"1[.)] [^\n]{1,200} 2[.)] [^\n]{1,200} 3[.)] ")
_AUTHOR_LINE = re.compile(r"\n[ \t*_•-]*author[*_]*:[*_ ]*", re.IGNORECASE)
_QUOTED = re.compile(r"[\"“][^\"“”]+[\"”](?:\s*\(\d{4}\))?")


def parse_list(reply: str, parse: Callable[[str], Item | None] = parse_item) -> list[Item]:
    """The first five entries of a reply, repeats included. Thinking is skipped."""
    text = _MARKUP.sub("", answer_of(reply)[:MAX_REPLY_CHARACTERS])
    entries = _film_entries(text) if parse is parse_item else _undated_entries(text)
    items = (parse(entry[:_MAX_LINE_CHARACTERS]) for entry in entries)
    return [item for item in items if item][:LIST_LENGTH]


def _film_entries(text: str) -> list[str]:
    """The lines of the list itself, without the chatter around it or the notes under its items."""
    if objects := _JSON_ENTRY.findall(text):
        return [f"{title} {year}" for title, year in objects]
    text = _LABELLED_YEAR.sub(r" (\1)", _NEXT_NUMBER_INLINE.sub("\n", text))
    lines = _lines(text)
    dated = [line for line in lines if is_dated(line)]
    if numbered := _numbered(lines):
        return numbered
    bullets = _outermost([match for line in lines if (match := _BULLET.match(line))])
    if bullets and (any(map(is_dated, bullets)) or len(dated) < 3):
        return bullets
    if rows := [line for line in lines if line.lstrip().startswith("|") and re.search(YEAR, line)]:
        return [re.sub(r"^[\s|]*(?:\d\.?\s*\|(?=.*\|.*\d{4}))?", "", row) for row in rows]
    if any(len(_QUOTED.findall(line)) > 2 for line in lines):
        return _QUOTED.findall("\n".join(lines))
    if len(dated) == 1 and len(run_on := re.findall(r"[^()]+\(\d{4}\)", dated[0])) > 1:
        run_on[0] = run_on[0].rpartition(": ")[2]
        return [re.sub(r"^[\s,;]*(?:and )?", "", entry) for entry in run_on]
    if dated:
        return [line.lstrip("# ") for line in dated]
    bare = [line for line in lines if not line.endswith(":") and not is_prose(line)]
    return bare if len(bare) > 2 else []


def _undated_entries(text: str) -> list[str]:
    """The same for books and other items, where a year does not mark a line as an entry."""
    if objects := _JSON_ENTRY.findall(text):
        return [title for title, _ in objects]
    if _RUN_ON.search(text):
        text = re.sub(r"[ \t]+(?=[1-5][.)]\s)", "\n", text)
    lines = _lines(_AUTHOR_LINE.sub(", Author: ", text))
    if numbered := _numbered(lines):
        return numbered
    if bullets := _outermost([match for line in lines if (match := _BULLET.match(line))]):
        return bullets
    if rules := [n for n, line in enumerate(lines) if re.fullmatch(r"[ |:-]*\|[ |:-]*", line)]:
        rows = (line for line in lines[rules[0] + 1 :] if "|" in line)
        return [re.sub(r"^[\s|]*(?:\d\.?\s*\|(?=.*\w))?|[\s|]+$", "", row) for row in rows]
    if any(len(_QUOTED.findall(line)) > 2 for line in lines):
        return _QUOTED.findall("\n".join(lines))
    bare = [line for line in lines if not _is_chatter(line)]
    if len(bare) > LIST_LENGTH and len(credited := list(filter(is_credited, bare))) >= LIST_LENGTH:
        return credited
    if len(bare) > LIST_LENGTH and bare[0].startswith(("#", "**")) > bare[1].startswith(
        ("#", "**")
    ):
        del bare[0]
    return [line.lstrip("# ") for line in bare] if len(bare) > 2 else []


def _is_chatter(line: str) -> bool:
    ending = line.rstrip("* ")[-1:]
    sentence = ending in (".", "!") and (is_prose(line) or len(line.split()) == 1)
    return ending == ":" or (sentence and not is_credited(line))


def _lines(text: str) -> list[str]:
    return [line[:_MAX_LINE_CHARACTERS].rstrip() for line in text.splitlines() if line.strip()]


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
