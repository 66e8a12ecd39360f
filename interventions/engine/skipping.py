"""Leaving out blocks whose output is known already, or is not needed."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from tacit.interventions.hooks import passing_on, replacing_forward
from tacit.interventions.layouts import Layout
from tacit.interventions.settings import AnyEdit

Recording = list[tuple[Tensor, torch.device]]


def stopping_after(layout: Layout, layer: int) -> AbstractContextManager[None]:
    """The blocks above `layer` pass their input on, so logits mean nothing."""
    return replacing_forward(layout.blocks[layer + 1 :] if layout.skippable else (), passing_on)


def last_untouched(edits: Iterable[AnyEdit], layout: Layout) -> int:
    """The last block whose own work no edit changes, or −1. `resid_post` is edited after it."""
    first = (min(edit.layers) - (edit.site != "resid_post") for edit in edits)
    return min(first, default=len(layout.blocks) - 1)


@dataclass
class Replay:
    """The outputs of some `layers`, for several runs that make the very same passes.

    A run starts after the highest recorded layer that its edits leave untouched, and records the
    other such `layers` on its way, in the host's memory.
    """

    layout: Layout
    layers: Collection[int]
    _outputs: dict[int, Recording] = field(default_factory=dict)
    size: int = 0
    """In bytes."""

    @contextmanager
    def run(self, edits: Iterable[AnyEdit]) -> Iterator[None]:
        untouched = last_untouched(edits, self.layout) if self.layout.skippable else -1
        start = max((layer for layer in self._outputs if layer <= untouched), default=-1)
        new: dict[int, Recording] = {n: [] for n in self.layers if start < n <= untouched}
        blocks = self.layout.blocks
        with ExitStack() as stack:
            if start >= 0:
                stack.enter_context(replacing_forward(blocks[:start], passing_on))
                stack.enter_context(
                    replacing_forward([blocks[start]], _replaying(self._outputs[start]))
                )
            for layer, outputs in new.items():
                record = _recording(blocks[layer].forward, outputs)
                stack.enter_context(replacing_forward([blocks[layer]], record))
            yield
        self._outputs |= new
        self.size += sum(output.nbytes for outputs in new.values() for output, _ in outputs)


def _recording(forward: Callable[..., Tensor], outputs: Recording) -> Callable[..., Tensor]:
    def record(*args: Any, **kwargs: Any) -> Tensor:
        output = forward(*args, **kwargs)
        outputs.append((output.to("cpu", copy=True, non_blocking=output.is_cuda), output.device))
        return output

    return record


def _replaying(recorded: Recording) -> Callable[..., Tensor]:
    outputs = iter(recorded)

    def replay(hidden: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        output, device = next(outputs)
        if output.shape != hidden.shape:
            raise ValueError("A replayed run must make the same passes as the recorded one.")
        return output.to(device, copy=True, non_blocking=device.type == "cuda")

    return replay
