"""A KV cache for writing: a row for each prompt, which all of that prompt's replies share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache
from transformers.cache_utils import Cache, DynamicLayer

from tacit.interventions.engine.attention import TreeMask
from tacit.interventions.engine.forward import to_device
from tacit.interventions.engine.passes import CACHE
from tacit.interventions.engine.tree import Ints

_PROMPT, _FREE = -1, -2
_GROWTH = 64


class RowCache(Cache):
    """Each column of a row holds a token of its prompt, or of one of its numbered replies.

    A reply that ends frees its columns for the others. The cache widens in steps, as growing by
    concatenation would copy all of it for every token.
    """

    def __init__(self, like: DynamicCache, rows: int, device: torch.device) -> None:
        super().__init__(layers=[_RowLayer(layer, rows) for layer in like.layers])
        self._device = device
        self._owners, self._positions = np.zeros((2, rows, 0), np.int64)

    @torch.inference_mode()
    def fill(self, row: int, source: DynamicCache, places: Ints) -> None:
        """Start a row afresh with the prompt that is at `places` of a one-row cache."""
        self._widen(length := len(places))
        self._owners[row], self._owners[row, :length] = _FREE, _PROMPT
        self._positions[row, :length] = np.arange(length)
        for layer, origin in zip(self.layers, source.layers, strict=True):
            local = to_device(places, origin.keys.device)
            for store, states in zip(layer.store, (origin.keys, origin.values), strict=True):
                store[row, :, :length] = states[0, :, local]
                store[row, :, length:] = 0  # A mask does not hide what is not finite.

    @torch.inference_mode()
    def move(self, source: int, destination: int) -> None:
        stores = [store for layer in self.layers for store in layer.store]
        for array in (self._owners, self._positions, *stores):
            array[destination] = array[source]

    def release(self, row: int, reply: int) -> None:
        self._owners[row, self._owners[row] == reply] = _FREE

    def step(self, tokens: Sequence[tuple[int, int, int]]) -> dict[str, Any]:
        """The model's inputs for a batch of single tokens, each given as (row, reply, position).

        They are sorted by row, and every row up to the last has one.
        """
        rows, replies, positions = np.array(tokens).T
        columns = [self._take(*token) for token in tokens]
        count, order = rows[-1] + 1, np.arange(len(rows)) - np.searchsorted(rows, rows)
        width = np.flatnonzero((self._owners[:count] != _FREE).any(0))[-1] + 1
        queries = np.stack([np.full((count, order.max() + 1), x) for x in (_PROMPT, 0)])
        queries[:, rows, order] = replies, positions

        def tensor(values: Any) -> Tensor:
            return to_device(np.ascontiguousarray(values), self._device)

        owners, (readers, depths) = tensor(self._owners[:count, None, :width]), tensor(queries)
        mask = TreeMask(
            (owners == _PROMPT) | (owners == readers[:, :, None]),
            depths,
            tensor(self._positions[:count, :width]),
            tensor(rows * queries.shape[2] + order) if len(rows) > count else None,
        )
        written = tensor([rows, columns])
        for layer in self.layers:
            layer.written, layer.rows, layer.width = written, int(count), int(width)
        position_ids = tensor(positions)[:, None]
        return {"mask": mask, "position_ids": position_ids, CACHE: self, "use_cache": True}

    def _take(self, row: int, reply: int, position: int) -> int:
        if not (self._owners[row] == _FREE).any():
            self._widen(self._owners.shape[1] + 1)
        column = int(np.argmax(self._owners[row] == _FREE))
        self._owners[row, column], self._positions[row, column] = reply, position
        return column

    @torch.inference_mode()
    def _widen(self, width: int) -> None:
        if width <= self._owners.shape[1]:
            return
        more = width + _GROWTH - self._owners.shape[1]
        self._owners = np.pad(self._owners, ((0, 0), (0, more)), constant_values=_FREE)
        self._positions = np.pad(self._positions, ((0, 0), (0, more)))
        for layer in self.layers:
            layer.store = [torch.nn.functional.pad(x, (0, 0, 0, more)) for x in layer.store]


class _RowLayer(DynamicLayer):
    written: Tensor
    """[2, tokens]: the row and the column of each token of the coming pass."""

    def __init__(self, like: DynamicLayer, rows: int) -> None:
        super().__init__()
        self.is_initialized = True
        self.rows, self.width = rows, 0
        self.store = [
            states.new_zeros(rows, states.shape[1], 0, states.shape[3])
            for states in (like.keys, like.values)
        ]

    def update(self, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Tensor, ...]:
        rows, columns = self.written.to(keys.device)
        for store, states in zip(self.store, (keys, values), strict=True):
            store[rows, :, columns] = states[:, :, 0].to(store.dtype)  # Autocast narrows them.
        return tuple(store[: self.rows, :, : self.width] for store in self.store)

    def get_seq_length(self) -> int:
        return self.width - 1
