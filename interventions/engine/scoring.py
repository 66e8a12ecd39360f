"""Log-likelihoods of continuations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tacit.interventions.engine.runner import Engine, Output, Progress
from tacit.interventions.engine.tree import Branch, Ints

Score = tuple[float, bool]
"""A log-likelihood, and whether greedy decoding gives the continuation."""


class Continuation(NamedTuple):
    """The last `scored` of `tokens` are scored. The first `prompt_length` are the prompt."""

    tokens: Sequence[int]
    scored: int
    prompt_length: int


class Scorer:
    """Scores continuations from the outputs of a run whose first branches are its `branches`."""

    def __init__(self, engine: Engine, continuations: Iterable[Continuation]) -> None:
        self._engine, self.branches = engine, list[Branch]()
        targets, starts = list[int](), []
        for tokens, scored, prompt_length in continuations:
            marks = engine.marks(len(tokens) - 1, prompt_length)
            self.branches.append(Branch.of(tokens[:-1], marks, scored))
            starts.append(len(targets))
            targets += tokens[-scored:]
        self._starts, self._targets = np.array(starts), np.array(targets)
        self._owners, self._found = list[Ints](), list[Tensor]()

    def note(self, output: Output) -> None:
        """This uses up the output's logits."""
        step, logits = output.step, output.logits
        if (ours := step.branches < len(self.branches)).any():
            branches = step.branches[ours]
            wanted = self._targets[self._starts[branches] + step.offsets[ours]]
            rows, tokens = (self._engine.tensor(x, logits) for x in (step.rows[ours], wanted))
            self._owners.append(branches)
            self._found.append(_read(logits, rows, tokens))

    def result(self) -> list[Score]:
        """The host waits for the device only here."""
        if not self.branches:
            return []
        owners, found = np.concatenate(self._owners), torch.cat(self._found, 1).cpu().numpy()
        log_probs, misses = (np.bincount(owners, values) for values in found)
        return list(zip(log_probs.tolist(), (misses == 0).tolist(), strict=True))


def score(
    engine: Engine,
    continuations: Iterable[Continuation],
    progress: Progress = lambda done, total: None,
) -> list[Score]:
    scorer = Scorer(engine, continuations)
    for output in engine.run(scorer.branches, progress=progress):
        scorer.note(output)
    return scorer.result()


@torch.inference_mode()
def _read(logits: Tensor, rows: Tensor, wanted: Tensor) -> Tensor:
    """[2, reads]: each wanted token's log-probability, and whether another is likelier. The logits
    are used up, as a copy of them would be the largest tensor of the pass."""
    top, best = logits.max(-1)
    below = logits.sub_(top[:, None])[rows, wanted]
    return torch.stack([below - logits.exp_().sum(-1).log()[rows], (best[rows] != wanted).float()])
