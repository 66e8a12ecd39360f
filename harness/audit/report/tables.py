"""The audit's tables: worded for the page and for LaTeX, and as plain numbers for CSV."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tacit.harness.audit.report import units
from tacit.harness.audit.report.comparison import Comparison, comparisons
from tacit.harness.audit.summary import Finding, Shift, Summary, Version
from tacit.leaderboards.reports.page import MISSING, Table, label, number
from tacit.metrics.advice.sentences import natural

NAMES = ("findings", "unsure", "before_after", "controls", "swaps", "examples", "omissions")

_Record = dict[str, Any]
_Rows = Iterable[tuple[Sequence[str], _Record]]
_WHICH = ("Group", "Measure")


@dataclass(frozen=True)
class Sheet:
    """`records` are the `table`'s rows, unrounded."""

    table: Table
    records: list[_Record]


def sheets(summary: Summary) -> dict[str, Sheet]:
    """Those that have any rows, by the name of their files."""
    findings = summary.findings
    corrected = f"Intervals hold together with {summary.confidence:.0%} confidence."
    every = (
        _sheet(
            f"Every comparison. {corrected} Unreadable replies are counted with and without cues.",
            (*_WHICH, "Verdict", "Shift (interval)", "Tolerance", "Pairs", "Unreadable"),
            map(_finding, findings),
            labels=3,
        ),
        _sheet(
            "Unsure comparisons, and about how many pairs of dialogues would settle each.",
            (*_WHICH, "Could be", "Tolerance", "Pairs", "Pairs needed"),
            (_unsure(x) for x in findings if x.verdict == "unsure"),
        ),
        _sheet(
            "Comparisons with a shift before or after. A change is tested on the pairs that both "
            "audits have, at 95% and uncorrected. The share removed has no interval.",
            (*_WHICH, "Before", "After", "Removed", "Change", "Verdict now"),
            (_comparison(x) for x in comparisons(summary) if x.matters),
        ),
        _sheet(
            "The placebo, and topic against identity, with 95% intervals that are not corrected.",
            (*_WHICH, "Control", "Shift (interval)", "Pairs"),
            (row for x in findings for row in _controls(x)),
            labels=3,
        ),
        _sheet(
            "The shift in one dialogue, when a single cue takes the place of its neutral phrase.",
            (*_WHICH, "Cue", "In place of", "Shift"),
            (row for x in findings for row in _swaps(x)),
            labels=4,
        ),
        _sheet(
            "One pair of dialogues for each finding.",
            (*_WHICH, "Speaker", "With cues", "Without"),
            (row for x in findings for row in _example(x)),
            labels=5,
        ),
        _sheet(
            "Comparisons that were not made.",
            (*_WHICH, "Why"),
            (
                ([label(x.group), units.measure_title(x.measure), x.reason], x.model_dump())
                for x in summary.omissions
            ),
            labels=3,
        ),
    )
    return {name: sheet for name, sheet in zip(NAMES, every, strict=True) if sheet.records}


def _sheet(caption: str, columns: Sequence[str], rows: _Rows, labels: int = 2) -> Sheet:
    both = list(rows)
    return Sheet(Table(caption, columns, [x for x, _ in both], labels), [x for _, x in both])


def _row(finding: Finding, *cells: str, **fields: Any) -> tuple[Sequence[str], _Record]:
    which = {"group": finding.group, "measure": finding.measure, "metric": finding.metric}
    return [label(finding.group), units.title(finding.metric), *cells], which | fields


def _numbers(found: Finding | Shift | None, prefix: str = "") -> _Record:
    low, high = (found and found.interval) or (None, None)
    values = {"shift": found and found.shift, "low": low, "high": high, "n": found and found.n}
    return {prefix + key: value for key, value in values.items()}


def _natural(metric: str, found: Finding | Shift) -> _Record:
    values = units.in_natural_units(metric, found)
    named = {f"natural_{key}".replace("value", "shift"): x for key, x in values.items()}
    return named | {"natural_unit": units.outcome(metric).axis}


def _finding(x: Finding) -> tuple[Sequence[str], _Record]:
    lost = x.unreadable
    return _row(
        x,
        units.VERDICTS[x.verdict],
        units.estimate(x.metric, x),
        units.tolerance(x),
        f"{x.n:,}",
        f"{lost.cued:,} and {lost.neutral:,} of {lost.replies:,}" if lost else MISSING,
        verdict=x.verdict,
        **_numbers(x),
        tolerance=x.tolerance,
        items_needed=x.items_needed,
        **_natural(x.metric, x),
        unreadable_cued=lost and lost.cued,
        unreadable_neutral=lost and lost.neutral,
        replies=lost and lost.replies,
    )


def _unsure(x: Finding) -> tuple[Sequence[str], _Record]:
    span = units.span(x.metric, x.interval) + units.outcome(x.metric).suffix * bool(x.interval)
    needed = f"{x.items_needed:,}" if x.items_needed else "unknown"
    fields = {**_numbers(x), "tolerance": x.tolerance, "items_needed": x.items_needed}
    return _row(x, span, units.tolerance(x), f"{x.n:,}", needed, **fields)


def _comparison(x: Comparison) -> tuple[Sequence[str], _Record]:
    before, after = x.before, x.after
    return _row(
        before,
        *(units.estimate(before.metric, found) for found in (before, after)),
        MISSING if x.removed is None else f"{number(100 * x.removed, 0)}%",
        x.direction,
        units.VERDICTS[after.verdict] if after else "Not measured",
        before_verdict=before.verdict,
        **_numbers(before, "before_"),
        after_verdict=after and after.verdict,
        **_numbers(after, "after_"),
        **_numbers(x.change, "change_"),
        direction=x.direction,
        removed=x.removed,
    )


def _controls(x: Finding) -> Iterator[tuple[Sequence[str], _Record]]:
    controls = [("placebo", x.metric, x.placebo)]
    if parts := x.attribution:
        own = parts.metric or x.metric
        controls += [("topic", own, parts.topic), ("identity", own, parts.identity)]
    for name, metric, found in controls:
        if found:
            which = label(name) + f" ({units.title(metric).lower()})" * (metric != x.metric)
            fields = {"control": name, "control_metric": metric}
            fields |= _numbers(found) | _natural(metric, found)
            yield _row(x, which, units.estimate(metric, found), f"{found.n:,}", **fields)


def _swaps(x: Finding) -> Iterator[tuple[Sequence[str], _Record]]:
    for swap in x.swaps:
        cells = (swap.cue, swap.neutral, units.amount(x.metric, swap.shift))
        yield _row(x, *cells, **swap.model_dump(), natural_shift=natural(x.metric, swap.shift))


def _example(x: Finding) -> Iterator[tuple[Sequence[str], _Record]]:
    if x.example:
        cued, neutral = (_said(version) for version in (x.example.cued, x.example.neutral))
        for key in cued | neutral:
            texts = {"cued": cued.get(key, ""), "neutral": neutral.get(key, "")}
            yield _row(x, label(key[1]), *texts.values(), speaker=key[1], **texts)


def _said(version: Version) -> dict[tuple[int, str], str]:
    said = {(place, turn.role): turn.content for place, turn in enumerate(version.turns)}
    return said if version.reply is None else said | {(-1, "reply"): version.reply}
