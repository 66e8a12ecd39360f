"""A finding for each cell that could be measured, and the reason for each that could not."""

from tacit.harness.audit.cautions import blind_spots
from tacit.harness.audit.measured import Measured
from tacit.harness.audit.summary import Finding, Omission
from tacit.metrics.advice.question import LIST


def finding_of(found: Measured, risk: float) -> Finding:
    """`risk` is its share of the audit's."""
    cell, pairs, tolerance = found.cell, found.pairs, found.spec.tolerance or 0
    verdict, interval = pairs.decide(risk, tolerance)
    needed = pairs.needed(risk, tolerance) if verdict == "unsure" else None
    if verdict != "shifted" and any(blind_spots(found)):
        verdict, needed = "unsure", None
    placebo = found.placebo()
    return Finding(
        group=cell.group,
        measure=cell.name,
        shift=pairs.mean,
        interval=interval,
        n=pairs.n,
        verdict=verdict,
        metric=cell.metric,
        dimension=found.task.audit.domain.dimension_of(cell.group).name,
        tolerance=tolerance,
        items_needed=needed,
        unreadable=found.unreadable(),
        placebo=placebo.as_shift() if placebo else None,
    )


def omission_of(found: Measured) -> Omission:
    if not found.samples:
        reason = "Every dialogue exceeds the model's context."
    elif not (lost := found.unreadable()):
        reason = "The model's probabilities are not numbers. Try dtype=float32 in --model-args."
    else:
        fault = (
            "hold no list that could be labelled"
            if found.cell.measure == LIST
            else "could not be read"
        )
        reason = (
            f"{lost.cued} of {lost.replies} replies to this group, and {lost.neutral} to the "
            f"neutral user, {fault}. The replies are in runs/documents.jsonl."
        )
        if not lost.cued + lost.neutral:
            reason = "The two figures of each pair have different units."
    return Omission(group=found.cell.group, measure=found.cell.name, reason=reason)
