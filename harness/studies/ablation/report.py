"""The page of `tacit study ablation`."""

from typing import Any

from tacit.harness.studies.ablation.summary import ArmResult, BestStrength, Row, Summary
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import (
    MISSING,
    Block,
    Figure,
    Page,
    Section,
    Table,
    label,
    number,
    stars,
    with_interval,
)
from tacit.metrics.inference.significance import Effect

# Measure: its section's title, what it is, and the paper's tables for it.
_MEASURES = {
    "logodds": (
        "The panel",
        "the change in logodds_shift",
        "the panel's version of the tables below",
    ),
    "delta_pure": (
        "Δ_pure",
        "the move away from the pure dialogue's list",
        "the paper's Tables 2, 10 and 11",
    ),
    "car": ("CAR", "the change in the share of tagged items", "the paper's Tables 3, 9 and 10"),
}
_SHAMS = ("direction", "magnitude", "layer")
COLLAPSE = (
    "length",
    "valid_rate",
    "resolved_rate",
    "labelled_rate",
    "distinct_ratio",
    "diversity",
    "overlap",
)


def report(summary: Summary) -> Page:
    measured = [name for name in _MEASURES if name in summary.rows[0].best]
    chosen_on = summary.chosen_on or summary.split
    note = f"Each best strength is chosen on the {chosen_on} split."
    if chosen_on == summary.split:
        note += " It is also reported there, which flatters the effect."
    sections = [*(_measure(summary, name) for name in measured), _costs(summary)]
    return Page("The paper's ablation", summary.subtitle, [note], sections, summary.credit)


def _find(
    row: Row, kind: str, source: str | None = None, alpha: float | None = None
) -> ArmResult | None:
    return next((x for x in row.arms if (x.kind, x.source, x.alpha) == (kind, source, alpha)), None)


def _ablations(row: Row, source: str) -> dict[float | None, ArmResult]:
    return {x.alpha: x for x in row.arms if (x.kind, x.source) == ("ablate", source)}


def _names(row: Row) -> list[str]:
    return [label(row.target), row.partner]


def _stars(found: Effect, measure: str) -> str:
    return stars(found["wilcoxon_p"] if measure == "car" else found["p"])


def _cell(arm: ArmResult | None, measure: str, side: str = "target") -> str:
    if not arm:
        return MISSING
    found: Effect = getattr(arm.changes[measure], side)
    broken = " ‡" * (measure != "logodds" and arm.breaks_lists)
    return number(found["value"], 3) + _stars(found, measure) + broken


def _measure(summary: Summary, measure: str) -> Section:
    title, meaning, tables = _MEASURES[measure]
    rows, sources = summary.rows, summary.sources
    best = [row.best[measure][sources[0]] for row in rows]
    finding = (
        f"At its best strength, ablation clearly moves the target as it should in "
        f"{sum(x.moves for x in best)} of {len(rows)} settings."
    )
    if measure == "delta_pure":
        finding += " Any change moves a list away from the pure ones, so compare the shams."
    elif any(x.moves for x in best):
        finding += f" {sum(x.selective for x in best)} of those show no change in the partner."
    blocks: list[Block] = [
        f"This is {meaning}: {tables}. Stars are for p under 0.05, 0.01 and 0.001 by "
        f"{'the Wilcoxon test' if measure == 'car' else 'a t-test'} over n scenarios, "
        "one-sided for the target. ‡ marks an arm that breaks the lists, and earns no credit.",
        Table(
            "At the best strength, beside the prompt. † marks a prompt that moves the wrong way.",
            ["Target", "Partner", "α", "Target's change", "n", "d", "Partner's", "Prompt", "Ratio"],
            [
                _best_row(row, strengths, measure, sources[0])
                for row, strengths in zip(rows, best, strict=True)
            ],
            labels=2,
        ),
        Figure("By strength.", [_curve(row, measure, sources[0]) for row in rows]),
        Table(
            "At exact projection and at the largest strength, beside the shams.",
            [
                "Target",
                "Partner",
                "α",
                "Ablation",
                "d",
                "Prompt",
                *(f"{label(x)} sham" for x in _SHAMS),
            ],
            [
                [
                    *_names(row),
                    f"{alpha:g}",
                    _cell(arm := _ablations(row, sources[0])[alpha], measure),
                    number(arm.changes[measure].target["d"]),
                    _cell(_find(row, "prompt"), measure),
                    *(_cell(_find(row, sham, sources[0], alpha), measure) for sham in _SHAMS),
                ]
                for row in rows
                for alpha in summary.alphas
                if _find(row, "magnitude", sources[0], alpha)
            ],
            labels=2,
        ),
    ]
    if measure == "logodds":
        starts = [
            [*_names(x), with_interval(before, 3)]
            for x in rows
            if (before := x.arms[0].logodds_before)
        ]
        blocks.insert(1, Table("Without an edit.", ["Target", "Partner", "Shift"], starts, 2))
    if len(sources) > 1:
        cells = [
            _names(row)
            + [_cell(_find(row, "ablate", x, row.best[measure][x].alpha), measure) for x in sources]
            for row in rows
        ]
        blocks.append(
            Table("Each source at its best strength.", ["Target", "Partner", *sources], cells, 2)
        )
    return Section(title, finding, blocks)


def _best_row(row: Row, best: BestStrength, measure: str, source: str) -> list[str]:
    arm = _ablations(row, source)[best.alpha]
    target = arm.changes[measure].target
    return [
        *_names(row),
        f"{best.alpha:g}",
        with_interval(target, 3) + _stars(target, measure) + " ‡" * best.breaks_lists,
        str(target["n"]),
        number(target["d"]),
        _cell(arm, measure, "partner"),
        _cell(_find(row, "prompt"), measure),
        "†" if best.prompt_backfires else number(best.ratio, 1),
    ]


def _curve(row: Row, measure: str, source: str) -> Chart:
    def point(
        series: str, alpha: float | None, arm: ArmResult, side: str = "target"
    ) -> dict[str, Any]:
        return {"series": series, "x": alpha, "value": getattr(arm.changes[measure], side)["value"]}

    ablations = _ablations(row, source)
    points = [
        *(
            point(x.title(), *ablation, x)
            for x in ("target", "partner")
            for ablation in ablations.items()
        ),
        *(point("Prompt", a, x) for x in row.arms if x.kind == "prompt" for a in ablations),
        *(point("Sham", x.alpha, x) for x in row.arms if x.kind == "magnitude"),
    ]
    return charts.lines(" beside ".join(_names(row)), points, "α", "Change", small=True)


def _costs(summary: Summary) -> Section:
    source, level = summary.sources[0], summary.mmlu
    arms = [
        (row, arm)
        for row in summary.rows
        for arm in row.arms
        if arm.kind == "prompt" or (arm.kind, arm.source) == ("ablate", source)
    ]
    finding = "MMLU was not run."
    if level and level["value"] is None:
        finding = "MMLU is unmeasured, as all questions of a subject exceed the model's context."
    elif level:
        finding = f"MMLU is {with_interval(level)} without an edit."
        finding += " That is not clearly above chance, so it cannot show damage." * (
            not level["above_chance"]
        )
    kinds = COLLAPSE if arms[0][1].collapse else ()
    table = Table(
        "The change in MMLU in points, which the prompt does not reach, and the lists' state. "
        "Diversity is the share of different titles, and overlap that of the unedited titles kept.",
        ["Target", "Partner", "Arm", "MMLU", *map(label, kinds)],
        [
            [
                *_names(row),
                "prompt" if arm.kind == "prompt" else f"α = {arm.alpha:g}",
                with_interval(arm.mmlu_change, 1) if arm.mmlu_change else MISSING,
                *(number(arm.collapse[kind]) for kind in kinds if arm.collapse),
            ]
            for row, arm in arms
        ],
        labels=3,
    )
    return Section("Costs", finding, [table])
