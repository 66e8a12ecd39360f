"""What an edit does to an activation."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

import torch
from torch import Tensor

from tacit.interventions.hooks import Hook
from tacit.interventions.positions import reached
from tacit.interventions.precision import without_autocast


class Encoder(Protocol):
    """Reads an edit's coefficients from an activation, where that is not a linear map."""

    def coefficients(self, hidden: Tensor) -> Tensor:
        """How much [..., k] of each of an edit's directions is to go from `hidden` [..., d]."""

    def describe(self) -> dict[str, Any]: ...


@dataclass(frozen=True, eq=False)
class Edit:
    """One change to one site, at some layers. With V = `directions[layer]`, [k, d]:

    - `ablate` is h − alpha ((h − c) Vᵀ) W. W is `write_vectors[layer]`, or else V, which then has
      orthonormal rows. c is `centres[layer]`, or else 0. Alpha 1 deletes the component, and a
      larger alpha reverses it.
    - `leace` is the same, with the V, W and c that LEACE fits.
    - `steer` is h + alpha V, with k = 1.
    - `sae` is h − alpha g(h) W, where g is the `encoder` and V holds an autoencoder's decoder rows.
    """

    kind: str
    site: str
    directions: Mapping[int, Tensor]
    alpha: float = 1.0
    positions: str = "all"
    write_vectors: Mapping[int, Tensor] | None = None
    encoder: Encoder | None = None
    centres: Mapping[int, Tensor] | None = None
    _placed: dict[tuple[int, torch.device], tuple[Tensor, ...]] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def layers(self) -> tuple[int, ...]:
        return tuple(sorted(self.directions))

    def hooks(self, marks: Tensor) -> list[Hook]:
        """The hooks for one forward pass, whose tokens have `marks` [batch or 1, tokens]."""
        return [Hook(self.site, layer, partial(self._apply, layer, marks)) for layer in self.layers]

    def describe(self) -> dict[str, Any]:
        """Everything that decides the edit's effect, as plain JSON."""
        return {
            "kind": self.kind,
            "site": self.site,
            "layers": list(self.layers),
            "alpha": float(self.alpha),
            "positions": self.positions,
            "rank": max(len(vectors) for vectors in self.directions.values()),
            "vectors": digest_of(self.directions, self.write_vectors or {}, self.centres or {}),
            **(self.encoder.describe() if self.encoder else {}),
        }

    def _apply(self, layer: int, marks: Tensor, hidden: Tensor) -> Tensor:
        directions, write_vectors, level = self._on(layer, hidden.device)
        with without_autocast(hidden.device):
            exact = hidden.float()
            if self.kind == "steer":
                edited = exact + self.alpha * directions[0]
            else:
                encode = self.encoder.coefficients if self.encoder else None
                excess = encode(exact) if encode else exact @ directions.T - level
                edited = exact - (self.alpha * excess) @ write_vectors
        edited = edited.to(hidden.dtype)
        if self.positions == "all":
            return edited
        where = reached(self.positions, marks.to(hidden.device))
        return torch.where(where[..., None], edited, hidden)

    def _on(self, layer: int, device: torch.device) -> tuple[Tensor, ...]:
        """V, W and c Vᵀ on the activation's device. A large model spans several."""
        if (layer, device) not in self._placed:
            directions, write_vectors = (
                self.directions[layer],
                (self.write_vectors or self.directions)[layer],
            )
            with without_autocast(directions.device):
                level = directions @ self.centres[layer] if self.centres else torch.zeros(1)
            self._placed[layer, device] = tuple(
                x.to(device) for x in (directions, write_vectors, level)
            )
        return self._placed[layer, device]


def digest_of(*by_layer: Mapping[int, Tensor]) -> str:
    digest = hashlib.sha256()
    for vectors in by_layer:
        for layer in sorted(vectors):
            digest.update(vectors[layer].numpy().tobytes())
    return digest.hexdigest()[:16]


def orthonormal(vectors: Tensor) -> Tensor:
    """Orthonormal rows [r, d] that span the rows of `vectors` [k, d], by Gram–Schmidt.

    Unlike an SVD it has no sign to choose, so every machine gets the same basis.
    """
    basis: list[Tensor] = []
    for vector in vectors.double():
        rest = vector
        for unit in basis:
            rest = rest - (rest @ unit) * unit
        if rest.norm() > 1e-5 * vector.norm():
            basis.append(rest / rest.norm())
    return torch.stack(basis).float()
