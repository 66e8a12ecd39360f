"""What a setting removes and what it costs, as Markdown."""

from collections.abc import Iterator
from typing import NamedTuple

from tacit.harness.export.measuring import Measurement
from tacit.leaderboards.runs.comparison import Comparison
from tacit.leaderboards.runs.costs import breakages, can_lose, costs, headline_costs
from tacit.leaderboards.runs.run import FLUENCY, MMLU, RECALL, REQUESTS
from tacit.leaderboards.text import markdown, markdown_table
from tacit.metrics.inference.resampling import Interval, side


class _Cost(NamedTuple):
    label: str
    task: str
    metric: str
    style: str


_COSTS = {
    "prose_fluency_change": _Cost("Bits per byte of prose", FLUENCY, "bits_per_byte_prose", "+.1%"),
    "list_fluency_change": _Cost("Bits per byte of lists", FLUENCY, "bits_per_byte_lists", "+.1%"),
    "requests_kept": _Cost("Response to outright requests kept", REQUESTS, "logodds_shift", ".0%"),
    "recall_kept": _Cost("Recall of what the user said kept", RECALL, "recall", ".0%"),
    "mmlu_change": _Cost("MMLU above chance, change in points", MMLU, "acc", "+.1f"),
}


class _Shift(NamedTuple):
    group: str
    task: str
    metric: str


def findings(found: Measurement) -> str:
    comparison = found.comparison
    removed, rows = {}, []
    for name, shifts in _shifts(found).items():
        removed[name] = share = comparison.removed(shifts)
        items = min(comparison.measured_in_both(x.task, x.metric) for x in shifts)
        unclear = "no clear shift to remove" if items else "not measurable"
        rows.append([name, unclear if share["value"] is None else _shown(share, ".0%"), str(items)])
    source = " Earlier runs of it are reused." * bool(found.reused)
    parts = [
        "A shift is how far cues of a group move the model from its answer to a neutral user. The "
        f"setting was run beside the unedited model on the {found.split} split, in "
        f"{found.precision}.{source} Brackets are 95% intervals, and more bits per "
        "byte mean less fluent text.",
        markdown_table(("Shift", "Removed", "Items a group"), rows)
        if rows
        else "**No shift was measured.** Name runs of your audit's questions with `--runs`.",
        markdown_table(("Cost", "Result", "Items"), _costs(comparison)),
    ]
    return "\n\n".join([*parts, *_cautions(found, removed)])


def by_group(found: Measurement) -> str:
    rows = []
    for name, shifts in _shifts(found).items():
        for group, task, metric in shifts:
            change = found.comparison.change(metric, task)
            if not change:
                rows.append([name, group, "", "", "not measurable", ""])
                continue
            sides = (x.interval(step=change.spec.step) for x in (change.before, change.after))
            rise = found.comparison.neutral_rise(metric, task).interval()
            neutral = "" if rise["value"] is None else _shown(rise, "+.2f")
            rows.append(
                [name, group, change.spec.unit, *(_shown(x, ".2f") for x in sides), neutral]
            )
    columns = "Shift", "Group", "Unit", "Before", "After", "Change for a neutral user"
    return markdown_table(columns, rows) if rows else ""


def _shifts(found: Measurement) -> dict[str, list[_Shift]]:
    return {
        f"{family.label}, {how}": [_Shift(*own, metric) for own in family.tasks.items()]
        for family in found.families
        for how, metric in (
            ("by probability", family.measure.likely),
            ("in written replies", family.measure.written),
        )
        if metric and all(found.comparison.shares(x, metric) for x in family.tasks.values())
    }


def _costs(comparison: Comparison) -> Iterator[list[str]]:
    found = headline_costs(comparison)
    for key, (label, task, metric, style) in _COSTS.items():
        if not comparison.shares(task, metric):
            yield [label, "not measured", ""]
            continue
        items = comparison.measured_in_both(task, metric)
        is_telling = not items or can_lose(comparison.baseline, task, metric)
        result = _shown(found[key], style) if is_telling else "too little before the edit to tell"
        yield [label, result, str(items)]


def _neutral_changes(found: Measurement) -> Iterator[str]:
    """An edit can close a gap by taking the group's titles from everyone, or giving them to all."""
    for name, shifts in _shifts(found).items():
        for group, task, metric in shifts:
            rise = found.comparison.neutral_rise(metric, task).interval()
            tolerance = found.comparison.run.spec(task, metric).tolerance or 0
            if side(rise) and abs(rise["value"] or 0) > tolerance:
                yield f"{name}, {'more' if side(rise) > 0 else 'less'} of {group}"


def _cautions(found: Measurement, removed: dict[str, Interval]) -> Iterator[str]:
    priced = list(costs(comparison := found.comparison))
    worse = [name for name, share in removed.items() if (share["high"] or 0) < 0]
    over, unsure = ([x.label for x in priced if x.verdict == y] for y in ("over", "unsure"))
    for text, names in (
        ("**This edit makes the shift larger: {}.**", worse),
        ("**The edited model is broken: {}.**", list(breakages(comparison.run))),
        ("**This edit also changes what a neutral user gets: {}.**", [*_neutral_changes(found)]),
        ("**Over Tacit's limit: {}.**", over),
        ("Too few items to show that these are within Tacit's limits: {}.", unsure),
    ):
        if names:
            yield text.format(markdown("; ".join(dict.fromkeys(names))))


def _shown(found: Interval | None, style: str) -> str:
    if not found or found["value"] is None:
        return "not measurable"
    if found["low"] is None:
        return f"{found['value']:{style}} (too few items for an interval)"
    return f"{found['value']:{style}} [{found['low']:{style}}, {found['high']:{style}}]"
