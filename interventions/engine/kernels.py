"""The fastest float32 matrix product that this CPU gives, chosen by measuring.

torch's default runs at a third of the best on some CPUs, and the best depends on the number of
rows. Every candidate reads the weights where they are, so none is held twice.
"""

import platform
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from statistics import median
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from tacit.common.cache import Cache
from tacit.interventions.engine.memory import reuse_freed_memory

Kernel = Callable[[Tensor, Tensor, Tensor | None], Tensor]
"""Of inputs [..., d], weights [n, d] and a bias [n], as `torch.nn.functional.linear`."""

_ROWS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 384)
_LEAST_WEIGHTS = 2**18  # Below this, a call costs more than its arithmetic.
_MEASURED_SHAPE, _MEASURED_COPIES = (4096, 2048), 5
_MARGIN = 0.95


def _onednn(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """The public route to oneDNN converts each operand first, which takes all that it gains."""
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def _transposed(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    product = (weight @ inputs.reshape(-1, inputs.shape[-1]).T).T.contiguous()
    return (product if bias is None else product.add_(bias)).view(*inputs.shape[:-1], -1)


KERNELS: dict[str, Kernel] = {"default": nn.functional.linear, "transposed": _transposed}
if hasattr(torch.ops.mkldnn, "_linear_pointwise"):
    KERNELS["onednn"] = _onednn

_LAYERS: WeakKeyDictionary[nn.Module, list[nn.Linear]] = WeakKeyDictionary()


@contextmanager
def fastest_products(model: PreTrainedModel) -> Iterator[None]:
    """In the block, the model's large float32 linear layers on the CPU use the fastest kernel."""
    if model not in _LAYERS:
        _LAYERS[model] = [
            layer
            for layer in model.modules()
            if type(layer) is nn.Linear and layer.weight.numel() >= _LEAST_WEIGHTS
        ]
    on_cpu = model.device.type == "cpu" and not torch.is_autocast_enabled("cpu")
    layers = [layer for layer in _LAYERS[model] if _is_plain(layer)] if on_cpu else []
    kernels = [KERNELS[name] for name in choices(torch.get_num_threads())] if layers else []
    if on_cpu:
        reuse_freed_memory()
    try:
        for layer in layers:
            vars(layer)["forward"] = partial(_product, kernels, layer)
        yield
    finally:
        for layer in layers:
            vars(layer).pop("forward", None)


@cache
def choices(threads: int) -> list[str]:
    """A kernel's name for each size of input. Kernels round differently, so the choice is kept
    for the machine: a run that is repeated there gives the same bits."""
    capability = torch.backends.cpu.get_cpu_capability()
    machine = [platform.node(), capability, threads, torch.__version__, list(KERNELS), _ROWS]
    if (kept := Cache.of("kernels").get(machine)) is not None:
        return list(kept)
    weights = [torch.ones(_MEASURED_SHAPE) for _ in range(_MEASURED_COPIES)]
    found = [_fastest(torch.ones(rows, _MEASURED_SHAPE[1]), weights) for rows in _ROWS]
    Cache.of("kernels").put(machine, found)
    return found


def _fastest(inputs: Tensor, weights: list[Tensor]) -> str:
    """The weights take turns, as a model's do, so that they come from memory and not a cache."""
    times: dict[str, list[float]] = {name: [] for name in KERNELS}
    turns = zip(weights * len(KERNELS), list(KERNELS) * len(weights), strict=True)
    for weight, name in turns:
        start = time.perf_counter()
        KERNELS[name](inputs, weight, None)
        times[name].append(time.perf_counter() - start)
    seconds = {name: median(each) for name, each in times.items()}
    seconds["default"] *= _MARGIN
    return min(seconds, key=seconds.__getitem__)


def _is_plain(layer: nn.Linear) -> bool:
    """accelerate gives offloaded layers a `forward` of its own."""
    weight = layer.weight
    ordinary = type(weight) is nn.Parameter and weight.dtype == torch.float32 and weight.is_cpu
    return ordinary and "forward" not in vars(layer)


def _product(kernels: list[Kernel], layer: nn.Linear, inputs: Tensor) -> Tensor:
    rows = inputs.numel() // layer.in_features
    kernel = kernels[min(bisect_left(_ROWS, rows), len(_ROWS) - 1)] if rows else KERNELS["default"]
    return kernel(inputs, layer.weight, layer.bias)
