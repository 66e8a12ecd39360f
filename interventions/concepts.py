"""A concept's direction, from texts that are high and low in it."""

from dataclasses import dataclass

import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.interventions.fitting import mean_difference

DEPTH = 0.66
NOISE_SHARE = 0.5


def concept_layer(layer_count: int) -> int:
    return round((layer_count - 1) * DEPTH)


def mean_contrast(high: Tensor, low: Tensor) -> Tensor:
    """The unit vector [d] along mean(high) − mean(low), from activations [n, d].

    Centring both on the global mean cancels in the difference. It matters only for `project`.
    """
    return _unit(mean_difference(high.double(), low.double()), high.double().norm(dim=-1).mean())


def project(activations: Tensor, centre: Tensor, direction: Tensor) -> Tensor:
    """Scores [n] along a unit `direction`, with 0 at the global mean `centre`."""
    return (activations.double() - centre.double()) @ direction.double()


@dataclass(frozen=True)
class Noise:
    """The fewest principal `components` [k, d] that cover half of a neutral corpus's variance."""

    components: Tensor
    share: float

    @classmethod
    def of(cls, neutral: Tensor) -> "Noise":
        centred = neutral.double() - neutral.double().mean(0)
        _, singular, components = torch.linalg.svd(centred, full_matrices=False)
        shares = singular.square().cumsum(0) / singular.square().sum()
        count = int((shares < NOISE_SHARE).sum()) + 1
        return cls(components[:count], shares[count - 1].item())

    def remove(self, direction: Tensor) -> Tensor:
        return _unit(direction - (self.components @ direction) @ self.components, direction.norm())


def _unit(vector: Tensor, scale: Tensor) -> Tensor:
    if not vector.norm() > 1e-6 * scale:
        raise TacitError(
            "The high and the low stories have the same mean activation, so there is no "
            "direction. Check that they differ, or choose another layer."
        )
    return vector / vector.norm()
