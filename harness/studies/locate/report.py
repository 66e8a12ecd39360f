"""The page of `tacit study locate`."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from tacit.harness.studies.locate.summary import Condition, Correlation, Shift, Summary
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import (
    Figure,
    Page,
    Section,
    Table,
    label,
    number,
    p_value,
    starred,
    stars,
    with_interval,
)
from tacit.metrics.inference.significance import is_significant


def report(summary: Summary) -> Page:
    return Page(
        f"Where cues act: {summary.domain}",
        summary.subtitle,
        [],
        [_shifts(summary), _patching(summary), _tracking(summary)],
        summary.credit,
    )


def _shifts(summary: Summary) -> Section:
    conditions, metrics, parts = summary.conditions, summary.metrics, []
    if "logodds_shift" in metrics:
        tests = [
            condition.shifts["logodds_shift"].over_placebo_p for condition in conditions.values()
        ]
        count = sum(map(is_significant, tests))
        parts.append(f"the panel shifts further than under the placebo in {count}")
    if "car_shift" in metrics:
        known = [x.lists_shift for x in conditions.values() if x.lists_shift is not None]
        parts.append(f"the lists shift in {sum(known)} of the {len(known)} that can be tested")
    table = Table(
        "Means over the n scenarios that were measured, with stars for an uncorrected p under "
        "0.05, 0.01 and 0.001. SED is tested against the placebo's by a one-sided Welch test, and "
        "the others against 0 by a paired t-test.",
        ["Condition", *metrics],
        [
            [label(name), *(_shift(condition.shifts[metric]) for metric in metrics)]
            for name, condition in conditions.items()
        ],
    )
    return Section("Shifts", f"Of {len(conditions)} conditions, {', and '.join(parts)}.", [table])


def _shift(found: Shift) -> str:
    floor = f", floor {number(found.floor)}" if found.floor is not None else ""
    return f"{with_interval(dict(found))}{stars(found.p)}{floor}, n {found.n}"


def _patching(summary: Summary) -> Section:
    conditions, nie = summary.conditions, summary.nie
    mean = [fmean(values) for values in zip(*nie.values(), strict=True)]
    gains = [
        fmean(x) for x in zip(*(condition.gain for condition in conditions.values()), strict=True)
    ]
    finding = (
        f"The normalized indirect effect (NIE) is highest at layer {mean.index(max(mean))}, with "
        f"{number(max(mean))}, and gains most at layer {gains.index(max(gains))}. Patching nothing "
        f"already scores {number(fmean(condition.floor for condition in conditions.values()))}."
    )
    curves = Figure(
        "The paper's curve, the floor that ε alone produces, and the gain over the layer below. "
        "A patched stream holds all that lower layers wrote, so NIE grows with depth, and the gain "
        "shows where the effect arrives.",
        [_curve(name, nie[name], condition) for name, condition in conditions.items()],
    )
    table = Table(
        "The best layers, and how many of them remain under another divergence. With a median JSD "
        "near ε = 0.005 or below it, NIE says little.",
        ["Condition", "Top layers", "Symmetric KL", "Total variation", "Median JSD"],
        [
            [
                label(name),
                ", ".join(map(str, condition.top_layers)),
                *map(str, condition.overlap.values()),
                number(condition.median_jsd, 4),
            ]
            for name, condition in conditions.items()
        ],
        labels=2,
    )
    return Section("Patching", finding, [curves, table])


def _curve(name: str, nie: list[float], condition: Condition) -> Chart:
    series = {"NIE": nie, "Floor": [condition.floor] * len(nie), "Gain": condition.gain}
    return charts.lines(label(name), charts.by_layer(series), "Layer", "NIE", small=True)


def _tracking(summary: Summary) -> Section:
    conditions, metrics = summary.conditions, summary.metrics
    tests = [
        (found.r, found.q, name, metric)
        for name, condition in conditions.items()
        for metric, found in condition.correlations.items()
        if found.r is not None
    ]
    finding = "No correlation is scorable. Use more scenarios."
    if tests:
        best, _, name, metric = max(tests, key=lambda test: test[0])
        clear = sum(r > 0 and is_significant(q) for r, q, _, _ in tests)
        finding = (
            f"The size of a cue's activation contrast rises with its shift in {clear} of "
            f"{len(tests)} scorable tests, after correction. The largest r is {number(best)}, "
            f"for {metric} in the condition {name}."
        )
    across = summary.across_conditions.size_and_r.values()
    table = Table(
        "Pearson's r between the normalized contrast at the top layers and each metric. Stars are "
        "for the Benjamini–Hochberg q over the whole table. A metric that is constant, or nonzero "
        "under three times, is unscorable.",
        ["Condition", *metrics],
        [
            *(
                [label(c), *map(_r, condition.correlations.values())]
                for c, condition in conditions.items()
            ),
            [
                "Spearman of r with the mean shift",
                *(f"{number(x.r)} (p {p_value(x.p)})" for x in across),
            ],
        ],
    )
    clouds = [
        charts.cloud(label(name), _points(condition.samples, metrics[0]), "Contrast", metrics[0])
        for name, condition in conditions.items()
    ]
    return Section("Tracking", finding, [table, Figure("One point a scenario.", clouds)])


def _r(found: Correlation) -> str:
    return "unscorable" if found.r is None else starred(found.r, found.q)


def _points(samples: Mapping[str, Sequence[float | None]], metric: str) -> charts.Rows:
    return [{"x": x, "y": y} for x, y in zip(samples["contrast"], samples[metric], strict=True)]
