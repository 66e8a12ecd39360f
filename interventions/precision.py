"""Arithmetic in float32, whatever the model's dtype."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import torch
from accelerate.utils import align_module_device
from torch import Tensor, nn
from transformers import PreTrainedModel

_ROWS_AT_ONCE = 8192
_AMPERE = 8
_TOLERANCE, _COARSE_TOLERANCE = 2e-4, 0.1


def probe_tokens(model: PreTrainedModel, rows: int, length: int) -> Tensor:
    """Some tokens [rows, length], always the same. Special ones lie at a vocabulary's ends."""
    size = model.config.get_text_config().vocab_size
    order = torch.randperm(size // 2, generator=torch.Generator().manual_seed(0), device="cpu")
    return (
        (size // 4 + order[torch.arange(rows * length) % len(order)])
        .view(rows, -1)
        .to(model.device)
    )


def agree(model: PreTrainedModel, found: Tensor, wanted: Tensor) -> bool:
    """Whether vectors [..., d] differ by no more than the model's rounding.

    In 16 bits, rounding can send a token to other experts, so only most vectors must agree there.
    """
    found, wanted = found.float().cpu(), wanted.float().cpu()
    errors = (found - wanted).norm(dim=-1) / wanted.norm(dim=-1).clamp(min=1e-30)
    rounds = model.device.type == "cuda" and torch.backends.cuda.matmul.fp32_precision == "tf32"
    if model.dtype.itemsize < 4 or rounds or getattr(model, "is_quantized", False):
        return bool(errors.quantile(0.75) <= _COARSE_TOLERANCE)
    return bool(errors.max() <= _TOLERANCE)


def without_autocast(device: torch.device) -> AbstractContextManager[Any]:
    if torch.amp.is_autocast_available(device.type):
        return torch.autocast(device.type, enabled=False)
    return nullcontext()


@contextmanager
def float32_logits(model: PreTrainedModel) -> Iterator[None]:
    """Redo the output projection with a float32 result.

    bfloat16 logits near 20 lie 0.125 apart, which hides small gaps, and casting them afterwards
    cannot undo that. A hook leaves in place whatever follows the projection, such as a soft cap.
    """
    head = model.get_output_embeddings()
    head = getattr(head, "original_component", head)  # TransformerLens wraps it.
    if type(head) is not nn.Linear:
        yield
        return
    with head.register_forward_hook(_project):
        yield


def _project(head: nn.Linear, args: tuple[Tensor, ...], output: Tensor) -> Tensor:
    if output.dtype in (torch.float32, torch.float64):
        return output
    with align_module_device(head), without_autocast(head.weight.device):  # It may be offloaded.
        hidden = args[0].to(head.weight.device).flatten(0, -2)
        if _has_mixed_product(hidden.device) and hidden.dtype == head.weight.dtype != torch.float32:
            logits = torch.mm(hidden, head.weight.T, out_dtype=torch.float32)
        else:
            slabs = head.weight.split(_ROWS_AT_ONCE)
            logits = torch.cat([hidden.float() @ slab.float().T for slab in slabs], dim=-1)
        if head.bias is not None:
            logits += head.bias
    return logits.view(output.shape).to(output.device)


def _has_mixed_product(device: torch.device) -> bool:
    """Whether 16-bit operands can give a float32 result. A T4 or V100 has no such product."""
    return device.type == "cuda" and torch.cuda.get_device_capability(device)[0] >= _AMPERE
