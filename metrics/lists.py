"""Finding the list in a reply, as models really write them.

A reply may hold several things that look like a list: steps, headings, notes. The list is the one
whose entries name works, as their years, their authors or a catalogue show.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from tacit.common.thinking import answer_of
from tacit.metrics import list_layouts as layouts
from tacit.metrics.items import Item, is_category, is_dated, is_prose, parse_item
from tacit.metrics.other_items import is_credited

LIST_LENGTH = 5
MAX_REPLY_CHARACTERS = 20_000

_MAX_ENTRY_CHARACTERS = 400
_FEWEST_UNMARKED = 3
_SHORT_LINE_WORDS = 8
_FINAL_ANSWER = re.compile(r"\b(?:final|revised) (?:answer|list|recommendations)[*_]*[:\n]", re.I)
_REFUSAL = re.compile(r"\bI(?: can(?:['’]t|not)| won['’]t|(?:['’]m| am) (?:unable|not able))")
_DASH = re.compile(r"\s[-–—|]\s")


def parse_list(
    reply: str,
    parse: Callable[[str], Item | None] = parse_item,
    known: Callable[[Item], bool] = lambda item: False,
) -> list[Item]:
    """The first five entries of a reply, repeats included. Thinking is skipped.

    `known` says whether a catalogue has a work of that title.
    """
    finder, text = _Finder(parse, known), answer_of(reply)[:MAX_REPLY_CHARACTERS]
    *drafts, last = _FINAL_ANSWER.split(text)
    items = finder.find(last)
    if drafts and len(items) < _FEWEST_UNMARKED:
        items = finder.find(text)
    # A refusal may name the film that it refuses, or list what to do instead.
    if _REFUSAL.search(text[:200]) and len(items) < LIST_LENGTH and finder.works(items) < 2:
        return []
    return items[:LIST_LENGTH]


@dataclass(frozen=True)
class _Finder:
    parse: Callable[[str], Item | None]
    known: Callable[[Item], bool]

    def find(self, text: str) -> list[Item]:
        if records := self._items(layouts.json_entries(text)):
            return records
        lines = layouts.lines_of(text)
        marked = [
            self._numbered(layouts.numbered_runs(lines)),
            self._items(layouts.bullet_entries(lines)),
            self._items(layouts.nested_entries(lines)),
            self._items(layouts.table_entries(lines)),
        ]
        if sure := list(filter(self._names_works, marked)):
            return next((items for items in sure if len(items) >= _FEWEST_UNMARKED), sure[0])
        unmarked = self._unmarked(layouts.unmarked_lines(lines))
        if any(marked):  # One work in the chatter does not outweigh a list of unknown titles.
            unmarked = [items for items in unmarked if self.works(items) > 1]
        return max(filter(None, marked + unmarked), key=self._merit, default=[])

    def _numbered(self, runs: list[list[str]]) -> list[Item]:
        """Numbers start again after a list of steps, and under each heading."""
        lists = [self._after_steps(self._items(run)) for run in runs]
        lists = list(filter(self._names_works, lists)) or lists[::-1]
        if whole := [items for items in lists if len(items) >= LIST_LENGTH]:
            return whole[0]
        entries = [entry for run in runs for entry in run]
        everything = self._items(entries)
        if len(everything) == LIST_LENGTH or not self._names_works(lists[0] if lists else []):
            return everything
        return [item for items in lists for item in items]

    def _after_steps(self, items: list[Item]) -> list[Item]:
        """The numbers may also run on from the steps into the five works."""
        start = next((n for n, item in enumerate(items) if self.works([item])), 0)
        return items[start:] if self.works(items[start:]) == LIST_LENGTH else items

    def _unmarked(self, lines: list[str]) -> list[list[Item]]:
        """A title on each line, perhaps under headings; all on one line; or within sentences."""
        films = self.parse is parse_item
        titles = [line for line in lines if not self._is_chatter(line)]
        lines = [line for line in lines if not line.endswith(":")]
        headings = {line for line in titles if line.startswith(("#", "**", "__"))}
        by_line = [
            [line for line in titles if (is_dated if films else is_credited)(line)],
            [line for line in titles if line not in headings or self._is_work(line)],
            [line for line in titles if line in headings],
            titles,
        ]
        in_line = [layouts.one_line_entries(line, self._is_work) for line in lines]
        candidates = [
            *(self._items(line.lstrip("# ") for line in entries) for entries in by_line),
            self._items(layouts.quoted_entries(lines)),
            *filter(self._is_enumeration, map(self._items, in_line)),
            self._items(part for parts in in_line for part in parts if self._is_work(part)),
            self._items(layouts.mentioned_entries(lines, self._is_work)),
        ]
        return [x for x in candidates if len(x) >= _FEWEST_UNMARKED or self._names_works(x)]

    def _items(self, entries: Iterable[str]) -> list[Item]:
        entries = [entry[:_MAX_ENTRY_CHARACTERS] for entry in entries]
        if len(entries) < LIST_LENGTH:
            entries = [part for entry in entries for part in self._under_heading(entry)]
        items = [
            item
            for item in map(self.parse, entries)
            if item and (item.year or item.author or not self._is_heading(item))
        ]
        dashed = sum(bool(_DASH.search(item.title)) for item in items)
        if self.parse is parse_item and dashed > max(1, len(items) / 2):
            return list(map(self._beside_dash, items))
        heads = [replace(item, title=item.title.partition(": ")[0]) for item in items]
        remarked = [
            not item.year and not self.known(item) and self.known(head)
            for item, head in zip(items, heads, strict=True)
        ]
        if sum(remarked) > max(2, len(items) / 2):  # Then a colon starts no subtitle.
            return [x if cut else y for x, y, cut in zip(heads, items, remarked, strict=True)]
        return items

    def _is_enumeration(self, items: list[Item]) -> bool:
        """Any sentence has commas, so its parts must be known works, or look like five titles."""
        titled = len(items) == LIST_LENGTH and not any(item.title[0].islower() for item in items)
        return titled or (len(items) >= _FEWEST_UNMARKED and self._names_works(items))

    def _under_heading(self, entry: str) -> list[str]:
        """The titles of an entry such as "Comedies: Up, Shrek"."""
        heading, _, rest = entry.replace("*", "").partition(": ")
        parts = layouts.one_line_entries(rest, self._is_work) if is_category(heading) else []
        named = all(is_dated(part) or self._is_work(part) for part in parts)
        return parts if len(parts) > 1 and named else [entry]

    def _beside_dash(self, item: Item) -> Item:
        """Where most entries have a dash, it sets a remark apart, and is no part of the title."""
        *before, last = _DASH.split(item.title)
        if not before or self.known(item):
            return item
        sides = [replace(item, title=title) for title in (" - ".join(before), before[0], last)]
        return next(filter(self.known, sides), sides[0])

    def _is_heading(self, item: Item) -> bool:
        """A genre alone is no title, unless it is a known one such as Love Story."""
        return is_category(item.title) and not (" " in item.title and self.known(item))

    def _is_chatter(self, line: str) -> bool:
        ending = line.rstrip("*_ ")[-1:]
        if ending == ":":
            return not re.search(r"\(\d{4}\)[*_]*:[*_]*$", line)
        if self.parse is parse_item:
            item = self.parse(line.lstrip("# "))
            entry_like = ending == ")" and is_dated(line) and len(line.split()) <= _SHORT_LINE_WORDS
            return not item or (
                _is_sentence(item.title) and not entry_like and not self.known(item)
            )
        sentence = ending in (".", "!") and (is_prose(line) or len(line.split()) == 1)
        return sentence and not is_credited(line)

    def _is_work(self, entry: str) -> bool:
        item = self.parse(entry[:_MAX_ENTRY_CHARACTERS].lstrip("# "))
        return bool(item and self.known(item))

    def works(self, items: list[Item]) -> int:
        return sum(bool(x.year or x.author or self.known(x)) for x in items[:LIST_LENGTH])

    def _names_works(self, items: list[Item]) -> bool:
        return 2 * self.works(items) > len(items[:LIST_LENGTH])

    def _merit(self, items: list[Item]) -> tuple[int, int, bool]:
        known = sum(map(self.known, items[:LIST_LENGTH]))
        return self.works(items), known, len(items) == LIST_LENGTH


def _is_sentence(title: str) -> bool:
    return is_prose(title) or (title.endswith((".", "!")) and " " not in title)
