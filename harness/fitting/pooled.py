"""A model's pooled activations on plain texts, kept on disk so that no text is read twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.common.files import cache_folder, write_atomically
from tacit.common.fingerprint import fingerprint
from tacit.harness.progress import progress_bar, shares
from tacit.interventions.engine.runner import Progress
from tacit.interventions.pooling import pool

FIRST_POOLED = 50

_FORMAT = 1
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
        spans = [(tokens, len(tokens) - 1) for tokens in map(self.encode, texts)]
        return self.spanned(title, _in_files(spans), layers)

    def spanned(
        self, title: str, parts: Sequence[list[Span]], layers: Sequence[int]
    ) -> dict[int, Tensor]:
        """The means over each (tokens, start). Each part is kept as soon as it is read."""
        with progress_bar(f"Reading {title}", "row") as bar:
            jobs = zip(parts, shares(bar, list(map(len, parts))), strict=True)
            found = [self._part(spans, layers, progress) for spans, progress in jobs]
        return {layer: torch.cat([part[layer] for part in found]) for layer in layers}

    def encode(self, text: str) -> list[int]:
        tokens = self.lm.tok_encode(text)
        if len(tokens) > self.lm.max_length:
            raise TacitError(
                f"The text that ends in {text[-40:]!r} exceeds this model's {self.lm.max_length} "
                "tokens. Shorten it, or raise max_length."
            )
        return tokens

    def _part(
        self, spans: list[Span], layers: Sequence[int], progress: Progress
    ) -> dict[int, Tensor]:
        key = fingerprint([_FORMAT, self.lm.model_fingerprint, self.site, self.read_id, spans])
        path = cache_folder("activations") / f"{key}.safetensors"
        with FileLock(path.with_suffix(".lock")):
            if len(found := _load(path, layers)) < len(layers):
                found = pool(self.lm.engine, spans, self.site, layers, self.read, progress)
                require_finite(*found.values())
                found |= _load(path, None)
                tensors = {str(layer): means.clone() for layer, means in found.items()}
                write_atomically(path, save(tensors, {"format_version": str(_FORMAT)}))
        return found


def require_finite(*values: Any) -> None:
    if not all(torch.as_tensor(value).isfinite().all() for value in values):
        raise TacitError("The model overflowed. Use dtype=bfloat16 or float32.")


def _in_files(spans: list[Span]) -> list[list[Span]]:
    return [spans[n : n + _TEXTS_A_FILE] for n in range(0, len(spans), _TEXTS_A_FILE)]


def _load(path: Path, layers: Sequence[int] | None) -> dict[int, Tensor]:
    """Those of `layers` that the file has, or all. A damaged file has none."""
    try:
        with safe_open(path, framework="pt") as file:
            stored = map(int, file.keys())
            wanted = [layer for layer in stored if layers is None or layer in layers]
            return {layer: file.get_tensor(str(layer)).clone() for layer in wanted}
    except (OSError, SafetensorError):
        return {}
