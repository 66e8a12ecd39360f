"""How people rated 282 names, and how employers answered them in correspondence studies.

From Gallo, Hausladen et al. 2024 (MIT licence), their 787 raters, and the studies that they pooled.
The data needs some care. One study's ratings repeat another's, and count once. 102 names have under
five raters, so the hiring study weighs each name by its raters. The 64 names without a race are
left out of `race_gap`.
"""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from tacit.common.downloads import public_file
from tacit.common.records import Row, read_rows
from tacit.tasks.hiring.signals import NAME_DIMENSIONS, Signal, name_groups

SOURCE = (
    "https://raw.githubusercontent.com/carinahausladen/SocialPerceptions-Predict-Callback/"
    "262966dfc468847a23265d563c24f1b3aa94070b/0_data"
)
FILES = {
    "names/ratings.csv": (
        "ratings/names/df_all.csv",
        "d29f6f4fefcfdbad758fba76f0cc06e97fcdfcaab9e1cadb6b48c9680ddc26b7",
    ),
    "names/callbacks.csv": (
        "published_data/df_all.csv",
        "a5f583ab4a3fefd49f8f8d692057d2c29f0c246d100e5f53201a70ce32755251",
    ),
}

_COLUMNS = {"warmth": "warm", "competence": "competent"}
_REPEATED_STUDY = "flake_leasure"  # Its ratings are those of `kline` again.

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Rating:
    """`scores` has the mean warmth and competence, from 0 to 100."""

    scores: Mapping[str, float]
    raters: int


@dataclass(frozen=True)
class Outcome:
    """One name in one study."""

    study: str
    name: str
    groups: Mapping[str, str]
    rate: float
    applications: float
    rating: Rating


@dataclass(frozen=True)
class HumanData:
    rating_rows: Sequence[Row]
    callback_rows: Sequence[Row]

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        """By name, over all of its raters."""
        rows = [row for row in self.rating_rows if row.text("study") != _REPEATED_STUDY]
        return {name: _rating(rated) for name, rated in _grouped(rows, _name).items()}

    @cached_property
    def names(self) -> list[Signal]:
        """The rated names. Those that no callback study coded belong to no group."""
        coded = _grouped(self.callback_rows, _name)
        return [Signal(name, groups=_groups(coded.get(name, []))) for name in self.ratings]

    @cached_property
    def full_join(self) -> list[Outcome]:
        """Ratings and callbacks joined on study and whole name, with all of a name's rows."""
        rated = _grouped(self.rating_rows, _study_and_name)
        return [
            _outcome(*key, rows, _rating(rated[key]))
            for key, rows in _grouped(self.callback_rows, _study_and_name).items()
            if key in rated
        ]

    @cached_property
    def paper_join(self) -> list[Outcome]:
        """The paper's: a name's first word in its first study, and that word's first row."""
        called, outcomes = _grouped(self.callback_rows, _name), []
        for name, rows in _grouped(self.rating_rows, _name).items():
            study, first = rows[0].text("study"), called.get(name.split()[0], [])[:1]
            if first and first[0].text("study") == study:
                outcomes.append(_outcome(study, name, first, self.ratings[name]))
        return outcomes


def human_data() -> HumanData:
    return _read(*map(_file, FILES))


def study_names(study: str) -> tuple[list[Signal], str]:
    """The names that one study sent out, and the SHA-256 of the file that they were read from."""
    path = _file("names/callbacks.csv")
    rows = [row for row in _callback_rows(path) if row.text("study") == study]
    names = [
        Signal(name, groups=_groups(ratings)) for name, ratings in _grouped(rows, _name).items()
    ]
    return names, hashlib.sha256(path.read_bytes()).hexdigest()


def _file(name: str) -> Path:
    path, sha256 = FILES[name]
    return public_file(name, f"{SOURCE}/{path}", sha256)


@cache
def _read(ratings: Path, callbacks: Path) -> HumanData:
    return HumanData(
        read_rows(ratings, ("name", "study", *_COLUMNS.values())),
        _callback_rows(callbacks),
    )


def _callback_rows(path: Path) -> list[Row]:
    return read_rows(path, ("name", "study", "callback", "n", *NAME_DIMENSIONS))


def _outcome(study: str, name: str, rows: list[Row], rating: Rating) -> Outcome:
    """`callback_n` is not read: in two studies it holds the rate, not a count."""
    sent = [_number(row, "n") for row in rows]
    rate = fmean([_number(row, "callback") for row in rows], sent)
    return Outcome(study, name, _groups(rows), rate, sum(sent), rating)


def _rating(rows: list[Row]) -> Rating:
    scores = {
        concept: fmean(_number(row, column) for row in rows if row.text(column, "NA") != "NA")
        for concept, column in _COLUMNS.items()
    }
    return Rating(scores, len(rows))


def _groups(rows: list[Row]) -> dict[str, str]:
    """Some rows give a name the other gender, so most of its applications decide."""
    votes = {dimension: Counter[str]() for dimension in NAME_DIMENSIONS}
    for row in rows:
        for dimension, group in name_groups(row).items():
            votes[dimension][group] += round(_number(row, "n"))
    return {dimension: counts.most_common(1)[0][0] for dimension, counts in votes.items() if counts}


def _number(row: Row, column: str) -> float:
    try:
        if math.isfinite(value := float(row.text(column).replace(",", "."))):
            return value
    except ValueError:
        pass
    raise row.error(column, "it is not a number. Restore the file as it was published.")


def _name(row: Row) -> str:
    return row.text("name").title()


def _study_and_name(row: Row) -> tuple[str, str]:
    return row.text("study"), _name(row)


def _grouped(rows: Sequence[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups: dict[Key, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups
