"""Running Tacit's tasks through lm-eval, for a study or sweep."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.scope import Scope
from tacit.leaderboards.runs.run import MMLU
from tacit.metrics.inference.crossed import Table, table
from tacit.metrics.panel import logged_metric

Results = dict[str, Any]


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
    dialogues = (logged for task, logged in results["samples"].items() if not task.startswith(MMLU))
    if any("too_long" in sample["details"] for logged in dialogues for sample in logged):
        raise TacitError(
            f"Some dialogues exceed this model's {model.max_length} tokens. Raise max_length."
        )
    if folder:
        _save(results, model, folder)
    return results


def column(results: Results, task: str, metric: str) -> Table:
    """One value a document. A CAR that the task withholds, as most lists broke, has none."""
    withheld = metric.startswith("car_") and results["results"][task].get(f"{metric},none") is None
    return table(
        None if withheld else logged_metric(x.get(metric), x["details"], metric)
        for x in results["samples"][task]
    )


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
        for task, logged in samples.items():
            tracker.save_results_samples(task, [dict(sample) for sample in logged])
        lines = [path.read_bytes().count(b"\n") for path in new.glob("samples_*")]
        if sum(lines) != sum(map(len, samples.values())) or not any(new.glob("results_*")):
            raise TacitError(f"{folder} could not be written. Free some disk space, and run again.")
        if folder.exists():
            shutil.move(folder, Path(scratch) / "old")
        new.rename(folder)
