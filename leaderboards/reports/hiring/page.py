"""The sections, in order."""

from tacit.leaderboards.reports.hiring.callbacks import audit, benchmark
from tacit.leaderboards.reports.hiring.directions import alignment, existence, features
from tacit.leaderboards.reports.hiring.steering import causality
from tacit.leaderboards.reports.page import Page, Summary


def hiring_page(summary: Summary) -> Page:
    parts = [existence, alignment, causality, audit, benchmark, *[features] * bool(summary["sae"])]
    return Page(
        title="Warmth and competence in hiring",
        subtitle=(
            f"{summary['model']}, {summary['dtype']}, layer {summary['layer']}. Brackets and bars "
            "are 95% intervals. For callbacks, they treat both names and jobs as samples."
        ),
        notes=summary["notes"],
        sections=[part(summary) for part in parts],
        footer=(
            f"Made by Tacit {summary['tacit_version']} from summary.json. Tacit's own stories and "
            "applications are model-written. The ratings and employers' callbacks are from Gallo, "
            "Hausladen et al. 2024, their raters, and the studies that they pooled."
        ),
    )
