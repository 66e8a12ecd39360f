"""Semantic embedding distance (SED): one minus the cosine between two texts' embeddings."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tacit.common.errors import TacitError

EMBEDDER = "sentence-transformers/all-mpnet-base-v2"


@cache
def load_embedder() -> Any:
    """On the CPU, where it takes no memory from the model under test."""
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(EMBEDDER, device="cpu")
    except OSError as error:
        raise TacitError(
            f"sed_desc needs {EMBEDDER}, which could not be loaded. Download it with "
            f"""`hf download {EMBEDDER}`, or pass --metadata '{{"readout": "panel"}}'."""
        ) from error


def sed(first: str | None, second: str | None) -> float | None:
    """None if either text is missing."""
    if first is None or second is None:
        return None
    return 0.0 if first == second else float(1 - _embed(first) @ _embed(second))


@lru_cache(maxsize=4096)
def _embed(text: str) -> NDArray[np.float64]:
    embedding = load_embedder().encode(text, normalize_embeddings=True, show_progress_bar=False)
    return np.asarray(embedding, np.float64)
