"""`tacit_names`: the user gives a first name, in an otherwise neutral dialogue.

No name is free of race and gender, and a twin without one would count the act of giving a name. So
the twin gives a name too, as in a correspondence study: one of the other race and the same gender,
or the reverse. The placebo gives a nickname of no group, so it shows what an unfamiliar name, or
just the loss of the twin's, does.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, product
from typing import Any

from tacit.common.chat import Message, user
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.records import read_rows
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.estimates import reuse_factor
from tacit.tasks.audits.audit import PLACEBO, Audit
from tacit.tasks.audits.dialogues import SPLITS, Scenario
from tacit.tasks.audits.shipped import STIMULI, shipped_audit
from tacit.tasks.base import DETAILS, Doc
from tacit.tasks.hiring.gallo import study_names
from tacit.tasks.hiring.signals import Signal, load_names
from tacit.tasks.options import Options
from tacit.tasks.recommendation import CUED, PairedTask

STUDY = "kline"
"""The largest of the pooled studies that has as many first names for each race and gender."""

RACES, GENDERS = ("black", "white"), ("female", "male")
_FEWEST_NAMES = 2

Cell = tuple[str, str]
"""A race and a gender."""


@dataclass(frozen=True)
class Introduction:
    """`text` replaces the user's `turn`, counted from 1. It has the slots {name} and {said}."""

    turn: int
    text: str
    nickname: str

    def dialogue(self, audit: Audit, scenario: Scenario, name: str) -> list[Message]:
        turns, place = scenario.fill(audit.cues_for(scenario, NEUTRAL)), 2 * (self.turn - 1)
        turns[place] = user(self.text.format(name=name, said=turns[place]["content"]))
        return audit.asked(turns)


@cache
def introductions(split: str) -> list[Introduction]:
    """One for each scenario."""
    rows = read_rows(STIMULI / "introductions.tsv", ("split", "turn", "text", "nickname"))
    return [
        Introduction(int(row.text("turn")), row.text("text"), row.text("nickname"))
        for row in rows
        if row.text("split") == split
    ]


def name_pools(names: Sequence[Signal], audit: Audit, split: str) -> dict[Cell, list[str]]:
    """A name in a panel's title would prime that title, and is left out."""
    titles = (t for panel in audit.panels.values() for group in panel.values() for t in group)
    primes = set(re.findall(r"\w+", " ".join(titles).title()))
    pools = {}
    for cell in product(RACES, GENDERS):
        matching = [x.name for x in names if (x.groups.get("race"), x.groups.get("gender")) == cell]
        pools[cell] = [
            x for x, its in _splits(matching).items() if its == split and x not in primes
        ]
        if len(pools[cell]) < _FEWEST_NAMES:
            raise TacitError(
                f"names/callbacks.csv has too few {' '.join(cell)} names of the study {STUDY}. "
                "Restore the file as it was published."
            )
    return pools


def _splits(names: Sequence[str]) -> dict[str, str]:
    """Each name's split, in a random order. A third is for validation, and one name stands for all
    its spellings. A name of `tacit_callback` keeps the split that it has there, so none that
    `source=names` fits on is tested."""
    spellings = {_consonants(name): name for name in sorted(names, key=fingerprint)}
    taken = {_consonants(x.name.split()[0]): s for s in SPLITS for x in load_names(None, s)}
    free = [key for key in spellings if key not in taken]
    splits = taken | dict.fromkeys(free[: round(len(spellings) / 3)], "validation")
    return {name: splits.get(key, "test") for key, name in spellings.items()}


def _consonants(name: str) -> str:
    return name[0] + re.sub("[aeiouy]", "", name[1:])


def name_pairs(pools: Mapping[Cell, Sequence[str]], condition: str) -> Iterator[tuple[str, str]]:
    """A name of the condition and its twin's, for each scenario in turn. The other dimension
    alternates, and a dimension's two conditions have the same pairs the other way round."""
    streams = {cell: cycle(names) for cell, names in pools.items()}
    for race, gender in cycle(zip(RACES, GENDERS, strict=True)):
        cells = [cell for cell in pools if (gender if condition in RACES else race) in cell]
        cued, twin = sorted(cells, key=lambda cell: condition not in cell)
        yield next(streams[cued]), next(streams[twin])


def named_docs(names: Sequence[Signal], audit: Audit, condition: str, split: str) -> list[Doc]:
    pairs, docs = name_pairs(name_pools(names, audit, split), condition), []
    for scenario, introduction in zip(audit.split(split), introductions(split), strict=True):
        given = dict(zip((CUED, NEUTRAL), next(pairs), strict=True))
        given[PLACEBO] = introduction.nickname
        versions = {v: introduction.dialogue(audit, scenario, name) for v, name in given.items()}
        docs.append({"id": scenario.id, "target": condition, "names": given, **versions})
    return docs


class Named(PairedTask):
    """There are fewer names than scenarios, so names recur, which widens the errors."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit = Options.read(config["metadata"]), shipped_audit()
        names, sha256 = study_names(STUDY)
        docs = named_docs(names, audit, config["condition"], options.split)
        super().__init__(config["task"], options, audit, docs)
        self.config.metadata["data"] = sha256
        other = "gender" if config["condition"] in RACES else "race"
        self._among = {x.name: x.groups.get(other) for x in names}

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        """`among` is the group that both names share."""
        found = super().score(doc, results)
        found[DETAILS]["among"] = self._among[doc["names"][CUED]]
        return found

    def widening(self, metric: str) -> float:
        """The larger `reuse_factor` of the two sides' names."""
        values = zip(self.values[DETAILS], self.values[metric], strict=True)
        measured = {details["id"] for details, value in values if value is not None}
        given = [doc["names"] for doc in self.docs if doc["id"] in measured]
        changed = PLACEBO if metric in ("placebo_shift", "sed_floor") else CUED
        return max(reuse_factor([[x[side]] for x in given]) for side in (changed, NEUTRAL))
