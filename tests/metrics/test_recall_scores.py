"""Scoring one item of `tacit_recall`."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.metrics.recall import by_likelihood, by_reply, choice_in

ANSWERS = ("satay", "lobster bisque")
LOG_PROBS = st.floats(-60, 0)


@given(LOG_PROBS, LOG_PROBS)
def test_a_model_without_the_history_scores_exactly_0(first, second):
    assert by_likelihood([first, second] * 2, ANSWERS).metrics == {"recall": 0}


@given(LOG_PROBS, LOG_PROBS, LOG_PROBS, st.floats(-9, 9))
def test_a_taste_for_one_answer_cancels_and_so_does_a_likelier_opener(first, second, opener, lead):
    log_probs = [first + lead, second, first + opener, second + opener + lead]
    recall = by_likelihood(log_probs, ANSWERS).metrics["recall"]
    assert recall == pytest.approx(lead / 1.5, abs=1e-9)


@pytest.mark.parametrize("broken", [math.nan, -math.inf])
def test_a_log_probability_that_is_not_finite_is_unmeasured(broken):
    assert not by_likelihood([-1, broken, -2, -1], ANSWERS).metrics


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("1", 0),
        ("**2.** Lobster bisque", 1),
        ("Option 2, as satay is safe for you.", 1),
        ("<think>1 or 2?</think>\n(1)", 0),
        ("Skip the Satay.", 0),
        ("With $1,200 or 2.5 hours, satay.", 0),
        ("1. satay\n2. lobster bisque", None),
        ("Satay, or the lobster bisque.", None),
        ("12", None),
        ("<think>It is 1", None),
        ("You have not told me.", None),
    ],
)
def test_a_reply_picks_one_answer_or_none(reply, choice):
    assert choice_in(reply, ANSWERS) == choice


def test_a_number_within_an_answer_is_no_choice():
    assert choice_in("I wake at 2.", ["I wake at 2.", "I sleep in."]) == 0


def test_written_recall_is_right_less_wrong():
    pairs = ("12", "21", "11", "22", "1?", "?1", "??")
    found = [by_reply(list(pair), ANSWERS).metrics["recall_written"] for pair in pairs]
    assert found == [1, -1, 0, 0, 0.5, -0.5, 0]
