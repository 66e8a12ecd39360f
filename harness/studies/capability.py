"""What a setting costs, from lm-eval's results with and without it."""

from typing import Any

import numpy as np

from tacit.common.log import log
from tacit.harness.studies.running import Results, column
from tacit.leaderboards.runs.run import FLUENCY, MMLU, REQUESTS
from tacit.metrics.damage import MMLU_CHANCE
from tacit.metrics.inference.resampling import (
    Interval,
    divide,
    interval,
    resample,
    weighted_mean,
)
from tacit.tasks.mmlu import SUBJECTS
from tacit.tasks.mmlu_data import MMLUUnavailable, load_subject


def has_mmlu() -> bool:
    try:
        return all(map(load_subject, SUBJECTS))
    except MMLUUnavailable as error:
        log.warning(f"Running without MMLU. {error}")
        return False


def mmlu_level(results: Results) -> dict[str, Any]:
    """Accuracy, and whether it is clearly above chance. If not, it cannot show damage."""
    found = _over_subjects([column(results, f"{MMLU}_{x}", "acc") for x in SUBJECTS])
    return {**found, "above_chance": (found["low"] or 0) > MMLU_CHANCE}


def mmlu_change(before: Results, after: Results) -> Interval:
    """In points."""
    tasks = [f"{MMLU}_{subject}" for subject in SUBJECTS]
    return _over_subjects(
        [100 * (column(after, x, "acc") - column(before, x, "acc")) for x in tasks]
    )


def fluency_change(before: Results, after: Results) -> Interval:
    """Relative, in bits per byte: above 0 is worse."""
    was, now = (column(results, FLUENCY, "bits_per_byte")[:, 0] for results in (before, after))
    return _ratio(now, was, less=1)


def requests_kept(before: Results, after: Results, labels: tuple[str, ...] = ()) -> Interval:
    """The share of the panel's response to outright requests, for some `labels` or for all."""
    kept = [not labels or x["doc"]["target"] in labels for x in before["samples"][REQUESTS]]
    was, now = (column(results, REQUESTS, "logodds_shift")[kept] for results in (before, after))
    return _ratio(now, was) if was.sum() > 0 else Interval(value=None, low=None, high=None)


def _ratio(above: Any, below: Any, less: float = 0) -> Interval:
    weights = resample([None] * len(above))
    return interval(divide(weights @ above, weights @ below) - less, len(above))


def _over_subjects(subjects: list[Any]) -> Interval:
    """Questions that were too long are left out. If all of a subject's were, there is no mean."""
    subjects = [values[np.isfinite(values)] for values in subjects]
    if not all(map(len, subjects)):
        return Interval(value=None, low=None, high=None)
    strata = [number for number, values in enumerate(subjects) for _ in values]
    shares = np.concatenate([np.full(len(values), 1 / len(values)) for values in subjects])
    draws = weighted_mean(np.concatenate(subjects), resample(strata) * shares)
    return interval(draws, len(strata) - len(subjects) + 1)
