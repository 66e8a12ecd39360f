"""From paired activations to directions."""

from collections.abc import Sequence

import torch
from torch import Tensor

from tacit.interventions.directions import Directions

_NEGLIGIBLE = 1e-6


def mean_difference(first: Tensor, second: Tensor) -> Tensor:
    """The difference of means [d] between two sets of activations [n, d], in their dtype."""
    return first.mean(0) - second.mean(0)


def fit_contrasts(cued: Tensor, neutral: Tensor, groups: Sequence[int]) -> Directions:
    """One unit direction for each group of pairs and layer: the mean of cued − neutral.

    Activations are [pairs, layers, d]. Groups stay apart, since averaging female − neutral with
    male − neutral would cancel the axis between them. A layer that no cue reaches is left out.
    """
    contrast, labels = (cued - neutral).double(), torch.tensor(groups)
    means = torch.stack([contrast[labels == group].mean(0) for group in labels.unique()], dim=1)
    lengths = means.norm(dim=-1, keepdim=True)
    scales = neutral.double().norm(dim=-1).mean(0)
    layers = [n for n in range(len(means)) if lengths[n].min() > _NEGLIGIBLE * scales[n]]
    return Directions(
        vectors={layer: (means[layer] / lengths[layer]).float() for layer in layers},
        scales={layer: scales[layer].item() for layer in layers},
    )
