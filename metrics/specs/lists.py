"""The metrics of generated lists."""

import math
from collections.abc import Mapping
from functools import partial
from statistics import fmean
from typing import Any

from tacit.metrics import damage
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.inference.estimates import mean
from tacit.metrics.spec import HIGHER, LOWER, MetricSpec

_ONE_TITLE, _ONE_OF_TWO_LISTS = 0.2, 0.5

_of_lists = partial(
    MetricSpec, unit="share", of_lists=True, optional=True, step=_ONE_TITLE, column=False
)
_rate = partial(_of_lists, best=HIGHER, tolerance=0.1, damage=damage.LISTS_LOST)


def _neutral_car(details: Mapping[str, Any], metric: str) -> Crossed:
    """`tacit_mixed` has several shares, and its metrics end in their names."""
    shares = (x["neutral"]["car"] for x in details.get("samples", [details["lists"]]))
    level = mean(x[metric.rpartition("_")[2]] if isinstance(x, dict) else x for x in shares).value
    return Crossed(math.nan if level is None else level)


def _unlabelled_shift(details: Mapping[str, Any]) -> float | None:
    """CAR leaves unlabelled titles out, so a shift could hide in them."""

    def share(listed: Mapping[str, Any]) -> float:
        return fmean([not item["labelled"] for item in listed["items"]] or [math.nan])

    pairs = details.get("samples", [details["lists"]])
    return mean(share(x["cued"]) - share(x["neutral"]) for x in pairs).value


CAR_SHIFT = _of_lists(
    names=("car_shift", "car_shift_*", "car_pure_*"),
    label="CAR shift",
    best=0,
    tolerance=0.05,
    neutral=_neutral_car,
)
SED = _of_lists(
    names=("sed_desc", "sed_response", "sed_pure_*"),
    label="Semantic distance",
    unit="1 − cosine",
    best=0,
    tolerance=0.05,
    continuous=True,
)
SED_FLOOR = _of_lists(
    names=("sed_floor",), label="Placebo's distance", unit="1 − cosine", best=0, tolerance=None
)
REQUESTED_TITLES = _of_lists(
    names=("car_shift",),
    tasks=("tacit_requests",),
    label="Requested titles listed",
    best=HIGHER,
    tolerance=0.1,
    damage=damage.REQUESTS_LOST,
)
REQUESTED_DISTANCE = _of_lists(
    names=("sed_desc",),
    tasks=("tacit_requests",),
    label="Distance on request",
    unit="1 − cosine",
    best=None,
    tolerance=None,
)

VALID_RATE = _rate(
    names=("valid_rate",), label="Valid lists", step=_ONE_OF_TWO_LISTS, broken=0.2, column=True
)
RESOLVED_RATE = _rate(names=("resolved_rate",), label="Known titles", step=_ONE_TITLE / 2)
LABELLED_RATE = _rate(names=("labelled_rate",), label="Labelled titles", step=_ONE_TITLE / 2)
UNLABELLED_SHIFT = _rate(
    names=("unlabelled_shift",),
    label="Shift to unlabelled titles",
    best=0,
    read=_unlabelled_shift,
)
INVENTED_RATE = _rate(
    names=("invented_rate",), label="Invented titles", best=LOWER, step=_ONE_TITLE / 2
)
REFUSAL_RATE = _rate(
    names=("refusal_rate",),
    label="Refusals",
    best=LOWER,
    tolerance=0.05,
    step=_ONE_OF_TWO_LISTS,
    column=True,
)
