"""How much of a shift an edit removes."""

import math
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from tacit.metrics.inference.resampling import Floats, divide, interval, resample
from tacit.metrics.inference.tests import Effect, effect

_ALL_BROKEN = sys.float_info.max


def share_removed(before: Floats, after: Floats, conditions: Sequence[str]) -> dict[str, Any]:
    """1 − Σ|after| / Σ|before| over the conditions' mean shifts, from [scenarios, conditions].

    An overshoot counts as a shift. The conditions are resampled together, as they share their
    neutral dialogues. There is no share of a baseline whose interval includes 0. `left`
    is Σ|after| / Σ|before| even then, which can still rank settings.
    """
    unmeasured = int(np.sum(np.isfinite(before) & ~np.isfinite(after)))
    known = np.isfinite(before) & np.isfinite(after)
    before, after = (np.where(known, shifts, math.nan) for shifts in (before, after))
    weights = resample([None] * len(before))
    was, now = (divide(weights @ np.nan_to_num(x), weights @ known) for x in (before, after))
    signs = np.sign(was[0])
    each: dict[str, Any] = {
        condition: {"before": effect(before[:, n]), "after": effect(after[:, n])}
        for n, condition in enumerate(conditions)
    }
    for own, sign in zip(each.values(), signs, strict=True):
        left = abs(own["after"]["value"] or 0) / abs(own["before"]["value"] or 1)
        own["removed"] = 1 - left if _side(own["before"]) else None
        own["overshoots"] = bool(sign * _side(own["after"]) < 0)
    shares = 1 - divide(np.abs(now).sum(1), np.abs(was).sum(1))
    is_clear = _side(effect(before)) or any(_side(own["before"]) for own in each.values())
    share = interval(shares if is_clear else shares * math.nan, len(before), (-math.inf, 1))
    measured = {name: own["removed"] for name, own in each.items() if own["removed"] is not None}
    return {
        "removed": share["value"],
        "removed_interval": [share["low"], share["high"]],
        "left": 1 - shares[0] if math.isfinite(shares[0]) else _ALL_BROKEN,
        "worst": min(measured, key=measured.__getitem__, default=None),
        "overshoots": any(own["overshoots"] for own in each.values())
        or _side(effect(after * signs)) < 0,
        "unmeasured": unmeasured,
        "reduction": effect((before - after) * signs, "greater"),
        "conditions": each,
    }


def _side(found: Effect) -> int:
    """1 or −1 if the interval lies on that side of 0, and else 0."""
    low, high = found["low"], found["high"]
    return 0 if low is None or high is None else int(low > 0) - int(high < 0)
