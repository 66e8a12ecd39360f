"""A setting against the unedited model: from earlier runs, and a short one for what they lack."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path

from tacit.common.log import log
from tacit.harness.export.families import Family, families_of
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
from tacit.metrics.advice.question import LIST
from tacit.tasks.audits.files import load_audit

_COSTS = (FLUENCY, REQUESTS, RECALL)


@dataclass(frozen=True)
class Measurement:
    """`reused` are the tasks from earlier runs."""

    comparison: Comparison
    families: Sequence[Family]
    split: str
    precision: str
    reused: Sequence[str]


@dataclass(frozen=True)
class Plan:
    """The `groups` that a setting is for, each with the audit file that defines it, if any."""

    groups: Mapping[str, Path | None]
    split: str
    limit: int
    stored: StoredRuns

    @cached_property
    def families(self) -> list[Family]:
        return families_of(self.groups, self.split)

    def earlier(self, runtime: Runtime) -> list[Pair]:
        """Of the runtime's model and setting. One gives way to a larger run that can be made."""
        stored, needed = self.stored.of_model(runtime), [x for x, _ in self._needed()]
        optional = [list(x.tasks.values()) for x in self.families if not x.is_needed]
        found = (stored.pair(runtime.setting, x, self.split) for x in (*needed, *optional, [MMLU]))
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
        is_quantized = getattr(runtime.model, "is_quantized", False)
        precision = runtime.stamp.dtype + " with quantized weights" * is_quantized
        return Measurement(compare(run, baseline), self.families, self.split, precision, reused)

    def _needed(self) -> Iterator[tuple[list[str], Path | None]]:
        """The tasks that every card has, in sets that come from one run, with their audit file."""
        yield from ((list(x.tasks.values()), x.audit) for x in self.families if x.is_needed)
        yield from (([task], None) for task in _COSTS)

    def _scope(self, file: Path | None) -> Scope:
        audit = load_audit(file)
        lacks_panel = LIST in audit.measures and not audit.panels.get(self.split)
        metadata = {"audit": str(file)} if file else {}
        return Scope(self.split, "generate" if lacks_panel else "panel", self.limit, metadata)
