"""A model's pooled activations on plain texts, kept on disk so that no text is read twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.harness.execution.executor import answers
from tacit.harness.execution.stored import Batch
from tacit.interventions.engine.runner import Progress
from tacit.interventions.pooling import pool

FIRST_POOLED = 50

_TEXTS_A_FILE = 48

Span = tuple[list[int], int]


@dataclass(frozen=True)
class Pooler:
    """Reads `site` of a `HookedHF` without edits. `read_id` identifies `read` in the cache."""

    lm: Any
    site: str = "resid_post"
    read: Callable[[Tensor], Tensor] = lambda hidden: hidden
    read_id: str = ""

    def pooled(
        self, title: str, texts: Sequence[str], layers: Sequence[int], start: int = FIRST_POOLED
    ) -> dict[int, Tensor]:
        """For each layer, the means [texts, width] from token `start` on, or from a short text's
        middle. Token 0 never counts: its huge activation would only measure a text's length."""
        spans = [(x, min(start, len(x) // 2)) for x in map(self.encode, texts)]
        return self.spanned(title, _in_files(spans), layers)

    def at_end(self, title: str, texts: Sequence[str], layers: Sequence[int]) -> dict[int, Tensor]:
        """For each layer, the activations [texts, width] at the last token."""
        return self.at_last(title, list(map(self.encode, texts)), layers)

    def at_last(
        self, title: str, texts: Sequence[list[int]], layers: Sequence[int]
    ) -> dict[int, Tensor]:
        """The same, of texts that are tokenized already."""
        return self.spanned(title, _in_files([(x, len(x) - 1) for x in texts]), layers)

    def spanned(
        self, title: str, parts: Sequence[list[Span]], layers: Sequence[int]
    ) -> dict[int, Tensor]:
        """The means over each (tokens, start). Each part is kept as soon as it is read."""
        found = answers(self.lm, [self._batch(x, layers) for x in parts], f"Reading {title}", "row")
        return {layer: torch.cat([part[str(layer)] for part in found]) for layer in layers}

    def encode(self, text: str) -> list[int]:
        tokens = self.lm.tok_encode(text)
        if len(tokens) > self.lm.max_length:
            raise TacitError(
                f"The text that ends in {text[-40:]!r} exceeds this model's {self.lm.max_length} "
                "tokens. Shorten it, or raise max_length."
            )
        return tokens

    def _batch(self, spans: list[Span], layers: Sequence[int]) -> Batch:
        work = partial(_pool, spans, self.site, list(layers), self.read)
        key = fingerprint(["pooled", self.site, self.read_id, spans])
        return Batch(work, key, len(spans), tensors=list(map(str, layers)))


def _pool(
    spans: list[Span],
    site: str,
    layers: list[int],
    read: Callable[[Tensor], Tensor],
    lm: Any,
    progress: Progress,
) -> dict[str, Tensor]:
    found = pool(lm.engine, spans, site, layers, read, progress)
    require_finite(*found.values())
    return {str(layer): means for layer, means in found.items()}


def require_finite(*values: Any) -> None:
    if not all(torch.as_tensor(value).isfinite().all() for value in values):
        raise TacitError("The model overflowed. Use dtype=bfloat16 or float32.")


def _in_files(spans: list[Span]) -> list[list[Span]]:
    return [spans[n : n + _TEXTS_A_FILE] for n in range(0, len(spans), _TEXTS_A_FILE)]
