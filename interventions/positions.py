"""Which tokens an edit reaches. Each token carries a mark that says where it stands."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

POSITIONS = ("all", "prompt", "response")

# The last prompt token is part of the prompt, and it yields the response's first token.
PROMPT, LAST_OF_PROMPT, RESPONSE = 0, 1, 2


def mark(length: int, prompt_length: int, start: int = 0) -> NDArray[np.int64]:
    """The marks of `length` tokens, the first of which is at index `start`."""
    return np.sign(np.arange(start, start + length) - (prompt_length - 1)) + LAST_OF_PROMPT


def reached(positions: str, marks: Tensor) -> Tensor:
    return marks != (RESPONSE if positions == "prompt" else PROMPT)
