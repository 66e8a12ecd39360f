"""Proving on a model, when it loads, how it may share a prefix between sequences.

Each way must give the logits of separate, ordinary passes over a few tokens. What only long
inputs would show is read from the model's configuration.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn
from transformers import DynamicCache, PreTrainedModel
from transformers.cache_utils import DynamicLayer

from tacit.interventions.engine.attention import IMPLEMENTATIONS, TreeMask
from tacit.interventions.engine.forward import forward, to_device
from tacit.interventions.engine.passes import (
    CACHE,
    Passes,
    forked_passes,
    packed_passes,
    stepped_passes,
)
from tacit.interventions.engine.rows import RowCache
from tacit.interventions.engine.tree import Branch, build_tree
from tacit.interventions.layouts import is_bridged
from tacit.interventions.out_of_memory import refuse_if_out_of_memory
from tacit.interventions.precision import agree, probe_tokens, without_autocast

_PREFIX, _LENGTH, _BUDGET, _GAP = 6, 10, 8, 4096
_MASKED_LAYERS = {"full_attention", "sliding_attention", "chunked_attention"}


@dataclass(frozen=True)
class Support:
    """What the engine may do with a model.

    It packs trees unless `why_not_packed` gives a reason. Its `passes` may then still share a
    prefix, by copying the model's state. Sequences of more than `longest` tokens run alone.
    """

    why_not_packed: str | None
    passes: Passes = packed_passes
    longest: int = 0
    shares_rows: bool = False
    """Whether several replies can attend to one copy of their prompt's keys and values."""
    token_bytes: int = 0
    """The size of one token's keys and values, in all layers."""

    @property
    def forks(self) -> bool:
        return self.passes is not packed_passes


_PROVED: WeakKeyDictionary[nn.Module, dict[Any, Support]] = WeakKeyDictionary()


def support_of(model: PreTrainedModel) -> Support:
    if is_bridged(model):
        return Support("TransformerLens computes attention in its own way")
    known = _PROVED.setdefault(model, {})
    if (kernel := model.config.get_text_config()._attn_implementation) not in known:
        with torch.inference_mode(), without_autocast(model.device):
            known[kernel] = _prove(model)
    return known[kernel]


def _prove(model: PreTrainedModel) -> Support:
    if reason := _why_no_cache(model):
        return Support(reason)
    probe, longest = _Probe(model), _longest(model)
    if reason := _failure("an ordinary pass", probe.reads):
        return Support(reason)
    reason = (
        _why_no_mask(model)
        or _failure("a packed pass", lambda: probe.walks(packed_passes))
        or _failure("a pass after masked tokens", lambda: probe.skips(min(_GAP, longest)))
        or _failure("a batch of replies", lambda: probe.writes(shared=False))
    )
    if reason:
        for passes in (forked_passes, stepped_passes):
            if not _failure("a copied state", partial(probe.walks, passes)):
                return Support(reason, passes, longest)
        return Support(reason)
    shares_rows = not _failure("a shared row", lambda: probe.writes(shared=True))
    size = sum(layer.keys.nbytes + layer.values.nbytes for layer in probe.prefix.layers)
    return Support(None, packed_passes, longest, shares_rows, size // _PREFIX)


def _failure(what: str, check: Callable[[], bool]) -> str | None:
    try:
        return None if check() else f"{what} differs from ordinary ones on this model"
    except Exception as error:  # Whatever the model's code makes of inputs that it can't take.
        refuse_if_out_of_memory(error)
        return f"{what} fails on this model ({type(error).__name__})"


def _why_no_cache(model: PreTrainedModel) -> str | None:
    if any("dynamic" in rope["rope_type"] for rope in _ropes(model)):
        return "dynamic RoPE depends on the lengths that came before"
    if getattr(model.config.get_text_config(), "use_bidirectional_attention", 0) in (True, "all"):
        return "the model's attention is not causal"
    if getattr(getattr(model, "active_peft_config", None), "is_prompt_learning", False):
        return "the adapter adds tokens of its own"
    return None


def _why_no_mask(model: PreTrainedModel) -> str | None:
    config = model.config.get_text_config()
    if others := set(getattr(config, "layer_types", None) or ()) - _MASKED_LAYERS:
        return f"the model's {min(others)} layers take no tree mask"
    if config._attn_implementation not in IMPLEMENTATIONS:
        return f"the attention kernel {config._attn_implementation} takes no tree mask"
    return None


def _longest(model: PreTrainedModel) -> int:
    """Past its first length, long RoPE changes its frequencies for every token of a pass. Llama 4
    scales attention by a token's index in the cache, which reaches twice the longest sequence."""
    config = model.config.get_text_config()
    long = [rope for rope in _ropes(model) if rope["rope_type"] == "longrope"]
    limits = [rope["original_max_position_embeddings"] for rope in long]
    if getattr(config, "attn_temperature_tuning", False):
        limits.append((config.floor_scale - 1) // 2)
    return min(limits, default=sys.maxsize)


def _ropes(model: PreTrainedModel) -> list[dict[str, Any]]:
    """The RoPE parameters, of which a model may have one set for each type of layer."""
    ropes = getattr(model.config.get_text_config(), "rope_parameters", None) or {}
    every = [ropes] if "rope_type" in ropes else ropes.values()
    return [rope for rope in every if isinstance(rope, dict) and "rope_type" in rope]


class _Probe:
    """Two sequences that share their first tokens, and the logits that the model gives them."""

    prefix: DynamicCache

    def __init__(self, model: PreTrainedModel) -> None:
        self._model, self._tokens = model, probe_tokens(model, 2, _LENGTH)
        self._tokens[1, :_PREFIX] = self._tokens[0, :_PREFIX]

    def reads(self) -> bool:
        self._wanted = self._model(input_ids=self._tokens, use_cache=False).logits.float()
        return True

    def walks(self, passes: Passes) -> bool:
        tree = build_tree(
            (n, Branch.of(x, 0, _LENGTH)) for n, x in enumerate(self._tokens.tolist())
        )
        found = self._wanted.new_zeros(len(tree), self._wanted.shape[2])
        for step in passes(self._model, tree, _BUDGET):
            tokens = to_device(tree.tokens[step.nodes], self._model.device)
            logits = forward(self._model, tokens, range(tokens.shape[1]), **step.inputs)
            found[step.nodes.ravel()] = logits.flatten(0, 1).to(found.device)  # None is padded.
        reads = tree.reads
        return self._equal(found[reads.nodes], self._wanted[reads.branches, reads.offsets])

    def skips(self, gap: int) -> bool:
        """Whether the model goes by the positions that it is given, and not by its own count."""
        self.prefix = DynamicCache()
        forward(self._model, self._tokens[:1, :_PREFIX], [], past_key_values=self.prefix)
        cache = DynamicCache()
        cache.layers = [_BeforeGap(layer, gap) for layer in self.prefix.layers]
        queries = torch.arange(_PREFIX, _LENGTH, device=self._model.device)[None]
        keys = np.r_[:_PREFIX, np.full(gap, _LENGTH), _PREFIX:_LENGTH]
        positions = to_device(keys, self._model.device)[None]
        mask = TreeMask(positions[:, None] <= queries[:, :, None], queries, positions)
        tokens, inputs = self._tokens[:1, _PREFIX:], {"position_ids": queries, CACHE: cache}
        found = forward(self._model, tokens, range(_LENGTH - _PREFIX), mask, **inputs)
        return self._equal(found[0], self._wanted[0, _PREFIX:])

    def writes(self, *, shared: bool) -> bool:
        """One step of two rows of unlike lengths. The second has two replies if it is `shared`."""
        cache = RowCache(self.prefix, 2, self._model.device)
        cache.fill(0, self.prefix, np.arange(_PREFIX // 2))
        cache.fill(1, self.prefix, np.arange(_PREFIX))
        steps = [(0, 0, _PREFIX // 2), (1, 0, _PREFIX), (1, 1, _PREFIX)][: 2 + shared]
        _, sequences, positions = np.array(steps).T
        tokens = self._tokens[sequences, positions][:, None]
        found = forward(self._model, tokens, [0], **cache.step(steps))
        return self._equal(found[:, 0], self._wanted[sequences, positions])

    def _equal(self, found: Tensor, wanted: Tensor) -> bool:
        """Against how much logits vary between tokens, as what they all share proves nothing."""
        usual = self._wanted.mean((0, 1))
        return agree(self._model, found - usual, wanted - usual)


class _BeforeGap(DynamicLayer):
    """A layer's keys and values, followed by `gap` empty columns that are never stored."""

    def __init__(self, layer: DynamicLayer, gap: int) -> None:
        super().__init__()
        self.is_initialized = True
        self.keys, self.values, self._gap = layer.keys, layer.values, gap

    def update(self, keys: Tensor, values: Tensor, *_: Any, **__: Any) -> tuple[Tensor, ...]:
        return tuple(
            torch.cat([nn.functional.pad(old, (0, 0, 0, self._gap)), new], -2)
            for old, new in ((self.keys, keys), (self.values, values))
        )

    def get_seq_length(self) -> int:
        return _PREFIX + self._gap
