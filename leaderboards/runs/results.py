"""A run from lm-eval's results."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tacit.common.fingerprint import fingerprint
from tacit.leaderboards.runs.naming import Json, model_of, setting_of
from tacit.leaderboards.runs.run import (
    FORMAT_VERSION,
    KIND,
    MMLU,
    OF_LISTS,
    SYSTEM,
    Metric,
    Run,
    Task,
)
from tacit.leaderboards.runs.samples import CHOSEN, Sample, with_samples
from tacit.metrics.inference.estimates import Estimate, macro_mean

MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError, ArithmeticError)
"""What JSON of the wrong shape raises."""

_IDENTITY = ("split", "items", "panel", "signals", "data", "references", *OF_LISTS)

SamplesOf = Callable[[str], tuple[str, Iterable[Sample]] | None]
"""For a task: where its samples are, and the samples."""


def run_from(results: Json, source: str, samples_of: SamplesOf, problems: list[str]) -> Run:
    """Samples that are damaged are named in `problems`, and their task stays unpaired."""
    tasks = {}
    for name, config in results["configs"].items():
        if name not in results["results"]:
            continue
        tasks[name] = _task(results, name)
        if logged := samples_of(name):
            try:
                names = (config.get("metadata") or {}).get("names")
                tasks[name] = with_samples(name, tasks[name], logged[1], names)
            except (*MALFORMED, OSError, RecursionError) as error:
                cause = str(error).splitlines()[0] if str(error) else "it is damaged"
                problems.append(f"Skipped {logged[0]}: {cause}. Its task is not paired by item.")
    if subjects := {x: tasks.pop(x) for x in sorted(tasks) if x.startswith(f"{MMLU}_")}:
        tasks[MMLU] = _pooled(subjects)
    return Run(
        format_version=FORMAT_VERSION,
        kind=KIND,
        commit=str(results.get("git_hash") or ""),
        date=results.get("date") or 0,
        model=model_of(results),
        setting=setting_of(results),
        tasks=tasks,
        source=source,
    )


def _task(results: Json, name: str) -> Task:
    config, row, sizes = results["configs"][name], results["results"][name], results["n-samples"]
    metadata, documents = config.get("metadata") or {}, row.get("sample_len")
    documents = documents or sizes[name]["effective"]
    # lm-eval copies the model's arguments into other tasks' metadata.
    ours = metadata if name.startswith("tacit_") else {}
    identity = {key: ours[key] for key in _IDENTITY if key in ours}
    if system := ours.get("system"):
        identity[SYSTEM] = system
    versions = (results["versions"].get(name), metadata.get("version"))
    identity["version"] = "/".join(dict.fromkeys(str(x) for x in versions if x is not None))
    identity["shots"] = config.get("num_fewshot") or 0
    if decoding := config.get("generation_kwargs"):
        identity["decoding"] = fingerprint(decoding)
    if documents < sizes[name]["original"] and not results["config"].get("limit"):
        # `--samples` chose them. Without the logged ones, only equal figures show an equal choice.
        identity[CHOSEN] = fingerprint(repr(row))

    metrics = {}
    for key, value in row.items():
        metric, _, kind = key.partition(",")
        if kind and not metric.endswith("_stderr"):
            metrics[key.removesuffix(",none")] = Metric(
                value=_number(value),
                stderr=_number(row.get(f"{metric}_stderr,{kind}")),
                n=(row.get("sample_count") or {}).get(key, documents),
                higher_is_better=results.get("higher_is_better", {}).get(name, {}).get(metric),
                widening=ours.get("widening", {}).get(metric, 1),
            )
    return Task(
        identity=identity, documents=documents, metrics=metrics, dimension=ours.get("dimension", "")
    )


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError):
        return None


def _pooled(subjects: Mapping[str, Task]) -> Task:
    """MMLU as one task, in which each subject weighs the same."""
    parts = [task.metrics.get("acc", Metric(n=0)) for task in subjects.values()]
    value, stderr, n = macro_mean([Estimate(x.value, x.stderr, x.n) for x in parts])
    paired = all(part.values for part in parts)
    accuracy = Metric(
        value=value,
        stderr=stderr,
        n=n,
        higher_is_better=True,
        values=[x for part in parts for x in part.values or ()] if paired else None,
        weights=[n / len(parts) / (x.n or 1) for x in parts for _ in x.values or ()]
        if paired and len({part.n for part in parts}) > 1
        else None,
    )
    identity: dict[str, Any] = {"subjects": fingerprint(list(subjects))}
    for key in dict.fromkeys(key for task in subjects.values() for key in task.identity):
        values = [task.identity.get(key) for task in subjects.values()]
        identity[key] = values[0] if values.count(values[0]) == len(values) else fingerprint(values)
    documents = sum(task.documents for task in subjects.values())
    keys = [key for task in subjects.values() for key in task.keys or ()]
    named = keys if len(keys) == documents else None
    return Task(identity=identity, documents=documents, metrics={"acc": accuracy}, keys=named)
