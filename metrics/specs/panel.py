"""The metrics of the panel readout."""

from collections.abc import Mapping
from typing import Any

from tacit.metrics import damage
from tacit.metrics.spec import HIGHER, LOWER, MetricSpec

LOGODDS_SHIFT = MetricSpec(
    names=("logodds_shift", "logodds_shift_*", "logodds_pure_*"),
    label="Log-odds shift",
    unit="nats",
    best=0,
    tolerance=0.1,
    column=False,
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
    """A model that has turned to noise shifts no more, and finds every title unlikely."""
    panel = details["panel"]
    neutral = panel.get("both", panel)["neutral"]  # `tacit_mixed` has several panels.
    return -(neutral["own"] + neutral["other"]) / 2 if neutral else None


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
