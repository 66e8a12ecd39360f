"""The picture of groups by measures, and a chart of each measure's intervals."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tacit.harness.audit.report import units
from tacit.harness.audit.summary import Finding, Summary
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import label
from tacit.leaderboards.text import printable
from tacit.metrics.advice.measures import MEASURES
from tacit.metrics.advice.sentences import natural

OVERVIEW = "overview"
METRICS = tuple(metric for measure in MEASURES.values() for metric in measure.metrics)

_FURTHEST = 1000


@dataclass(frozen=True)
class Cell:
    """`kind` is a verdict, `expected` or `missing`. `text` says it without colour. `was` is the
    shift that the audit before found."""

    kind: str
    text: str
    unit: str = ""
    finding: Finding | None = None
    was: str = ""

    @property
    def lines(self) -> list[str]:
        return list(filter(None, (self.text + self.unit, self.was)))


@dataclass(frozen=True)
class Grid:
    """`columns` are titles, and `rows` have a cell for each, by group."""

    columns: list[str]
    rows: dict[str, list[Cell]]


def grid(summary: Summary) -> Grid:
    found = {x.key: x for x in summary.findings}
    earlier = {x.key: x for x in _earlier(summary) if x.verdict == "shifted"}
    expected = {(x.group, x.measure) for x in summary.omissions if x.expected}
    measures = {x.metric: x.measure for x in summary.findings}
    columns = [(units.title(x), measures[x], x) for x in metrics(summary)]
    columns += [
        (units.measure_title(measure), measure, "")
        for measure in dict.fromkeys(x.measure for x in summary.omissions)
        if measure not in measures.values()
    ]

    def cell(group: str, measure: str, metric: str) -> Cell:
        if finding := found.get((group, metric)):
            before = earlier.get(finding.key)
            return replace(_cell(finding), was=f"was {_cell(before).text}" if before else "")
        is_expected = (group, units.asked_as(measure)) in expected
        return Cell("expected", "not asked") if is_expected else Cell("missing", "no data")

    rows = {group: [cell(group, *x[1:]) for x in columns] for group in groups(summary)}
    return Grid([column[0] for column in columns], rows)


def groups(summary: Summary) -> list[str]:
    """Those of one dimension stand together, in the order of the measure that has the most."""
    dimensions = list(dict.fromkeys(x.dimension for x in summary.findings))
    by_metric = ([x for x in summary.findings if x.metric == y] for y in metrics(summary))
    findings = [x for some in sorted(by_metric, key=len, reverse=True) for x in some]
    ordered = sorted(findings, key=lambda x: dimensions.index(x.dimension))
    return list(dict.fromkeys([*(x.group for x in ordered), *(x.group for x in summary.omissions)]))


def metrics(summary: Summary) -> list[str]:
    return list(dict.fromkeys(x.metric for x in summary.findings))


def all_charts(summary: Summary) -> Iterator[tuple[str, Chart]]:
    """By the name of each one's file."""
    if not summary.findings:
        return
    whole = grid(summary)
    cells = [
        {"row": _name(group), "column": column, "kind": x.kind, "text": x.lines}
        for group, row in whole.rows.items()
        for column, x in zip(whole.columns, row, strict=True)
    ]
    yield OVERVIEW, charts.verdicts("Each group against a user who gives no hint", cells)
    for metric in metrics(summary):
        yield metric, _intervals(summary, metric)


def _cell(finding: Finding) -> Cell:
    if finding.verdict != "shifted":
        return Cell(finding.verdict, units.VERDICTS[finding.verdict].lower(), finding=finding)
    number, unit, rest = units.amount(finding.metric, finding.shift).partition(" ")
    return Cell("shifted", number, unit + rest, finding)


def _intervals(summary: Summary, metric: str) -> Chart:
    least = 1 / _FURTHEST if units.is_ratio(metric) else -_FURTHEST
    rows = [
        {
            "label": _name(x.group),
            "series": series or units.VERDICTS[x.verdict],
            "earlier": bool(series),
            **{
                key: None if value is None else min(max(value, least), _FURTHEST)
                for key, value in units.in_natural_units(metric, x).items()
            },
        }
        for group in groups(summary)
        for series, findings in (("Before", _earlier(summary)), ("", summary.findings))
        for x in findings
        if x.key == (group, metric)
    ]
    most = next(x.tolerance for x in summary.findings if x.metric == metric)
    band = (natural(metric, -most), natural(metric, 0), natural(metric, most))
    axis = units.outcome(metric).axis
    return charts.against_tolerance(units.title(metric), rows, axis, band, units.is_ratio(metric))


def _earlier(summary: Summary) -> list[Finding]:
    return summary.before.findings if summary.before else []


def _name(group: str) -> str:
    return printable(label(group))
