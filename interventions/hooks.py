"""Attaching functions to sites, for the length of a `with` block."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from torch.utils.hooks import RemovableHandle

from tacit.interventions.layouts import Layout


@dataclass(frozen=True)
class Hook:
    """`function` gets a site's activations [batch, tokens, d], and returns new ones or None."""

    site: str
    layer: int
    function: Callable[[Tensor], Tensor | None]


@contextmanager
def attached(layout: Layout, hooks: Iterable[Hook]) -> Iterator[None]:
    """No hook outlives the block, even if attaching one or running the model fails."""
    with ExitStack() as stack:
        for hook in hooks:
            layout.require(hook.site, (hook.layer,))
            stack.enter_context(_attach(layout, hook))
        yield


def _attach(layout: Layout, hook: Hook) -> RemovableHandle:
    def after(module: nn.Module, args: Any, output: Any) -> Any:
        if not isinstance(output, tuple):
            return hook.function(output)
        new = hook.function(output[0])
        return None if new is None else (new, *output[1:])

    def before_mlp(module: nn.Module, args: tuple[Any, ...]) -> tuple[Any, ...] | None:
        new = hook.function(args[0])
        if new is None:
            return None
        if hook.site == "resid_mid":
            # The block holds this very tensor for its skip connection.
            new = args[0].copy_(new)
        return (new, *args[1:])

    if (source := layout.source_of(hook.site, hook.layer)) is not None:
        return source.register_forward_hook(after)
    return layout.mlp_entries[hook.layer].register_forward_pre_hook(before_mlp)
