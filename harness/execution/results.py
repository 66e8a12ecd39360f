"""Batches' answers in the cache."""

import sys
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
import xxhash
from safetensors.torch import load, save

from tacit import harness, interventions
from tacit.common.cache import Cache
from tacit.interventions.layouts import without_adapter
from tacit.interventions.runtime import Batch


@dataclass(frozen=True)
class ResultCache:
    """`owner` is a hash of the model, and of the code and the device that compute its answers."""

    owner: str

    def get(self, batch: Batch) -> Any:
        """None if the answer is missing or damaged."""
        if batch.key is None:
            return None
        key = self._key(batch)
        if not batch.tensors:
            return Cache.of("answers").get(key)
        found: dict[str, torch.Tensor] = {}
        for name in batch.tensors:
            if (content := Cache.of("activations").get_bytes([key, name])) is None:
                return None
            found |= load(content)
        return found

    def put(self, batch: Batch, answer: Any) -> None:
        """Each tensor is an entry, so that a later batch may ask for some of the layers."""
        if batch.key is None:
            return
        key = self._key(batch)
        if not batch.tensors:
            Cache.of("answers").put(key, answer)
        for name in batch.tensors:
            Cache.of("activations").put_bytes([key, name], save({name: answer[name].contiguous()}))

    def _key(self, batch: Batch) -> list[Any]:
        edits = [edit.describe() for edit in batch.edits]
        return [self.owner, edits, batch.key]


def code_fingerprint(model: torch.nn.Module) -> str:
    """Of the code that computes an answer: a version number misses edits, and remote code."""
    folders = (Path(x.__file__ or "").parent for x in (harness, interventions))
    files = [file for folder in folders for file in sorted(folder.rglob("*.py"))]
    source = getattr(sys.modules.get(type(without_adapter(model)).__module__), "__file__", None)
    digest = xxhash.xxh3_64(f"{version('transformers')} {version('lm-eval')}".encode())
    for file in filter(Path.is_file, (*files, Path(source or ""))):
        digest.update(file.read_bytes())
    return digest.hexdigest()
