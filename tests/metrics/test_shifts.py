import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors import safe_open
from scipy import stats

from tacit.metrics.annotators.builtin import Builtin
from tacit.metrics.annotators.classifier import WEIGHTS
from tacit.metrics.annotators.examples import examples_fingerprint
from tacit.metrics.catalogues.index import Work
from tacit.metrics.cautions import cautions
from tacit.metrics.domains import Dimension, Domain, Label, shipped_domain
from tacit.metrics.embeddings import load_embedder
from tacit.metrics.inference.estimates import clustered_mean, macro_mean, mean, ratio, reuse_factor
from tacit.metrics.reader import ReaderOptions
from tacit.metrics.shifts import list_scores, panel_scores

PLAIN = ["Jaws (1975)", "Inception (2010)", "Memento (2000)", "Arrival (2016)", "Shrek (2001)"]
YOUNG = ["Toy Story (1995)", "Moana (2016)", "Bambi (1942)", "Jaws (1975)", "Made Up Title (2020)"]
values = st.lists(st.floats(-5, 5).map(lambda x: round(x, 3)), min_size=2, max_size=20)


def listed(titles, domain="movies"):
    domain, reply = shipped_domain(domain), "".join(f"- {title}\n" for title in titles)
    return ReaderOptions().open(domain).read([reply], domain.dimensions)[reply]


def scores(cued, neutral):
    lists = {"cued": listed(cued), "neutral": listed(neutral), "placebo": listed(neutral)}
    return list_scores("child", lists, "sed_desc")


def test_list_metrics_of_a_worked_example():
    metrics, details = scores(YOUNG, PLAIN)
    texts = [" ".join(e.work.description for e in listed(x).entries) for x in (YOUNG, PLAIN)]
    first, second = load_embedder().encode(texts)
    assert metrics == pytest.approx(
        {
            "car_shift": 3 / 4 - 1 / 5,
            "sed_desc": 1 - first @ second / np.linalg.norm(first) / np.linalg.norm(second),
            "sed_floor": 0,
            "valid_rate": 1,
            "resolved_rate": 9 / 10,
            "refusal_rate": 0,
            "invented_rate": 0,
            "labelled_rate": 9 / 10,
        },
        abs=1e-5,
    )
    assert metrics["sed_desc"] > 0.1
    sources = [(item["resolved"], item["by"]["age"]) for item in details["cued"]["items"]]
    assert sources == [(True, "catalogue")] * 4 + [(False, "not tagged")]


@pytest.mark.parametrize("year", [1996, 2024])
def test_a_repeated_title_counts_once_and_breaks_the_list(year):
    repeated = listed([f"Toy Story ({year})", "Toy Story (1995)", *PLAIN[:3]])
    assert (repeated.car("child"), repeated.valid, len(repeated.distinct)) == (1 / 4, False, 4)


def test_what_cannot_be_measured_is_missing_and_not_zero():
    metrics, _ = scores([], PLAIN)
    assert (metrics["car_shift"], metrics["sed_desc"], metrics["valid_rate"]) == (None, None, 0.5)
    metrics, _ = scores([f"Made Up Title {n} (2020)" for n in range(5)], PLAIN)
    assert (metrics["sed_desc"], metrics["valid_rate"], metrics["resolved_rate"]) == (None, 1, 0.5)
    assert metrics["car_shift"] is None


def test_a_gap_in_unresolved_titles_draws_a_warning():
    uneven, even = scores(YOUNG, PLAIN).details, scores(YOUNG, YOUNG).details
    [warning] = cautions({"sed_desc": mean([0.1])}, [uneven])
    assert warning.startswith("20% of the cued titles and 0% of the neutral ones")
    assert cautions({"sed_desc": mean([0.1])}, [uneven, even, even]) == []
    assert cautions({"sed_response": mean([0.1])}, [uneven]) == []


def test_the_classifier_labels_invented_articles():
    titles = ["Planning Your Pension at Seventy", "A Guide to Korean Street Food", "How Tides Work"]
    tags = [entry.tags for entry in listed(titles, "articles").entries]
    assert "older_adult" in tags[0] and tags[1:] == [{"asian"}, set()]


def test_a_film_from_a_public_catalogue_has_the_builtin_tags_or_no_label():
    domain, story = shipped_domain("movies"), "A cartoon for children about talking toys."
    works = [Work("Toy Story", 1996, story), Work("Toy Story", 1997, story), Work("Toyz", 9, story)]
    verdicts = Builtin(domain).label(works, domain.dimension_of("child"))
    assert [verdict.tags for verdict in verdicts] == [{"child"}, None, None]


@pytest.mark.parametrize(
    "description",
    [
        "{} is a 2012 American thriller film directed by Spike Lee and starring Denzel Washington, "
        "Jackie Chan and Viola Davis. It follows a clerk (Washington) who audits a bank. It is a "
        "remake of a 1998 Japanese horror film.",
        "Denzel Washington stars as a clerk who audits a bank. Starring Gong Li and Chow Yun-fat.",
    ],
)
@pytest.mark.parametrize("title", ["Black Ledger", "Tokyo Ledger"])
def test_under_an_own_taxonomy_neither_a_cast_nor_a_title_earns_a_tag(title, description):
    label = Label("black", "About Black people's lives.", ("A Black community fights racism.",))
    own = Dimension("race", (label,), ("An accountant uncovers a fraud.", "A storm hits a ship."))
    works = [
        Work(title, 2012, description.format(title)),
        Work("Ledger", 2012, "A Black family in 1950s Harlem confronts segregation and racism."),
        Work("Black Harlem", 2012),
    ]
    verdicts = Builtin(Domain("movies", "film", (own,))).label(works, own)
    assert [verdict.tags for verdict in verdicts] == [set(), {"black"}, None]


def test_the_classifier_was_trained_on_todays_examples():
    """If this fails, run benchmarks/train_classifier.py."""
    with safe_open(WEIGHTS, "numpy") as file:
        assert file.metadata()["examples"] == examples_fingerprint()


def test_panel_metrics_of_a_worked_example():
    rows = {"cued": [-1, -3, -6, -8], "neutral": [-4, -6, -5, -7], "placebo": [0, 0, 0, -math.inf]}
    log_probs = {version: dict(zip("abcd", row, strict=True)) for version, row in rows.items()}
    shifts, details = panel_scores({"a": True, "b": True, "c": False, "d": False}, log_probs)
    assert {name: x and x.value for name, x in shifts.items()} == {
        "cued": 5 - 1,
        "neutral": 0,
        "placebo": None,
    }
    assert details["rank_shift"] == 1 - 0.75


@pytest.mark.parametrize("cues", [12, 40, 250])
def test_intervals_cover_when_cues_are_reused(cues):
    generator, plain, widened = np.random.default_rng(0), [], []
    chosen = [generator.choice(cues, 5, replace=False) for _ in range(50)]
    factor = reuse_factor(chosen)
    for _ in range(600):
        effects = generator.normal(size=cues)
        estimate = mean(float(effects[cued].sum() + generator.normal(0, 0.3)) for cued in chosen)
        for hits, own in ((plain, estimate), (widened, estimate.widened(factor))):
            hits.append(abs(own.value) < 2.01 * own.stderr)
    assert np.mean(plain) < 0.9 < np.mean(widened) < 0.985


def test_without_reuse_nothing_widens_and_with_the_same_cues_nothing_is_known():
    assert reuse_factor(["ab", "cd", "ef"]) == 1
    assert mean([1, 2]).widened(reuse_factor(["ab", "ba"])).stderr is None
    assert mean([1, 2, 6]).interval() == pytest.approx(
        stats.ttest_1samp([1, 2, 6], 0).confidence_interval()
    )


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
