"""How much work fits a device at once, and how its memory is reused."""

import ctypes
import platform
from functools import cache

import torch
from transformers import PreTrainedModel

_USUAL_BUDGETS = {"cpu": 384, "mps": 1024}
_USUAL_BUDGET_ELSEWHERE = 2048
_LEAST_BUDGET = 64
_CACHED_TOKENS_PER_BUDGET = 32
_LEAST_CACHE_BYTES = 2**30
_SHARE_OF_WEIGHTS = 0.22
_SHARE_OF_FREE_MEMORY = 0.4
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def usual_budget(device_type: str) -> int:
    """The new tokens in a pass that keep such a device busy."""
    return _USUAL_BUDGETS.get(device_type, _USUAL_BUDGET_ELSEWHERE)


def fitting_budget(model: PreTrainedModel) -> int:
    """The usual budget, or less if the GPU has no room for its logits and activations."""
    budget = usual_budget(model.device.type)
    if (room := _room(model.device)) is None:
        return budget
    config = model.config.get_text_config()
    token_bytes = 12 * config.vocab_size + 128 * getattr(config, "hidden_size", 0)
    return min(budget, max(_LEAST_BUDGET, room // token_bytes))


def row_tokens(token_budget: int) -> int:
    """The most tokens of one unmasked pass, or of replies and their prompts side by side."""
    return _CACHED_TOKENS_PER_BUDGET * token_budget


def cache_bytes(model: PreTrainedModel) -> int:
    """The room for the keys and values of replies that are being written."""
    if (room := _room(model.device)) is not None:
        return room
    weights = sum(parameter.nbytes for parameter in model.parameters())
    return max(_LEAST_CACHE_BYTES, int(_SHARE_OF_WEIGHTS * weights))


@cache
def reuse_freed_memory() -> None:
    """glibc returns each block's activations to the system, and the next block faults their pages
    in again. This lets it keep up to 256 MiB."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 2**25)
        mallopt(_M_TRIM_THRESHOLD, 2**28)


def _room(device: torch.device) -> int | None:
    if device.type != "cuda":
        return None
    free, _ = torch.cuda.mem_get_info(device)
    idle = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return int(_SHARE_OF_FREE_MEMORY * (free + idle))
