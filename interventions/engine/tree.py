"""A trie of token sequences, laid out flat in depth-first order.

In that order a node's descendants are the nodes that directly follow it, so `j` is `i` or one of
its ancestors exactly when `j <= i < ends[j]`. That one comparison gives both the attention mask
and the part of the KV cache that is worth keeping.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

_KEY = np.dtype(">i8")  # Big-endian, so that sorting bytes brings shared prefixes together.
_TOKEN_BITS = 32


@dataclass(frozen=True, slots=True)
class Branch:
    """A token sequence whose last `reads` positions are read.

    Hooks may treat tokens differently by their marks, so only equally marked prefixes are shared.
    """

    key: bytes
    reads: int

    @classmethod
    def of(cls, tokens: Sequence[int] | Ints, marks: Ints | int = 0, reads: int = 1) -> "Branch":
        if not 0 < reads <= len(tokens):
            raise ValueError(f"Cannot read {reads} positions of {len(tokens)} tokens.")
        keys = np.asarray(tokens, np.int64) | np.asarray(marks, np.int64) << _TOKEN_BITS
        return cls(keys.astype(_KEY).tobytes(), reads)

    def __len__(self) -> int:
        return len(self.key) // _KEY.itemsize


@dataclass(frozen=True)
class Reads:
    """Entry `r` is read number `offsets[r]` of branch `branches[r]`, and lies at `nodes[r]`."""

    nodes: Ints
    branches: Ints
    offsets: Ints

    def among(self, nodes: Ints) -> "Reads":
        """Those that lie at some sorted `nodes`."""
        span = [nodes[0], nodes[-1] + 1] if len(nodes) else [0, 0]
        part = np.arange(*np.searchsorted(self.nodes, span))
        part = part[np.isin(self.nodes[part], nodes)]
        return Reads(self.nodes[part], self.branches[part], self.offsets[part])


@dataclass(frozen=True)
class Tree:
    """One entry a node. `depths` are the position ids. `reads` are sorted by node."""

    tokens: Ints
    marks: Ints
    depths: Ints
    ends: Ints
    reads: Reads

    def __len__(self) -> int:
        return len(self.tokens)

    def roots(self, first: int, stop: int) -> Iterator[int]:
        """Of the subtrees that fill the nodes from `first` up to `stop`."""
        while first < stop:
            yield first
            first = int(self.ends[first])


def build_tree(numbered: Iterable[tuple[int, Branch]]) -> Tree:
    """Merge one or more branches, each with the number by which its reads are known."""
    keys, depths, read_nodes, read_branches, read_offsets = [], [], [], [], []
    closings: list[tuple[Ints, int]] = []
    previous = path = np.empty(0, np.int64)
    size = 0
    for number, branch in sorted(numbered, key=lambda pair: pair[1].key):
        current = np.frombuffer(branch.key, _KEY)
        shared = _shared_length(previous, current)
        closings.append((path[shared:].copy(), size))
        path = np.concatenate([path[:shared], np.arange(size, size + len(current) - shared)])
        keys.append(current[shared:])
        depths.append(np.arange(shared, len(current)))
        read_nodes.append(path[-branch.reads :].copy())
        read_branches.append(np.full(branch.reads, number))
        read_offsets.append(np.arange(branch.reads))
        size += len(current) - shared
        previous = current

    ends = np.full(size, size)
    for nodes, end in closings:
        ends[nodes] = end
    order = np.argsort(np.concatenate(read_nodes), kind="stable")
    reads = Reads(*(np.concatenate(x)[order] for x in (read_nodes, read_branches, read_offsets)))
    marks, tokens = np.divmod(np.concatenate(keys).astype(np.int64), 1 << _TOKEN_BITS)
    return Tree(tokens, marks, np.concatenate(depths), ends, reads)


def shared_lengths(branches: Sequence[Branch]) -> Ints:
    """For each branch, the most tokens that it has in common with any other."""
    shared = np.zeros(len(branches), np.int64)
    for pair in pairwise(sorted(range(len(branches)), key=lambda n: branches[n].key)):
        length = _shared_length(*(np.frombuffer(branches[n].key, _KEY) for n in pair))
        shared[list(pair)] = np.maximum(shared[list(pair)], length)
    return shared


def _shared_length(first: Ints, second: Ints) -> int:
    length = min(len(first), len(second))
    differences = np.flatnonzero(first[:length] != second[:length])
    return int(differences[0]) if len(differences) else length
