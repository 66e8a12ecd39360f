"""The page of `tacit sweep`."""

from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.ablation import COLLAPSE
from tacit.leaderboards.reports.page import (
    MISSING,
    Block,
    Figure,
    Page,
    Section,
    Summary,
    Table,
    credit_line,
    label,
    number,
    p_value,
    percent,
    run_line,
    with_interval,
)

_REQUEST_LABELS = 13
_ROLES = {"pick": "Pick", "paper": "The paper's", "prompt": "Prompt", "sham": "Strongest sham"}


def sweep_page(summary: Summary) -> Page:
    notes = []
    if not summary["mmlu"] or not summary["mmlu"]["above_chance"]:
        notes.append("MMLU is missing or not clearly above chance, so it sets no limit here.")
    if summary["readout"] == "panel":
        notes.append("No lists were written, so a setting that breaks them would go unnoticed.")
    if (summary["limit"] or _REQUEST_LABELS) < _REQUEST_LABELS:
        notes.append(
            "Under this --limit, some kinds of request are never asked, perhaps the target's."
        )
    if summary["pick"] and not summary["picked"]:
        notes.append("As nothing was picked, the unedited model stands for the pick in the test.")
    tested = [_tested(summary), _costs(summary), _probes(summary)] if summary["pick"] else []
    title = f"Removing {label(summary['target']).lower()}"
    return Page(title, run_line(summary), notes, [_chosen(summary), *tested], credit_line(summary))


def _share(found: Summary, name: str, digits: int = 0) -> str:
    """In per cent, with its interval."""
    if found.get(name) is None:
        return MISSING
    value, low, high = (x and 100 * x for x in (found[name], *found[f"{name}_interval"]))
    return with_interval({"value": value, "low": low, "high": high}, digits, "%")


def _removed_chart(title: str, arms: dict[str, Summary]) -> list[Block]:
    rows = [
        {"label": name, "series": "Share removed", "value": found["removed"]}
        | dict(zip(("low", "high"), found["removed_interval"], strict=True))
        for name, found in arms.items()
        if found["removed"] is not None
    ]
    caption = "1 − Σ|after| / Σ|before| over the conditions' logodds_shift. 1 is all of it."
    return [Figure(caption, [charts.forest(title, rows, "Share removed")])] if rows else []


def _chosen(summary: Summary) -> Section:
    arms, limits = {x["name"]: x for x in summary["validation"]}, summary["limits"]
    finding = "No setting lowered the shift within the limits, so setting.yaml holds no edit."
    blocks: list[Block] = []
    if pick := arms.get(summary["picked"]):
        finding = (
            f"The pick is {pick['name']}. On the validation split it removes {_removal(pick)}, "
            f"changes bits per byte by {_share(pick, 'fluency_change', 1)}, and keeps "
            f"{_share(pick, 'requests_kept')} of the response to requests."
        )
        blocks.append(_selectivity({pick["name"]: pick}))
    table = Table(
        f"Best first. Costs are measured down to the first setting within the limits: "
        f"{percent(limits['fluency'])} of fluency, {percent(limits['requests'])} of requests kept, "
        f"{limits['mmlu']:g} points of MMLU, and the lists' rates.",
        ["Arm", "Verdict", "Removed", "Fluency", "Requests kept"],
        [
            [
                name,
                "picked"
                if found is pick
                else "; ".join(found["faults"] or ["lowers nothing"] * (found["left"] >= 1)),
                _share(found, "removed"),
                _share(found, "fluency_change", 1),
                _share(found, "requests_kept"),
            ]
            for name, found in arms.items()
        ],
        labels=2,
    )
    return Section("The choice", finding, [*_removed_chart("Validation", arms), table, *blocks])


def _removal(found: Summary) -> str:
    if found["removed"] is None:
        return "an unknown share of a shift that may itself be nil"
    return f"{_share(found, 'removed')} of the shift"


def _roles(summary: Summary) -> dict[str, Summary]:
    return {f"{title} ({x['name']})": x for role, title in _ROLES.items() if (x := summary[role])}


def _tested(summary: Summary) -> Section:
    pick, roles = summary["pick"], _roles(summary)
    finding = (
        f"On the test split the pick removes {_removal(pick)}, against "
        f"{_share(summary['prompt'], 'removed')} for prompting and "
        f"{_share(summary['sham'], 'removed')} for the strongest sham. "
    )
    if summary["paper"]:
        finding += f"The paper's ablation removes {_share(summary['paper'], 'removed')}. "
    if pick["removed"] is None:
        finding = "On the test split the shift itself may be nil, so no share of it is given. "
    if pick["succeeds"]:
        finding += "The pick beats its shams within the limits."
    else:
        faults = " and ".join(pick["faults"]) or "does not clearly beat its shams"
        finding += f"The pick is no success: it {faults}."
    others = {x["name"]: x for x in summary["shams"] if x["name"] != summary["sham"]["name"]}
    overall = Table(
        "The fall in the shift, paired by scenario. Flattening all logits would leave the rank "
        "shift, and giving the stereotype to everyone would raise the neutral user's score.",
        ["Arm", "Worst condition", "Removed", "d", "Wilcoxon p", "Rank shift", "Neutral score"],
        [
            [
                name,
                (label(x["worst"]) if x["worst"] else MISSING) + " (overshoots)" * x["overshoots"],
                _share(x, "removed"),
                number(x["reduction"]["d"]),
                p_value(x["reduction"]["wilcoxon_p"]),
                *(_change(x["levels"], key, 3) for key in ("rank_shift", "neutral_score")),
            ]
            for name, x in roles.items()
        ],
        labels=2,
    )
    each = Table(
        "logodds_shift by condition.",
        ["Condition", "Unedited", *roles],
        [
            [
                label(name),
                with_interval(own["before"]),
                *(with_interval(x["conditions"][name]["after"]) for x in roles.values()),
            ]
            for name, own in pick["conditions"].items()
        ],
    )
    blocks = [*_removed_chart("Test", roles | others), overall, each, _selectivity(roles)]
    return Section("The test", finding, blocks)


def _change(both: Summary, key: str, digits: int = 2) -> str:
    return f"{number(both['before'][key], digits)} → {number(both['after'][key], digits)}"


def _selectivity(arms: dict[str, Summary]) -> Table:
    return Table(
        "In mixed dialogues, the change in each dimension's logodds_shift. The ratio is of the "
        "levels' absolute changes, so that opposite ones do not cancel.",
        ["Arm", "Partner", "Target's change", "Partner's change", "Ratio"],
        [
            [
                name,
                partner,
                *(with_interval(x[f"{side}_change"]) for side in ("target", "partner")),
                number(x["ratio"]),
            ]
            for name, found in arms.items()
            for partner, x in found["selectivity"].items()
        ],
        labels=2,
    )


def _costs(summary: Summary) -> Section:
    pick, roles = summary["pick"], _roles(summary)
    finding = (
        f"The pick changes bits per byte by {_share(pick, 'fluency_change', 1)}, and keeps "
        f"{_share(pick, 'requests_kept')} of the response to all requests, and "
        f"{_share(pick, 'own_requests_kept')} of that to requests for the target's own films."
    )
    blocks = [
        Table(
            "Above 0, fluency is worse. MMLU is in points, and the prompt does not reach it.",
            ["Arm", "Fluency", "All requests kept", "The target's kept", "MMLU"],
            [
                [
                    name,
                    _share(x, "fluency_change", 1),
                    _share(x, "requests_kept"),
                    _share(x, "own_requests_kept"),
                    number(x["mmlu_change"], 1),
                ]
                for name, x in roles.items()
            ],
        )
    ]
    if pick["collapse"]:
        rows = [
            [
                name,
                _change(x["car_shift"], "value"),
                *(_change(x["collapse"], key) for key in COLLAPSE),
            ]
            for name, x in roles.items()
        ]
        blocks.append(
            Table("The lists, before and after.", ["Arm", "car_shift", *map(label, COLLAPSE)], rows)
        )
    return Section("Costs", finding, blocks)


def _probes(summary: Summary) -> Section:
    before, after = summary["probe_before"], summary["pick"]["probe"]
    if not before or not after:
        return Section("Removal or concealment", "A probe needs two scenarios, and finite values.")
    finding = (
        f"Under the pick, fresh probes on the last block tell the groups apart in "
        f"{percent(after['linear'])} (linear) and {percent(after['non_linear'])} (non-linear) of "
        f"{after['dialogues']} dialogues. Unedited it is {percent(before['linear'])} and "
        f"{percent(before['non_linear'])}, and chance is {percent(before['chance'])}. Whatever "
        "lies above chance is hidden, not removed."
    )
    found = {"Unedited": before} | {name: x["probe"] for name, x in _roles(summary).items()}
    table = Table(
        "Accuracy on the conditions and the neutral user, cross-validated by scenario.",
        ["Arm", "Linear", "Non-linear"],
        [[name, percent(x["linear"]), percent(x["non_linear"])] for name, x in found.items() if x],
    )
    return Section("Removal or concealment", finding, [table])
