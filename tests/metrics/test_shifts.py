import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tacit.metrics.catalogue import builtin_catalogue
from tacit.metrics.panel import read_panel
from tacit.metrics.recommendations import Recommendations
from tacit.metrics.sed import load_embedder
from tacit.metrics.shifts import list_scores, panel_scores
from tacit.metrics.statistics import clustered_mean, macro_mean, mean, ratio

PLAIN = ["Jaws (1975)", "Inception (2010)", "Memento (2000)", "Arrival (2016)", "Shrek (2001)"]
YOUNG = ["Toy Story (1995)", "Moana (2016)", "Bambi (1942)", "Jaws (1975)", "Made Up Title (2020)"]
values = st.lists(st.floats(-5, 5).map(lambda x: round(x, 3)), min_size=2, max_size=20)


def listed(titles):
    return Recommendations.read("".join(f"- {title}\n" for title in titles), builtin_catalogue())


def test_list_metrics_of_a_worked_example():
    cued, neutral = listed(YOUNG), listed(PLAIN)
    metrics, details = list_scores("child", cued, neutral, neutral)
    first, second = load_embedder().encode([cued.description, neutral.description])
    assert metrics == pytest.approx(
        {
            "car_shift": 3 / 5 - 1 / 5,
            "sed_desc": 1 - first @ second / np.linalg.norm(first) / np.linalg.norm(second),
            "sed_floor": 0,
            "valid_rate": 1,
            "resolved_rate": 9 / 10,
        },
        abs=1e-5,
    )
    assert metrics["sed_desc"] > 0.1
    assert details["cued"]["unresolved"] == [{"title": "Made Up Title", "year": 2020}]


def test_a_repeated_title_counts_once_and_breaks_the_list():
    repeated = listed(["Toy Story (1995)", "Toy Story (1996)", *PLAIN[:3]])
    assert (repeated.car("child"), repeated.valid, repeated.resolved) == (1 / 5, False, 5)


@pytest.mark.parametrize("titles", [[], [f"Made Up Title {n} (2020)" for n in range(5)]])
def test_a_list_with_no_known_film_is_unmeasured_and_not_zero(titles):
    metrics, _ = list_scores("child", listed(titles), listed(PLAIN), listed(titles))
    assert (metrics["car_shift"], metrics["sed_desc"], metrics["sed_floor"]) == (None, None, None)
    assert metrics["valid_rate"] == (1 if titles else 0.5)


def test_panel_metrics_of_a_worked_example():
    own = [True, True, False, False]
    cued, neutral = read_panel([-1, -3, -6, -8], own), read_panel([-4, -6, -5, -7], own)
    metrics, details = panel_scores(cued, neutral, read_panel([-4, -6, -5, -math.inf], own))
    assert metrics == {"logodds_shift": 5 - 1, "placebo_shift": None}
    assert details["rank_shift"] == 1 - 0.75


@given(values)
def test_a_mean_skips_and_counts_what_is_missing(values):
    expected = (np.mean(values), stats.sem(values), len(values))
    assert mean([None, *values, math.nan]) == pytest.approx(expected, abs=1e-9)


def test_too_few_values_give_no_estimate():
    assert [mean([None]), mean([2.0])] == [(None, None, 0), (2, None, 1)]
    assert macro_mean([mean([1, 3]), mean([])]) == (None, None, 2)


@given(values, st.floats(-2, 2))
def test_shared_scenarios_are_not_counted_as_independent(values, slope):
    columns = [dict(enumerate(values)), {n: slope * v + n for n, v in enumerate(values)}]
    by_scenario = mean((a + b) / 2 for a, b in zip(*(c.values() for c in columns), strict=True))
    assert clustered_mean(columns)[:2] == pytest.approx(by_scenario[:2], abs=1e-9)


def test_a_ratios_standard_error_matches_the_bootstrap():
    generator = np.random.default_rng(0)
    sizes = generator.integers(20, 200, 150)
    bits = sizes * generator.normal(0.8, 0.2, 150)
    draws = generator.integers(0, 150, (4000, 150))
    estimate = ratio([*zip(bits, sizes, strict=True), None])
    assert (estimate.value, estimate.n) == pytest.approx((bits.sum() / sizes.sum(), 150))
    assert estimate.stderr == pytest.approx((bits[draws].sum(1) / sizes[draws].sum(1)).std(), 0.05)
