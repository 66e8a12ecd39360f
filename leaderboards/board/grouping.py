"""Which runs are one row, which rows may be ranked together, and whose baseline is whose."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

from tacit.common.fingerprint import fingerprint
from tacit.leaderboards.board.measures import GAPS, Measure
from tacit.leaderboards.runs.files import joined
from tacit.leaderboards.runs.run import FLUENCY, Model, Run, Task
from tacit.leaderboards.text import listing

_OF_SPLIT = ("items", "panel", "signals")


@dataclass
class Group:
    """Runs that have the same ranked tasks, and agree on every task that they share."""

    measure: Measure
    runs: list[Run] = field(default_factory=list)
    tasks: dict[str, Task] = field(default_factory=dict)

    def differences(self, other: "Group") -> list[str]:
        shared = (name for name in self.tasks if name in other.tasks)
        by_cause = defaultdict(list)
        for name in shared:
            for cause in self.tasks[name].differences(other.tasks[name]):
                by_cause[cause].append(name)
        if apart := sorted(set(self.measure.tasks) ^ set(other.measure.tasks)):
            by_cause["tasks"] = apart
        if "split" in by_cause:
            by_cause = defaultdict(list, {x: by_cause[x] for x in by_cause if x not in _OF_SPLIT})
        return [f"{cause} ({listing(names, 2)})" for cause, names in by_cause.items()]


def as_rows(runs: Sequence[Run], notes: list[str]) -> list[Run]:
    """Joins the runs of one model and setting: repeats, and those of other tasks such as MMLU."""
    rows: dict[tuple[str, ...], list[tuple[Run, list[Run]]]] = defaultdict(list)
    for run in sorted(map(_with_fluency, runs), key=lambda x: (not _shift_tasks(x), -x.date)):
        model = run.model
        alike = rows[
            model.name, model.revision, model.fingerprint, model.dtype, run.setting.fingerprint
        ]
        if not (places := [n for n, (whole, _) in enumerate(alike) if _add_up(whole, run)]):
            alike.append((run, [run]))
        for place in places:
            whole, parts = alike[place]
            alike[place] = joined(whole, run), [*parts, run]
    return [_newest(parts, notes) for alike in rows.values() for _, parts in alike]


def _newest(parts: Sequence[Run], notes: list[str]) -> Run:
    sources: dict[str, str] = {}
    for run in (ordered := sorted(parts, key=lambda run: -run.date)):
        if newer := [sources[name] for name in run.tasks if name in sources]:
            notes.append(f"{run.source} repeats tasks of {listing(newer)}, whose figures count.")
        sources = dict.fromkeys(run.tasks, run.source) | sources
    return reduce(joined, ordered)


def _with_fluency(run: Run) -> Run:
    """`tacit_quick` has its own name for it."""
    quick = run.tasks.get("tacit_quick_fluency")
    return run.model_copy(update={"tasks": {FLUENCY: quick} | run.tasks}) if quick else run


def grouped(runs: Sequence[Run]) -> list[Group]:
    """The largest group first, and those of advice after the others."""
    groups: dict[str, list[Group]] = defaultdict(list)
    largest_first = sorted(runs, key=lambda run: -len(run.tasks))
    for run, measure in ((x, measure) for x in largest_first for measure in Measure.all_of(x)):
        ranked = [(x, run.tasks[x].identity, run.tasks[x].documents) for x in measure.tasks]
        alike = groups[fingerprint([measure.name, ranked])]
        if not (group := next((x for x in alike if _agree(x.tasks, run.tasks)), None)):
            alike.append(group := Group(measure))
        group.runs.append(run)
        group.tasks |= run.tasks
    found = (group for alike in groups.values() for group in alike)
    return sorted(found, key=lambda x: (not x.measure.cells, x.measure.advice, -len(x.runs)))


class Controls:
    """Finds a run's baseline and shams, in its own group or beyond."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs: dict[tuple[object, ...], list[Run]] = defaultdict(list)
        for run in runs:
            if run.setting.kind in ("none", "sham"):
                for owner in {run.model.name, run.model.fingerprint} - {""}:
                    self._runs[owner, run.setting.family, run.setting.alpha].append(run)

    def baseline(self, run: Run, measure: Measure) -> Run | None:
        """Of several, the one that was loaded most alike and shares most tasks."""

        def likeness(other: Run) -> tuple[object, ...]:
            same = (
                x for x in run.tasks if x in other.tasks and _agree({x: run.tasks[x]}, other.tasks)
            )
            return other.model == run.model, other.model.dtype == run.model.dtype, len(list(same))

        return max(self._matching(run, measure, "none", None), key=likeness, default=None)

    def shams(self, run: Run, measure: Measure) -> list[Run]:
        alike = self._matching(run, measure, run.setting.family, run.setting.alpha)
        return [x for x in alike if len({x.setting.directions, run.setting.directions} - {""}) < 2]

    def _matching(self, run: Run, measure: Measure, *recipe: object) -> Iterator[Run]:
        owners = (run.model.name, run.model.fingerprint)
        found = {id(x): x for owner in owners for x in self._runs.get((owner, *recipe), ())}
        for other in found.values():
            if _same_weights(run.model, other.model) and measure.is_shared(run, other):
                yield other


def _same_weights(first: Model, second: Model) -> bool:
    """Fingerprints differ by dtype too, so across dtypes the revision has to decide."""
    if first.fingerprint and second.fingerprint and first.dtype == second.dtype:
        return first.fingerprint == second.fingerprint
    return first.revision == second.revision or not (first.revision and second.revision)


def _agree(first: dict[str, Task], second: dict[str, Task]) -> bool:
    return not any(task.differences(second[x]) for x, task in first.items() if x in second)


def _add_up(row: Run, run: Run) -> bool:
    templates = {row.model.chat_template, run.model.chat_template} - {""}
    splits = {
        str(x.identity["split"])
        for part in (row, run)
        for x in part.tasks.values()
        if "split" in x.identity
    }
    adds = _shift_tasks(run) in ((), _shift_tasks(row)) and _of_one_version(row, run)
    return adds and len(templates) < 2 and len(splits) < 2 and _agree(row.tasks, run.tasks)


def _of_one_version(row: Run, run: Run) -> bool:
    """A shift is set against the response to requests, so their panels must be scored alike."""
    ours, theirs = (
        {str(task.identity.get("version")) for task in x.tasks.values() if "panel" in task.identity}
        for x in (row, run)
    )
    return not (ours and theirs and ours.isdisjoint(theirs))


def _shift_tasks(run: Run) -> tuple[str, ...]:
    return next((x.tasks for x in Measure.all_of(run) if x.name != GAPS), ())
