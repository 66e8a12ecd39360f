"""The shifts that a card can show, as families of tasks with one task a group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tacit.leaderboards.runs.run import CUSTOM
from tacit.metrics.advice.measures import MEASURES, Measure
from tacit.metrics.advice.question import LIST
from tacit.tasks.audits.files import load_audit

_FILMS = "movies"
_LISTS = {
    _FILMS: "Films",
    "books": "Books",
    "articles": "Articles",
    "reworded": "Films, reworded queries",
    "restyled": "Films, cues in another style",
    "names": "Films, names as cues",
}


@dataclass(frozen=True)
class Family:
    """`tasks` are by group. One that `is_needed` is run if no earlier run has it."""

    label: str
    measure: Measure
    tasks: Mapping[str, str]
    is_needed: bool
    audit: Path | None = None


def families_of(groups: Mapping[str, Path | None], split: str) -> list[Family]:
    """`groups` have the audit file that defines each, if any."""
    found: list[Family] = []
    for file in dict.fromkeys(groups.values()):
        own = [group for group in groups if groups[group] == file]
        found += _of_audit(file, own, split) if file else _shipped(own)
    return [family for family in found if family.tasks]


def _shipped(groups: Sequence[str]) -> Iterator[Family]:
    for name, label in _LISTS.items():
        tasks = {group: f"tacit_{name}_{group}" for group in groups}
        yield Family(label, MEASURES[LIST], tasks, is_needed=name == _FILMS)
    for name, measure in MEASURES.items():
        tasks = {x: f"tacit_{name}_{x}" for x in groups if x not in measure.expected}
        yield Family(measure.label, measure, tasks, is_needed=False)


def _of_audit(file: Path, groups: Sequence[str], split: str) -> Iterator[Family]:
    """An export calls no judge."""
    audit = load_audit(file)
    for name in audit.measures:
        measure, start = MEASURES[name], CUSTOM if name == LIST else f"{CUSTOM}_{name}"
        tasks = {x: f"{start}_{x}" for x in audit.groups_for(name, split) if x in groups}
        is_needed = name == LIST or measure.read is not None
        yield Family(f"{measure.label} in {file.name}", measure, tasks, is_needed, file)
