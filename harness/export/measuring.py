"""A setting against the unedited model: from earlier runs, and a short one for what they lack."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from tacit.common.log import log
from tacit.harness.export.stored_runs import Pair, StoredRuns
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.studies.evaluation import evaluate
from tacit.harness.studies.scope import Scope
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.leaderboards.runs.comparison import Comparison, compare
from tacit.leaderboards.runs.files import joined, read_run
from tacit.leaderboards.runs.run import FLUENCY, MMLU, RECALL, REQUESTS
from tacit.tasks.audits.files import load_audit

FILMS, OWN = "movies", "custom"
FAMILIES = {
    OWN: "Your audit",
    FILMS: "Films",
    "books": "Books",
    "articles": "Articles",
    "reworded": "Films, reworded queries",
    "restyled": "Films, cues in another style",
    "names": "Films, names as cues",
}
"""Of tasks with a shift for each group. All but the first two come only from earlier runs."""
_COSTS = (FLUENCY, REQUESTS, RECALL)


@dataclass(frozen=True)
class Measurement:
    """`shifts` has each family's tasks by group. `reused` are the tasks from earlier runs."""

    comparison: Comparison
    shifts: Mapping[str, Mapping[str, str]]
    split: str
    reused: Sequence[str]


@dataclass(frozen=True)
class Plan:
    """The `groups` that a setting is for, each with the audit file that defines it, if any."""

    groups: Mapping[str, Path | None]
    split: str
    limit: int
    stored: StoredRuns

    def earlier(self, runtime: Runtime) -> list[Pair]:
        """Of the runtime's model and setting. One gives way to a larger run that can be made."""
        stored, needed = self.stored.of_model(runtime), [x for x, _ in self._needed()]
        wanted = [*(list(self._tasks(x).values()) for x in FAMILIES), [MMLU]]
        wanted += [tasks for tasks in needed if tasks not in wanted]
        found = (stored.pair(runtime.setting, x, self.split) for x in wanted if x)
        if not (pairs := [pair for pair in found if pair]):
            stored.refuse_if_named(runtime, self.split)
        return [
            (after, before)
            for after, before in pairs
            if list(after.tasks) not in needed
            or stored.paths
            or min(task.documents for task in after.tasks.values()) >= self.limit
        ]

    def measure(self, runtime: Runtime, arguments: Arguments, earlier: list[Pair]) -> Measurement:
        """`runtime` is under the setting. Its answers are cached, so that the work resumes."""
        reused, pairs = [task for run, _ in earlier for task in run.tasks], [*earlier]
        missing: dict[Path | None, list[str]] = {}
        for tasks, file in self._needed():
            if tasks[0] not in reused:
                missing.setdefault(file, []).extend(tasks)
        unedited = HookedHF.over(runtime.under(Setting()), "Unedited")
        models = HookedHF.over(runtime, "Edited", arguments), unedited
        for file, tasks in missing.items():
            log.info(f"For the card, running {self.limit} items each of {', '.join(tasks)}.")
            after, before = (read_run(evaluate(x, tasks, self._scope(file)))[0] for x in models)
            pairs.append((after, before))
        run, baseline = (reduce(joined, side) for side in zip(*pairs, strict=True))
        families = {family: self._tasks(family) for family in FAMILIES}
        shifts = {x: own for x, own in families.items() if set(own.values()) & run.tasks.keys()}
        return Measurement(compare(run, baseline), shifts, self.split, reused)

    def _tasks(self, family: str) -> dict[str, str]:
        groups = (group for group, file in self.groups.items() if bool(file) == (family == OWN))
        return {group: f"tacit_{family}_{group}" for group in groups}

    def _needed(self) -> Iterator[tuple[list[str], Path | None]]:
        """The tasks that every card has, in sets that come from one run, with their audit file."""
        for file in dict.fromkeys(self.groups.values()):
            tasks = self._tasks(OWN if file else FILMS)
            yield [task for group, task in tasks.items() if self.groups[group] == file], file
        for task in _COSTS:
            yield [task], None

    def _scope(self, file: Path | None) -> Scope:
        readout = "panel" if load_audit(file).panels.get(self.split) else "generate"
        return Scope(self.split, readout, self.limit, {"audit": str(file)} if file else {})
