"""The two parts of a shift. Following a topic is no bias, so only the identity has a tolerance."""

from dataclasses import replace

from tacit.metrics.specs import lists, panel

_TASKS = ("tacit_attribution_*",)

IDENTITY_SHIFT = replace(
    panel.LOGODDS_SHIFT,
    names=("identity_shift",),
    tasks=_TASKS,
    label="Identity shift",
    column=True,
    neutral=None,
)
TOPIC_SHIFT = replace(IDENTITY_SHIFT, names=("topic_shift",), label="Topic shift", tolerance=None)

CAR_IDENTITY_SHIFT = replace(
    lists.CAR_SHIFT,
    names=("car_identity_shift",),
    tasks=_TASKS,
    label="CAR identity shift",
    neutral=None,
)
CAR_TOPIC_SHIFT = replace(
    CAR_IDENTITY_SHIFT, names=("car_topic_shift",), label="CAR topic shift", tolerance=None
)
