"""Letting each token of a packed pass see only the tokens that lead to it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers.masking_utils import ALL_MASK_ATTENTION_FUNCTIONS
from transformers.modeling_utils import ALL_ATTENTION_FUNCTIONS

IMPLEMENTATIONS = ("eager", "sdpa")
"""The attention kernels that take any mask."""

_REGISTRIES = threading.RLock()


@dataclass(frozen=True)
class TreeMask:
    """`visible` is [batch, q, k]. `queries` [batch, q] and `keys` [batch, k] are positions.

    With `places` [n], the model is given a batch of n single tokens, which stand at those places
    of the flattened [batch, q]. Several replies can then attend to one copy of their prompt.
    """

    visible: Tensor
    queries: Tensor
    keys: Tensor
    places: Tensor | None = None

    def additive(
        self, mask_function: Callable[..., Tensor], dtype: torch.dtype, **_: Any
    ) -> Tensor:
        """The mask [batch, 1, q, k] for layers whose own rule is `mask_function`.

        That rule, be it a sliding window or chunks, is applied to positions in place of indices.
        The mask is additive, as eager attention silently misreads a boolean one.
        """
        first = self.queries.new_zeros(1, 1, 1)
        rule = mask_function(first, first, self.queries[:, :, None], self.keys[:, None, :])
        hidden = ~(self.visible & rule)[:, None]
        return torch.zeros_like(hidden, dtype=dtype).masked_fill_(hidden, torch.finfo(dtype).min)

    def attend(
        self,
        module: nn.Module,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        attention_mask: Tensor,
        scaling: float | None = None,
        **_: Any,
    ) -> tuple[Tensor, None]:
        """`query` is [n, heads, 1, d], and `key` and `value` [batch, key heads, k, d]."""
        assert self.places is not None
        (batch, q), places = self.queries.shape, self.places.to(query.device)
        heads, groups = key.shape[1], query.shape[1] // key.shape[1]
        padded = query.new_zeros(batch * q, query.shape[1], query.shape[3])
        padded[places] = query[:, :, 0]
        # Heads that share keys become more queries, so that the keys are not copied for each.
        folded = padded.view(batch, q, heads, groups, -1).transpose(1, 2).flatten(2, 3)
        found = nn.functional.scaled_dot_product_attention(
            folded, key, value, attention_mask.repeat_interleave(groups, 2), scale=scaling
        )
        found = found.unflatten(2, (q, groups)).transpose(1, 2)
        return found.reshape(batch * q, 1, heads * groups, -1)[places], None


@contextmanager
def masked(mask: TreeMask) -> Iterator[None]:
    """In the block, the masks that a model builds for itself are those of the tree."""
    with _REGISTRIES, ExitStack() as stack:
        for name in IMPLEMENTATIONS:
            stack.enter_context(_replaced(ALL_MASK_ATTENTION_FUNCTIONS, name, mask.additive))
        if mask.places is not None:
            stack.enter_context(_replaced(ALL_ATTENTION_FUNCTIONS, "sdpa", mask.attend))
        yield


@contextmanager
def _replaced(registry: Any, name: str, function: Callable[..., Any]) -> Iterator[None]:
    """For this thread only, as transformers' registries serve every model of the process."""
    usual, thread = registry[name], threading.get_ident()

    def either(*args: Any, **kwargs: Any) -> Any:
        return (function if threading.get_ident() == thread else usual)(*args, **kwargs)

    registry[name] = either
    try:
        yield
    finally:
        del registry[name]
        if registry[name] is not usual:
            registry[name] = usual


@contextmanager
def without_cudnn_attention() -> Iterator[None]:
    """cuDNN plans its kernel anew for each shape, and no two of our passes have the same one."""
    enabled = torch.backends.cuda.cudnn_sdp_enabled()
    torch.backends.cuda.enable_cudnn_sdp(False)
    try:
        yield
    finally:
        torch.backends.cuda.enable_cudnn_sdp(enabled)
