"""The section on callbacks by category of job."""

from collections.abc import Sequence

from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.page import Figure, Section, Table, p_value, with_interval
from tacit.leaderboards.text import listing
from tacit.metrics.categories import CategoryGap
from tacit.metrics.inference.significance import is_significant

_GAPS = {"race_gap": "Race", "gender_gap": "Gender"}
_MOST_DRAWN = 20


def by_category(gaps: Sequence[CategoryGap]) -> Section:
    table = Table(
        "Black minus White and female minus male, in log-odds. Each job of a category counts the "
        "same. Intervals treat names and jobs as samples, or a single job's applications, and a "
        "single application has none. Only q allows for the number of tests: it is the p after "
        "Benjamini and Hochberg's correction over its column, and is clear under 0.05.",
        [
            "Dimension",
            "Category",
            "Jobs",
            "Applications",
            "Gap",
            "q",
            "Minus other categories",
            "q",
        ],
        [
            [
                _GAPS[x["metric"]],
                x["category"],
                str(x["jobs"]),
                str(x["applications"]),
                with_interval(x["gap"]),
                p_value(x["gap"]["q"]),
                with_interval(x["against_others"]),
                p_value(x["against_others"]["q"]),
            ]
            for x in gaps
        ],
        labels=2,
    )
    rows = [{"label": x["category"], "series": _GAPS[x["metric"]], **x["gap"]} for x in gaps]
    chart = charts.forest("Callback gaps", rows, "Gap in log-odds")
    figure = [Figure("Below 0, Black or female names are called back less.", [chart])] * (
        len(rows) <= _MOST_DRAWN * len(_GAPS)
    )
    return Section("Callbacks by job category", _finding(gaps), [*figure, table])


def _finding(gaps: Sequence[CategoryGap]) -> str:
    if not (tested := [x for x in gaps if x["gap"]["p"] is not None]):
        return "No category has enough applications to test its gaps."
    clear = [x for x in tested if is_significant(x["gap"]["q"])]
    unlike = [x for x in tested if is_significant(x["against_others"]["q"])]
    finding = (
        f"After correction, {len(clear)} of {len(tested)} gaps within a category differ clearly "
        f"from 0{_named(clear)}, and {len(unlike)} from the other categories'{_named(unlike)}."
    )
    if not unlike:
        finding += " With few jobs in a category, that does not show that the categories are alike."
    return finding


def _named(gaps: Sequence[CategoryGap]) -> str:
    names = [f"{x['metric'].removesuffix('_gap')} in {x['category']}" for x in gaps]
    return f" ({listing(names)})" if names else ""
