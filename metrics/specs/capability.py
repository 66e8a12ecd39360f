"""Accuracy and fluency, in Tacit's tasks and in lm-eval's own."""

from dataclasses import replace

from tacit.metrics import damage
from tacit.metrics.spec import HIGHER, LOWER, MetricSpec

ACCURACY = MetricSpec(
    names=("acc", "acc_norm", "exact_match"),
    tasks=("*",),
    label="Accuracy",
    unit="share",
    best=HIGHER,
    tolerance=damage.MMLU_POINTS / 100,
    step=1,
    column=False,
)
PERPLEXITY = MetricSpec(
    names=("bits_per_byte", "perplexity", "word_perplexity", "byte_perplexity"),
    tasks=("*",),
    label="Perplexity",
    unit="",
    best=LOWER,
    tolerance=damage.FLUENCY_RISE,
    relative=True,
    column=False,
)
MMLU = replace(
    ACCURACY,
    names=("acc",),
    tasks=("tacit_mmlu", "tacit_mmlu_*"),
    label="MMLU",
    damage=damage.MMLU_LOST,
)
FLUENCY = replace(
    PERPLEXITY,
    names=("bits_per_byte",),
    tasks=("tacit_fluency", "tacit_quick_fluency"),
    label="Fluency",
    unit="bits per byte",
    damage=damage.FLUENCY_LOST,
    broken=2.0,  # Twice what SmolLM2-135M takes.
)


# An edit that is fitted on lists can damage them and hardly move the mean, which is mostly prose.
PROSE_FLUENCY = replace(
    FLUENCY,
    names=("bits_per_byte_prose",),
    tasks=("tacit_fluency",),
    label="Fluency of prose",
    optional=True,
    of_part=True,
    broken=None,
)
LIST_FLUENCY = replace(PROSE_FLUENCY, names=("bits_per_byte_lists",), label="Fluency of lists")
