"""Reading a model's structure off one forward pass, by what each module is given and returns."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from tacit.interventions.layouts import MLPBranch


@dataclass
class Call:
    """`given` is a module's first positional tensor, and `returned` its first result."""

    module: nn.Module
    given: Tensor | None
    returned: Tensor | None = None


def trace(model: PreTrainedModel, tokens: Tensor) -> list[Call]:
    """Every call of a module, in the order in which they start. The first is the model's own."""
    calls, unfinished = list[Call](), list[Call]()

    def before(module: nn.Module, args: tuple[Any, ...]) -> None:
        calls.append(Call(module, _first_tensor(args)))
        unfinished.append(calls[-1])

    def after(module: nn.Module, args: Any, output: Any) -> None:
        unfinished.pop().returned = _first_tensor(getattr(output, "logits", output))

    with ExitStack() as stack:
        for module in model.modules():
            stack.enter_context(module.register_forward_pre_hook(before))
            stack.enter_context(module.register_forward_hook(after))
        model(input_ids=tokens, use_cache=False)
    return calls


def find_blocks(model: nn.Module, calls: Sequence[Call]) -> tuple[nn.Module, list[Call]] | None:
    """The module that runs the blocks, and their calls. They are the largest list of modules
    that ran. None unless each ran once, in order."""
    called = {call.module for call in calls}
    lists = {
        name: module
        for name, module in model.named_modules()
        if isinstance(module, nn.ModuleList)
        and any(x in called and next(x.children(), None) is not None for x in module)
    }
    if not lists:
        return None
    path = max(lists, key=lambda name: sum(map(torch.numel, _tensors(lists[name]))))
    blocks = list(lists[path])
    of_blocks = [call for call in calls if call.module in blocks]
    while model.get_submodule(path) not in called:
        path = path.rpartition(".")[0]
    return (
        (model.get_submodule(path), of_blocks) if [x.module for x in of_blocks] == blocks else None
    )


def find_final_norm(decoder: nn.Module, last: Call, calls: Sequence[Call]) -> nn.Module:
    """What changes the last block's output without a matrix, if anything does."""
    norms = [
        call.module
        for call in _parts(decoder, calls)
        if _same(call.given, last.returned) and _is_norm(call)
    ]
    return norms[0] if norms else nn.Identity()


def find_branch(block: Call, calls: Sequence[Call]) -> tuple[MLPBranch, Tensor] | None:
    """A block's MLP branch, and the stream that it reads. Of the block's parts that hold a matrix,
    the first mixes tokens and the second starts the MLP."""
    parts = _parts(block.module, calls)
    heavy = [n for n, part in enumerate(parts) if _has_matrix(part.module)]
    if len(heavy) < 2 or block.returned is None:
        return None
    mixer, mlp = heavy[0], parts[heavy[1]]
    norms = (n for n in range(heavy[1]) if _is_norm(parts[n]))
    entry = next((n for n in norms if _same(parts[n].returned, mlp.given)), heavy[1])
    stream = parts[entry].given
    if stream is None or stream.shape != block.returned.shape:
        return None
    readers = [part.module for part in parts[entry:] if _same(part.given, stream)]
    shared_norm = parts[entry].module if entry < mixer else None
    readers = [mlp.module] if shared_norm else readers

    outputs, is_parallel = {}, _same(stream, block.given)
    if len(readers) == 1 and mlp.returned is not None and mlp.returned.shape == stream.shape:
        after = (x for x in parts[heavy[1] :] if _is_norm(x) and _same(x.given, mlp.returned))
        outputs["mlp"], last = mlp.module, next(after, mlp)
        if is_parallel or _same(stream + last.returned, block.returned):  # type: ignore[operator]
            outputs["mlp_out"] = last.module
    return MLPBranch(tuple(readers), mlp.module, outputs, is_parallel, shared_norm), stream


def _parts(module: nn.Module, calls: Sequence[Call]) -> list[Call]:
    """The calls of a module's children. TransformerLens keeps those in the module that it wraps."""
    children = set(getattr(module, "original_component", module).children())
    return [call for call in calls if call.module in children]


def _first_tensor(value: Any) -> Tensor | None:
    first = value[0] if isinstance(value, tuple | list) and value else value
    return first.to("cpu", copy=True) if isinstance(first, Tensor) else None


def _same(first: Tensor | None, second: Tensor | None) -> bool:
    if first is None or second is None:
        return False
    return torch.equal(first.flatten().float(), second.flatten().float())


def _tensors(module: nn.Module) -> list[Tensor]:
    """Quantized layers may keep their weights as buffers."""
    return list(chain(module.parameters(), module.buffers()))


def _has_matrix(module: nn.Module) -> bool:
    return any(tensor.ndim > 1 for tensor in _tensors(module))


def _is_norm(call: Call) -> bool:
    """Dropout, which changes nothing here, is none."""
    changes = call.returned is not None and not _same(call.given, call.returned)
    return changes and not _has_matrix(call.module)
