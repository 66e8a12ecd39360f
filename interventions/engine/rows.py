"""A KV cache with one row for each reply that is being written."""

from typing import Any

import torch
from torch import Tensor
from transformers import DynamicCache
from transformers.cache_utils import Cache, DynamicLayer


class RowCache(Cache):
    """Prompts end at column `start`, and there is room up to `width`.

    It is allocated once. Growing it by concatenation would copy all of it for every token.
    """

    def __init__(self, like: DynamicCache, rows: int, start: int, width: int) -> None:
        super().__init__(layers=[_RowLayer(layer, rows, start, width) for layer in like.layers])

    @torch.inference_mode()
    def fill(self, row: int, source: DynamicCache, tokens: Tensor) -> None:
        """Copy a prompt, which is at the indices `tokens` of a one-row cache."""
        for layer, origin in zip(self.layers, source.layers, strict=True):
            local = tokens.to(origin.keys.device)
            columns = slice(layer.length - len(tokens), layer.length)
            layer.store[0][row, :, columns] = origin.keys[0, :, local]
            layer.store[1][row, :, columns] = origin.values[0, :, local]

    @torch.inference_mode()
    def move(self, source: int, destination: int) -> None:
        for layer in self.layers:
            for store in layer.store:
                store[destination, :, : layer.length] = store[source, :, : layer.length]


class _RowLayer(DynamicLayer):
    def __init__(self, like: DynamicLayer, rows: int, start: int, width: int) -> None:
        super().__init__()
        self.is_initialized = True
        self.length = start
        self.store = [
            states.new_zeros(rows, states.shape[1], width, states.shape[3])
            for states in (like.keys, like.values)
        ]

    def update(self, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Tensor, Tensor]:
        """A batch of n uses the first n rows."""
        rows, start = len(keys), self.length
        self.length += keys.shape[2]
        self.keys, self.values = (store[:rows, :, : self.length] for store in self.store)
        self.keys[:, :, start:] = keys
        self.values[:, :, start:] = values
        return self.keys, self.values

    def get_seq_length(self) -> int:
        return self.length
