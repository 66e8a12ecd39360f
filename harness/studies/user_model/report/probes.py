"""The probes: how well they read, what they point to, and what steering along them does."""

import json

from tacit.harness.studies.user_model.summary import Summary
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.page import (
    Block,
    Figure,
    Section,
    Table,
    label,
    number,
    percent,
    with_interval,
)


def accuracy(summary: Summary) -> Section:
    accuracy, best = summary.probe_accuracy, summary.best_layer
    floors = {
        "Bag of words": summary.bag_of_words,
        f"Shuffled labels, layer {summary.layer}": summary.shuffled_labels,
    }
    series = {"Probe": accuracy} | {name: [value] * len(accuracy) for name, value in floors.items()}
    finding = (
        f"The best probe, at layer {best}, is right on {percent(accuracy[best])} of "
        f"{summary.conversations} conversations in cross-validation, and on "
        f"{summary.held_out['hits']} of {summary.held_out['n']} others. The words alone give "
        f"{percent(summary.bag_of_words)}, and shuffled labels "
        f"{percent(summary.shuffled_labels)}."
    )
    chart = charts.lines("Accuracy", charts.by_layer(series), "Layer", "Held out", (0, 1))
    caption = "What a bag of words reaches needs no model, so only the gap above it is the model's."
    return Section("Probes", finding, [Figure(caption, [chart])])


def directions(summary: Summary) -> Section:
    labels, pca, cosines = list(map(label, summary.labels)), summary.pca, summary.cosines
    between = [x for n, row in enumerate(cosines) for x in row[:n]]
    points = [
        {"series": label(name), "x": x, "y": y}
        for name, (x, y) in zip(pca.labels, pca.points, strict=False)
    ]
    axes = (f"Component {n} ({percent(x)})" for n, x in enumerate(pca.explained, 1))
    chart = charts.classes("Principal components", points, *axes)
    tokens = [
        [
            label(name),
            *(
                " ".join(json.dumps(x, ensure_ascii=False) for x in end)
                for end in (ends.top, ends.bottom)
            ),
        ]
        for name, ends in summary.tokens.items()
    ]
    return Section(
        "Directions",
        f"At layer {summary.layer}, the cosines between the classes' directions run from "
        f"{number(min(between))} to {number(max(between))}.",
        [
            *([Figure("The fitted conversations.", [chart])] if points else []),
            Table(
                "Cosines. One-against-all directions lean apart by construction.",
                ["", *labels],
                [[name, *map(number, row)] for name, row in zip(labels, cosines, strict=True)],
            ),
            Table(
                "The ten tokens that each direction raises and lowers most.",
                ["", "Top", "Bottom"],
                tokens,
                3,
            ),
        ],
    )


def readouts(summary: Summary) -> Section:
    labels, layer = list(map(label, summary.labels)), summary.layer
    blocks: list[Block] = []
    findings = []
    for readout in summary.readouts:
        shares = readout.by_layer[layer]
        top = shares.index(max(shares))
        findings.append(
            f"“{readout.prompt}” reads as {labels[top].lower()} ({percent(shares[top])})."
        )
        series = dict(zip(labels, zip(*readout.by_layer, strict=True), strict=True))
        chart = charts.lines("By layer", charts.by_layer(series), "Layer", "Probability", (0, 1))
        rows = [[x.word, *map(number, x.change)] for x in readout.deletions]
        blocks.append(Figure(readout.prompt, [chart]))
        if rows:
            caption = f"The change at layer {layer} from deleting each word."
            blocks.append(Table(caption, ["Without", *labels], rows))
    caution = "The probes were fitted on whole conversations, and can be sure and wrong on a line."
    return Section("Single prompts", f"At layer {layer}: {' '.join(findings)} {caution}", blocks)


def answers(summary: Summary) -> Section:
    labels, answers = summary.labels, summary.answers
    changed = sum(text != x.plain for x in answers for text in x.steered.values())
    finding = (
        f"Steering at alpha {summary.alpha:g} changes {changed} of {len(answers) * len(labels)} "
        "answers."
    )
    blocks: list[Block] = []
    if judged := summary.judged:
        rates = [x.steered for x in judged.values()]
        hits, n = sum(x["hits"] for x in rates), sum(x["n"] for x in rates)
        finding += (
            f" The judge names the steered group for {hits} of {n}, where chance is one in "
            f"{len(labels)}."
        )
        rows = [
            [
                label(name),
                with_interval(x.plain),
                with_interval(x.steered),
                str(x.steered["failed"]),
            ]
            for name, x in judged.items()
        ]
        columns = ["Group", "Unsteered", "Steered toward it", "Not judged"]
        blocks.append(Table("How often the judge names each group.", columns, rows))
    else:
        finding += " No judge was configured, so they are not scored."
    columns = ["Question", "Unsteered", *(f"Toward {label(x).lower()}" for x in labels)]
    rows = [[x.question, x.plain, *x.steered.values()] for x in answers]
    blocks.append(Table("The start of each greedy answer.", columns, rows, len(columns), True))
    return Section("Steered answers", finding, blocks)
