"""Leaving out blocks whose output is known already, or is not needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn

from tacit.interventions.edits import Edit
from tacit.interventions.layouts import Layout


def stopping_after(layout: Layout, layer: int) -> AbstractContextManager[None]:
    """The blocks above `layer` pass their input on, so logits mean nothing."""
    return _forwarding(layout.blocks[layer + 1 :], lambda hidden, *args, **kwargs: hidden)


def last_untouched(edits: Iterable[Edit], layout: Layout) -> int:
    """The last block whose own work no edit changes, or −1. `resid_post` is edited after it."""
    first = (min(edit.layers) - (edit.site != "resid_post") for edit in edits)
    return min(first, default=len(layout.blocks) - 1)


@dataclass
class Replay:
    """Runs the blocks up to `layer` once, for several runs that make the very same passes."""

    layout: Layout
    layer: int
    _outputs: list[tuple[Tensor, torch.device]] = field(default_factory=list)

    @contextmanager
    def run(self) -> Iterator[None]:
        """The first whole run is recorded, in the host's memory, and later ones replay it."""
        if self.layer < 0:
            yield
        elif self._outputs:
            yield from self._replaying()
        else:
            yield from self._recording()

    def _recording(self) -> Iterator[None]:
        block, outputs = self.layout.blocks[self.layer], []
        forward = block.forward

        def record(*args: Any, **kwargs: Any) -> Tensor:
            output = forward(*args, **kwargs)
            outputs.append((output.to("cpu", copy=True), output.device))
            return output

        with _forwarding([block], record):
            yield
        self._outputs = outputs

    def _replaying(self) -> Iterator[None]:
        *below, block = self.layout.blocks[: self.layer + 1]
        outputs = iter(self._outputs)

        def replay(hidden: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            output, device = next(outputs)
            if output.shape != hidden.shape:
                raise ValueError("A replayed run must make the same passes as the recorded one.")
            return output.to(device, copy=True)

        with _forwarding(below, lambda hidden, *_, **__: hidden), _forwarding([block], replay):
            yield


@contextmanager
def _forwarding(blocks: Sequence[nn.Module], forward: Callable[..., Tensor]) -> Iterator[None]:
    """Hooks on the blocks still run. accelerate sets a `forward` of its own, which is put back."""
    with ExitStack() as stack:
        for own in map(vars, blocks):
            if "forward" in own:
                stack.callback(own.update, forward=own["forward"])
            else:
                stack.callback(own.pop, "forward")
            own["forward"] = forward
        yield
