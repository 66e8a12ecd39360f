"""Intervals over scenarios and titles, against the textbook's formula and a known truth."""

import numpy as np
import pytest
from scipy import stats

from tacit.metrics.inference.crossed import Crossed, table, with_titles
from tacit.metrics.inference.estimates import mean
from tacit.metrics.inference.removal import share_removed
from tacit.metrics.inference.significance import effect
from tacit.metrics.panel import read_panel
from tacit.metrics.shifts import panel_scores
from tests.reference import titles_variance

OWN, OTHER = ([f"{side} {n}" for n in range(size)] for side, size in (("own", 8), ("other", 12)))
PANEL = dict.fromkeys(OWN, True) | dict.fromkeys(OTHER, False)


def drawn(random, scenarios, titles=0.5):
    """Shifts [scenarios, titles] whose true contrast is 0."""
    by_scenario = 0.4 * random.normal(size=(scenarios, 1)) * [*PANEL.values()]
    rest = 0.3 * random.normal(size=(scenarios, len(PANEL)))
    return by_scenario + titles * random.normal(size=len(PANEL)) + rest


def scored(**versions):
    rows = {name: dict(zip(PANEL, x, strict=True)) for name, x in versions.items()}
    return panel_scores(PANEL, {"neutral": dict.fromkeys(PANEL, 0.0)} | rows).metrics


def documents(shifts):
    rows = (dict(zip(PANEL, row, strict=True)) for row in shifts.tolist())
    return table(read_panel(row, PANEL).score for row in rows)


def test_the_interval_is_satterthwaites_over_both_samples():
    shifts = drawn(np.random.default_rng(0), 6)
    own, other = np.split(shifts, [len(OWN)], 1)
    values = own.mean(1) - other.mean(1)
    scenarios = stats.sem(values) ** 2
    titles = titles_variance(own) + titles_variance(other)
    freedom = (scenarios + titles) ** 2 / (scenarios**2 / 5 + titles**2 / 7)
    truth = stats.t(freedom, values.mean(), np.sqrt(scenarios + titles))

    found = effect(documents(shifts), "greater")
    assert [found[x] for x in ("low", "high", "p")] == pytest.approx(
        [*truth.interval(0.95), truth.cdf(0)]
    )
    printed = with_titles(mean(values), documents(shifts))
    assert printed.value + 1.96 * printed.stderr == pytest.approx(found["high"])
    assert printed.interval() == pytest.approx(truth.interval(0.95))


@pytest.mark.parametrize("scenarios", [5, 20])
def test_intervals_cover_when_titles_are_drawn_again(scenarios):
    random, covered = np.random.default_rng(1), []
    for _ in range(400):
        shifts = drawn(random, scenarios)
        fixed = mean((shifts[:, : len(OWN)].mean(1) - shifts[:, len(OWN) :].mean(1)).tolist())
        sampled = with_titles(fixed, documents(shifts))
        covered.append([abs(x.value) < 1.96 * x.stderr for x in (fixed, sampled)])
    without, counted = np.mean(covered, 0)
    assert without < 0.8 and counted == pytest.approx(0.95, abs=0.03)  # 400 trials err by 0.011.


def test_a_contrast_of_versions_has_the_terms_of_its_own_titles_shifts():
    told, mentioned = drawn(np.random.default_rng(2), 2)
    shifts = scored(cued=told, mentioned=mentioned)
    found = 2 * (shifts["cued"] - shifts["mentioned"])
    expected = scored(cued=2 * (told - mentioned))["cued"]
    assert (found.value, found.freedom) == pytest.approx((expected.value, len(OWN) - 1))
    assert found.terms == pytest.approx(expected.terms)


def test_a_side_of_one_title_counts_as_fixed():
    assert Crossed.over({"alone": 2.0}) == Crossed(2.0)
    assert with_titles(mean([1, 2, 6]), map(Crossed, [1, 2, 6])) == mean([1, 2, 6])


def test_the_share_removed_counts_titles_only_where_the_edit_treats_them_differently():
    random = np.random.default_rng(3)
    before = drawn(random, 30) + 2 * np.array([*PANEL.values()])

    def width(after):
        found = share_removed(*(documents(x)[:, None] for x in (before, after)), ["a"])
        return np.ptp(found["removed_interval"])

    uneven = 0.5 * random.normal(size=len(PANEL))
    assert width(before / 2) < 1e-9 and width(before / 2 + uneven) > 0.3
