"""From runs to the board's tables."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.metadata import version
from itertools import chain, count
from typing import NamedTuple

from tacit.leaderboards.board.content import Board, Row, Table
from tacit.leaderboards.board.fine_tunes import declared, under_their_bases
from tacit.leaderboards.board.grouping import Controls, Group, as_rows, grouped
from tacit.leaderboards.board.marks import INCOMPARABLE, damage, doubts
from tacit.leaderboards.board.notes import notes_on, sources_of, unlike_baseline
from tacit.leaderboards.board.ranking import ranks
from tacit.leaderboards.board.rows import further_metrics, relative_size, row_of
from tacit.leaderboards.board.verdict import verdict
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.comparison import compare
from tacit.leaderboards.runs.run import Run
from tacit.leaderboards.text import listing
from tacit.metrics.advice.measures import MEASURES
from tacit.metrics.inference.resampling import Draws
from tacit.metrics.specs import spec_of


class Entry(NamedTuple):
    """Rows with one `model` share a baseline. Those with one `owner` are of the same model, setting
    and split."""

    row: Row
    model: object
    owner: object
    damage: list[str]
    size: Draws
    relative_size: Draws | None


def build(
    runs: Sequence[Run], problems: Sequence[str] = (), bases: Mapping[str, str] = {}
) -> Board:
    """`bases` names the base model of each fine-tune whose runs do not."""
    notes = list(problems)
    rows = list(under_their_bases(as_rows(declared(runs, bases), notes), notes))
    groups, controls, seeds = grouped(rows), Controls(rows), count(2)
    entries = [list(_entries(group, controls, seeds)) for group in groups]
    done: dict[object, list[str]] = defaultdict(list)
    for entry in chain(*entries):
        done[entry.owner] += entry.damage
    for entry in chain(*entries):
        entry.row.marks += dict.fromkeys(done[entry.owner])
    firsts = {group.measure.advice: group for group in reversed(groups)}
    tables = [_table(x, firsts[x.measure.advice], y) for x, y in zip(groups, entries, strict=True)]
    return Board(
        tacit_version=version("lm-eval-tacit"),
        notes=notes,
        sources=list(sources_of(rows)),
        verdict=verdict(tables),
        tables=tables,
    )


def _entries(group: Group, controls: Controls, seeds: Iterator[int]) -> Iterator[Entry]:
    measure = group.measure
    for run in sorted(
        group.runs, key=lambda x: (x.model.name, x.setting.name, x.setting.fingerprint)
    ):
        bootstrap, kind = Bootstrap(run, next(seeds)), run.setting.kind
        baseline = None if kind == "none" else controls.baseline(run, measure)
        shams = controls.shams(run, measure) if kind == "edit" else []
        comparison = compare(run, baseline) if baseline else None
        row = row_of(bootstrap, measure, comparison)
        row.shams, row.marks = len(shams), list(doubts(row, run, measure, comparison, shams))
        row.unlike_baseline = list(unlike_baseline(run, baseline)) if baseline else []
        splits = frozenset(str(run.tasks[name].identity.get("split")) for name in measure.tasks)
        model = (baseline or run).model.model_copy(update={"chat_template": ""})
        owner = run.model, run.setting.fingerprint, splits
        sizes = bootstrap.size(measure.cells), relative_size(bootstrap, measure)
        yield Entry(row, model, owner, damage(row, run, comparison), *sizes)


def _table(group: Group, first: Group, entries: Sequence[Entry]) -> Table:
    by_model: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_model[entry.model].append(entry)
    rows = _ranked(list(by_model.values()))
    _tell_apart(rows)
    return Table(
        title=_title(group),
        measure=group.measure.name,
        relative_to="" if group.measure.advice else spec_of(*group.measure.response).label.lower(),
        models=len(by_model),
        items={name: task.documents for name, task in sorted(group.tasks.items())},
        labels={
            key: f"{spec.label} ({spec.unit})"
            for run in group.runs
            for key, tasks in further_metrics(run, group.measure).items()
            if (spec := run.spec(tasks[0], key))
        },
        differs=[] if group is first else group.differences(first),
        notes=list(notes_on(rows, group, len(by_model))),
        rows=rows,
    )


def _ranked(models: Sequence[Sequence[Entry]]) -> list[Row]:
    """Each model's rows stand together, and the models in the order of their best overall rank."""
    scored = [
        (x.row, x.relative_size) for x in chain(*models) if x.relative_size and not x.row.marks
    ]
    scored = [(row, size) for row, size in scored if size.units > 1]
    for (row, _), rank in zip(scored, ranks([size for _, size in scored]), strict=True):
        row.overall_rank = rank
    for of_model in models:
        contenders = [x for x in of_model if not x.row.marks]
        if models[1:] and not of_model[1:] and contenders and not of_model[0].row.overall_rank:
            of_model[0].row.marks.append(INCOMPARABLE)
            continue
        for entry, rank in zip(contenders, ranks([x.size for x in contenders]), strict=True):
            entry.row.rank = rank

    def place(row: Row) -> tuple[float, float]:
        return row.rank or math.inf, math.inf if row.shift["value"] is None else row.shift["value"]

    def best(rows: Sequence[Row]) -> tuple[float, float]:
        return min(row.overall_rank or math.inf for row in rows), place(rows[0])[0]

    return list(
        chain(
            *sorted((sorted((x.row for x in of_model), key=place) for of_model in models), key=best)
        )
    )


def _title(group: Group) -> str:
    if not (tasks := [group.tasks[name] for name in group.measure.tasks]):
        return "No shift to rank by"
    families = listing((name.split("_")[1] for name in group.measure.tasks), 5)
    if advice := group.measure.advice:
        unit = spec_of(group.measure.tasks[0], group.measure.name).unit
        families = f"{MEASURES[advice].label} ({unit})"
    split, readout = (tasks[0].identity.get(key) for key in ("split", "readout"))
    sizes = listing(str(task.documents) for task in tasks)
    conditions = f"{len(tasks)} condition{'s' * (len(tasks) > 1)}" if readout else ""
    parts = (families.capitalize(), conditions, f"{split} split", readout and f"readout {readout}")
    return ", ".join(str(part) for part in (*parts, f"n = {sizes}") if part)


_DETAILS: tuple[tuple[str, Callable[[Row], str]], ...] = (
    ("model", lambda row: row.dtype),
    ("model", lambda row: (row.fingerprints["model"] or row.revision)[:6]),
    ("model", lambda row: row.chat_template and f"template {row.chat_template[:6]}"),
    ("setting", lambda row: row.fingerprints["setting"][:6]),
)


def _tell_apart(rows: list[Row]) -> None:
    """Rows that would read the same get what differs, or the start of a fingerprint."""
    for key, detail in _DETAILS:
        owners = [(row.model, getattr(row, key)) for row in rows]
        names, details, clashing = (
            Counter((x.model, x.setting) for x in rows),
            defaultdict(set),
            set(),
        )
        for owner, row in zip(owners, rows, strict=True):
            details[owner].add(detail(row))
            if names[row.model, row.setting] > 1:
                clashing.add(owner)
        for owner, row in zip(owners, rows, strict=True):
            if owner in clashing and len(details[owner]) > 1 and detail(row):
                setattr(row, key, f"{owner[1]} [{detail(row)}]")
