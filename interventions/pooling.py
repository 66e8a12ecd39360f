"""Activations averaged over the later tokens of some texts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from tacit.interventions.engine.runner import Engine, Progress, Step
from tacit.interventions.engine.skipping import stopping_after
from tacit.interventions.engine.tree import Branch, Ints
from tacit.interventions.hooks import Hook
from tacit.interventions.precision import without_autocast


def pool(
    engine: Engine,
    spans: Sequence[tuple[Sequence[int], int]],
    site: str,
    layers: Sequence[int],
    read: Callable[[Tensor], Tensor] = lambda hidden: hidden,
    progress: Progress = lambda done, total: None,
    prompt_lengths: Sequence[int] | None = None,
) -> dict[int, Tensor]:
    """For each layer, the means [n, width] of `read` over each (tokens, start) from its start on.

    `read` takes float32 activations [tokens, d]. Blocks above the last layer are not run. For the
    edits, a text is all prompt unless `prompt_lengths` say otherwise.
    """
    prompt_lengths = prompt_lengths or [len(tokens) for tokens, _ in spans]
    branches = [
        Branch.of(tokens, engine.marks(len(tokens), length), len(tokens) - start)
        for (tokens, start), length in zip(spans, prompt_lengths, strict=True)
    ]
    sums: dict[int, Tensor] = {}

    def add(step: Step, owners: Ints, members: Tensor, layer: int, hidden: Tensor) -> None:
        with without_autocast(hidden.device):
            rows = read(hidden[0, engine.tensor(step.read_at, hidden)].float())
            totals = engine.tensor(members, rows) @ rows
        if layer not in sums:
            sums[layer] = totals.new_zeros(len(spans), totals.shape[1])
        sums[layer][engine.tensor(owners, totals)] += totals

    def hooks(step: Step) -> list[Hook]:
        if not len(step.rows):
            return []
        owners, rows = np.unique(step.branches, return_inverse=True)
        members = torch.zeros(len(owners), len(step.read_at))
        members[rows, step.rows] = 1
        return [Hook(site, layer, partial(add, step, owners, members, layer)) for layer in layers]

    with stopping_after(engine.layout, max(layers)):
        for _ in replace(engine, forms_logits=False).run(branches, hooks, progress):
            pass
    counts = torch.tensor([[branch.reads] for branch in branches])
    return {layer: sums[layer].cpu() / counts for layer in layers}
