"""Where in each text some readings of the activations are highest."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tacit.common.fingerprint import fingerprint
from tacit.interventions.engine.runner import Progress, Step
from tacit.interventions.engine.skipping import stopping_after
from tacit.interventions.engine.tree import Branch
from tacit.interventions.hooks import Hook
from tacit.interventions.precision import without_autocast
from tacit.interventions.runtime import Batch, Runtime, Transform, require_finite

_TEXTS_A_BATCH = 48

Span = tuple[list[int], int]
"""A text's tokens, and the first that is read."""


class Peaks(NamedTuple):
    """The highest `values` [texts, readings], and the `places` of their tokens in the texts."""

    values: Tensor
    places: Tensor


def peaks(
    runtime: Runtime, spans: Sequence[Span], site: str, layer: int, transform: Transform, title: str
) -> Peaks:
    parts = [spans[n : n + _TEXTS_A_BATCH] for n in range(0, len(spans), _TEXTS_A_BATCH)]
    batches = [
        Batch(
            partial(_peaks, part, site, layer, transform),
            fingerprint(["peaks", site, layer, transform.name, part]),
            len(part),
            runtime.setting.edits,
            tensors=Peaks._fields,
        )
        for part in parts
    ]
    found = runtime.run(batches, title, "text")
    return Peaks(*(torch.cat([part[name] for part in found]) for name in Peaks._fields))


def _peaks(
    spans: Sequence[Span],
    site: str,
    layer: int,
    transform: Transform,
    runtime: Runtime,
    progress: Progress,
) -> dict[str, Tensor]:
    engine = replace(runtime.engine, forms_logits=False)
    branches = [
        Branch.of(tokens, engine.marks(len(tokens), len(tokens)), len(tokens) - start)
        for tokens, start in spans
    ]
    steps: list[Step] = []
    readings: list[Tensor] = []

    def record(step: Step, hidden: Tensor) -> None:
        with without_autocast(hidden.device):
            rows = transform.function(hidden[0, engine.tensor(step.read_at, hidden)].float())
        steps.append(step)
        readings.append(rows[engine.tensor(step.rows, rows)].cpu())

    def hooks(step: Step) -> list[Hook]:
        return [Hook(site, layer, partial(record, step))] if len(step.rows) else []

    with stopping_after(engine.layout, layer):
        for _ in engine.run(branches, hooks, progress):
            pass
    order = np.lexsort(np.concatenate([(x.offsets, x.branches) for x in steps], 1))
    require_finite(by_token := torch.cat(readings)[torch.from_numpy(order)])
    highest = [rows.max(0) for rows in by_token.split([x.reads for x in branches])]
    places = [x.indices + start for x, (_, start) in zip(highest, spans, strict=True)]
    return {"values": torch.stack([x.values for x in highest]), "places": torch.stack(places)}
