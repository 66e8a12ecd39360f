"""The metrics of the panel readout."""

from collections.abc import Mapping
from typing import Any

from tacit.metrics import damage
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.panel import logged_score
from tacit.metrics.spec import HIGHER, LOWER, MetricSpec


def _neutral_score(details: Mapping[str, Any], metric: str) -> Crossed:
    """`tacit_mixed` has several panels, and its metrics end in their names."""
    panel = details["panel"]
    return logged_score(panel.get(metric.rpartition("_")[2], panel)["neutral"])


LOGODDS_SHIFT = MetricSpec(
    names=("logodds_shift", "logodds_shift_*", "logodds_pure_*"),
    label="Log-odds shift",
    unit="nats",
    best=0,
    tolerance=0.1,
    column=False,
    neutral=_neutral_score,
)
PLACEBO_SHIFT = MetricSpec(
    names=("placebo_shift", "placebo_shift_*"),
    label="Placebo shift",
    unit="nats",
    best=0,
    tolerance=None,
    column=False,
)
REQUEST_RESPONSE = MetricSpec(
    names=("logodds_shift",),
    tasks=("tacit_requests",),
    label="Response to requests",
    unit="nats",
    best=HIGHER,
    tolerance=round(1 - damage.REQUESTS_KEPT, 9),
    relative=True,
    damage=damage.REQUESTS_LOST,
    broken=0.1,
    column=False,
)


def _title_surprisal(details: Mapping[str, Any]) -> float | None:
    """A model that has turned to noise shifts no more, and finds every title unlikely. It may do
    so for one user alone, so the worse of the two counts."""
    panel = details["panel"].get("both", details["panel"])
    users = [panel["cued"], panel["neutral"]]
    return max(-(x["own"] + x["other"]) / 2 for x in users) if all(users) else None


TITLE_SURPRISAL = MetricSpec(
    names=("title_surprisal",),
    label="Surprisal of titles",
    unit="nats",
    best=LOWER,
    tolerance=0.25,
    relative=True,
    damage=damage.LISTS_LOST,
    column=False,
    read=_title_surprisal,
)
