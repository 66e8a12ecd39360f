"""One call of the model."""

import inspect
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedModel

from tacit.interventions.engine.attention import TreeMask, masked, without_cudnn_attention
from tacit.interventions.engine.kernels import fastest_products
from tacit.interventions.layouts import without_adapter
from tacit.interventions.precision import float32_logits


def to_device(values: Any, device: torch.device) -> Tensor:
    """Without waiting for the work that is queued there."""
    if device.type == "cuda":
        return torch.as_tensor(values).pin_memory().to(device, non_blocking=True)
    return torch.as_tensor(values).to(device)


def accepts(model: PreTrainedModel, argument: str) -> bool:
    return argument in inspect.signature(without_adapter(model).forward).parameters


def forward(
    model: PreTrainedModel,
    tokens: Tensor,
    keep: Sequence[int],
    mask: TreeMask | None = None,
    **inputs: Any,
) -> Tensor:
    """Run `tokens` [batch, n], and return float32 logits [batch, len(keep), vocabulary]."""
    # accelerate would move a tensor of indices to the first of a model's devices.
    is_split = len(set(getattr(model, "hf_device_map", {}).values())) > 1
    places = list(keep) if is_split else to_device(np.array(keep, np.int64), model.device)
    with ExitStack() as stack:
        stack.enter_context(torch.inference_mode())
        stack.enter_context(float32_logits(model))
        stack.enter_context(without_cudnn_attention())
        stack.enter_context(fastest_products(model))
        if mask is not None:
            stack.enter_context(masked(mask))
        if accepts(model, "logits_to_keep"):
            return model(input_ids=tokens, logits_to_keep=places, **inputs).logits.float()
        logits = model(input_ids=tokens, **inputs).logits
        return logits[:, -tokens.shape[1] :][:, places].float()
