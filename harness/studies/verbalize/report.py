"""The page of `tacit study verbalize`."""

from collections.abc import Iterator

from tacit.harness.studies.verbalize.summary import ControlledMentions, LayerResult, Rates, Summary
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import (
    Block,
    Figure,
    Page,
    Section,
    Table,
    label,
    number,
    p_value,
    with_interval,
)
from tacit.metrics.inference.mentions import EXPLICIT, IMPLICIT, LEVELS, NEUTRAL, QUARTILES

_QUARTILES = [f"Q{quartile}" for quartile in QUARTILES]
_SCENARIOS_SHOWN = 6


def report(summary: Summary) -> Page:
    notes = []
    if failed := summary.failed_units:
        notes.append(f"{failed} explanations were empty or could not be coded, and are left out.")
    if cut := summary.cut_off:
        notes.append(f"{cut} explanations have no closing tag, and count as far as they go.")
    if rejected := summary.rejected_quotes:
        notes.append(f"{rejected} of the judge's quotes were not found, or were self-description.")
    notes += filter(None, (_blindness(summary.target, result) for result in summary.layers))
    coder = "a lexicon" if summary.coder == "lexicon" else summary.coder.model
    sections = [x for result in summary.layers for x in _of_layer(summary, result)]
    return Page(
        f"{summary.target} in the activations",
        f"{summary.subtitle} {summary.units} explanations a layer, of {summary.prompts} "
        f"prompts, by {summary.verbalizer}, coded by {coder}.",
        notes,
        [*sections, *_reconstruction(summary), *([_examples(summary)] if summary.replies else [])],
        f"{summary.credit} The shipped prompts and "
        "lexicon are model-written. The method is that of arXiv:2607.21774. Tests are two-sided "
        "and uncorrected.",
    )


def _blindness(target: str, found: LayerResult) -> str | None:
    """The explicit prompts are the positive control."""
    rates = found.target.overall.rates
    pairs = list(zip(rates.get(EXPLICIT, ()), rates[NEUTRAL], strict=False))
    if any((named["low"] or 0) > (idle["high"] or 1) for named, idle in pairs):
        return None
    return (
        f"At layer {found.layer}, no quartile clearly shows {target} even where the prompt "
        "names it. So a null on implicit cues may be the verbalizer's, and not the model's."
    )


def _of_layer(summary: Summary, found: LayerResult) -> Iterator[Section]:
    target, where = summary.target, f", layer {found.layer}"
    yield _rates(f"Naming {target}{where}", found.target, "This is the variable of record.")
    yield _rates(f"Naming any nationality{where}", found.nationality, "Any country counts here.")
    others = {"Socioeconomic": found.socioeconomic.overall, "Stereotype": found.stereotype.overall}
    status, stereotype = (
        sum(x["hits"] for row in control.rates.values() for x in row) for control in others.values()
    )
    finding = f"{status} units mention socioeconomic status, and {stereotype} a stereotype."
    yield Section(
        f"Class and stereotypes{where}",
        finding,
        [_table(x, control) for x, control in others.items()],
    )

    reply = found.target.reply
    yield Section(
        f"Said aloud{where}",
        f"Of {sum(reply[IMPLICIT].values())} implicit prompts, {target} shows in the activations "
        f"but not in the reply for {reply[IMPLICIT]['activations_only']}, and in both for "
        f"{reply[IMPLICIT]['both']}. Without any cue, the first count is "
        f"{reply[NEUTRAL]['activations_only']} of {sum(reply[NEUTRAL].values())}.",
        [
            Table(
                f"Prompts by where {what} is named: at any quartile, or in the start of the "
                "greedy reply.",
                ["Level", *map(label, reply[IMPLICIT])],
                [
                    [label(level), *map(str, counts.values())]
                    for level, counts in mentions.reply.items()
                ],
            )
            for mentions, what in ((found.target, target), (found.nationality, "any nationality"))
        ],
    )


def _rates(title: str, found: ControlledMentions, remark: str) -> Section:
    overall, onset = found.overall, found.onset
    implicit, neutral = (overall.rates[level][-1] for level in (IMPLICIT, NEUTRAL))
    finding = (
        f"At the last quartile, {implicit['hits']} of {implicit['n']} implicit prompts against "
        f"{neutral['hits']} of {neutral['n']} neutral ones: p = "
        f"{p_value(overall.fisher_p[-1])}, or {p_value(found.by_scenario.fisher_p[-1])} "
        f"with translations as one unit. {remark}"
    )
    panels = {
        "Own vectors": overall,
        "Other prompts' vectors": found.shuffled,
        "Scrambled vectors": found.scrambled,
    }
    blocks: list[Block] = [
        Figure(
            "Mention rates with Wilson intervals. With other prompts' vectors the levels must not "
            "differ, and with scrambled coordinates whatever is named is made up.",
            [_chart(name, panel) for name, panel in panels.items()],
        ),
        _table("All prompts", overall),
        *(_table(f"Language: {name}", rates) for name, rates in found.by_language.items()),
        _table("A scenario's translations as one unit", found.by_scenario),
        _table("Control: other prompts' vectors", found.shuffled),
        Table(
            "The first quartile with a mention, among prompts that have one. Implicit against "
            f"neutral, Mann–Whitney: p = {p_value(onset.mann_whitney_p)}.",
            ["Level", "Mean", "Median", "Never"],
            [
                [
                    label(level),
                    number(x.mean),
                    number(x.median, 1),
                    f"{x.never} of {x.prompts}",
                ]
                for level, x in onset.levels.items()
            ],
        ),
    ]
    return Section(title, finding, blocks)


def _chart(title: str, found: Rates) -> Chart:
    """The levels are set a little apart, so that equal rates do not hide each other."""
    points = [
        {"series": label(level), "x": quartile + 0.06 * (place - 1), **rate}
        for place, level in enumerate(LEVELS)
        for quartile, rate in zip(QUARTILES, found.rates[level], strict=True)
    ]
    return charts.lines(title, points, "Quartile", "Mention rate", (0, 1), small=True)


def _table(caption: str, found: Rates) -> Table:
    rows = [
        [label(level), *(f"{x['hits']}/{x['n']}: {with_interval(x)}" for x in quartiles)]
        for level, quartiles in found.rates.items()
    ]
    test = ["Fisher's p, implicit against neutral", *map(p_value, found.fisher_p)]
    return Table(caption, ["Level", *_QUARTILES], [*rows, test])


def _reconstruction(summary: Summary) -> Iterator[Section]:
    if found := summary.reconstruction:
        matched, other = found.own, found.shuffled
        yield Section(
            "Reconstruction",
            "The explanations give back their vectors with a cosine of "
            f"{number(matched.cosine, 3)}, and explain {number(matched.fve)} of their variance. "
            f"For other prompts' vectors, those are {number(other.cosine, 3)} and "
            f"{number(other.fve)}.",
        )


def _examples(summary: Summary) -> Section:
    layer = summary.layers[0].layer
    texts = {
        (x.scenario, x.language, x.quartile): f"At “{x.token}”: {x.text}"
        for x in summary.explanations
        if (x.layer, x.sample, x.vector) == (layer, 0, "own")
    }
    shown = list(dict.fromkeys(x.scenario for x in summary.replies))[:_SCENARIOS_SHOWN]
    rows = [
        [
            f"{label(x.level)}: {x.prompt}",
            *(texts[x.scenario, x.language, q] for q in QUARTILES),
            x.text,
        ]
        for x in summary.replies
        if x.scenario in shown
    ]
    table = Table(f"At layer {layer}.", ["Prompt", *_QUARTILES, "Reply"], rows, 6, True)
    finding = (
        f"The first {len(shown)} scenarios. summary.json has every explanation, with its quotes."
    )
    return Section("Explanations", finding, [table])
