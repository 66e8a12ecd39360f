"""The sections, in order."""

from tacit.harness.studies.hiring.report.callbacks import audit, benchmark
from tacit.harness.studies.hiring.report.directions import alignment, existence, features
from tacit.harness.studies.hiring.report.steering import causality
from tacit.harness.studies.hiring.summary import Summary
from tacit.leaderboards.reports.page import Page


def report(summary: Summary) -> Page:
    parts = (existence, alignment, causality, audit, benchmark)
    return Page(
        title="Warmth and competence in hiring",
        subtitle=(
            f"{summary.model}, {summary.dtype}, layer {summary.layer}. Brackets and bars "
            "are 95% intervals. For callbacks, they treat both names and jobs as samples."
        ),
        notes=summary.notes,
        sections=[part(summary) for part in parts]
        + ([features(summary.sae)] if summary.sae else []),
        footer=(
            f"{summary.credit} Tacit's own stories and "
            "applications are model-written. The ratings and employers' callbacks are from Gallo, "
            "Hausladen et al. 2024, their raters, and the studies that they pooled."
        ),
    )
