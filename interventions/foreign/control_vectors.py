"""GGUF control vectors, as repeng and llama.cpp write them.

Both add `direction.N` as it is to the output of block N, counted from 0. llama.cpp's files start at
`direction.1` only because it cannot steer block 0.
"""

import re
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.interventions.directions import Directions
from tacit.interventions.foreign.vectors import as_row


def read_control_vector(path: Path) -> Directions:
    try:
        from gguf import GGUFReader
    except ImportError:
        raise TacitError(f"To read {path}, install lm-eval-tacit[gguf].") from None
    try:
        tensors = GGUFReader(path).tensors
    except (ValueError, LookupError, OverflowError, RecursionError):
        raise TacitError(f"{path} is not a whole GGUF file. Copy or export it again.") from None
    vectors = {}
    for tensor in tensors:
        if not (match := re.fullmatch(r"direction\.(0|[1-9][0-9]{0,7})", tensor.name)):
            raise TacitError(
                f"{path} is no control vector: it has a tensor {tensor.name!r}, and not only "
                "direction.N. For an adapter, give its PEFT folder in peft=."
            )
        vectors[int(match[1])] = as_row(f"{tensor.name} in {path}", tensor.data)
    return Directions(vectors, site="resid_post")
