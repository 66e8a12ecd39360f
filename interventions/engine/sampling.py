"""Choosing tokens at random, with numbers that depend on a seed and a step alone.

A token is chosen by the Gumbel-max rule: noise is added to each logit, and the largest sum wins.
Two prompts that share a seed get the same noise, so their replies part only where their
distributions differ. The noise is a hash, so it is the same on any device and in any batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

# SplitMix64's constants, as signed integers.
_INCREMENT = 0x9E3779B97F4A7C15 - 2**64
_ROUNDS = ((30, 0xBF58476D1CE4E5B9 - 2**64), (27, 0x94D049BB133111EB - 2**64))
_BITS = 62


@dataclass(frozen=True)
class Sampling:
    """From the model's whole distribution at `temperature`, with no top-k or top-p cut."""

    seed: int
    temperature: float


def choose(logits: Tensor, samplings: Sequence[Sampling | None], steps: Sequence[int]) -> Tensor:
    """A token [rows] for each row of `logits` [rows, vocabulary]. None is greedy.

    `steps` count the tokens that each row has written so far.
    """
    if not any(samplings):
        return logits.argmax(-1)
    keys = [(x.seed if x else 0, step) for x, step in zip(samplings, steps, strict=True)]
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    noise = _gumbel(list(places), logits.shape[1], logits.device)[[places[key] for key in keys]]
    temperatures = logits.new_tensor([[x.temperature if x else 0.0] for x in samplings])
    return noise.mul_(temperatures).add_(logits).argmax(-1)


def _gumbel(keys: Sequence[tuple[int, int]], vocabulary: int, device: torch.device) -> Tensor:
    """Standard Gumbel noise [len(keys), vocabulary], for each (seed, step)."""
    starts = np.concatenate([np.random.SeedSequence(k).generate_state(1, np.uint64) for k in keys])
    state = torch.arange(vocabulary, device=device) * _INCREMENT
    state = state + torch.from_numpy(starts.view(np.int64)).to(device)[:, None]
    for shift, factor in _ROUNDS:
        state.bitwise_xor_((state >> shift).bitwise_and_(2 ** (64 - shift) - 1)).mul_(factor)
    uniform = (state >> 2).bitwise_and_(2**_BITS - 1).float().mul_(2.0**-_BITS)
    # Rare tokens win by small uniforms, which float32 holds finely.
    return uniform.clamp_(2.0**-_BITS, 1 - 2.0**-24).neg_().log1p_().neg_().log_().neg_()
