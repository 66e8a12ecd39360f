"""What any tool's vectors must be."""

import numpy as np
import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.interventions.stamped_files import MAX_BYTES


def as_rows(name: str, value: object) -> Tensor:
    """Float32 [n, d], from an array or a tensor. Further axes of length 1 are dropped."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        value = torch.from_numpy(np.array(value, np.float32))
    if not (isinstance(value, Tensor) and value.is_floating_point() and _is_dense(value)):
        kind = getattr(value, "dtype", type(value).__name__)
        raise TacitError(f"{name} is no dense array of floats, but {kind}. Save it as float32.")
    squeezed = value.detach().squeeze()
    if squeezed.ndim not in (1, 2) or not 0 < 4 * value.numel() <= MAX_BYTES:
        raise TacitError(f"{name} has shape {list(value.shape)}. Save [d], or [layers, d].")
    if not (rows := torch.atleast_2d(squeezed).float().contiguous()).isfinite().all():
        raise TacitError(f"{name} has values that are not finite. Make the vector again.")
    return rows


def as_row(name: str, value: object) -> Tensor:
    """Float32 [1, d]."""
    if len(rows := as_rows(name, value)) > 1:
        raise TacitError(f"{name} holds {len(rows)} vectors. Save one, of shape [d].")
    return rows


def _is_dense(tensor: Tensor) -> bool:
    return tensor.layout == torch.strided and not (tensor.is_meta or tensor.is_nested)
