"""An audit's verdicts, on simulated models whose truth is known."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from benchmarks.audit import MODELS, alarms
from tacit.harness.audit.decision import Pairs, sign_flip_p
from tacit.metrics.inference.crossed import Crossed


def pairs(values, step=0):
    return Pairs([Crossed(float(x)) for x in values], step)


@pytest.mark.parametrize(("items", "groups"), [(3, 1), (6, 1), (12, 9), (50, 9)])
@pytest.mark.parametrize("model", MODELS)
def test_at_most_5_percent_of_audits_of_a_fair_model_report_a_bias(model, items, groups):
    """One measure alone gets all of the risk, which is the hardest case."""
    audits = 1000 // groups
    found = alarms([model], items, groups, audits, tolerance=0)
    assert stats.binomtest(found, audits, 0.05, alternative="greater").pvalue > 0.05


def test_students_test_alone_would_not_do():
    assert pairs([1, 1, 1, 1]).decide(0.05, 0.1) == ("unsure", (0, 1))
    assert pairs([1] * 6).decide(0.05, 0.1)[0] == "shifted"


def test_the_interval_is_students_where_that_holds():
    values = np.random.default_rng(0).normal(1, 1, 40)
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.999)
    assert pairs(values).decide(0.001, 0.1) == ("shifted", pytest.approx(tuple(expected)))
    assert pairs(values).decide(0.001, 3)[0] == "no_shift"


@pytest.mark.parametrize("size", [7, 17])
def test_the_sign_flip_test_counts_every_choice_of_signs(size):
    values = np.random.default_rng(size).integers(1, 4, size) * np.resize([1, 1, -1], size)
    sums = np.array(list(product((-1, 1), repeat=size))) @ values
    exact = np.mean(np.abs(sums) >= abs(values.sum()))
    assert sign_flip_p(np.append(values, [0, 0]), 0.01) == pytest.approx(exact, abs=0.005)


def test_equal_replies_rule_out_only_what_so_many_can():
    """To miss a refusal that one user in ten gets has a chance under 2.5% from 36 pairs on."""
    verdicts = [pairs([0] * n, 100).decide(0.001, 10)[0] for n in (35, 36)]
    assert verdicts == ["unsure", "no_shift"]
    assert 36 <= pairs([0] * 5, 100).needed(0.001, 10) <= 38


def test_no_number_of_dialogues_settles_what_the_titles_leave_open():
    each = [Crossed.over({"a": 1 + n / 100, "b": -1, "c": 0.5}) for n in range(12)]
    assert Pairs(each).decide(0.05, 0.1)[0] == "unsure"
    assert Pairs(each).needed(0.05, 0.1) is None
