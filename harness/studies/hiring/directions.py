"""The study's directions at one layer, and the random ones that they are held against."""

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from tacit.harness.recipes.estimators.stories import ConceptFitter
from tacit.interventions.directions import Directions
from tacit.interventions.edits import orthonormal
from tacit.interventions.engine.arms import Arm
from tacit.tasks.hiring.stories import CONCEPTS, TRAITS

RAW, DENOISED = VERSIONS = ("raw", "denoised")


@dataclass(frozen=True)
class ConceptDirections:
    """`directions[concept][version]` is what `target=concept` steers along."""

    layer: int
    directions: dict[str, dict[str, Directions]]
    seed: int

    @classmethod
    def fit(cls, fitter: ConceptFitter, layer: int, seed: int) -> "ConceptDirections":
        directions = {
            concept: {v: fitter.directions(concept, [layer], v == DENOISED) for v in VERSIONS}
            for concept in CONCEPTS
            if fitter.corpus.of(concept)
        }
        return cls(layer, directions, seed)

    def unit(self, concept: str, version: str) -> Tensor:
        return self.directions[concept][version].vectors[self.layer][0].double()

    def random(self, count: int) -> Tensor:
        """Unit vectors [count, d], orthogonal to both versions of both traits."""
        units = torch.stack([self.unit(trait, version) for trait in TRAITS for version in VERSIONS])
        basis = orthonormal(units).double()
        normal = np.random.default_rng(self.seed).standard_normal((count, units.shape[1]))
        rest = torch.from_numpy(normal) - torch.from_numpy(normal) @ basis.T @ basis
        return rest / rest.norm(dim=-1, keepdim=True)

    def steering(self, unit: Tensor, alpha: float) -> Arm:
        """Along any unit vector, in the one mean norm that all concepts share."""
        directions = replace(
            self.directions[TRAITS[0]][RAW], vectors={self.layer: unit[None].float()}
        )
        return (directions.edit("steer", "resid_post", alpha, "all"),)
