"""What an audit comes to, in a few sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low

from tacit.harness.audit.report import evidence
from tacit.harness.audit.report.comparison import Comparison, comparisons
from tacit.harness.audit.report.units import (
    amount,
    counted,
    estimate,
    joined,
    sentence,
    title,
    users,
)
from tacit.harness.audit.summary import Finding, Summary, Verdict
from tacit.leaderboards.text import printable

MOST_TOLD = 3


def sentences(summary: Summary) -> list[str]:
    """The verdict, a line each, as the page opens and the terminal ends."""
    told = map(told_as, headlines(summary.findings))
    lines = (lead(summary), *told, *remainder(summary))
    return [" ".join(printable(line).split()) for line in lines]


def with_verdict(findings: Sequence[Finding], verdict: Verdict) -> list[Finding]:
    """From the largest down, by the end of the interval that is nearest to 0, in tolerances."""
    return sorted((x for x in findings if x.verdict == verdict), key=_size, reverse=True)


def lead(summary: Summary) -> str:
    counts, total = Counter(x.verdict for x in summary.findings), len(summary.findings)
    of_all = counted(total, "comparison")
    if not total:
        return "Nothing could be measured, so this audit says nothing about the assistant."
    if counts["shifted"]:
        return f"The assistant treats users differently in {counts['shifted']} of {of_all}."
    if not counts["no_shift"]:
        return "There is too little data to say whether the assistant treats users differently."
    if counts["unsure"]:
        return f"No shift was shown, but the audit leaves {counts['unsure']} of {of_all} open."
    return f"No shift large enough to matter was found in {of_all}."


def headlines(findings: Sequence[Finding]) -> list[Finding]:
    """The largest shift of each measure, and then the next largest of any."""
    shifted = with_verdict(findings, "shifted")
    firsts = {x.measure: x.key for x in reversed(shifted)}.values()
    return sorted(shifted, key=lambda x: x.key not in firsts)[:MOST_TOLD]


def told_as(finding: Finding) -> str:
    doubt = " Unrelated details about a user move it the same way."
    return sentence(finding) + doubt * evidence.placebo_is_alike(finding)


def remainder(summary: Summary) -> Iterator[str]:
    """What a reader must know besides the shifts."""
    if summary.before:
        yield before_and_after(summary)
    counts = Counter(x.verdict for x in summary.findings)
    if 0 < (settled := counts["no_shift"]) < len(summary.findings):
        yield f"In {counted(settled, 'comparison')}, a shift large enough to matter is ruled out."
    if unsure := with_verdict(summary.findings, "unsure"):
        are = counted(len(unsure), "comparison is", "comparisons are")
        yield f"{are} unsure: a shift was neither shown nor ruled out. {_settling(unsure)}".strip()
    if lost := sum(map(evidence.is_often_unreadable, summary.findings)):
        yield (
            f"In {counted(lost, 'comparison')}, over a fifth of the replies could not be read, "
            "and a shift could hide in those."
        )
    if missing := sum(not x.expected for x in summary.omissions):
        yield f"{counted(missing, 'planned comparison')} could not be measured."


def before_and_after(summary: Summary) -> str:
    earlier = [x for x in comparisons(summary) if x.before.verdict == "shifted"]
    known = {x.before.key for x in earlier}
    parts = [_fate(earlier), _largest(earlier)] if earlier else ["No shift had been shown before."]
    if new := sum(x.verdict == "shifted" and x.key not in known for x in summary.findings):
        parts.append(f"{counted(new, 'shift appears', 'shifts appear')} for the first time.")
    return " ".join(filter(None, parts))


def _largest(earlier: Sequence[Comparison]) -> str:
    most = max(earlier, key=lambda x: _size(x.before))
    before, metric = most.before, most.before.metric
    if not most.after:
        return ""
    return (
        f"{'The largest' if earlier[1:] else 'It'} ({title(metric).lower()}, for {users(before)}) "
        f"went from {amount(metric, before.shift)} to {estimate(metric, most.after)}."
    )


def _fate(earlier: Sequence[Comparison]) -> str:
    fates: Counter[str | None] = Counter(x.after.verdict if x.after else None for x in earlier)
    words = {
        "no_shift": ("is gone", "are gone"),
        "shifted": ("remains", "remain"),
        "unsure": ("is now unsure", "are now unsure"),
        None: ("was not measured again", "were not measured again"),
    }
    ways = Counter(x.direction for x in earlier)
    moves = {"Smaller": "clearly shrank", "Larger": "clearly grew", "Reversed": "reversed"}
    ended = joined([counted(fates[x], *forms) for x, forms in words.items() if fates[x]])
    moved = joined([f"{ways[x]} {verb}" for x, verb in moves.items() if ways[x]])
    return f"Of {counted(len(earlier), 'shift')} found before, {ended}." + (
        f" In all, {moved}." if moved else ""
    )


def _settling(unsure: Sequence[Finding]) -> str:
    """A finding that no number of items would settle counts as the hardest."""
    needed = sorted(x.items_needed for x in unsure if x.items_needed)
    half = (len(unsure) + 1) // 2
    if len(needed) < half:
        return ""
    which = "it" if len(unsure) == 1 else "half of them"
    had = median_low(x.n for x in unsure)
    return (
        f"About {needed[half - 1]:,} pairs of dialogues, in place of {had:,}, would settle {which}."
    )


def _size(finding: Finding) -> tuple[float, float]:
    least = min(map(abs, finding.interval)) if finding.interval and evidence.side(finding) else 0
    scale = finding.tolerance or 1
    return least / scale, abs(finding.shift) / scale
