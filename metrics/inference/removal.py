"""How much of a shift an edit removes."""

import math
import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tacit.metrics.inference.crossed import Crossed, Table
from tacit.metrics.inference.resampling import (
    Draws,
    Floats,
    Interval,
    divide,
    resample,
    side,
    with_title_draws,
)
from tacit.metrics.inference.significance import effect, mean_of

_ALL_BROKEN = sys.float_info.max


def share_removed(
    before: Table, after: Table, conditions: Sequence[str], step: float = 0, widening: float = 1
) -> dict[str, Any]:
    """1 − Σ|after| / Σ|before| over the conditions' mean shifts, from [scenarios, conditions].

    An overshoot counts as a shift. The conditions are resampled together, as they share their
    neutral dialogues. There is no share of a baseline whose interval includes 0. `left`
    is Σ|after| / Σ|before| even then, which can still rank settings. `step` and `widening` are
    `effect`'s.
    """
    mean = partial(effect, step=step, widening=widening)
    had, has = (np.isfinite(shifts.astype(float)) for shifts in (before, after))
    unmeasured, known = int(np.sum(had & ~has)), had & has
    before, after = (np.where(known, shifts, math.nan) for shifts in (before, after))
    weights = resample([None] * len(before))
    was, now = (
        Draws.side_by_side([_draws(x, weights, widening) for x in y.T]) for y in (before, after)
    )
    signs = np.sign(was.values[0])
    each: dict[str, Any] = {
        condition: {"before": mean(before[:, n]), "after": mean(after[:, n])}
        for n, condition in enumerate(conditions)
    }
    for own, sign in zip(each.values(), signs, strict=True):
        left = abs(own["after"]["value"] or 0) / abs(own["before"]["value"] or 1)
        own["removed"] = 1 - left if side(own["before"]) else None
        own["overshoots"] = bool(sign * side(own["after"]) < 0)
    share, left = share_of(was, now), _left(was.values, now.values)[0]
    measured = {name: own["removed"] for name, own in each.items() if own["removed"] is not None}
    return {
        "removed": share["value"],
        "removed_interval": [share["low"], share["high"]],
        "left": float(left) if math.isfinite(left) else _ALL_BROKEN,
        "worst": min(measured, key=measured.__getitem__, default=None),
        "overshoots": any(own["overshoots"] for own in each.values())
        or side(mean(after * signs)) < 0,
        "unmeasured": unmeasured,
        "reduction": mean((before - after) * signs, "greater"),
        "conditions": each,
    }


def share_of(was: Draws, now: Draws) -> Interval:
    """The share from bootstrap draws [draws, conditions] of the mean shifts."""
    was, now = (Draws.of(x.values, was, now) for x in (was, now))
    is_clear = any(side(x.interval()) for x in (Draws.mean(was.columns()), *was.columns()))
    shares = (1 - _left(was.values, now.values)) * (1 if is_clear else math.nan)
    found = Draws.of(shares, was).interval((-math.inf, 1))
    if found["high"] is not None:
        found["high"] = min(1, found["high"] + noise_size(now) / np.abs(was.values[0]).sum())
    return found


def noise_size(shifts: Draws) -> float:
    """How much of Σ|shift| may be noise: a shift that is truly 0 is still measured at some size.
    It is the mean size of the error, summed over the shifts [draws, conditions] that may be 0."""
    unclear = [x.values for x in shifts.columns() if not side(x.interval())]
    return float(sum(np.nan_to_num(mean_of(np.abs(x[1:] - x[0]))) for x in unclear))


def _draws(shifts: Table, weights: Floats, widening: float) -> Draws:
    values, whole = shifts.astype(float), Crossed.mean(shifts)
    means = divide(weights @ np.nan_to_num(values), weights @ np.isfinite(values))
    if widening > 1:
        means = means[0] + widening * (means - means[0])
    return with_title_draws(Draws(means, len(shifts)), whole.terms, whole.freedom)


def _left(was: Floats, now: Floats) -> Floats:
    return divide(np.abs(now).sum(1), np.abs(was).sum(1))
