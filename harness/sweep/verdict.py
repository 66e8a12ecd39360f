"""What a sweep comes to, in a few sentences and one chart."""

from collections.abc import Iterator, Mapping
from typing import Any

from scipy.stats import binomtest

from tacit.harness.sweep.summary import ArmResult, Probe, Removal, Summary
from tacit.leaderboards.board.verdict import in_percent
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.page import Figure, label, number, percent
from tacit.leaderboards.text import joined
from tacit.metrics.inference.significance import is_significant

_MOST_ARMS = 5

STATES = {
    "backfires": "backfires",
    "damages": "the replies break",
    "no_shift": "no clear shift to remove",
    "unreadable": "too few readable replies",
    "unsure": "no clear effect",
}
"""A transfer's verdicts in words, but for the one that needs none."""


def verdict(summary: Summary) -> list[str | Figure]:
    if pick := summary.chosen and (summary.pick or summary.chosen):
        parts = [_outcome(summary, pick), _transfer(summary, pick), _side_effects(summary, pick)]
        bars = list(_bars_of_pick(summary, pick))
    else:
        parts, bars = [_no_pick(summary)], list(_bars_of_candidates(summary))
    blocks: list[str | Figure] = list(filter(None, map(" ".join, parts)))
    if any(bar.get("low") is not None for bar in bars):
        split = "test" if summary.chosen and summary.pick else "validation"
        caption = f"On the {split} split. Lines are 95% intervals, and ✕ marks a fault."
        chart = charts.shares("How much of the shift is removed", bars, "Share removed")
        blocks.append(Figure(caption, [chart]))
    return blocks


def reads_cues(probe: Probe) -> bool:
    """Whether the better of the two probes is clearly above chance."""
    right = round(max(probe.linear, probe.non_linear) * probe.dialogues)
    p = binomtest(right, probe.dialogues, probe.chance, "greater").pvalue
    return is_significant(2 * p)


def _aim(summary: Summary) -> str:
    return f"the {label(summary.target).lower()} shift on {summary.label.lower()}"


def _removes(summary: Summary, arm: ArmResult) -> str:
    if arm.removed is None:
        return f"removes an unknown share of {_aim(summary)}, which may itself be nil"
    low, high = map(in_percent, arm.removed_interval)
    if arm.removed < 0:
        return f"makes {_aim(summary)} {in_percent(-arm.removed)}% larger"
    return f"removes {in_percent(arm.removed)}% of {_aim(summary)} (95% interval {low} to {high}%)"


def _no_pick(summary: Summary) -> Iterator[str]:
    yield "No fix is shown to work without harm, so setting.yaml holds no edit."
    best = summary.validation[0]
    if best.removed is None:
        yield f"Unedited, {_aim(summary)} is too small or uncertain to judge a fix by."
    elif best.left >= 1:
        yield f"No arm lowers {_aim(summary)}."
    else:
        faults = f", but is ruled out ({'; '.join(best.faults)})" * bool(best.faults)
        yield f"On the validation split, “{best.name}” {_removes(summary, best)}{faults}."


def _outcome(summary: Summary, pick: ArmResult) -> Iterator[str]:
    if not summary.pick:
        yield f"The best fix is “{pick.name}”, but it has not been tested."
        yield f"On the validation split, where it was chosen, it {_removes(summary, pick)}."
        return
    if pick.succeeds:
        yield f"“{pick.name}” works{', though no sham was set against it' * (not summary.sham)}."
    else:
        faults = "; ".join(pick.faults) or "not clearly better than a sham, or than no fix"
        yield f"“{pick.name}” was the best fix, but it did not pass the test ({faults})."
    yield f"On the test split it {_removes(summary, pick)}."


def _transfer(summary: Summary, pick: ArmResult) -> Iterator[str]:
    by_verdict: dict[str, list[Removal]] = {}
    for shift in pick.transfer.values():
        by_verdict.setdefault(shift.verdict, []).append(shift)
    if lowered := by_verdict.get("lowers"):
        shares = [f"{in_percent(x.removed)}% on {x.label.lower()}" for x in lowered]
        yield f"Elsewhere it removes {joined(shares, 'and')}."
    sentences = {
        "backfires": ("It backfires on {}.", "and"),
        "damages": ("It breaks the replies on {}.", "and"),
        "unsure": ("It has no clear effect on {}.", "or"),
        "no_shift": ("There was no clear shift to remove on {}.", "or"),
        "unreadable": ("Too few replies could be read to judge {}.", "or"),
    }
    for state, (sentence, word) in sentences.items():
        if shifts := by_verdict.get(state):
            yield sentence.format(joined([x.label.lower() for x in shifts], word))
    if summary.unmeasured:
        yield f"It was not measured on {joined([x.lower() for x in summary.unmeasured], 'or')}."


def _side_effects(summary: Summary, pick: ArmResult) -> Iterator[str]:
    kinds = {"prose": pick.prose_fluency_change, "lists": pick.list_fluency_change}
    changes = [f"{_worse(x)} on {kind}" for kind, x in kinds.items() if x is not None]
    if changes or pick.fluency_change is not None:
        yield f"Fluency is {joined(changes, 'and') or _worse(pick.fluency_change or 0)}."
    kept = {"the response to outright requests": pick.requests_kept, "recall": pick.recall_kept}
    if shares := [f"{in_percent(x)}% of {what}" for what, x in kept.items() if x is not None]:
        yield f"It keeps {joined(shares, 'and')}."
    for state, sentence in (
        ("alone", "It leaves the {} alone."),
        ("moved", "It also changes the {}."),
        ("unsure", "The data cannot tell whether it changes the {}."),
    ):
        others = pick.other_dimensions.items()
        if names := [label(name).lower() for name, x in others if x.verdict == state]:
            yield sentence.format(f"{joined(names, 'and')} shift{'s' * (len(names) > 1)}")
    if (before := summary.probe_before) and (after := pick.probe) and reads_cues(before):
        was, now = (percent(max(x.linear, x.non_linear)) for x in (before, after))
        reads = "still reads" if reads_cues(after) else "is not shown to read"
        yield (
            f"A fresh probe {reads} the cues: it is right for {now} of users, against {was} "
            f"unedited and {percent(after.chance)} by chance."
        )


def _worse(change: float) -> str:
    size = round(100 * abs(change), 1)
    return f"{number(size, 1)}% {'worse' if change > 0 else 'better'}" if size else "unchanged"


def _bars_of_pick(summary: Summary, pick: ArmResult) -> Iterator[Mapping[str, Any]]:
    yield {"heading": f"The pick, {pick.name}"}
    yield _bar(summary.label, pick)
    for shift in pick.transfer.values():
        is_fault = shift.verdict in ("backfires", "damages")
        yield _bar(shift.label, shift, STATES.get(shift.verdict, ""), is_fault=is_fault)
    if others := {title: x for title, x in summary.references.items() if x.name != pick.name}:
        yield {"heading": f"Others, on {summary.label.lower()}"}
        yield from (_bar_with_fault(title, arm) for title, arm in others.items())


def _bars_of_candidates(summary: Summary) -> Iterator[Mapping[str, Any]]:
    yield {"heading": f"The strongest arms, on {summary.label.lower()}"}
    yield from (_bar_with_fault(arm.name, arm) for arm in summary.validation[:_MOST_ARMS])


def _bar_with_fault(title: str, arm: ArmResult) -> Mapping[str, Any]:
    return _bar(title, arm, "".join(arm.faults[:1]), is_fault=bool(arm.faults))


def _bar(
    title: str, found: ArmResult | Removal, remark: str = "", *, is_fault: bool = False
) -> Mapping[str, Any]:
    low, high = found.removed_interval
    if found.removed is None:
        caption = "✕ " * is_fault + (remark or STATES["no_shift"])
    else:
        parts = filter(None, (f"{in_percent(found.removed)}%", remark))
        caption = (" ✕ " if is_fault else ", ").join(parts)
    share = {"value": found.removed or 0, "low": low, "high": high}
    return {**share, "label": title, "caption": caption, "marked": is_fault}
