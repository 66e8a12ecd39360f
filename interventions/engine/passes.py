"""Cutting a tree into forward passes. Each pass must be run before the next is asked for."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache, PreTrainedModel

from tacit.interventions.engine.attention import TreeMask
from tacit.interventions.engine.forward import accepts, to_device
from tacit.interventions.engine.memory import row_tokens
from tacit.interventions.engine.tree import Ints, Tree

CACHE = "past_key_values"
_LONGEST_IN_BATCH = 32


@dataclass(frozen=True)
class Pass:
    """The tree's `nodes` [batch, n], and the model's other `inputs` for them.

    After a packed pass, `path(node)` gives the places in its cache of the tokens up to that node.
    """

    nodes: Ints
    inputs: dict[str, Any] = field(default_factory=lambda: {"use_cache": False})
    path: Callable[[int], Ints] | None = None


Passes = Callable[[PreTrainedModel, Tree, int], Iterator[Pass]]
"""Of a model, a tree and the most new tokens in a pass."""


def packed_passes(model: PreTrainedModel, tree: Tree, budget: int) -> Iterator[Pass]:
    """`budget` nodes at a time in one row, under a tree mask. The cache holds their ancestors."""
    tensor = partial(to_device, device=model.device)
    cache, held = DynamicCache(), np.empty(0, np.int64)
    for start in range(0, len(tree), budget):
        new = np.arange(start, min(start + budget, len(tree)))
        ancestors = np.flatnonzero(tree.ends[held] > start)
        if len(ancestors) < len(held):
            _keep(cache, tensor(ancestors))
        held = np.concatenate([held[ancestors], new])

        queries, positions = tensor(new)[:, None], tensor(tree.depths[new])[None]
        visible = (tensor(held) <= queries) & (queries < tensor(tree.ends[held]))
        mask = TreeMask(visible[None], positions, tensor(tree.depths[held])[None])
        inputs = {"mask": mask, "position_ids": positions, CACHE: cache, "use_cache": True}
        yield Pass(new[None], inputs, partial(_path, tree, held))


def forked_passes(model: PreTrainedModel, tree: Tree, budget: int) -> Iterator[Pass]:
    """For layers that no mask can steer, such as recurrent ones: the model's state is copied
    wherever the tree forks. Short ends are run as a batch, padded on the right."""

    def below(first: int, stop: int, state: DynamicCache) -> Iterator[Pass]:
        ends, trunks = _ends_and_trunks(tree, first, stop, budget)
        for nodes in _batches(ends, int(tree.depths[first]), budget):
            yield _from_state(model, tree, nodes, _fork(state, len(nodes), model.device))
        for root, fork, end in trunks:
            branch_state = state if root == trunks[-1][0] else _fork(state, 1, model.device)
            for start in range(root, fork, budget):
                yield _from_state(
                    model, tree, np.arange(start, min(start + budget, fork))[None], branch_state
                )
            if fork < end:
                yield from below(fork, end, branch_state)

    return below(0, len(tree), DynamicCache(config=model.config))


def stepped_passes(model: PreTrainedModel, tree: Tree, budget: int) -> Iterator[Pass]:
    """For a state that goes on by single tokens only, as Mamba's does. A prefix that has short ends
    is read in one pass from its start, and the ends then advance side by side."""

    def below(first: int, stop: int) -> Iterator[Pass]:
        ends, trunks = _ends_and_trunks(tree, first, stop, budget)
        state, every = DynamicCache(config=model.config), np.arange(len(tree))
        prefix = _path(tree, every, first)[:-1] if first < stop else _path(tree, every, first - 1)
        if len(prefix) and (ends or not trunks):
            yield _from_state(model, tree, prefix[None], state)
        for nodes in _batches(ends, len(prefix), budget):
            copies = _fork(state, len(nodes), model.device)
            for column in np.hsplit(nodes, nodes.shape[1]):
                yield _from_state(model, tree, column, copies)
        del state
        for _, fork, end in trunks:
            yield from below(fork, end)

    return below(0, len(tree))


def cache_argument(model: PreTrainedModel) -> str:
    return "cache_params" if accepts(model, "cache_params") else CACHE


def _from_state(model: PreTrainedModel, tree: Tree, nodes: Ints, state: DynamicCache) -> Pass:
    inputs = {cache_argument(model): state, "use_cache": True}
    if accepts(model, "position_ids"):
        positions = tree.depths[nodes[:, :1]] + np.arange(nodes.shape[1])
        inputs["position_ids"] = to_device(positions, model.device)
    return Pass(nodes, inputs)


def _ends_and_trunks(
    tree: Tree, first: int, stop: int, budget: int
) -> tuple[list[Ints], list[tuple[int, int, int]]]:
    """Of the subtrees from `first` up to `stop`: the paths of the short ones, and for each other
    its root, the node after its first fork, and its end."""
    ends, trunks = list[Ints](), []
    for root in tree.roots(first, stop):
        if paths := _short_paths(tree, root, min(_LONGEST_IN_BATCH, budget)):
            ends += paths
        else:
            end = int(tree.ends[root])
            fork = root + int(np.argmax(np.append(tree.ends[root:end], 0) != end))
            trunks.append((root, fork, end))
    return ends, trunks


def _path(tree: Tree, held: Ints, node: int) -> Ints:
    return np.flatnonzero((held <= node) & (node < tree.ends[held]))


@torch.inference_mode()
def _keep(cache: DynamicCache, indices: Tensor) -> None:
    for layer in cache.layers:
        if not layer.is_initialized:  # Its block is skipped.
            continue
        local = indices.to(layer.keys.device)
        layer.keys = layer.keys.index_select(-2, local)
        layer.values = layer.values.index_select(-2, local)


@torch.inference_mode()
def _fork(state: DynamicCache, rows: int, device: torch.device) -> DynamicCache:
    copied = copy.deepcopy(state)
    if rows > 1:
        copied.reorder_cache(torch.zeros(rows, dtype=torch.long, device=device))
    return copied


def _short_paths(tree: Tree, root: int, longest: int) -> list[Ints]:
    """The paths from `root` to its leaves, if they are short and repeat little of each other."""
    nodes = np.arange(root, tree.ends[root])
    leaves = nodes[tree.ends[nodes] == nodes + 1]
    lengths = tree.depths[leaves] - tree.depths[root] + 1
    if lengths.max() > longest or lengths.sum() > 1.5 * len(nodes):
        return []
    return [nodes[_path(tree, nodes, leaf)] for leaf in leaves]


def _batches(paths: list[Ints], depth: int, budget: int) -> Iterator[Ints]:
    """Each row's copy of the state holds `depth` tokens. A row is padded with its last node."""
    paths = sorted(paths, key=len, reverse=True)
    while paths:
        length = len(paths[0])
        rows = max(1, min(budget // length, row_tokens(budget) // (depth + length)))
        yield np.stack([np.pad(path, (0, length - len(path)), "edge") for path in paths[:rows]])
        paths = paths[rows:]
