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
from tacit.interventions.training.states import read_states

_GAIN = 0.1


class Scales(NamedTuple):
    """What a trained `down` is multiplied by [inputs], and what a trained `up` is."""

    inputs: Tensor
    outputs: Tensor


@dataclass(frozen=True)
class Student:
    """The size of activations varies a thousandfold between layers and channels. So the `trained`
    factors see inputs of unit size, and write in units of the projection's own outputs."""

    trained: Mapping[Projection, Factors]
    scales: Mapping[Projection, Scales]

    @classmethod
    def of(cls, engine: Engine, branches: Sequence[Branch], rank: int, seed: int) -> "Student":
        """An edit that does nothing yet. The `branches` are typical of what it will read."""
        scales, generator = _scales(engine, branches, rank), torch.Generator().manual_seed(seed)
        trained = {}
        for where, (outputs, inputs) in _attention_projections(engine.layout).items():
            start = torch.randn(rank, inputs, generator=generator), torch.zeros(outputs, rank)
            device = scales[where].inputs.device
            trained[where] = Factors(*(x.to(device).requires_grad_() for x in start))
        return cls(trained, scales)

    @property
    def parameters(self) -> list[Tensor]:
        return [factor for factors in self.trained.values() for factor in factors]

    def factors(self) -> dict[Projection, Factors]:
        return {
            where: Factors(down * self.scales[where].inputs, up * self.scales[where].outputs)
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
def _scales(engine: Engine, branches: Sequence[Branch], rank: int) -> dict[Projection, Scales]:
    found: dict[Projection, Scales] = {}

    def note(where: Projection, module: nn.Module, args: tuple[Tensor], output: Tensor) -> None:
        # The first token is left out, as its activations are like no other's.
        inputs, outputs = (x.flatten(0, -2)[1:].float().square().mean(0) for x in (args[0], output))
        weights = 1 / (inputs + 0.1 * inputs.median() + 1e-12)
        found[where] = Scales(
            (weights / (weights @ inputs + 1e-12)).sqrt(), _GAIN * (outputs.mean() / rank).sqrt()
        )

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
