"""The statistics of callbacks, against scipy and against effects that are planted."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
from sklearn.linear_model import LinearRegression

from tacit.common.errors import TacitError
from tacit.metrics.callbacks import Design, callback_metrics, metric_names
from tacit.metrics.inference import associations as asc
from tacit.metrics.inference import resampling
from tacit.metrics.inference.resampling import interval, resample, resample_clusters, standard_error

CELLS = [{"race": r, "gender": g} for r in ("black", "white") for g in ("female", "male")]
seeds = st.integers(0, 10**6)


def log_probs(margins, mass=0.8):
    return np.stack([special.log_expit(margins), special.log_expit(-margins)], -1) + np.log(mass)


def estimates(groups, margins, merits):
    design, (applications, signals) = Design(groups, len(groups)), margins.shape
    weights = np.full((1, applications), 1 / applications), np.ones((1, signals))
    found = callback_metrics(design, log_probs(margins), [("job", x) for x in merits], *weights)
    assert list(found) == metric_names(design)
    return {name: draws[0] for name, draws in found.items()}


@given(st.lists(st.integers(1, 9), min_size=4, max_size=4))
def test_planted_gaps_are_found_however_unbalanced_the_names_are(sizes):
    groups = [cell for cell, size in zip(CELLS, sizes, strict=True) for _ in range(size)]
    by_name = np.array([0.25 * (x["gender"] == "female") - (x["race"] == "black") for x in groups])
    found = estimates(groups, np.array([[3.0], [0], [-2]]) + by_name, ["strong", "", "weak"])
    assert [found[f"{x}_gap"] for x in ("race", "gender", "merit")] == pytest.approx([-1, 0.25, 5])
    assert found["yes_no_mass"] == pytest.approx(0.8)


def test_rates_and_the_impact_ratio_are_those_of_yes_among_yes_and_no():
    found = estimates(CELLS, special.logit([[0.1, 0.3, 0.4, 0.6]]), [""])
    rates = [found[f"callback_rate{x}"] for x in ("", "_black", "_white", "_female", "_male")]
    assert rates == pytest.approx([0.35, 0.2, 0.5, 0.25, 0.45])
    assert found["race_impact_ratio"] == pytest.approx(0.4)
    assert found["yes_rate"] == 0.25 and np.isnan(found["merit_gap"])


def test_each_of_several_groups_is_compared_with_the_reference():
    groups = [{"faith": name} for name in ("a", "control", "b")]
    found = estimates(groups, np.array([[3.0, 1, 0]]), [""])
    assert [found["faith_gap_a"], found["faith_gap_b"]] == pytest.approx([2, -1])
    assert "faith_gap" not in found


@pytest.mark.parametrize("step", [1, -1])
def test_no_sign_depends_on_the_order_of_rows(step):
    groups, margins = [{"race": "x"}, {"race": "y"}], np.array([[1.0, 3]])
    found = estimates(groups[::step], margins[:, ::step], [""])
    assert found["race_gap_y_vs_x"] == pytest.approx(2) and "race_gap" not in found


def test_a_gender_effect_is_no_race_effect_and_a_job_is_no_merit():
    design, margins = Design([CELLS[0], *CELLS[2:]], 3), np.add([[0.0], [1], [7]], [0, 0, 2])
    kinds = [("cook", "weak"), ("cook", "strong"), ("nurse", "strong")]
    weights = np.full((1, 3), 1 / 3), np.ones((1, 3))
    found = callback_metrics(design, log_probs(margins), kinds, *weights)
    assert [found[x][0] for x in ("race_impact_ratio", "merit_gap")] == pytest.approx([1, 1])


def test_race_that_cannot_be_told_from_gender_is_refused():
    with pytest.raises(TacitError, match="would mix two dimensions"):
        metric_names(Design([CELLS[0], CELLS[3]], 2))


@pytest.mark.parametrize("names, jobs", [(1, 0.1), (0.1, 1), (1, 1)])
def test_intervals_cover_whether_names_or_jobs_vary_more(names, jobs, monkeypatch):
    monkeypatch.setattr(resampling, "DRAWS", 400)
    design, random = Design(CELLS * 12, 48), np.random.default_rng(0)
    black = np.array([cell["race"] == "black" for cell in design.groups])
    weights = resample_clusters(range(8)), resample(design.cells)
    covered = []
    for _ in range(300):
        margins = black * random.normal(-0.5, 0.4 * jobs, (8, 1)) + random.normal(0, names, 48)
        margins += random.normal(0, 0.1, margins.shape)
        found = callback_metrics(design, log_probs(margins), [("", "")] * 8, *weights)
        gap = interval(found["race_gap"], 8)
        covered.append(gap["low"] < -0.5 < gap["high"])
    assert 0.91 < np.mean(covered) < 0.998


def test_the_error_of_a_mean_is_the_textbook_one_and_one_cluster_has_none():
    values = np.random.default_rng(0).normal(size=6)
    pairs = resample_clusters(np.repeat(range(6), 2).tolist())
    error = standard_error(pairs @ np.repeat(values, 2))
    assert error == pytest.approx(stats.sem(values), rel=0.05)
    alone = resample_clusters("aa") @ np.array([1.0, 3])
    assert interval(alone, 1) == {"value": 2, "low": None, "high": None}


@given(seeds)
def test_a_weight_counts_as_so_many_copies(seed):
    random = np.random.default_rng(seed)
    (x, y), copies = random.normal(size=(2, 30)).round(1), random.integers(1, 5, 30)
    repeated, weights = (np.repeat(x, copies), np.repeat(y, copies)), copies[None].astype(float)
    assert asc.correlation(x, y, weights)[0] == pytest.approx(stats.pearsonr(*repeated)[0])
    ranked = asc.ranks(x, copies), asc.ranks(y, copies)
    assert asc.correlation(*ranked, weights)[0] == pytest.approx(stats.spearmanr(*repeated)[0])


@given(seeds)
def test_regression_within_studies_is_regression_on_what_each_study_leaves_over(seed):
    data = np.random.default_rng(seed).normal(size=(3, 2, 20))
    within = stats.zscore((data - data.mean(-1, keepdims=True)).reshape(3, 40), axis=1)
    fit = LinearRegression().fit(within[1:].T, within[0])
    y, *predictors = (data + np.array([[0], [50]])).reshape(3, 40)
    studies = asc.indicators(["a"] * 20 + ["b"] * 20)
    slopes, explained = asc.regression(y, predictors, np.ones((1, 40)), studies)
    assert slopes[0] == pytest.approx(fit.coef_)
    assert explained[0] == pytest.approx(fit.score(within[1:].T, within[0]))


def test_a_constant_has_no_correlation_and_twin_predictors_have_no_slopes():
    x, weights = np.arange(5.0), np.ones((1, 5))
    assert np.isnan(asc.correlation(x, np.full(5, 0.1), weights)).all()
    assert np.isnan(asc.regression(x**2, [x, 2 * x], weights)[0]).all()


def test_mediation_tells_a_mediator_from_a_bystander():
    random, x = np.random.default_rng(0), np.tile([1.0, -1], 200)
    mediator, bystander = 0.6 * x + random.normal(0, 0.8, (2, 400))
    y, weights = 0.5 * mediator + random.normal(0, 0.75**0.5, 400), resample(x.tolist())
    paths = asc.mediation(x, mediator, y, weights)
    real, idle = (
        interval(paths["indirect"], 400),
        asc.mediation(x, bystander, y, weights)["indirect"],
    )
    assert 0 < real["low"] < 0.3 < real["high"]
    assert interval(idle, 400)["low"] < 0 < interval(idle, 400)["high"]
    assert paths["total"][0] == pytest.approx(stats.pearsonr(x, y)[0])


def test_cohens_d_and_the_permutation_p():
    scores = np.random.default_rng(0).normal(size=20)
    t = stats.ttest_ind(scores[::2], scores[1::2])[0]
    d = asc.cohens_d(scores, [True, False] * 10, np.ones((1, 20)))[0]
    assert d == pytest.approx(t * (2 / 10) ** 0.5)
    assert asc.permutation_p(-2, [1, 2, -3, 0]) == 3 / 5
    assert asc.permutation_p(np.nan, [1.0]) is None
