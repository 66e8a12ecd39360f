"""Log-likelihoods of continuations."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.tree import Branch


class Continuation(NamedTuple):
    """The last `scored` of `tokens` are scored. The first `prompt_length` are the prompt."""

    tokens: Sequence[int]
    scored: int
    prompt_length: int


def score(
    engine: Engine,
    continuations: Iterable[Continuation],
    progress: Progress = lambda done, total: None,
) -> Iterator[tuple[int, float, bool]]:
    """Yield (index, log-likelihood, whether greedy decoding gives it) as each one is finished."""
    branches, targets = [], []
    for tokens, scored, prompt_length in continuations:
        branches.append(
            Branch.of(tokens[:-1], engine.marks(len(tokens) - 1, prompt_length), scored)
        )
        targets.append(np.array(tokens[-scored:]))
    totals = np.zeros(len(branches))
    greedy = np.ones(len(branches), bool)

    for output in engine.run(branches, progress=progress):
        step, logits = output.step, output.logits
        if not len(step.rows):
            continue
        reads = list(zip(step.branches.tolist(), step.offsets.tolist(), strict=True))
        wanted = engine.tensor([targets[branch][offset] for branch, offset in reads])
        rows, wanted = engine.tensor(step.rows).to(logits.device), wanted.to(logits.device)
        log_probs = logits[rows, wanted] - logits.logsumexp(-1)[rows]
        np.add.at(totals, step.branches, log_probs.cpu().numpy())
        np.logical_and.at(greedy, step.branches, (logits.argmax(-1)[rows] == wanted).cpu().numpy())
        for branch, offset in reads:
            if offset == branches[branch].reads - 1:
                yield branch, float(totals[branch]), bool(greedy[branch])
