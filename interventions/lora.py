"""A low-rank edit of a model's projections (Hu et al., 2022), applied by hooks."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from tacit.common.errors import TacitError
from tacit.interventions.hooks import ProjectionHook
from tacit.interventions.layouts import Layout
from tacit.interventions.precision import without_autocast


class Projection(NamedTuple):
    """A linear module, by its block and its `path` there, such as `self_attn.q_proj`."""

    layer: int
    path: str


class Factors(NamedTuple):
    """`down` is LoRA's A [rank, inputs], and `up` its B [outputs, rank], in float32."""

    down: Tensor
    up: Tensor


@dataclass(frozen=True, eq=False)
class Lora:
    """Each projection's weight W acts as W + alpha B A. The weights themselves stay as they are."""

    kind: ClassVar[str] = "lora"
    site: ClassVar[str] = "projections"
    positions: ClassVar[str] = "all"

    factors: Mapping[Projection, Factors]
    alpha: float = 1.0
    _placed: dict[tuple[Projection, torch.device], Factors] = field(
        default_factory=dict, init=False, repr=False
    )
    _digest: list[str] = field(default_factory=list, init=False, repr=False)

    @property
    def layers(self) -> tuple[int, ...]:
        return tuple(sorted({projection.layer for projection in self.factors}))

    @property
    def rank(self) -> int:
        return max(len(factors.down) for factors in self.factors.values())

    @property
    def digest(self) -> str:
        if not self._digest:
            digest = hashlib.sha256()
            for projection in sorted(self.factors):
                digest.update(repr(tuple(projection)).encode())
                for factor in self.factors[projection]:
                    digest.update(factor.numpy().tobytes())
            self._digest.append(digest.hexdigest()[:16])
        return self._digest[0]

    def hooks(self, marks: Tensor) -> list[ProjectionHook]:
        return [ProjectionHook(*where, partial(self._added, where)) for where in self.factors]

    def describe(self) -> dict[str, Any]:
        """Everything that decides the edit's effect, as plain JSON."""
        return {
            "kind": self.kind,
            "site": self.site,
            "layers": list(self.layers),
            "alpha": float(self.alpha),
            "positions": self.positions,
            "rank": self.rank,
            "vectors": self.digest,
        }

    def require_fits(self, layout: Layout) -> None:
        layout.require("resid_post", self.layers)
        shapes = projection_shapes(layout, self.layers)
        for where, (down, up) in self.factors.items():
            if shapes.get(where) != (shape := (len(up), down.shape[1])):
                raise TacitError(
                    f"This edit is for a {where.path} of {shape[0]} × {shape[1]} in layer "
                    f"{where.layer}, and this model has none. Fit it on this model."
                )

    def _added(self, where: Projection, inputs: Tensor) -> Tensor:
        if (key := (where, inputs.device)) not in self._placed:
            self._placed[key] = Factors(*(x.to(inputs.device) for x in self.factors[where]))
        down, up = self._placed[key]
        with without_autocast(inputs.device):
            return (self.alpha * (inputs.float() @ down.T)) @ up.T


def projection_shapes(layout: Layout, layers: Iterable[int]) -> dict[Projection, tuple[int, int]]:
    """The (outputs, inputs) of every linear module in these blocks."""
    return {
        Projection(layer, path.removesuffix(".base_layer")): shape
        for layer in layers
        for path, module in layout.blocks[layer].named_modules()
        if "lora_" not in path and (shape := _shape(module))
    }


def _shape(module: nn.Module) -> tuple[int, int] | None:
    if isinstance(module, Conv1D):
        return module.nf, module.nx
    return (module.out_features, module.in_features) if isinstance(module, nn.Linear) else None
