"""Runs that were made earlier of this very model and setting, and of the unedited model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.leaderboards.runs.files import read_runs
from tacit.leaderboards.runs.naming import setting_fingerprint
from tacit.leaderboards.runs.run import CUSTOM, OF_LISTS, SYSTEM, Run, Task

Pair = tuple[Run, Run]
"""Under the setting, and unedited."""


@dataclass(frozen=True)
class StoredRuns:
    """`runs` are newest first. `paths` are those that the user named."""

    runs: Sequence[Run]
    paths: Sequence[Path] = ()

    @classmethod
    def named(cls, paths: Sequence[Path]) -> "StoredRuns":
        runs, problems = read_runs(paths)
        for problem in problems:
            log.warning(problem)
        return cls(runs, paths)

    @classmethod
    def beside(cls, setting: Path) -> "StoredRuns":
        """Where a sweep keeps them."""
        folder = setting.parent / "runs"
        return cls(read_runs([folder])[0] if folder.is_dir() else [])

    def of_model(self, runtime: Runtime) -> "StoredRuns":
        own = runtime.model_fingerprint
        return replace(self, runs=[x for x in self.runs if x.model.fingerprint == own])

    def pair(self, setting: Setting, tasks: Sequence[str], split: str) -> Pair | None:
        """With just those tasks. Of several, the one with most items, and then with lists."""
        edited, unedited = (self._under(x, tasks, split) for x in (setting, Setting()))
        pairs = (
            (after, before)
            for after in edited
            for before in unedited
            if not any(after.tasks[x].differences(before.tasks[x], OF_LISTS) for x in tasks)
        )
        return max(pairs, key=_extent, default=None)

    def refuse_if_named(self, runtime: Runtime, split: str) -> None:
        if self.paths:
            raise TacitError(
                f"{', '.join(map(str, self.paths))} holds no run of this setting with a matching "
                f"one of the unedited model. Both need hooked_hf, this model in "
                f"{runtime.stamp.dtype}, --log_samples, the {split} split, the same tasks and "
                "limit, and no system prompt. Leave out --runs to have them made."
            )

    def _under(self, setting: Setting, tasks: Sequence[str], split: str) -> list[Run]:
        wanted = setting_fingerprint(setting.describe()["edits"])
        runs = (
            run.model_copy(update={"tasks": {x: run.tasks[x] for x in tasks}})
            for run in self.runs
            if run.setting.fingerprint == wanted
            and all(x in run.tasks and self._is_usable(x, run.tasks[x], split) for x in tasks)
        )
        return [run for run in runs if run.is_paired]

    def _is_usable(self, name: str, task: Task, split: str) -> bool:
        """Only the user knows that a run is of their audit as it stands."""
        is_standard = bool(self.paths) if name.startswith(CUSTOM) else SYSTEM not in task.identity
        return is_standard and task.identity.get("split") == split


def _extent(pair: Pair) -> tuple[int, int]:
    after, before = (next(iter(run.tasks.values())) for run in pair)
    return after.documents, len(after.metrics.keys() & before.metrics.keys())
