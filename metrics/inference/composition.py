"""How two cues combine, in behaviour and in activations."""

from collections.abc import Mapping
from itertools import combinations, product
from typing import Any

import numpy as np

from tacit.metrics.inference.crossed import Table
from tacit.metrics.inference.resampling import Floats, divide, finite
from tacit.metrics.inference.significance import correct, effect, mean_of

Cell = tuple[str, str]


def psi_contrasts(cells: Mapping[Cell, Table]) -> list[dict[str, Any]]:
    """ψ = (y[a₁, b₁] − y[a₂, b₁]) − (y[a₁, b₂] − y[a₂, b₂]) for every pairing of levels, from each
    cell's outcome [scenarios]. They are corrected as one family."""
    firsts, seconds = (dict.fromkeys(levels) for levels in zip(*cells, strict=True))
    found = [
        {"first": [a1, a2], "second": [b1, b2]}
        | dict(effect(cells[a1, b1] - cells[a2, b1] - cells[a1, b2] + cells[a2, b2]))
        for (a1, a2), (b1, b2) in product(combinations(firsts, 2), combinations(seconds, 2))
    ]
    correct(found)
    return found


def additivity(observed: Table, predicted: Table) -> dict[str, Any]:
    """The mixed shift against the sum of the pure ones, both [scenarios, cells].

    `shortfall` is 1 − mean(observed) / mean(predicted). A mean of ratios would be ruled by the
    samples that hardly shift.
    """
    known = np.isfinite((observed - predicted).astype(float))
    y, x = observed[known].astype(float), predicted[known].astype(float)
    centred = x - mean_of(x)
    return {
        "samples": len(y),
        "observed": finite(mean_of(y)),
        "predicted": finite(mean_of(x)),
        "shortfall": finite(1 - divide(mean_of(y), mean_of(x))) if mean_of(x) > 0 else None,
        "slope": finite(divide(centred @ y, centred @ centred)),
        "share_below": finite(mean_of((y < x).astype(float))),
        "residual": effect(observed - predicted, "less"),
    }


def decompose(mixed: Floats, *basis: Floats) -> tuple[Floats, Floats]:
    """Least-squares weights [..., k] of k vectors for `mixed` [..., d], and the fit
    ρ = 1 − ‖residual‖ / ‖mixed‖."""
    columns = np.stack(basis, -1)
    weights = np.linalg.pinv(columns, 1e-8) @ mixed[..., None]
    residual = np.linalg.norm(mixed - (columns @ weights)[..., 0], axis=-1)
    return weights[..., 0], 1 - divide(residual, np.linalg.norm(mixed, axis=-1))
