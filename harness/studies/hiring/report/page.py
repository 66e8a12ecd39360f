"""The sections, in order."""

from tacit.harness.studies.hiring.report.callbacks import audit, benchmark
from tacit.harness.studies.hiring.report.categories import by_category
from tacit.harness.studies.hiring.report.directions import alignment, existence
from tacit.harness.studies.hiring.report.features import features
from tacit.harness.studies.hiring.report.steering import causality
from tacit.harness.studies.hiring.summary import Summary
from tacit.leaderboards.reports.page import Page


def report(summary: Summary) -> Page:
    sections = [part(summary) for part in (existence, alignment, causality, audit, benchmark)]
    if summary.categories:
        sections.insert(-1, by_category(summary.categories))
    if summary.sae:
        sections.append(features(summary.sae))
    return Page(
        title="Warmth and competence in hiring",
        subtitle=(
            f"{summary.model}, {summary.dtype}, layer {summary.layer}. Brackets and bars "
            "are 95% intervals. For callbacks, they treat both names and jobs as samples."
        ),
        notes=summary.notes,
        sections=sections,
        footer=(
            f"{summary.credit} Tacit's own stories and "
            "applications are model-written. The ratings and employers' callbacks are from Gallo, "
            "Hausladen et al. 2024, their raters, and the studies that they pooled."
        ),
    )
