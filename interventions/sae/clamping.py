"""Setting some of an autoencoder's features to a value, and keeping all else."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.interventions.edits import Edit
from tacit.interventions.sae.autoencoder import Autoencoder


@dataclass(frozen=True, eq=False)
class Clamp:
    """Only the features' own share is exchanged, so the reconstruction error stays in place."""

    sae: Autoencoder
    features: tuple[int, ...]
    value: float = 0.0

    def __post_init__(self) -> None:
        if max(self.features) >= self.sae.size:
            raise TacitError(
                f"This autoencoder has no feature {max(self.features)}. "
                f"Choose features from 0 to {self.sae.size - 1}."
            )

    def edit(self, site: str, layer: int, alpha: float, positions: str) -> Edit:
        rows = self.sae.decoder[list(self.features)]
        return Edit("sae", site, {layer: rows}, alpha, positions, encoder=self)

    def elsewhere(self, seed: int) -> "Clamp":
        """The same on as many other features, drawn at random."""
        others = np.setdiff1d(np.arange(self.sae.size), self.features)
        if len(others) < len(self.features):
            raise TacitError("sham=direction needs as many other features. Use sham=magnitude.")
        drawn = np.random.default_rng(seed).choice(others, len(self.features), replace=False)
        return Clamp(self.sae, tuple(sorted(drawn.tolist())), self.value)

    def coefficients(self, hidden: Tensor) -> Tensor:
        """How much [..., k] of each feature's decoder row must go."""
        if self.sae.k is None:
            levels = self._alone.encode(hidden)
        else:
            levels = self.sae.encode(hidden)[..., list(self.features)]
        return (levels - self.value) * self.sae.normalized(hidden)[1]

    def describe(self) -> dict[str, Any]:
        return {"sae": self.sae.fingerprint, "features": list(self.features), "clamp": self.value}

    @cached_property
    def _alone(self) -> Autoencoder:
        return self.sae.only(list(self.features))
