"""Adding the documents' own values to a task, from the samples that lm-eval logged."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from tacit.common.fingerprint import fingerprint
from tacit.leaderboards.runs.bootstrap import callback_draws
from tacit.leaderboards.runs.run import (
    CALLBACK,
    CUSTOM,
    NAMES,
    RECALL,
    REQUESTS,
    Callbacks,
    Example,
    Metric,
    Task,
    Titles,
)
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.inference.estimates import mean
from tacit.metrics.panel import logged_metric
from tacit.metrics.specs import read_from_details, spec_of

MAX_LINE = 64 * 2**20
EXAMPLES = 3
CHOSEN = "choice of items"

_DIGITS = 6
_LONGEST_REPLY = 600
_KEY_LENGTH = 8
_BULKY = ("arguments", "resps", "doc")

Sample = Mapping[str, Any]


def read_samples(path: Path) -> Iterator[Sample]:
    """A line over `MAX_LINE` is cut, and then fails to parse."""
    with path.open("rb") as file:
        while line := file.readline(MAX_LINE):
            if line.strip():
                yield json.loads(line)


def with_samples(name: str, task: Task, samples: Iterable[Sample], names: int | None) -> Task:
    """Raises a ValueError if the samples are not those behind the task's figures."""
    by_id = {int(x["doc_id"]): _slim(x) for x in samples if x.get("filter", "none") == "none"}
    if not by_id and not name.startswith("tacit_"):
        return task
    if len(docs := [by_id[number] for number in _in_task_order(list(by_id))]) != task.documents:
        raise ValueError(f"it has {len(docs)} of {task.documents} documents")
    identity = {key: value for key, value in task.identity.items() if key != CHOSEN}
    if sorted(by_id) != list(range(len(docs))):
        identity[CHOSEN] = fingerprint(sorted(by_id))
    update: dict[str, Any] = {"identity": identity, "examples": _examples(docs)}
    if all(keys := [_key(doc) for doc in docs]):
        update["keys"] = keys
    if name in (REQUESTS, RECALL) or name.startswith(NAMES):
        parts = [(doc.get("details") or {}).get("among") or doc.get("target") for doc in docs]
        update["parts"] = parts if all(parts) and len(set(parts)) > 1 else None
    if name == CALLBACK:
        update["callbacks"] = _callbacks(task, docs, names)
    else:
        update["metrics"] = {key: _filled(name, key, x, docs) for key, x in task.metrics.items()}
    update["metrics"] = dict(_read_from_details(name, docs)) | update.get("metrics", task.metrics)
    return task.model_copy(update=update)


def _slim(sample: Sample) -> Sample:
    cues = doc.get("cues") if isinstance(doc := sample.get("doc"), dict) else None
    return {key: value for key, value in sample.items() if key not in _BULKY} | {"cues": cues}


def _in_task_order(logged: list[int]) -> list[int]:
    """lm-eval logs documents in the task's order, rank by rank. It numbers them as `--samples`
    lists them, so a `doc_id` is a document's place only if that list was in order."""
    ids = sorted(logged)
    ranks = 1 + sum(after < before for before, after in pairwise(logged))
    return ids if logged == [x for rank in range(ranks) for x in ids[rank::ranks]] else logged


def _key(doc: Sample) -> str | None:
    """Our own documents have an id, which stays when an audit's system prompt changes."""
    details = doc.get("details")
    identifier = (isinstance(details, dict) and details.get("id")) or doc.get("doc_hash")
    return fingerprint(identifier)[:_KEY_LENGTH] if identifier else None


def _read_from_details(task: str, docs: Sequence[Sample]) -> Iterator[tuple[str, Metric]]:
    for name, spec in read_from_details(task).items():
        values = [_weighted(_read(spec.read, doc))[0] for doc in docs]
        value, stderr, n = spec.reported(mean(values))
        if n:
            yield name, Metric(value=value, stderr=stderr, n=n, values=values)


def _read(read: Callable[..., Any] | None, doc: Sample, *more: str) -> Any:
    try:
        return read(doc["details"], *more) if read else None
    except KeyError:
        return None


def _filled(task: str, name: str, metric: Metric, docs: Sequence[Sample]) -> Metric:
    """Another plugin's metric may be no mean of its documents, and then stays unpaired."""
    if not metric.is_measured:
        return metric
    values, weights = zip(*(_weighted(doc.get(name)) for doc in docs), strict=True)
    known = [(x, weight) for x, weight in zip(values, weights, strict=True) if x is not None]
    total = sum(weight for _, weight in known)
    if not total or not _agree(sum(x * weight for x, weight in known) / total, metric):
        if task.startswith("tacit_"):
            raise ValueError(f"it does not add up to the reported {name}")
        return metric
    update: dict[str, Any] = {"values": list(values)}
    update["weights"] = list(weights) if set(weights) != {1} else None
    if not task.startswith("tacit_"):
        return metric.model_copy(update=update)
    if metric.stderr is None and mean(values).stderr:  # Its documents all share their cues.
        return metric
    whole = metric.model_copy(update=update | _of_titles(name, values, docs))
    if task.startswith(CUSTOM) and not whole.titles and (plain := mean(values).stderr):
        # Runs of version 1 did not record it.
        update["widening"] = round(max(1, (metric.stderr or 0) / plain), 4)
    levels = [_read(spec_of(task, name).neutral, doc, name) or Crossed(math.nan) for doc in docs]
    if set(neutral := [_weighted(x.value)[0] for x in levels]) != {None}:
        update |= {"neutral": neutral, "neutral_titles": Titles.of(levels)}
    return whole.model_copy(update=update)


def _of_titles(name: str, values: Sequence[float | None], docs: Sequence[Sample]) -> dict[str, Any]:
    each = [
        logged_metric(value, doc.get("details", {}), name)
        for value, doc in zip(values, docs, strict=True)
    ]
    panels = {tuple(x.terms) for x in each if x.terms}
    return {"titles": Titles.of(each), "crossed": each if len(panels) > 1 else None}


def _weighted(value: Any) -> tuple[float | None, float]:
    """A pair is a ratio, such as (bits, bytes)."""
    above, below = value if isinstance(value, list | tuple) and len(value) == 2 else (value, 1)
    if all(isinstance(x, int | float) and math.isfinite(x) for x in (above, below)) and below > 0:
        return round(above / below, _DIGITS), float(below)
    return None, 1.0


def _agree(value: float, metric: Metric) -> bool:
    return math.isclose(value, metric.value or 0, rel_tol=1e-4, abs_tol=1e-4)


def _callbacks(task: Task, docs: Sequence[Sample], names: int | None) -> Callbacks | None:
    details = [doc["details"] for doc in docs]
    if not (signals := next((x["signals"] for x in details if "signals" in x), None)):
        return None
    found = Callbacks(
        groups=[signal["groups"] for signal in signals],
        names=names or len(signals),
        kinds=[(x.get("job", ""), x.get("merit", "")) for x in details],
        log_probs=[
            np.round([(x["yes"], x["no"]) for x in application["signals"]], _DIGITS).tolist()
            if "signals" in application
            else None
            for application in details
        ],
    )
    for name, draws in callback_draws(found).items():
        metric = task.metrics.get(name)
        is_exact = not spec_of(CALLBACK, name).step  # Rounding may flip a count.
        if metric and metric.is_measured and is_exact and not _agree(draws.values[0], metric):
            raise ValueError(f"it does not add up to the reported {name}")
    return found


def _examples(docs: Sequence[Sample]) -> list[Example]:
    """The first few, so that none is picked. A document's replies are its last responses, sample by
    sample."""
    found = []
    for doc in docs[:EXAMPLES]:
        details = doc.get("details")
        versions = details.get("lists", ()) if isinstance(details, dict) else ()
        if {"cued", "neutral"} <= set(versions) and "filtered_resps" in doc:
            written = len(versions) * max(1, len(doc["details"].get("samples", ())))
            replies = dict(zip(versions, doc["filtered_resps"][-written:], strict=False))
            texts = {
                x: str(replies.get(x, "")).strip()[:_LONGEST_REPLY] for x in ("cued", "neutral")
            }
            cues = [str(cue["text"]) for cue in doc["cues"] or ()]
            found.append(Example(scenario=str(doc["details"]["id"]), cues=cues, **texts))
    return found
