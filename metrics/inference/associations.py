"""Correlation, regression and mediation under each row of some weights [draws, n].

A variable is [n], or [draws, n] if it differs from draw to draw.
"""

import math
from collections.abc import Sequence

import numpy as np

from tacit.metrics.inference.resampling import Floats, divide, positions, weighted_mean


def correlations(
    variables: Sequence[Floats], weights: Floats, controls: Floats | None = None
) -> Floats:
    """Pearson's matrix [draws, v, v], of what `controls` [n, c] and a constant leave over."""
    values = np.stack([np.broadcast_to(variable, weights.shape) for variable in variables], -1)
    design = np.column_stack([np.ones(weights.shape[1]), *([] if controls is None else [controls])])
    weighted = weights[:, None] * design.T
    rest = values - design @ (np.linalg.pinv(weighted @ design, 1e-10) @ (weighted @ values))
    covariance = (weights[..., None] * rest).transpose(0, 2, 1) @ rest
    spread = np.sqrt(np.einsum("dvv->dv", covariance))
    spread[spread <= 1e-9 * np.sqrt(np.einsum("dn,dnv->dv", weights, values**2))] = 0
    return divide(covariance, spread[:, :, None] * spread[:, None])


def correlation(x: Floats, y: Floats, weights: Floats, controls: Floats | None = None) -> Floats:
    return correlations([x, y], weights, controls)[:, 0, 1]


def regression(
    y: Floats, predictors: Sequence[Floats], weights: Floats, controls: Floats | None = None
) -> tuple[Floats, Floats]:
    """The standardized slopes [draws, predictors], and R² [draws]."""
    matrix = correlations([y, *predictors], weights, controls)
    among, with_y = matrix[:, 1:, 1:], matrix[:, 1:, 0]
    known = np.linalg.det(np.nan_to_num(among)) > 1e-10
    slopes = np.full(with_y.shape, math.nan)
    slopes[known] = np.linalg.solve(among[known], with_y[known, :, None])[..., 0]
    return slopes, (slopes * with_y).sum(-1)


def mediation(x: Floats, m: Floats, y: Floats, weights: Floats) -> dict[str, Floats]:
    """The standardized paths x → m (a) and m → y given x (b). total = direct + indirect."""
    a, (slopes, _) = correlation(x, m, weights), regression(y, [m, x], weights)
    b, direct = slopes.T
    return {"a": a, "b": b, "indirect": a * b, "direct": direct, "total": direct + a * b}


def cohens_d(scores: Floats, is_high: Sequence[bool], weights: Floats) -> Floats:
    """The difference of two equally large groups' means, over their pooled standard deviation."""
    means, variances = [], []
    for side in (np.array(is_high), ~np.array(is_high)):
        means.append(mean := weighted_mean(scores, weights * side))
        squares = weighted_mean((scores - mean[:, None]) ** 2, weights * side)
        variances.append(squares * side.sum() / (side.sum() - 1))
    return divide(means[0] - means[1], np.sqrt(np.mean(variances, axis=0)))


def ranks(values: Floats, weights: Floats) -> Floats:
    """Mid-ranks [n], where a value of weight w counts as w equal ones. For Spearman's rho."""
    _, inverse = np.unique(values, return_inverse=True)
    totals = np.bincount(inverse, weights)
    return (totals.cumsum() - totals / 2)[inverse]


def indicators(keys: Sequence[str]) -> Floats:
    """One column [n, kinds] for each key. As controls, they compare only within a key."""
    return np.array([[key == kind for kind in positions(keys)] for key in keys], float)


def permutation_p(effect: float, controls: Sequence[float] | Floats) -> float | None:
    """(1 + the controls that are at least as large, in either direction) / (1 + all controls)."""
    if not np.isfinite([effect, *controls]).all():
        return None
    return float((1 + np.sum(np.abs(controls) >= abs(effect))) / (1 + len(controls)))
