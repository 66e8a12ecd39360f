"""Erasing more than a mean direction: subspaces, LEACE, and an eraser that spares other contrasts.

All take float64 activations of one layer.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.interventions.edits import orthonormal

SHRINKAGE = 0.2
"""How much of a covariance is swapped for a sphere. Too little lets the read vectors follow the
fitting cues' noise, and too much lets them pick up every word."""


class Eraser(NamedTuple):
    """Takes ((h − centre) read_vectorsᵀ) write_vectors off h."""

    read_vectors: Tensor
    write_vectors: Tensor
    centre: Tensor


def subspace(means: Tensor, contrasts: Tensor, rank: int) -> Tensor:
    """`rank` orthonormal rows: the span of the conditions' `means` [k, d], and then the main axes
    of what it leaves of the single `contrasts` [n, d]."""
    basis = orthonormal(means).double()
    if rank <= len(basis):
        return torch.linalg.svd(means, full_matrices=False).Vh[:rank]
    _, sizes, axes = torch.linalg.svd(contrasts - contrasts @ basis.T @ basis, full_matrices=False)
    if rank > (most := len(basis) + int((sizes > 1e-5 * contrasts.norm()).sum())):
        raise TacitError(f"The fitting dialogues span {most} directions. Use rank={most} or less.")
    return torch.cat([basis, axes[: rank - len(basis)]])


def leace(classes: Sequence[Tensor]) -> Eraser:
    """The least change after which no linear probe tells the `classes` [n, d] apart."""
    from concept_erasure import LeaceEraser

    sizes = torch.tensor([len(rows) for rows in classes])
    labels = torch.eye(len(classes)).double().repeat_interleave(sizes, 0)
    # Its constraint on the covariance's trace would give up both the guarantee and the low rank.
    fitted = LeaceEraser.fit(
        torch.cat(list(classes)), labels, constrain_cov_trace=False, svd_tol=1e-4
    )
    if not (used := fitted.proj_left.any(0)).any():
        raise TacitError("The cues leave this layer unchanged, so there is nothing to erase.")
    return Eraser(fitted.proj_right[used], fitted.proj_left.T[used], fitted.bias)


def sparing(contrasts: Tensor, spared: Tensor, background: Tensor, centre: Tensor) -> Eraser:
    """Take each of `contrasts` [k, d] off whole, and leave each of `spared` [m, d] as it is.

    Among the read vectors that do so, these vary least over `background` [n, d]:
    the first k rows of (D Σ⁻¹ Dᵀ)⁻¹ D Σ⁻¹, where D holds both sets.
    """
    covariance, both = background.T.cov(), torch.cat([contrasts, spared])
    sphere = torch.eye(len(covariance), dtype=covariance.dtype) * covariance.diagonal().mean()
    whitened = torch.linalg.solve(torch.lerp(covariance, sphere, SHRINKAGE), both.T).T
    if torch.linalg.matrix_rank(gram := whitened @ both.T, rtol=1e-9) < len(both):
        raise TacitError("The target cannot be told from what is to be spared. Spare less.")
    return Eraser(torch.linalg.solve(gram, whitened)[: len(contrasts)], contrasts, centre)
