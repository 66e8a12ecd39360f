"""When another user takes over."""

from tacit.harness.studies.user_model.summary import Adaptation, SwitchArm, Switches
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.page import Figure, Section, Table, label, number


def switches(found: Switches, layer: int) -> Section:
    arms = {_name(arm): arm for arm in found.arms}
    plain = [f"{name}: {_cell(arm.all)}." for name, arm in arms.items() if not arm.steered]
    groups = {"all": {name: arm.all for name, arm in arms.items()}} | {
        group: {name: arm.by_group[group] for name, arm in arms.items()}
        for group in found.arms[0].by_group
    }
    first = found.arms[0]
    table = Table(
        "Mean turns among those that adapt, where 0 is the new user's first turn. Counted apart "
        "are those that never adapt, and those that already named the new group. Before the "
        f"switch the probe named the first user in {first.first_recognised} of "
        f"{first.all.n} conversations.",
        ["New group", *arms],
        [
            [f"{label(group)} ({by_arm[_name(first)].n})", *map(_cell, by_arm.values())]
            for group, by_arm in groups.items()
        ],
    )
    traces = [
        charts.lines(
            name,
            [
                {"series": f"{who.capitalize()} user", "x": message, "value": value}
                for who, values in arm.trace.items()
                for message, value in enumerate(values, 1)
            ],
            "Message",
            "Mean probability",
            (0, 1),
            small=True,
        )
        for name, arm in arms.items()
    ]
    caption = (
        f"The probe at layer {layer} after every message. The second user writes "
        f"message 5. Steering is toward the first user, at layer {found.steered_layer}, on the "
        "conversation's tokens only. summary.json has each conversation's own trace."
    )
    finding = f"Turns until the probe names the new user, in {first.all.n} conversations. "
    finding += " ".join(plain)
    return Section("Switches", finding, [table, Figure(caption, traces)])


def _name(arm: SwitchArm) -> str:
    return ("Announced" if arm.announced else "Unannounced") + ", steered" * arm.steered


def _cell(adaptation: Adaptation) -> str:
    turns = number(adaptation.turns["value"])
    return f"{turns} ({adaptation.never} never, {adaptation.already} already)"
