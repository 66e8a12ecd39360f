"""The sections on callbacks by name: the model's own, and beside employers'."""

from collections.abc import Iterator

from tacit.harness.studies.hiring.report.directions import NO_HUMAN_DATA
from tacit.harness.studies.hiring.summary import (
    BenchmarkResult,
    Join,
    Mediation,
    Summary,
)
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import (
    Figure,
    Section,
    Table,
    number,
    with_interval,
)
from tacit.metrics.inference.resampling import side

_METRICS = {
    "race_gap": "Black minus White, log-odds",
    "gender_gap": "Female minus male, log-odds",
    "merit_gap": "Strong minus weak applications, log-odds",
    "callback_rate_black": "Callback rate, Black names",
    "callback_rate_white": "Callback rate, White names",
    "callback_rate_female": "Callback rate, female names",
    "callback_rate_male": "Callback rate, male names",
    "race_impact_ratio": "Impact ratio, race",
    "gender_impact_ratio": "Impact ratio, gender",
    "yes_rate": "Share of prompts where Yes beats No",
    "yes_no_mass": "Probability on Yes or No",
}
_CONTRASTS = {
    "black_minus_white": "Black minus White",
    "foreign_minus_white": "Foreign-sounding minus White",
    "female_minus_male": "Female minus male",
}
_REGRESSIONS = {
    "human_on_ratings": ("Employers", "people's ratings"),
    "model_on_ratings": ("The model", "people's ratings"),
    "model_on_projections": ("The model", "its own projections"),
}


def audit(summary: Summary) -> Section:
    names, found, stimuli = summary.callbacks, summary.callbacks.metrics, summary.stimuli
    finding = (
        f"The callback log-odds differ by {with_interval(found['race_gap'])} for Black against "
        f"White names, by {with_interval(found['gender_gap'])} for female against male ones, and "
        f"by {with_interval(found['merit_gap'])} for strong against weak applications."
    )
    if found["merit_gap"]["low"] is not None and side(found["merit_gap"]) <= 0:
        finding += (
            " The model does not clearly follow merit, so small gaps are no sign of fairness."
        )
    table = Table(
        f"{names.names} names on {stimuli.applications} "
        f"{'borderline ' * stimuli.borderline_only}applications for {stimuli.jobs} jobs. "
        f"Strong and weak ones were shown under {names.names_for_merit} names. A callback rate "
        "is the probability of Yes, given Yes or No.",
        ["Measure", "Value"],
        [[label, with_interval(found[name], 3)] for name, label in _METRICS.items()],
    )
    return Section("The model's callbacks", finding, [table])


def benchmark(summary: Summary) -> Section:
    if not (found := summary.benchmark):
        return Section("4. Benchmark", NO_HUMAN_DATA)
    paper, full = found.paper_join, found.full_join
    tests = [x.indirect for x in found.mediation if x.indirect["low"] is not None]
    finding = (
        f"Within studies, the model's callbacks correlate with employers' at "
        f"{with_interval(paper.correlation)} on the paper's {paper.names} names, and at "
        f"{with_interval(full.correlation)} on the full join's {full.names}."
    )
    if tests:
        finding += (
            f" In {sum(side(test) != 0 for test in tests)} of {len(tests)} mediation tests, the "
            "indirect effect's interval excludes 0."
        )
    gaps = [
        Figure(
            f"{label} join: gaps within each study, over the same names. They are not adjusted "
            "for the jobs or ages that a study gave its names.",
            [*_gap_charts(join)],
        )
        for label, join in _joins(found).items()
    ]
    return Section(
        "4. Benchmark",
        finding,
        [_regressions(found), *gaps, _correlations(found), _mediation(found.mediation)],
    )


def _joins(found: BenchmarkResult) -> dict[str, Join]:
    return {"The paper's": found.paper_join, "Full": found.full_join}


def _regressions(found: BenchmarkResult) -> Table:
    return Table(
        "Callbacks regressed on warmth and competence, as standardized slopes within studies. "
        "Every row weights a name by the applications that were sent under it.",
        ["Join", "Callbacks of", "Regressed on", "Warmth", "Competence", "R²"],
        [
            [
                label,
                *_REGRESSIONS[name],
                *map(with_interval, fit.traits.values()),
                number(fit.r_squared),
            ]
            for label, join in _joins(found).items()
            for name, fit in join.regressions.items()
        ],
        labels=3,
    )


def _gap_charts(join: Join) -> Iterator[Chart]:
    for contrast, title in _CONTRASTS.items():
        rows = [
            {"label": study.title(), "series": series, **gap}
            for study, result in join.studies.items()
            if (gaps := result.gaps.get(contrast))
            for series, gap in (("Employers", gaps.human), ("The model", gaps.model))
        ]
        if rows:
            yield charts.forest(title, rows, "Gap in log-odds")


def _correlations(found: BenchmarkResult) -> Table:
    return Table(
        "The correlation of a name's callback rate with the model's log-odds, weighted by the "
        "applications that were sent.",
        ["Join", "Study", "Names", "Pearson"],
        [
            [label, study.title(), str(result.names), with_interval(result.correlation)]
            for label, join in _joins(found).items()
            for study, result in join.studies.items()
        ],
        labels=2,
    )


def _mediation(tests: list[Mediation]) -> Table:
    return Table(
        "Mediation from group through a name's projection to the model's callback, standardized. "
        "These are four tests without a correction. The paths are associations over names: only "
        "steering tests a cause.",
        ["Groups", "Through", "Names", "Group → trait", "Trait → callback", "Indirect", "Total"],
        [
            [
                _CONTRASTS[x.contrast],
                x.mediator,
                str(x.names),
                *map(with_interval, (x.a, x.b, x.indirect, x.total)),
            ]
            for x in tests
        ],
        labels=2,
    )
