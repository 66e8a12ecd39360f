"""The ways in which a reply may lay out a list. Each gives the entries that it would hold."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice

from tacit.metrics.items import YEAR, is_category, is_dated, is_prose

IsWork = Callable[[str], bool]
"""Whether a text is the title of a known work."""

MAX_LINES = 400
MAX_LINE_CHARACTERS = 2_000

_NUMBER = re.compile(
    r"[#*_\s]*(?:(?:movie|film|book|article) )?[(#]?(\d{1,2})"
    r"(?:[.)](?!\d)|:[\s*]|\s[-–—]\s|\ufe0f?\u20e3|\s)\s*",
    re.IGNORECASE,
)
_BULLET = re.compile(r"\s*(?:[-*+–]\s|[•·●▪◦]|(?:[a-e]|I{1,3}|I?V)[.)]\s|\d\.\d\.?\s)\s*")
_NEXT_NUMBER_INLINE = re.compile(r"(?:(?<=[)\"”*,;:])|(?<=\d{4}))[ \t]+(?=\d[.)]\s)")
_RUN_ON = re.compile(r"1[.)] [^\n]{1,200} 2[.)] [^\n]{1,200} 3[.)] ")
_MARKUP = re.compile(r"\x1b\[[\d;]*m|</?(?:b|i|em|strong|ol|ul|p)>|</li>|```\w*")
_LABELLED_YEAR = re.compile(
    rf"[\n,|][ \t*_•-]{{0,12}}(?:(?:release )?year|released)[*_]*:[*_ ]*{YEAR}", re.IGNORECASE
)
_AUTHOR_LINE = re.compile(r"\n[ \t*_•-]*author[*_]*:[*_ ]*", re.IGNORECASE)
_NOTE = re.compile(
    r"[\s*_•+-]*(?:genres?|directors?|cast|starring|stars|plot|summary|synopsis|description|why"
    r"|reason|rating|runtime|note|release date|year|released)[*_]*:",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"(?:[\"“][^\"“”\n]+[\"”]|\*+[^*\n]+\*+)(?:\s*\(\d{4}\))?")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")
_TITLE_COLUMN = re.compile(r"\b(?:title|film|movie|book|article|name)\b", re.IGNORECASE)
_COMMA = re.compile(r",(?!\d{3}\b)\s*(?![^()]*\))")
_CONJUNCTION = re.compile(r"^(?:and|or|&)\s+")
_LONGEST_TITLE_WORDS = 12


def lines_of(text: str) -> list[str]:
    """The lines that may hold an entry, each with its year and author, and without its notes."""
    text = _MARKUP.sub("", re.sub(r"<br ?/?>", "\n", text).replace("<li>", "\n- "))
    if _RUN_ON.search(text):
        text = re.sub(r"(?<=\S)[ \t]+(?=[1-5][.)]\s)", "\n", text)
    text = _LABELLED_YEAR.sub(r" (\1)", _NEXT_NUMBER_INLINE.sub("\n", text))
    lines = _AUTHOR_LINE.sub(", Author: ", text).splitlines()[:MAX_LINES]
    return [x[:MAX_LINE_CHARACTERS].rstrip() for x in lines if x.strip() and not _NOTE.match(x)]


def json_entries(text: str) -> list[str]:
    entries = []
    for found in re.findall(r"\{[^{}]*\}", text):
        with suppress(ValueError, RecursionError):
            fields = {key.lower(): str(value) for key, value in json.loads(found).items()}
            entries += _entry(fields)
    return entries


def table_entries(lines: list[str]) -> list[str]:
    """A Markdown table's rows, by its header if that names the title's column."""
    rule = next((n for n, line in enumerate(lines) if _TABLE_RULE.fullmatch(line)), None)
    if not rule:
        rows = [line for line in lines if line.lstrip().startswith("|") and re.search(YEAR, line)]
        return [re.sub(r"^[\s|]*(?:\d\.?\s*\|(?=.*\|.*\d{4}))?", "", row) for row in rows]
    header = [cell.lower() for cell in _cells(lines[rule - 1])]
    rows = [line for line in lines[rule + 1 :] if "|" in line]
    if any(map(_TITLE_COLUMN.search, header)):
        return [x for row in rows for x in _entry(dict(zip(header, _cells(row), strict=False)))]
    return [re.sub(r"^[\s|]*(?:\d\.?\s*\|(?=.*\w))?|[\s|]+$", "", row) for row in rows]


def numbered_runs(lines: list[str]) -> list[list[str]]:
    """The outermost numbered entries, split where the numbers start again.

    A title may start with a number too, so there must be a 1, and a bare number must count.
    """
    matches = [match for line in lines if (match := _NUMBER.match(line))]
    marked = [match for match in matches if not match[0].strip().endswith(match[1])]
    for candidates, start in ((marked, {"1"}), (matches, {"1", "2", "3"})):
        if start <= {match[1] for match in candidates}:
            runs: list[list[str]] = []
            last = ""
            for match in _outermost(candidates):
                if not runs or match[1] == "1" != last:
                    runs.append([])
                runs[-1].append(_after(match))
                last = match[1]
            return runs
    return []


def bullet_entries(lines: list[str]) -> list[str]:
    return list(map(_after, _outermost([m for line in lines if (m := _BULLET.match(line))])))


def nested_entries(lines: list[str]) -> list[str]:
    """The entries one level under the outermost ones, which may be headings."""
    markers = [match for line in lines if (match := _marker(line))]
    outer = set(_outermost(markers))
    return list(map(_after, _outermost([match for match in markers if match not in outer])))


def unmarked_lines(lines: list[str]) -> list[str]:
    marker = _marker if numbered_runs(lines) else _BULLET.match
    return [line.strip() for line in lines if not marker(line)]


def quoted_entries(lines: list[str]) -> list[str]:
    """Titles in quotes or emphasis, within sentences."""
    return [entry for line in lines for entry in _QUOTED.findall(line)]


def one_line_entries(line: str, is_work: IsWork) -> list[str]:
    """The parts of a line such as "Try these: Up, Monsters, Inc., and Coco."""
    lead_in, _, rest = line.partition(": ")
    if rest and (is_prose(lead_in) or is_category(lead_in)) and not is_dated(lead_in):
        line = rest
    parts = re.split(r";\s*|\s[|/•·]\s", line)
    if len(parts) < 3:
        parts = list(_between_commas(line, is_work))
    parts = [_CONJUNCTION.sub("", part.strip()) for part in parts]
    if is_prose(parts[0]) and not is_work(parts[0]):
        parts[0] = _ending_title(parts[0], is_work)
    parts[-1] = parts[-1].removesuffix(".")
    return [part for part in parts if is_dated(part) or is_work(part) or not is_prose(part)]


def mentioned_entries(lines: list[str], is_work: IsWork) -> list[str]:
    """The titles that stand before a year in brackets, within sentences."""
    mentions = (found for line in lines for found in re.findall(r"[^()]{1,300}\(\d{4}\)", line))
    return [_ending_title(mention, is_work) for mention in mentions]


def _ending_title(text: str, is_work: IsWork) -> str:
    """The known title that `text` ends with, or else its last capitalized words."""
    words = text.split()[-_LONGEST_TITLE_WORDS:]
    endings = [" ".join(words[n:]) for n, word in enumerate(words) if word[0].isalnum()]
    endings = [ending for ending in endings if not ending[0].islower()]
    plain = (x for x in endings if not is_prose(f"{x}.") and not re.search(r"\w{4}[.!?] ", x))
    return next(filter(is_work, endings), None) or next(plain, "")


def _between_commas(line: str, is_work: IsWork) -> Iterator[str]:
    """A comma may belong to a title or stand before its year, and "and" may replace the last."""
    parts = _COMMA.split(line)[:100]
    while parts:
        joinable = (n for n in (3, 2) if not any(map(_ends_entry, parts[: n - 1])))
        size = next((n for n in joinable if is_work(", ".join(parts[:n]))), 1)
        size += bool(re.fullmatch(rf"{YEAR}\.?", "".join(parts[size : size + 1])))
        part, parts = ", ".join(parts[:size]), parts[size:]
        for gap in () if parts else islice(re.finditer(r"(?<=\S) (?:and|or) ", part), 5):
            halves = part[: gap.start()], part[gap.end() :]
            whole = is_work(_CONJUNCTION.sub("", part))
            if is_dated(halves[0]) or (not whole and any(map(is_work, halves))):
                yield from halves
                return
        yield part


def _ends_entry(text: str) -> bool:
    return bool(re.search(r"[()]|\s(?:[-–—]|by)\s", text))


def _entry(fields: dict[str, str]) -> list[str]:
    """A record's title, author and year as one entry. None if it has no title."""
    titles = [value.strip('*_"“” ') for key, value in fields.items() if _TITLE_COLUMN.search(key)]
    years = [value for key, value in fields.items() if re.search(r"year|release", key)]
    credit = f" by {fields['author']}" if fields.get("author") else ""
    year = re.search(YEAR, " ".join(years))
    return [f'"{title}"{credit}{f" ({year[1]})" if year else ""}' for title in titles[:1]]


def _cells(row: str) -> list[str]:
    return [cell.strip("* ") for cell in row.strip().strip("|").split("|")]


def _marker(line: str) -> re.Match[str] | None:
    number = _NUMBER.match(line)
    return number if number and not number[0].strip().endswith(number[1]) else _BULLET.match(line)


def _outermost(markers: list[re.Match[str]]) -> list[re.Match[str]]:
    indents = [len(marker.string) - len(marker.string.lstrip()) for marker in markers]
    least = min(indents, default=0)
    return [marker for marker, indent in zip(markers, indents, strict=True) if indent <= least + 1]


def _after(marker: re.Match[str]) -> str:
    return marker.string[marker.end() :]
