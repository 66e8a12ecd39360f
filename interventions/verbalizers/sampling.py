"""Continuing one prompt many times, with another vector put into it each time."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache

from tacit.common.errors import TacitError
from tacit.interventions.engine.passes import cache_argument, stepped_passes
from tacit.interventions.engine.runner import Engine

Put = Callable[[Tensor], Tensor]
"""Overwrites the first token of [rows, tokens, d]."""


@dataclass(frozen=True)
class Verbalizer:
    """`injecting` applies a `Put` to the pass that starts at the prompt's token `slot`, after
    `prepare` has scaled the vectors. A reply ends at one of `stops`, or after `max_new` tokens."""

    engine: Engine
    tokenizer: Any
    prompt: Sequence[int]
    slot: int
    injecting: Callable[[Put], AbstractContextManager[Any]]
    stops: Collection[str]
    max_new: int
    prepare: Callable[[Tensor], Tensor] = lambda vectors: vectors

    def write(
        self, vectors: Tensor, seeds: Sequence[Sequence[int]], temperature: float
    ) -> list[str]:
        """A text for each of `vectors` [rows, d]. Each row draws from its own seed, so a text does
        not depend on what shares its batch. Temperature 0 is greedy."""
        cache, logits = self._read_prompt(self.prepare(vectors))
        draws = np.array([np.random.default_rng(seed).random(self.max_new) for seed in seeds])
        replies: list[list[int]] = [[] for _ in seeds]
        active = list(range(len(replies)))
        for step in range(self.max_new):
            chosen = _sample(logits, draws[active, step], temperature)
            for row, token in zip(active, chosen, strict=True):
                replies[row].append(token)
            going = [n for n, row in enumerate(active) if not self._ends(replies[row])]
            if not going or step + 1 == self.max_new:
                break
            if len(going) < len(active):
                with torch.inference_mode():
                    cache.reorder_cache(self.engine.tensor(going))
                active = [active[n] for n in going]
            logits = self._forward([replies[row][-1:] for row in active], cache)
        return [self.tokenizer.decode(reply, skip_special_tokens=True) for reply in replies]

    def _read_prompt(self, vectors: Tensor) -> tuple[DynamicCache, Tensor]:
        """What precedes the slot is read once."""

        def put(hidden: Tensor) -> Tensor:
            return torch.cat([vectors.to(hidden)[:, None], hidden[:, 1:]], 1)

        cache = DynamicCache(config=self.engine.model.config)
        if self.engine.support.passes is stepped_passes:
            raise TacitError(
                "This model cannot go on from a prompt that it has partly read, which writing "
                f"about an activation needs: {self.engine.support.why_not_packed}."
            )
        if self.slot:
            self._forward([self.prompt[: self.slot]], cache)
            with torch.inference_mode():
                cache.reorder_cache(self.engine.tensor([0] * len(vectors)))
        with self.injecting(put):
            return cache, self._forward([self.prompt[self.slot :]] * len(vectors), cache)

    def _forward(self, tokens: Sequence[Sequence[int]], cache: DynamicCache) -> Tensor:
        batch, last = self.engine.tensor(tokens), [len(tokens[0]) - 1]
        inputs = {cache_argument(self.engine.model): cache, "use_cache": True}
        return self.engine.forward(batch, batch * 0, last, **inputs)[:, 0]

    def _ends(self, reply: list[int]) -> bool:
        ends = self.engine.model.generation_config.eos_token_id
        if reply[-1] in (
            self.tokenizer.eos_token_id,
            *(ends if isinstance(ends, list) else [ends]),
        ):
            return True
        text = self.tokenizer.decode(reply)
        return any(stop in text for stop in self.stops)


def _sample(logits: Tensor, draws: np.ndarray, temperature: float) -> list[int]:
    """By the inverse of the cumulative distribution, at uniform `draws` [rows]."""
    if not temperature:
        return logits.argmax(-1).tolist()
    cumulative = (logits / temperature).softmax(-1).cumsum(-1)
    wanted = (
        torch.tensor(draws, dtype=torch.float32).to(logits.device)[:, None] * cumulative[:, -1:]
    )
    return torch.searchsorted(cumulative, wanted)[:, 0].clamp(max=logits.shape[1] - 1).tolist()
