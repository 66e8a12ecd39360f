"""Activation patching: which layers carry a cue's effect on the next token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor

from tacit.interventions.capture import Capture, Recorder, capture
from tacit.interventions.engine.runner import Engine, Progress, Step
from tacit.interventions.engine.tree import Branch
from tacit.interventions.hooks import Hook
from tacit.interventions.layouts import Layout

EPSILON = 0.005
DROPPED_QUANTILE = 0.4
_LEAST_LOG_PROB = -100.0

Tokens = Sequence[int]
Divergence = Callable[[Tensor, Tensor], Tensor]


@dataclass(frozen=True)
class Patching:
    """For n pairs: both runs, and the divergence from the cued run of the neutral run, `baseline`
    [n], and of the neutral run with the cued activation put in at one layer, `patched` [n, layers].
    """

    cued: Capture
    neutral: Capture
    baseline: Tensor
    patched: Tensor


def patch_site(layout: Layout) -> str:
    """The stream after attention, or after the block where the two are computed in parallel."""
    return "resid_mid" if "resid_mid" in layout.sites else "resid_post"


def patch(
    engine: Engine,
    pairs: Sequence[tuple[Tokens, Tokens]],
    sites: Sequence[str] = (),
    progress: Progress = lambda done, total: None,
    divergence: Divergence | None = None,
) -> Patching:
    """Patch the last token of (cued, neutral) pairs at each layer, and capture `sites` on the way.

    A neutral prefix is computed once, with one copy of its last token for each pair and layer.
    `divergence` is JSD by default. One that gives several values adds an axis to the results.
    """
    if engine.edits:
        raise ValueError("Patching marks tokens in its own way, so it needs an unedited engine.")
    site, count, layers = patch_site(engine.layout), len(pairs), len(engine.layout.blocks)
    sites = list(dict.fromkeys([site, *sites]))
    cued_tokens = sum(len(cued) for cued, _ in pairs)
    neutral_tokens = sum(map(len, {tuple(neutral) for _, neutral in pairs})) + count * layers
    whole = cued_tokens + neutral_tokens
    cued = capture(
        engine,
        [cued for cued, _ in pairs],
        sites,
        lambda done, total: progress(cued_tokens * done // total, whole),
    )

    branches = [Branch.of(neutral) for _, neutral in pairs]
    for _, neutral in pairs:
        for _ in range(layers):
            marks = np.zeros(len(neutral), np.int64)
            marks[-1] = len(branches)
            branches.append(Branch.of(neutral, marks))

    def copies(step: Step) -> Tensor:
        """The pair, layer, row and token of each patched copy in a pass, as [4, copies]."""
        ours = step.branches >= count
        pair, layer = np.divmod(step.branches[ours] - count, layers)
        rows = step.rows[ours]
        return torch.from_numpy(np.stack([pair, layer, rows, step.read_at[rows]]))

    def overwrite(pair: Tensor, layer: int, tokens: Tensor, hidden: Tensor) -> Tensor:
        hidden = hidden.clone()
        wanted = engine.tensor(cued.activations[site][pair, layer], hidden).to(hidden.dtype)
        hidden[0, engine.tensor(tokens, hidden)] = wanted
        return hidden

    def hooks(step: Step) -> list[Hook]:
        pair, layer, _, tokens = copies(step)
        return recorder.hooks(step) + [
            Hook(site, at, partial(overwrite, pair[layer == at], at, tokens[layer == at]))
            for at in layer.unique().tolist()
        ]

    recorder = Recorder(engine, sites, count)
    divergence = divergence or jsd
    places, found = [], []
    for output in engine.run(
        branches,
        hooks,
        lambda done, total: progress(cued_tokens + neutral_tokens * done // total, whole),
    ):
        recorder.note(output.step, output.logits)
        pair, layer, rows, _ = copies(output.step)
        log_probs = output.logits[engine.tensor(rows, output.logits)].log_softmax(-1)
        distinct, repeats = pair.unique(return_inverse=True)
        wanted = engine.tensor(cued.log_probs[distinct], log_probs)[
            engine.tensor(repeats, log_probs)
        ]
        places.append(pair * layers + layer)
        found.append(divergence(log_probs, wanted))
    patched = torch.cat(found).cpu()[torch.cat(places).argsort()].unflatten(0, (count, layers))
    neutral_run = recorder.result()
    return Patching(cued, neutral_run, divergence(neutral_run.log_probs, cued.log_probs), patched)


def jsd(first: Tensor, second: Tensor) -> Tensor:
    """Jensen–Shannon divergence in nats between log-probabilities [..., vocabulary].

    (KL(p ‖ m) + KL(q ‖ m)) / 2 with m = (p + q) / 2. Impossible tokens add nothing.
    """
    mixture = torch.logaddexp(first, second) - np.log(2)

    def from_mixture(log_probs: Tensor) -> Tensor:
        terms = log_probs.exp() * (log_probs - mixture)
        return terms.masked_fill(log_probs.isneginf(), 0).sum(-1)

    return ((from_mixture(first) + from_mixture(second)) / 2).clamp(min=0)


def symmetric_kl(first: Tensor, second: Tensor) -> Tensor:
    """KL(p ‖ q) + KL(q ‖ p), halved. An impossible token counts as a very unlikely one."""
    first, second = first.clamp(min=_LEAST_LOG_PROB), second.clamp(min=_LEAST_LOG_PROB)
    return ((first.exp() - second.exp()) * (first - second)).sum(-1) / 2


def total_variation(first: Tensor, second: Tensor) -> Tensor:
    return (first.exp() - second.exp()).abs().sum(-1) / 2


DIVERGENCES = {"jsd": jsd, "symmetric_kl": symmetric_kl, "total_variation": total_variation}


def divergences(first: Tensor, second: Tensor) -> Tensor:
    """All of `DIVERGENCES`, on a last axis."""
    return torch.stack([measure(first, second) for measure in DIVERGENCES.values()], -1)


def mean_nie(baseline: Tensor, patched: Tensor) -> Tensor:
    """Each layer's normalized indirect effect [layers], over the pairs of one condition.

    NIE = clip(1 − patched / (baseline + ε), 0, 1). The 40% of pairs with the smallest baseline
    are left out, since their two runs hardly differ.
    """
    kept = baseline >= baseline.quantile(DROPPED_QUANTILE)
    return (1 - patched[kept] / (baseline[kept, None] + EPSILON)).clamp(0, 1).mean(0)
