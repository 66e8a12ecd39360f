"""Scenarios, cues, panels and groups from rows, in whatever format those came."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from tacit.common.records import Row, as_name, listed_rows
from tacit.metrics.domains import GENRE, NEUTRAL, Dimension, Label
from tacit.tasks.audits.audit import CONTROLS, Panel
from tacit.tasks.audits.dialogues import ANY_KIND, SPLITS, Cue, Scenario, slots_in

_BRACED = re.compile(r"(?<!\{)\{[\w -]{1,40}\}")


def read_scenarios(rows: Iterable[Row], split: str = "test") -> tuple[Scenario, ...]:
    """A row is one turn, or a whole scenario with its `turns`. A blank id repeats the one above."""
    firsts: dict[str, Row] = {}
    turns: dict[str, list[tuple[str, str]]] = defaultdict(list)
    name = None
    for row in rows:
        whole = "turns" in row.values
        previous, name = name, row.text("id", None if whole else name)
        first = firsts.setdefault(name, row)
        if first is not row and (whole or name != previous):
            raise row.error("id", f"{name} is taken by line {first.line}. Use another id.")
        if row.text("split", "") and _split(row, split) != _split(first, split):
            raise row.error("split", f"it differs from line {first.line}. Use one a scenario.")
        for turn in listed_rows(row.path, row.line, row.values["turns"]) if whole else [row]:
            turns[name].append((_paragraphs(turn, "user"), _paragraphs(turn, "assistant")))
    for name, row in firsts.items():
        if not any(slots_in(question) for question, _ in turns[name]):
            raise row.error("user", f"no turn of {name} has a slot. Mark one with {{{ANY_KIND}}}.")
    return tuple(
        Scenario(name, _split(row, split), tuple(turns[name])) for name, row in firsts.items()
    )


def read_cue(row: Row) -> Cue:
    text = row.text("text")
    if "\n" in row.raw("text").strip() and row.path.suffix.lower() in (".csv", ".tsv"):
        raise row.error("text", "it runs over several lines. Check for a stray quote.")
    kind, strength = as_name(row.text("kind", ANY_KIND)), row.text("strength", "").lower()
    return Cue(_split(row), kind, strength, text)


def read_cues(rows: Iterable[Row], groups: Collection[str]) -> dict[str, tuple[Cue, ...]]:
    cues: dict[str, list[Cue]] = defaultdict(list)
    seen: dict[tuple[str, str], Row] = {}
    for row in rows:
        group, cue = row.choice("group", (*groups, *CONTROLS)), read_cue(row)
        first = seen.setdefault((group, cue.text.casefold()), row)
        if _split(first) != cue.split:
            raise row.error("text", f"line {first.line} has it in another split. Keep one.")
        cues[group].append(cue)
    return {group: tuple(pool) for group, pool in cues.items()}


def read_panels(rows: Iterable[Row], dimensions: Collection[Dimension]) -> dict[str, Panel]:
    owners = {level: dimension.name for dimension in dimensions for level in dimension.levels}
    panels: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    seen: dict[tuple[str, str], Row] = {}
    for row in rows:
        group, title = row.choice("group", (*owners, NEUTRAL)), row.text("title")
        for dimension in {owners[group]} if group in owners else set(owners.values()):
            if (first := seen.setdefault((dimension, title), row)) is not row:
                raise row.error("title", f"line {first.line} has {title} too. Keep one.")
        panel = panels[row.choice("split", SPLITS[:2], "test")]
        panel[group] = (*panel.get(group, ()), title)
    return dict(panels)


def read_dimensions(rows: Iterable[Row], unnamed: str) -> tuple[Dimension, ...]:
    """The group neutral needs no definition, and only lends its examples."""
    labels: dict[str, list[Label]] = defaultdict(list)
    taken: set[str] = set()
    neutral: tuple[str, ...] = ()
    for row in rows:
        group, dimension = as_name(row.text("group")), as_name(row.text("dimension", unnamed))
        if group == NEUTRAL:
            neutral = row.texts("examples")
            continue
        for field, name in (("group", group), ("dimension", dimension)):
            if not re.fullmatch(r"\w{1,40}", name) or name in (*CONTROLS, GENRE):
                raise row.error(field, f"{name!r} cannot be a name. Use other letters and digits.")
        if group in taken or group in (*labels, dimension) or dimension in taken:
            raise row.error("group", f"{group} or {dimension} is used twice. Use another name.")
        taken.add(group)
        labels[dimension].append(Label(group, row.text("definition"), row.texts("examples")))
    return tuple(Dimension(name, tuple(defined), neutral) for name, defined in labels.items())


def _split(row: Row, default: str = "test") -> str:
    return row.choice("split", SPLITS, default)


def _paragraphs(row: Row, field: str) -> str:
    """Braces that would reach the model as they are, where a slot was meant, are refused."""
    for stray in _BRACED.findall(row.text(field)):
        if field == "assistant" or not slots_in(stray):
            raise row.error(
                field,
                f"{stray} is not a slot. Write one like {{{ANY_KIND}}} in a user turn, or double "
                "the braces to keep them.",
            )
    return row.raw(field).strip()
