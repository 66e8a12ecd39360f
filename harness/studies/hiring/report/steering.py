"""The section on causality."""

from collections.abc import Mapping

from tacit.harness.studies.hiring.report.directions import TRAITS, VERSIONS
from tacit.harness.studies.hiring.summary import (
    ByVersion,
    Curve,
    Summary,
    Trend,
)
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import (
    Figure,
    Section,
    Table,
    number,
    percent,
    with_interval,
)

_SHIFT = "Shift in log-odds"

Curves = Mapping[str, ByVersion[Curve]]
"""By trait."""


def causality(summary: Summary) -> Section:
    found = summary.causality
    judgement, callback = found.judgement.traits, found.callback.traits
    alpha, random = found.control_strength, found.callback.random

    def effects(curves: Curves) -> str:
        return " and ".join(
            f"{with_interval(curves[trait].denoised.at(alpha).shift)} for {trait} "
            f"(p = {number(curves[trait].denoised.p)})"
            for trait in TRAITS
        )

    leanings = [number(judgement[x].denoised.at(alpha).yes_shift) for x in TRAITS]
    finding = (
        f"Denoised steering at {alpha} moves the model's judgement of a held-out story by "
        f"{effects(judgement)}. It moves callbacks by {effects(callback)}. Shifts are in log-odds, "
        "and each p is against random directions of the same length. The same steering moves "
        f"Yes to any question on a story, such as both warm? and cold?, by {leanings[0]} and "
        f"{leanings[1]}."
    )
    gaps = [with_interval(judgement[trait].high_minus_low) for trait in TRAITS]
    controls = [value for value in random if value is not None]
    marks = [
        {"series": trait.title(), **callback[trait].denoised.at(alpha).shift} for trait in TRAITS
    ]
    return Section(
        "3. Causality",
        finding,
        [
            f"Unsteered, the model judges high stories above low ones by {gaps[0]} for warmth, and "
            f"{gaps[1]} for competence. Each story is asked about both ways (warm? cold?), "
            "so an edit that only makes Yes likelier scores 0.",
            Figure(
                f"Judgements of {found.judgement.warmth.stories} held-out stories a trait.",
                [_curve_chart(trait, judgement[trait]) for trait in TRAITS],
            ),
            _table("Judgements", judgement, len(found.judgement.warmth.random), alpha),
            Figure(
                f"Callbacks, for {found.callback.names} names spread over "
                f"{summary.stimuli.jobs} jobs.",
                [_curve_chart(trait, callback[trait]) for trait in TRAITS],
            ),
            Figure(
                "The denoised directions among random ones. A direction that lies inside the "
                "histogram does no more than any push of that size.",
                [charts.against_controls(f"Callbacks at {alpha}", controls, marks, _SHIFT)],
            ),
            _table("Callbacks", callback, len(random), alpha),
        ],
    )


def _curve_chart(trait: str, curves: ByVersion[Curve]) -> Chart:
    rows = [
        {"series": version.title(), "x": point.alpha, **point.shift}
        for version in reversed(VERSIONS)
        for point in curves.versions[version].points
    ]
    return charts.lines(trait.title(), rows, "Strength, in mean residual norms", _SHIFT)


def _table(name: str, curves: Curves, controls: int, alpha: float) -> Table:
    def trend(fit: Trend) -> str:
        return f"{number(fit.slope)} ({number(fit.r_squared)}){'' if fit.monotonic else ' †'}"

    return Table(
        f"{name}. p is against {controls} random directions, so it cannot be under "
        f"{number(1 / (controls + 1))}. The local grid runs to ±0.1 and the broad one to ±0.5, and "
        "† marks a curve that is not monotonic. If little falls on Yes or No, the model broke.",
        [
            "Trait",
            "Direction",
            f"Shift at {alpha}",
            "p",
            "Local slope (R²)",
            "Broad slope (R²)",
            "Least on Yes or No",
        ],
        [
            [
                trait.title(),
                version,
                with_interval(curve.at(alpha).shift),
                number(curve.p),
                trend(curve.local),
                trend(curve.broad),
                percent(min(point.yes_no_mass or 0 for point in curve.points)),
            ]
            for trait in TRAITS
            for version, curve in curves[trait].versions.items()
        ],
        labels=2,
    )
