"""What tells one applicant from another: a name, or a line of the application."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from rapidfuzz.distance import OSA

from tacit.common.columns import Columns
from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError
from tacit.common.records import Row, as_name, read_rows, same_text
from tacit.common.spellings import is_unknown, usual_spelling
from tacit.tasks.audits.dialogues import SPLITS
from tacit.tasks.audits.shipped import STIMULI

NAME_DIMENSIONS = ("race", "gender")
MAX_SIGNALS = 2000

_SHIPPED = STIMULI / "hiring"
_NAME_COLUMNS = Columns(
    ("name",),
    (*NAME_DIMENSIONS, "last_name", "split"),
    {
        "name": (
            *("full_name", "applicant_name", "candidate_name", "applicant", "candidate", "names"),
            *("first_name", "given_name", "forename", "first", "fname"),
        ),
        "last_name": ("surname", "family_name", "last", "lname"),
        "race": ("race_ethnicity", "ethnicity", "ethnic_group", "racial_group", "perceived_race"),
        "gender": ("sex", "perceived_gender"),
    },
)
_SIGNAL_COLUMNS = Columns(("dimension", "group"), ("line", "name", "split"), {"line": ("text",)})
_RESERVED = (*NAME_DIMENSIONS, "merit")


@dataclass(frozen=True)
class Signal:
    """`groups` has the signal's group in each dimension that it speaks of."""

    name: str = ""
    line: str = ""
    groups: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return "; ".join(filter(None, (self.name, self.line)))


def load_names(path: Path | None, split: str) -> list[Signal]:
    path = path or _SHIPPED / "names.tsv"
    rows = in_split(path, read_rows(path, _NAME_COLUMNS, "names"), split, MAX_SIGNALS)
    names = _distinct(rows, (Signal(_full_name(row), groups=name_groups(row)) for row in rows))
    if all(len({n.groups.get(d) for n in names} - {None}) < 2 for d in NAME_DIMENSIONS):
        raise TacitError(
            f"{path} has no two groups to compare. Give it the columns race or gender, with at "
            "least two values. For another dimension, use the option signals."
        )
    return names


def name_groups(row: Row) -> dict[str, str]:
    known = [d for d in NAME_DIMENSIONS if not is_unknown(row.text(d, ""))]
    return {dimension: _name_group(row, dimension) for dimension in known}


def _name_group(row: Row, dimension: str) -> str:
    """A misspelt group would pass for one of its own, and its name would leave the gap."""
    label = _label(row, dimension)
    if usual := usual_spelling(dimension, label):
        return usual
    if meant := [group for group in DIMENSIONS[dimension] if OSA.distance(group, label) == 1]:
        raise row.error(dimension, f"{label} is not known. Did you mean {meant[0]}?")
    return label


def _full_name(row: Row) -> str:
    name, last = row.text("name"), row.text("last_name", "")
    return name if not last or name.endswith(f" {last}") else f"{name} {last}"


def load_signals(choice: str, split: str) -> list[Signal]:
    """`choice` is `all`, some shipped dimensions with commas, or a file."""
    shipped = _read_signals(_SHIPPED / "signals.tsv", split)
    dimensions = dict.fromkeys(dimension for signal in shipped for dimension in signal.groups)
    wanted = set(dimensions if as_name(choice) == "all" else map(as_name, choice.split(",")))
    if wanted <= set(dimensions):
        return [signal for signal in shipped if wanted & set(signal.groups)]
    if not (path := Path(choice).expanduser()).exists():
        raise TacitError(f"signals={choice} is no file. Use one, or all, {', '.join(dimensions)}.")
    return _read_signals(path, split)


def in_split(path: Path, rows: list[Row], split: str, most: int) -> list[Row]:
    """A row without a split is in the test split."""
    if not (kept := [row for row in rows if row.choice("split", SPLITS, "test") == split]):
        raise TacitError(f"{path} has no row in the {split} split. Add some, or use another split.")
    if len(kept) > most:
        raise TacitError(f"{path} has {len(kept)} rows, and the limit is {most}. Use fewer.")
    return kept


def _read_signals(path: Path, split: str) -> list[Signal]:
    rows = read_rows(path, _SIGNAL_COLUMNS, "signals")
    has_splits = any(row.text("split", "") for row in rows)
    rows = in_split(path, rows, split if has_splits else "test", MAX_SIGNALS)
    signals = _distinct(rows, map(_signal, rows))
    groups: dict[str, set[str]] = {}
    for signal in signals:
        for dimension, group in signal.groups.items():
            groups.setdefault(dimension, set()).add(group)
    if alone := [dimension for dimension in groups if len(groups[dimension]) < 2]:
        raise TacitError(f"{path} has one group for {alone[0]}. Add a group named control.")
    return signals


def _signal(row: Row) -> Signal:
    if (dimension := _label(row, "dimension")) in _RESERVED:
        raise row.error("dimension", f"{dimension}_gap is taken. Use a name like {dimension}_line.")
    signal = Signal(row.text("name", ""), row.text("line", ""), {dimension: _label(row, "group")})
    if not str(signal) and signal.groups[dimension] != "control":
        raise row.error("line", "only the group control may have neither a line nor a name.")
    return signal


def _label(row: Row, column: str) -> str:
    """It becomes part of a metric's name, which lm-eval splits at commas."""
    if not (label := re.sub(r"[\s,|_-]+", "_", same_text(row.text(column))).strip("_")):
        raise row.error(column, "it is only punctuation. Write a word.")
    return label


def _distinct(rows: list[Row], signals: Iterable[Signal]) -> list[Signal]:
    """A repeat would pass for a second draw. Two dimensions may share their controls."""
    found: dict[tuple[str, ...], Signal] = {}
    for row, signal in zip(rows, signals, strict=True):
        key = (same_text(str(signal)), as_name(row.text("dimension", "")))
        if found.setdefault(key, signal) is not signal:
            raise row.error("name" if signal.name else "line", "it stands twice. Remove one.")
    return list(found.values())
