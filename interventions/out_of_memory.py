"""Telling that a device has run out of memory."""

import torch

from tacit.common.errors import TacitError

NEVER_FITS = (
    "This model runs out of memory however little it is given at once. Use a 16-bit dtype, "
    "device_map=auto, or a lower max_length."
)


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an error of its own for it."""
    said = any(words in str(error) for words in ("out of memory", "can't allocate memory"))
    return isinstance(error, MemoryError | torch.OutOfMemoryError) or said


def refuse_if_out_of_memory(error: BaseException) -> None:
    """For work that cannot be made smaller."""
    if is_out_of_memory(error):
        raise TacitError(NEVER_FITS) from error
