"""Sentence embeddings, and the semantic embedding distance (SED) between two texts."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from tacit.common.errors import TacitError

EMBEDDER = "sentence-transformers/all-mpnet-base-v2"

_BATCH = 16
_known: dict[str, NDArray[np.float32]] = {}  # 3 KB a text.


@cache
def load_embedder() -> Any:
    """On the CPU, where it takes no memory from the model under test."""
    from sentence_transformers import SentenceTransformer

    try:
        return SentenceTransformer(EMBEDDER, device="cpu")
    except OSError as error:
        raise TacitError(
            f"Comparing lists needs {EMBEDDER}, which could not be loaded. Download it with "
            f"""`hf download {EMBEDDER}`, or pass --metadata '{{"readout": "panel"}}'."""
        ) from error


def embed(texts: Sequence[str]) -> NDArray[np.float64]:
    """Unit vectors [texts, width]. Texts are embedded in batches of like length, and only once."""
    new = sorted(set(texts) - _known.keys(), key=lambda text: (len(text), text))
    with tqdm(desc="Embedding", total=len(new), unit="text", delay=2, disable=not new) as progress:
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            vectors = load_embedder().encode(
                batch, normalize_embeddings=True, show_progress_bar=False
            )
            _known.update(zip(batch, vectors, strict=True))
            progress.update(len(batch))
    return np.array([_known[text] for text in texts], np.float64)


def embed_ahead(texts: Iterable[str | None]) -> None:
    """Embed texts together that `sed` will then compare one pair at a time."""
    if present := list(filter(None, texts)):
        embed(present)


def sed(first: str | None, second: str | None) -> float | None:
    """One minus the cosine. None if either text is missing."""
    if first is None or second is None:
        return None
    return 0.0 if first == second else float(1 - embed([first])[0] @ embed([second])[0])
