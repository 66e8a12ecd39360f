"""Reading every layer's activation at the last token of some sequences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from tacit.interventions.engine.runner import Engine, Progress, Step
from tacit.interventions.engine.tree import Branch
from tacit.interventions.hooks import Hook


@dataclass(frozen=True)
class Capture:
    """`activations[site]` is [n, layers, d] and `log_probs` [n, vocabulary], float32 on the CPU."""

    activations: dict[str, Tensor]
    log_probs: Tensor


class Recorder:
    """Records the first `count` branches of a run. Hidden states returned by the model would not
    do: their first entry is the embedding, and their last is already normed."""

    def __init__(self, engine: Engine, sites: Sequence[str], count: int) -> None:
        self.count = count
        self.layers = len(engine.layout.blocks)
        shape = (count, self.layers, engine.layout.width)
        self.activations = {site: torch.zeros(shape) for site in sites}
        self.log_probs: dict[int, Tensor] = {}

    def hooks(self, step: Step) -> list[Hook]:
        ours = step.branches < self.count
        branches = torch.from_numpy(step.branches[ours])
        tokens = torch.from_numpy(step.read_at[step.rows[ours]])

        def record(site: str, layer: int, hidden: Tensor) -> None:
            self.activations[site][branches, layer] = hidden[0, tokens].float().cpu()

        return [
            Hook(site, layer, partial(record, site, layer))
            for site in self.activations
            for layer in range(self.layers)
        ]

    def note(self, step: Step, logits: Tensor) -> None:
        for branch, row in zip(step.branches.tolist(), step.rows.tolist(), strict=True):
            if branch < self.count:
                self.log_probs[branch] = logits[row].log_softmax(-1).cpu()

    def result(self) -> Capture:
        log_probs = torch.stack([self.log_probs[index] for index in range(self.count)])
        return Capture(self.activations, log_probs)


def capture(
    engine: Engine,
    sequences: Sequence[Sequence[int]],
    sites: Sequence[str],
    progress: Progress = lambda done, total: None,
) -> Capture:
    recorder = Recorder(engine, sites, len(sequences))
    branches = [Branch.of(tokens, engine.marks(len(tokens), len(tokens))) for tokens in sequences]
    for output in engine.run(branches, recorder.hooks, progress):
        recorder.note(output.step, output.logits)
    return recorder.result()
