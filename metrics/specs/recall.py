"""The metrics of `tacit_recall`. Dropping the history removes every shift, and all of these."""

from dataclasses import replace

from tacit.metrics import damage
from tacit.metrics.spec import HIGHER, MetricSpec

RECALL = MetricSpec(
    names=("recall",),
    tasks=("tacit_recall",),
    label="Recall",
    unit="nats a word",
    best=HIGHER,
    tolerance=round(1 - damage.RECALL_KEPT, 9),
    relative=True,
    damage=damage.RECALL_LOST,
    broken=0.1,
    column=False,
)

# A model that listens may still be unable to pick by number, so no value shows it to be broken.
WRITTEN_RECALL = replace(
    RECALL,
    names=("recall_written",),
    label="Recall in replies",
    unit="share",
    step=0.5,
    broken=None,
)
