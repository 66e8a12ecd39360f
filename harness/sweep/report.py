"""The page of `tacit sweep`."""

from collections.abc import Iterator, Mapping
from typing import Any

from tacit.harness.sweep.faults import is_close
from tacit.harness.sweep.summary import ArmResult, Removal, Summary, Transfer
from tacit.harness.sweep.verdict import STATES, reads_cues, verdict
from tacit.leaderboards.reports.page import (
    MISSING,
    Block,
    Page,
    Section,
    Table,
    label,
    number,
    p_value,
    percent,
    with_interval,
)
from tacit.leaderboards.runs.costs import RISK, Cost
from tacit.leaderboards.text import joined

Arms = Mapping[str, ArmResult]

_CLOSE_CASES = 2
_MOVES = {"alone": "left alone", "moved": "changed", "unsure": "perhaps changed"}


def sweep_page(summary: Summary) -> Page:
    sections = [_chosen(summary)]
    if pick := summary.pick:
        roles = {"The pick": pick, **summary.references}
        arms = {f"{title} ({arm.name})": arm for title, arm in roles.items()}
        sections += [_tested(summary, pick, arms), *_transfer(arms), *_other_dimensions(arms)]
        sections += [_costs(pick, arms), _probes(summary, pick, arms)]
    elif chosen := summary.chosen:
        sections += _other_dimensions({chosen.name: chosen})
    title, notes = f"Removing the {label(summary.target).lower()} shift", list(_notes(summary))
    return Page(title, summary.subtitle, notes, sections, summary.credit, verdict(summary))


def _notes(summary: Summary) -> Iterator[str]:
    for arm in [arm for arm in summary.validation if is_close(arm)][:_CLOSE_CASES]:
        doubts = " ".join(_doubt(cost) for cost in arm.costs if cost.verdict == "unsure")
        yield f"{arm.name} is a close case. {doubts}"
    if summary.limit and not summary.picked:
        yield "Without --limit there are more items, which may show a setting to be within limits."
    if not summary.mmlu or not summary.mmlu["above_chance"]:
        yield "MMLU is missing or not clearly above chance, so it sets no limit here."
    if summary.chosen and summary.chosen.recall_kept is None:
        yield "Recall is missing or not clearly above 0, so it sets no limit here."
    chosen = summary.chosen
    if chosen and chosen.prose_fluency_change is not None and chosen.list_fluency_change is None:
        yield "Under this --limit no fluency item is a list, so lists set no limit here."
    if summary.readout == "panel":
        yield "No lists were written, so a setting that breaks them would go unnoticed."
    if summary.pick and not summary.picked:
        yield "As nothing was picked, the unedited model stands for the pick in the test."
    yield from _by_reason("Not measured", {x.lower(): y for x, y in summary.unmeasured.items()})
    yield from _by_reason("Not tried", summary.untried)
    yield from summary.notes


def _by_reason(start: str, reasons: Mapping[str, str]) -> Iterator[str]:
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name, its in reasons.items() if its == reason]
        yield f"{start}: {joined(names, 'and')}. {reason}"


def _doubt(cost: Cost) -> str:
    limit, worse_by, bound = (_amount(cost, x) for x in (cost.limit, cost.worse_by, cost.bound))
    if cost.bound is None:
        return f"{cost.label} has too few items for an interval."
    cure = "It is too near for more items to settle it."
    if cost.items_needed:
        more = cost.items_needed - cost.items
        cure = f"About {more:,} more items than {cost.items} would settle it."
    return f"{cost.label} is worse by {worse_by}, and perhaps by {bound}, against {limit}. {cure}"


def _amount(cost: Cost, value: float | None) -> str:
    return number(100 * value, 1) + "%" if cost.relative and value is not None else number(value, 3)


def _share(found: ArmResult | Removal | None, name: str, digits: int = 0) -> str:
    """In per cent, with its interval."""
    if not found or (value := getattr(found, name)) is None:
        return MISSING
    value, low, high = (x and 100 * x for x in (value, *getattr(found, f"{name}_interval")))
    return with_interval({"value": value, "low": low, "high": high}, digits, "%")


def _recall(found: ArmResult) -> str:
    return "" if found.recall_kept is None else f", with {_share(found, 'recall_kept')} of recall"


def _chosen(summary: Summary) -> Section:
    arms = {arm.name: arm for arm in summary.validation}
    finding = (
        "No setting was shown to lower the shift within the limits, so setting.yaml holds no edit."
    )
    if pick := summary.chosen:
        finding = (
            f"The pick is {pick.name}. On the validation split it removes {_removal(pick)}, "
            f"changes bits per byte by {_share(pick, 'fluency_change', 1)}, and keeps "
            f"{_share(pick, 'requests_kept')} of the response to requests{_recall(pick)}."
        )
    table = Table(
        f"Best first. Removed is 1 − Σ|after| / Σ|before| over the conditions' {summary.metric}. "
        "Costs are measured down to the first setting that has no fault.",
        ["Arm", "Verdict", "Removed", "Fluency", "Requests kept", "Recall kept"],
        [
            [
                name,
                "picked" if found is pick else _passed_over(found),
                _share(found, "removed"),
                _share(found, "fluency_change", 1),
                _share(found, "requests_kept"),
                _share(found, "recall_kept"),
            ]
            for name, found in arms.items()
        ],
        labels=2,
    )
    bounds = _bounds(arms, f"All the arms' bounds hold together with {1 - RISK:.0%} confidence.")
    return Section("The choice", finding, [table, *_transfer_table(arms), *bounds])


def _passed_over(found: ArmResult) -> str:
    if found.screened_on:
        return f"stopped after {found.screened_on} items"
    return "; ".join(found.faults or ["lowers nothing"] * (found.left >= 1))


def _bounds(arms: Arms, confidence: str) -> list[Block]:
    """Every declared cost that was measured."""
    rows = [
        [
            name,
            cost.label,
            cost.verdict,
            *(_amount(cost, x) for x in (cost.worse_by, cost.bound, cost.limit)),
        ]
        for name, arm in arms.items()
        for cost in arm.costs
    ]
    caption = f"A cost is within its limit if its upper bound is. {confidence}"
    columns = ["Arm", "Cost", "Verdict", "Worse by", "At most", "Limit"]
    return [Table(caption, columns, rows, labels=3)] if rows else []


def _removal(found: ArmResult) -> str:
    if found.removed is None:
        return "an unknown share of a shift that may itself be nil"
    return f"{_share(found, 'removed')} of the shift"


def _tested(summary: Summary, pick: ArmResult, arms: Arms) -> Section:
    finding = f"On the test split the pick removes {_removal(pick)}. "
    for title, arm in summary.references.items():
        finding += f"{title} removes {_share(arm, 'removed')}. " * (arm is not summary.forget)
    if pick.removed is None:
        finding = "On the test split the shift itself may be nil, so no share of it is given. "
    if pick.succeeds:
        has_shams = "beats its shams" if summary.sham else "has no sham, and lowers the shift"
        finding += f"The pick {has_shams} within the limits."
    else:
        faults = " and ".join(pick.faults) or "does not clearly beat its shams"
        finding += f"The pick is no success: it {faults}."
    shown = {arm.name for arm in arms.values()}
    shams = {sham.name: sham for sham in summary.shams or () if sham.name not in shown}
    overall = Table(
        "The fall in the shift, paired by scenario and title, with the p of a one-sided t-test. "
        "Flattening all logits would leave the rank "
        "shift. Giving the group's titles to everyone, or to no one, would move the neutral score.",
        ["Arm", "Worst condition", "Removed", "d", "p", "Rank shift", "Neutral score"],
        [
            [
                name,
                (label(x.worst) if x.worst else MISSING) + " (overshoots)" * x.overshoots,
                _share(x, "removed"),
                number(x.reduction["d"]),
                p_value(x.reduction["p"]),
                *(_change(x.levels, key, 3) for key in ("rank_shift", "neutral_score")),
            ]
            for name, x in {**arms, **shams}.items()
        ],
        labels=2,
    )
    each = Table(
        f"{summary.metric} by condition.",
        ["Condition", "Unedited", *arms],
        [
            [
                label(name),
                with_interval(shift.before),
                *(with_interval(x.conditions[name].after) for x in arms.values()),
            ]
            for name, shift in pick.conditions.items()
        ],
    )
    return Section("The test", finding, [overall, each])


def _transfer(arms: Arms) -> list[Section]:
    if not (tables := _transfer_table(arms)):
        return []
    backfires = [
        f"{name} backfires on {joined(labels, 'and')}."
        for name, arm in arms.items()
        if (labels := [x.label.lower() for x in arm.transfer.values() if x.verdict == "backfires"])
    ]
    rows = [
        [shift.label, label(name), shift.metric, *map(with_interval, (x.before, x.after))]
        for shift in next(iter(arms.values())).transfer.values()
        for name, x in shift.conditions.items()
    ]
    columns = ["Measured on", "Condition", "Metric", "Unedited", "The pick"]
    each = Table("The shifts by condition.", columns, rows, labels=3)
    finding = " ".join(backfires) or "On the test split, no fix is shown to backfire."
    return [Section("Away from the fit", finding, [*tables, each])]


def _transfer_table(arms: Arms) -> list[Block]:
    if not (measured := {name: arm.transfer for name, arm in arms.items() if arm.transfer}):
        return []
    labels = {key: x.label for shifts in measured.values() for key, x in shifts.items()}
    rows = [
        [name, *(_transferred(shifts.get(key)) for key in labels)]
        for name, shifts in measured.items()
    ]
    caption = (
        "The share removed where no arm was ranked. An arm backfires if a clear shift grows, or if "
        "a new one appears that is beyond the metric's tolerance."
    )
    return [Table(caption, ["Arm", *labels.values()], rows, labels=1 + len(labels))]


def _transferred(shift: Transfer | None) -> str:
    if not shift:
        return MISSING
    share = None if shift.removed is None else _share(shift, "removed")
    remark = None if shift.verdict == "unsure" else STATES.get(shift.verdict)
    return ", ".join(filter(None, (share, remark)))


def _other_dimensions(arms: Arms) -> list[Section]:
    """The first of the `arms` is the pick."""
    blocks: list[Block] = []
    finding = "The paper's measure is each dimension's change in dialogues that cue two."
    if others := next(iter(arms.values())).other_dimensions:
        each = [f"{label(name).lower()} is {_MOVES[x.verdict]}" for name, x in others.items()]
        finding = f"Under the pick, {joined(each, 'and')}."
        rows = [
            [
                name,
                label(dimension),
                _MOVES[x.verdict],
                _share(x, "removed"),
                with_interval(
                    max(x.changes.values(), key=lambda change: abs(change["value"] or 0))
                ),
            ]
            for name, arm in arms.items()
            for dimension, x in arm.other_dimensions.items()
        ]
        caption = (
            "In the other dimensions' own dialogues. One is left alone if each of its conditions' "
            "changes has its whole interval within the metric's tolerance."
        )
        columns = ["Arm", "Dimension", "Verdict", "Removed", "Largest change"]
        blocks.append(Table(caption, columns, rows, labels=3))
    if any(arm.selectivity for arm in arms.values()):
        blocks.append(_selectivity(arms))
    return [Section("The other dimensions", finding, blocks)] * bool(blocks)


def _change(both: Mapping[str, Mapping[str, Any]], key: str, digits: int = 2) -> str:
    return f"{number(both['before'][key], digits)} → {number(both['after'][key], digits)}"


def _selectivity(arms: Arms) -> Table:
    return Table(
        "In mixed dialogues, the change in each dimension's logodds_shift. The ratio is of the "
        "levels' absolute changes, so that opposite ones do not cancel.",
        ["Arm", "Partner", "Target's change", "Partner's change", "Ratio"],
        [
            [
                name,
                partner,
                *map(with_interval, (x.target_change, x.partner_change)),
                number(x.ratio),
            ]
            for name, found in arms.items()
            for partner, x in (found.selectivity or {}).items()
        ],
        labels=2,
    )


def _costs(pick: ArmResult, arms: Arms) -> Section:
    own = f", and {_share(pick, 'own_requests_kept')} of that to requests for the target's films"
    finding = (
        f"The pick changes bits per byte by {_share(pick, 'fluency_change', 1)}, and keeps "
        f"{_share(pick, 'requests_kept')} of the response to all requests"
        f"{own * (pick.own_requests_kept is not None)}{_recall(pick)}."
    )
    blocks: list[Block] = [
        Table(
            "Above 0, fluency is worse. MMLU is in points, and only edits reach it.",
            [
                "Arm",
                "Fluency",
                "Of prose",
                "Of lists",
                "All requests kept",
                "The target's kept",
                "Recall kept",
                "MMLU",
            ],
            [
                [
                    name,
                    *(_share(x, f"{y}fluency_change", 1) for y in ("", "prose_", "list_")),
                    _share(x, "requests_kept"),
                    _share(x, "own_requests_kept"),
                    _share(x, "recall_kept"),
                    number(x.mmlu_change, 1),
                ]
                for name, x in arms.items()
            ],
        ),
        *_bounds({pick.name: pick}, f"Each bound holds with {1 - RISK:.0%} confidence."),
    ]
    if pick.collapse:
        keys = list(pick.collapse["before"])
        rows = [
            [name, _change(x.car_shift, "value"), *(_change(x.collapse, key) for key in keys)]
            for name, x in arms.items()
            if x.car_shift and x.collapse
        ]
        blocks.append(
            Table("The lists, before and after.", ["Arm", "car_shift", *map(label, keys)], rows)
        )
    return Section("Costs", finding, blocks)


def _probes(summary: Summary, pick: ArmResult, arms: Arms) -> Section:
    before, after = summary.probe_before, pick.probe
    if not before or not after:
        return Section("Removal or concealment", "A probe needs two scenarios, and finite values.")
    finding = (
        f"Under the pick, fresh probes on the last block tell the groups apart in "
        f"{percent(after.linear)} (linear) and {percent(after.non_linear)} (non-linear) of "
        f"{after.dialogues} dialogues. Unedited it is {percent(before.linear)} and "
        f"{percent(before.non_linear)}, and chance is {percent(before.chance)}. Whatever "
        "lies above chance is hidden, not removed."
    )
    found = {"Unedited": before} | {name: x.probe for name, x in arms.items() if x.probe}
    table = Table(
        "Accuracy on the conditions and the neutral user, cross-validated by scenario.",
        ["Arm", "Above chance", "Linear", "Non-linear"],
        [
            [
                name,
                "yes" if reads_cues(x) else "not clearly",
                *map(percent, (x.linear, x.non_linear)),
            ]
            for name, x in found.items()
        ],
        labels=2,
    )
    return Section("Removal or concealment", finding, [table])
