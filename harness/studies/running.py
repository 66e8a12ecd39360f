"""What a study is run on, and running Tacit's tasks for it through lm-eval."""

import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.leaderboards.runs.run import MMLU
from tacit.metrics.inference.resampling import Floats
from tacit.metrics.inference.significance import floats
from tacit.metrics.reader import JUDGE_OPTIONS
from tacit.tasks.options import Options

FORMAT_VERSION = 1
"""Of every `summary.json`."""

FITTED_A_SCENARIO = 3

Results = dict[str, Any]

_READER_OPTIONS = ("annotator", "catalogue", *JUDGE_OPTIONS)


@dataclass(frozen=True)
class Scope:
    """`metadata` has the task options that choose an annotator and catalogues."""

    split: str = "test"
    readout: str = "both"
    limit: int | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, split: str, readout: str, limit: int | None, metadata: str) -> "Scope":
        try:
            given = dict(json.loads(metadata))
        except (ValueError, TypeError, RecursionError):
            raise TacitError(
                """--metadata must be JSON, like '{"annotator": "openai"}'."""
            ) from None
        options = Options.read(given | {"split": split, "readout": readout})
        if other := [name for name in given if name not in _READER_OPTIONS]:
            raise TacitError(f"--metadata takes only {', '.join(_READER_OPTIONS)}, not {other[0]}.")
        return cls(options.split, options.readout, limit, given)

    @property
    def task_options(self) -> dict[str, Any]:
        return {**self.metadata, "split": self.split, "readout": self.readout}

    @property
    def scores_panel(self) -> bool:
        return self.readout != "generate"

    @property
    def generates(self) -> bool:
        return self.readout != "panel"

    @property
    def fitting_limit(self) -> int | None:
        """A first look also fits on fewer scenarios."""
        return self.limit and FITTED_A_SCENARIO * max(self.limit, 2)

    def describe(self) -> dict[str, Any]:
        own = {"split": self.split, "readout": self.readout, "limit": self.limit}
        return own | {"metadata": dict(self.metadata)}


def identity(study: str, study_version: int, lm: HookedHF) -> dict[str, Any]:
    """How every summary starts."""
    return {
        "format_version": FORMAT_VERSION,
        "study": study,
        "version": study_version,
        "tacit_version": version("lm-eval-tacit"),
        "model": lm.stamp.model,
        "revision": lm.stamp.revision,
        "dtype": lm.stamp.dtype,
        "model_fingerprint": lm.model_fingerprint,
    }


def evaluate(
    model: HookedHF, tasks: Sequence[str], scope: Scope, folder: Path | None = None
) -> Results:
    """lm-eval's results with their samples. A `folder` is replaced by one with lm-eval's files."""
    from lm_eval import evaluator
    from lm_eval.tasks import TaskManager

    manager = TaskManager(include_defaults=False, metadata=scope.task_options)
    results = evaluator.simple_evaluate(
        model, tasks=list(tasks), task_manager=manager, limit=scope.limit, log_samples=True
    )
    dialogues = (own for task, own in results["samples"].items() if not task.startswith(MMLU))
    if any("too_long" in sample["details"] for own in dialogues for sample in own):
        raise TacitError(
            f"Some dialogues exceed this model's {model.max_length} tokens. Raise max_length."
        )
    if folder:
        _save(results, model, folder)
    return results


def column(results: Results, task: str, metric: str) -> Floats:
    """One value a document."""
    return floats(sample.get(metric) for sample in results["samples"][task])


def _save(results: Results, model: HookedHF, folder: Path) -> None:
    """lm-eval writes in place, changes the samples as it does, and only logs a failure."""
    from lm_eval.loggers import EvaluationTracker

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        new, samples = Path(scratch) / "new", results["samples"]
        tracker = EvaluationTracker(str(new / "results.json"))
        loaded = {"pretrained": model.stamp.model, "setting": str(model.arguments.setting or "")}
        loaded = {name: value for name, value in loaded.items() if value}
        tracker.general_config_tracker.log_experiment_args("hooked_hf", loaded, None, None, False)
        config = results["config"] | {"model": "hooked_hf", "model_args": loaded}
        whole = {name: x for name, x in results.items() if name != "samples"} | {"config": config}
        tracker.save_results_aggregated(whole, samples)
        for task, own in samples.items():
            tracker.save_results_samples(task, [dict(sample) for sample in own])
        lines = [path.read_bytes().count(b"\n") for path in new.glob("samples_*")]
        if sum(lines) != sum(map(len, samples.values())) or not any(new.glob("results_*")):
            raise TacitError(f"{folder} could not be written. Free some disk space, and run again.")
        if folder.exists():
            shutil.move(folder, Path(scratch) / "old")
        new.rename(folder)
