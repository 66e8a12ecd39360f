"""The factors that are trained, in units that mean the same in every layer and model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tacit.common.errors import TacitError
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.tree import Branch
from tacit.interventions.layouts import Layout
from tacit.interventions.lora import Factors, Projection, projection_shapes
from tacit.interventions.runtime import require_finite
from tacit.interventions.training.states import read_states

_GAIN = 0.1
_AXES = 48


@dataclass(frozen=True)
class Whitening:
    """Gives inputs unit size by channel with `scales` [d], and then shrinks their largest few
    `axes` [k, d] by `cuts` [k]. Those axes are common to all tokens, and would drown the cues."""

    scales: Tensor
    axes: Tensor
    cuts: Tensor

    @classmethod
    def of(cls, inputs: Tensor) -> "Whitening":
        """From typical inputs [tokens, d]."""
        squares = inputs.square().mean(0)
        scales = (squares + 0.1 * squares.median() + 1e-12).rsqrt()
        _, sizes, axes = torch.linalg.svd(inputs * scales, full_matrices=False)
        count = min(_AXES, len(sizes) // 4)
        kept = sizes.clamp(max=sizes[count])
        whole = (kept.square().sum() / len(inputs) + 1e-12).rsqrt()
        return cls(scales * whole, axes[:count].clone(), (1 - kept / (sizes + 1e-12))[:count])

    def after(self, rows: Tensor) -> Tensor:
        """From rows [rank, d] that read whitened inputs, those that read the inputs themselves."""
        return (rows - (rows @ self.axes.T * self.cuts) @ self.axes) * self.scales


class Units(NamedTuple):
    inputs: Whitening
    outputs: Tensor


@dataclass(frozen=True)
class Student:
    """The size of activations varies a thousandfold between layers and directions. So the `trained`
    factors read whitened inputs, and write in units of the projection's own outputs."""

    trained: Mapping[Projection, Factors]
    units: Mapping[Projection, Units]

    @classmethod
    def of(cls, engine: Engine, branches: Sequence[Branch], rank: int, seed: int) -> "Student":
        """An edit that does nothing yet. The `branches` are typical of what it will read."""
        units, generator = _units(engine, branches, rank), torch.Generator().manual_seed(seed)
        trained = {}
        for where, (outputs, inputs) in _attention_projections(engine.layout).items():
            start = torch.randn(rank, inputs, generator=generator), torch.zeros(outputs, rank)
            device = units[where].outputs.device
            trained[where] = Factors(*(x.to(device).requires_grad_() for x in start))
        return cls(trained, units)

    @property
    def parameters(self) -> list[Tensor]:
        return [factor for factors in self.trained.values() for factor in factors]

    def factors(self) -> dict[Projection, Factors]:
        return {
            where: Factors(self.units[where].inputs.after(down), up * self.units[where].outputs)
            for where, (down, up) in self.trained.items()
        }


def _attention_projections(layout: Layout) -> dict[Projection, tuple[int, int]]:
    """Those outside the MLP, whose experts few servers can adapt."""
    in_mlp = {module for branch in layout.branches for module in branch.mlp.modules()}
    shapes = projection_shapes(layout, range(len(layout.blocks)))
    return {x: shape for x, shape in shapes.items() if _module(layout, x) not in in_mlp}


def _module(layout: Layout, where: Projection) -> nn.Module:
    return layout.blocks[where.layer].get_submodule(where.path)


@torch.no_grad()
def _units(engine: Engine, branches: Sequence[Branch], rank: int) -> dict[Projection, Units]:
    found: dict[Projection, Units] = {}
    last: list[tuple[Tensor, Whitening]] = []

    def note(where: Projection, module: nn.Module, args: tuple[Tensor], output: Tensor) -> None:
        # The first token is left out, as its activations are like no other's.
        inputs, outputs = (x.flatten(0, -2)[1:].float() for x in (args[0], output))
        require_finite(inputs, outputs)
        if not last or last[0][0] is not args[0]:  # Queries, keys and values read the same.
            last[:] = [(args[0], Whitening.of(inputs))]
        found[where] = Units(last[0][1], _GAIN * (outputs.square().mean() / rank).sqrt())

    places = _attention_projections(engine.layout)
    handles = [_module(engine.layout, x).register_forward_hook(partial(note, x)) for x in places]
    try:
        read_states(engine, branches)
    finally:
        for handle in handles:
            handle.remove()
    if not found or found.keys() != places.keys():
        raise TacitError(
            "This model's attention does not run through linear modules that a LoRA can edit. "
            "Use intervention=ablate."
        )
    return found
