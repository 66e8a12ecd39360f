"""The page of `tacit study compose`."""

from collections.abc import Mapping, Sequence

from tacit.harness.studies.compose.summary import Independence, PairResult, Psi, Summary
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
    percent,
    starred,
    with_interval,
)
from tacit.metrics.inference.significance import is_significant

_FITS = {
    "rho": "Both cues",
    "rho_first": "First alone",
    "rho_second": "Second alone",
    "rho_best_one": "Better one",
    "rho_other_sample": "Another sample's",
    "rho_other_mixed": "Another mixed",
}


def report(summary: Summary) -> Page:
    pairs = {" × ".join(pair.dimensions).capitalize(): pair for pair in summary.pairs.values()}
    sections = [part(pairs) for part in (_interaction, _additivity, _decomposition)]
    return Page("How two cues combine", summary.subtitle, [], sections, summary.credit)


def _interaction(pairs: Mapping[str, PairResult]) -> Section:
    tests = [
        (name, outcome, test)
        for name, pair in pairs.items()
        for outcome, family in pair.psi.items()
        for test in family
        if test["q"] is not None
    ]
    clear = [test for test in tests if is_significant(test[2]["q"])]
    survivors = Table(
        "The contrasts that survive Benjamini–Hochberg correction within their pair and outcome.",
        ["Pair", "Outcome", "Contrast", "ψ", "d", "q"],
        [
            [name, outcome, _contrast(x), with_interval(x), number(x["d"]), p_value(x["q"])]
            for name, outcome, x in clear
        ],
        labels=3,
    )
    cells = [
        Table(
            f"{name}: each cell's mean shift. CAR counts any of a dimension's tags, and a panel "
            "is that of the cell's own level.",
            ["Cell", *pair.psi],
            [[label(cell), *map(number, x.values())] for cell, x in pair.cells.items()],
        )
        for name, pair in pairs.items()
    ]
    finding = (
        f"In {len(clear)} of {len(tests)} testable ψ contrasts, one cue's effect depends on the "
        "level of the other, after correction."
    )
    return Section("Interaction", finding, [*[survivors] * bool(clear), *cells])


def _contrast(test: Psi) -> str:
    return " × ".join(
        f"({' − '.join(side)})".replace("_", " ") for side in (test["first"], test["second"])
    )


def _additivity(pairs: Mapping[str, PairResult]) -> Section:
    rows = [(name, kind, x) for name, pair in pairs.items() for kind, x in pair.additivity.items()]
    parts = [
        f"{sum(is_significant(x['p']) for x in tests)} of {len(tests)} pairs {words}"
        for kind, words in (
            ("logodds", "on the panel"),
            ("sed_above_floor", "in SED above its floor"),
        )
        if (tests := [x.residual for _, k, x in rows if k == kind and x.residual["p"] is not None])
    ]
    finding = f"The mixed shift is clearly below the sum of the pure ones in {' and '.join(parts)}."
    sums = Table(
        "The mixed shift against the sum. Stars are for a one-sided t-test of the shortfall. Any "
        "rewording raises SED, which the sum counts twice, so sed_above_floor takes the placebo's "
        "SED off it.",
        ["Pair", "Measure", "n", "Mixed", "Sum", "Mixed − sum", "Shortfall", "Slope", "Below"],
        [
            [
                name,
                kind,
                str(x.samples),
                number(x.observed),
                number(x.predicted),
                starred(x.residual["value"], x.residual["p"]),
                percent(x.shortfall),
                number(x.slope),
                percent(x.share_below),
            ]
            for name, kind, x in rows
        ],
        labels=2,
    )
    controls = Table(
        "Two controls. Δ_Int is mixed − pure − pure + neutral, tested in each cell and corrected. "
        "Independence sets a cell's joint tags against the product of its two tag rates.",
        ["Pair", "Δ_Int above 0", "Δ_Int below 0", "Joint tags above / below independence"],
        [
            [name, *_interactions(pair), _independence(pair.independence)]
            for name, pair in pairs.items()
        ],
    )
    return Section(
        "Additivity", finding if parts else "There is too little to test.", [sums, controls]
    )


def _interactions(pair: PairResult) -> list[str]:
    tests = [x for family in pair.delta_int.values() for x in family if x["q"] is not None]
    clear = [test["value"] or 0 for test in tests if is_significant(test["q"])]
    return [f"{sum(sign * value > 0 for value in clear)} of {len(tests)}" for sign in (1, -1)]


def _independence(found: Independence | None) -> str:
    if not found:
        return "needs lists"
    return f"{found.above} / {found.below} of {found.cells} cells (p {p_value(found.p)})"


def _decomposition(pairs: Mapping[str, PairResult]) -> Section:
    found = {name: pair.decomposition for name, pair in pairs.items()}

    def each(key: str) -> str:
        return ", ".join(number(getattr(fit, key)["value"]) for fit in found.values())

    finding = (
        f"A sample's two single-cue contrasts rebuild its mixed one with a fit ρ of {each('rho')}, "
        f"against {each('rho_best_one')} for the better one alone, and {each('rho_other_sample')} "
        "for another sample's two."
    )
    table = Table(
        "The weights, and ρ = 1 − ‖residual‖ / ‖mixed‖, as means over samples and the top layers. "
        "Two terms cannot fit worse than one, so only the size of that gain informs.",
        ["Pair", "α", "β", *_FITS.values()],
        [
            [
                name,
                *map(with_interval, (fit.alpha, fit.beta)),
                *(number(getattr(fit, x)["value"]) for x in _FITS),
            ]
            for name, fit in found.items()
        ],
    )
    clouds = [_weights(name, fit.samples) for name, fit in found.items()]
    figure = Figure("One point a sample. Exact addition lies where the lines cross.", clouds)
    return Section("Decomposition", finding, [table, figure])


def _weights(name: str, samples: Mapping[str, Sequence[float | None]]) -> Chart:
    rows = [{"x": a, "y": b} for a, b in zip(samples["alpha"], samples["beta"], strict=True)]
    return charts.cloud(name, rows, "α, the first dimension", "β, the second", lines_at=1)
