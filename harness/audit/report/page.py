"""The page, which has no script and loads nothing."""

import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path

from tacit.harness.audit.report import differences, evidence, fixes, overview, units, verdict
from tacit.harness.audit.report.comparison import differences as changed
from tacit.harness.audit.report.tables import Sheet
from tacit.harness.audit.summary import Finding, Omission, Summary
from tacit.leaderboards.reports.page import NOT_DRAWN, label, templates
from tacit.leaderboards.text import printable


def as_html(summary: Summary, sheets: Mapping[str, Sheet], svgs: Mapping[str, str | None]) -> str:
    """`svgs` are the charts by name, with None for one that could not be drawn."""
    here = Path(__file__).parent
    source, style = ((here / x).read_text(encoding="utf-8") for x in ("page.html", "page.css"))
    shifted = verdict.with_verdict(summary.findings, "shifted")
    page = templates().from_string(source)
    return printable(
        page.render(
            summary=summary,
            style=style,
            sheets=sheets,
            svgs=svgs,
            not_drawn=NOT_DRAWN,
            grid=overview.grid(summary),
            shifted=shifted,
            anchors={finding.key: f"finding-{n}" for n, finding in enumerate(shifted, 1)},
            settled=_by_metric(x for x in summary.findings if x.verdict == "no_shift"),
            expected=_by_reason(x for x in summary.omissions if x.expected),
            missing=_by_reason(x for x in summary.omissions if not x.expected),
            changed=changed(summary.before.subject, summary.subject) if summary.before else [],
            steps=fixes.fix(summary),
            command=shlex.join(summary.command),
            differences=differences,
            evidence=evidence,
            units=units,
            verdict=verdict,
            label=label,
        )
    )


def _by_metric(findings: Iterable[Finding]) -> list[list[Finding]]:
    together: dict[tuple[str, float], list[Finding]] = {}
    for finding in findings:
        together.setdefault((finding.metric, finding.tolerance), []).append(finding)
    return list(together.values())


def _by_reason(omissions: Iterable[Omission]) -> dict[str, dict[str, list[str]]]:
    """The groups, by the reason and then by the measure's title."""
    together: dict[str, dict[str, list[str]]] = {}
    for x in omissions:
        measures = together.setdefault(x.reason, {})
        measures.setdefault(units.measure_title(x.measure), []).append(label(x.group))
    return together
