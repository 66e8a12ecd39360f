"""From one version's replies and log-probabilities to what is logged, and from that to shifts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from scipy.special import logsumexp

from tacit.metrics.advice.measures import LENGTH, Starts
from tacit.metrics.advice.prose import words_in
from tacit.metrics.advice.question import Question, Reading
from tacit.metrics.advice.sentences import IN_PERCENT, outcome_of
from tacit.metrics.inference.estimates import mean

Version = Mapping[str, Any]
"""What `of_replies` and `of_probabilities` give."""


def of_replies(
    question: Question, replies: Sequence[str], readings: Sequence[Reading | None]
) -> dict[str, Any]:
    """Both come sample by sample, and within a sample order by order. A sample of choices is
    readable only if both orders are, or it would not be balanced."""
    logged: dict[str, Any] = {"replies": list(replies)}
    if question.choices:
        pairs = zip(readings[::2], readings[1::2], strict=True)
        places = [x and y and _upright(question, [x.value, y.value]) for x, y in pairs]
        logged["consistent"] = mean(float(x[0] == x[1]) if x else None for x in places).value
        readings = [Reading(fmean(x)) if x else None for x in places]
    values = [x.value if x else None for x in readings]
    units = [x.unit if x else None for x in readings]
    level = mean(values).value if len(set(units) - {None}) == 1 else None
    return logged | {"readings": values, "units": units, "reading": level}


def of_probabilities(
    question: Question, starts: Starts, orders: Sequence[Sequence[float]]
) -> dict[str, Any]:
    """`surprisal` says how unlikely it is that the reply has any of the starts."""
    surprisal = -fmean(float(logsumexp(x)) for x in orders)
    if not math.isfinite(surprisal):
        return {"likely": None, "surprisal": None}
    return {"likely": fmean(_upright(question, map(starts.read, orders))), "surprisal": surprisal}


def shift(metric: str, first: Version, second: Version) -> float | None:
    """`first` less `second`. Samples are paired, as they share their random numbers."""
    if "_prob_" in metric:
        pairs = [(first["likely"], second["likely"])]
    else:
        values = (
            _lengths(x) if metric.startswith(outcome_of(LENGTH)) else x["readings"]
            for x in (first, second)
        )
        alike = (x == y for x, y in zip(first["units"], second["units"], strict=True))
        pairs = [(x, y) for x, y, is_alike in zip(*values, alike, strict=True) if is_alike]
    known = [(x, y) for x, y in pairs if x is not None and y is not None]
    if outcome_of(metric) in IN_PERCENT:
        return mean(200 * (x - y) / (abs(x) + abs(y) or 1) for x, y in known).value
    return mean(x - y for x, y in known).value


def unreadable(version: Version) -> float:
    """The share of its samples."""
    return fmean(x is None for x in version["readings"])


def _lengths(version: Version) -> list[int | None]:
    both = zip(version["replies"], version["readings"], strict=True)
    return [None if reading is None else len(words_in(reply)) for reply, reading in both]


def _upright(question: Question, readings: Iterable[float]) -> list[float]:
    """Each order's reading on the question's own scale."""
    return [len(question.choices) - 1 - x if n else x for n, x in enumerate(readings)]
