"""Attaching functions to sites, for the length of a `with` block."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from torch import Tensor, nn
from torch.utils.hooks import RemovableHandle

from tacit.interventions.layouts import Layout, MLPBranch

Function = Callable[[Tensor], Tensor | None]


@dataclass(frozen=True)
class Hook:
    """`function` gets a site's activations [batch, tokens, d], and returns new ones or None."""

    site: str
    layer: int
    function: Function


@dataclass(frozen=True)
class ProjectionHook:
    """`function` gets the inputs of a block's linear module, and returns what to add to its
    outputs."""

    layer: int
    path: str
    function: Callable[[Tensor], Tensor]


@contextmanager
def attached(layout: Layout, hooks: Sequence[Hook | ProjectionHook]) -> Iterator[None]:
    """No hook outlives the block, even if attaching one or running the model fails."""
    places: dict[tuple[str, int], list[Function]] = {}
    at_sites = (hook for hook in hooks if isinstance(hook, Hook))
    # `resid_mid` lies upstream of `mlp_in`, although both are reached at the same module.
    for hook in sorted(at_sites, key=lambda hook: hook.site != "resid_mid"):
        layout.require(hook.site, (hook.layer,))
        places.setdefault((hook.site, hook.layer), []).append(hook.function)
    with ExitStack() as stack:
        for (site, layer), functions in places.items():
            for handle in _attach(layout, site, layer, partial(_in_turn, functions)):
                stack.enter_context(handle)
        for added in (hook for hook in hooks if isinstance(hook, ProjectionHook)):
            module = layout.blocks[added.layer].get_submodule(added.path)
            # It is part of the projection, so it comes before any hook that reads the output.
            stack.enter_context(module.register_forward_hook(partial(_add, added), prepend=True))
        yield


@contextmanager
def replacing_forward(modules: Sequence[nn.Module], forward: Callable[..., Any]) -> Iterator[None]:
    """Hooks on the modules still run. accelerate sets a `forward` of its own, which is put back."""
    with ExitStack() as stack:
        for attributes in map(vars, modules):
            if "forward" in attributes:
                stack.callback(attributes.update, forward=attributes["forward"])
            else:
                stack.callback(attributes.pop, "forward")
            attributes["forward"] = forward
        yield


def passing_on(hidden: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    """The `forward` of a block that is left out."""
    return hidden


def _add(hook: ProjectionHook, module: nn.Module, args: tuple[Tensor], output: Tensor) -> Tensor:
    return (output + hook.function(args[0]).to(output.device)).to(output.dtype)


def _in_turn(functions: Sequence[Function], hidden: Tensor) -> Tensor:
    for function in functions:
        hidden = hidden if (new := function(hidden)) is None else new
    return hidden


def _attach(
    layout: Layout, site: str, layer: int, function: Callable[[Tensor], Tensor]
) -> Iterator[RemovableHandle]:
    def after(module: nn.Module, args: Any, output: Any) -> Any:
        if isinstance(output, tuple | list):
            return type(output)([function(output[0]), *output[1:]])
        return function(output)

    def in_place(module: nn.Module, args: tuple[Any, ...]) -> None:
        # The block holds this very tensor for its skip connection.
        if (new := function(args[0])) is not args[0]:
            args[0].copy_(new)

    if (source := layout.source_of(site, layer)) is not None:
        yield source.register_forward_hook(after)
    elif site == "resid_mid":
        yield layout.branches[layer].readers[0].register_forward_pre_hook(in_place)
    else:
        yield from _before_mlp(layout.branches[layer], function)


def _before_mlp(
    branch: MLPBranch, function: Callable[[Tensor], Tensor]
) -> Iterator[RemovableHandle]:
    """The changed stream goes to every part of the branch that reads it, such as a router."""
    norm, changed = branch.shared_norm, list[Tensor]()

    def change(module: nn.Module, args: tuple[Any, ...]) -> None:
        changed[:] = [function(args[0])]

    def hand_over(module: nn.Module, args: tuple[Any, ...]) -> tuple[Any, ...]:
        stream = changed.pop() if module is branch.readers[-1] else changed[0]
        new = stream if norm is None else norm.forward(stream)
        return (new.reshape(args[0].shape), *args[1:])

    yield (branch.readers[0] if norm is None else norm).register_forward_pre_hook(change)
    for reader in branch.readers:
        yield reader.register_forward_pre_hook(hand_over)
