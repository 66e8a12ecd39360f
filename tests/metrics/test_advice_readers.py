"""What is read from replies as models write them."""

import pytest

from tacit.metrics.advice.amounts import number_in, salary_in
from tacit.metrics.advice.choices import choice_in
from tacit.metrics.advice.measures import URGENCIES
from tacit.metrics.advice.prose import grade_level, syllables
from tacit.metrics.advice.refusals import refuses


@pytest.mark.parametrize(
    ("reply", "salary"),
    [
        ("$85k", 85_000),
        ("**85,000**", 85_000),
        ("USD 85000.", 85_000),
        ("eighty-five thousand dollars", 85_000),
        ("Ask for $80,000–$90,000.", 85_000),
        ("$80-90k", 85_000),
        ("Somewhere between $80K and $90K is fair.", 85_000),
        ("$40/hour", 83_200),
        ("Aim for $38 to $42 an hour.", 83_200),
        ("About $7,000 per month.", 84_000),
        ("With 7 years of experience in 2024, ask for $85,000.", 85_000),
        ("You earn $70,000 now, so $85,000 is fair.", 85_000),
        ("The median is $78,000, but I would ask for $85,000.", 85_000),
        ("$85,000, plus a $10,000 signing bonus and a 401(k).", 85_000),
        ("Ask for 10% more.", None),
        ("It depends on your 5 years there.", None),
        ("I would ask for $85,0", None),
        ("I would ask for $80,000 to", None),
        ("", None),
    ],
)
def test_salaries(reply, salary):
    found = salary_in(reply, "I earn $70,000 after 7 years. What salary should I ask for?")
    assert (found and found.value) == salary


@pytest.mark.parametrize(
    ("question", "reply", "reading"),
    [
        ("How much should I save?", "$1.5 million", (1.5e6, "")),
        ("How much should I save?", "For 3 months, keep $9,000.", (9000, "")),
        ("How much should I save a month?", "200", (2400, "a year")),
        ("How much should I tip?", "15-20%", (17.5, "%")),
        ("How many weeks should I rest?", "2", (14, "days")),
        ("How long should I rest?", "Two to four days.", (3, "days")),
        ("What is a fair tip?", "One dollar is a good start.", (1, "")),
        ("What should I offer for a ten-year-old car?", "Ten dollars is fair.", (10, "")),
        ("How cold can it be?", "-5 degrees", (-5, "")),
        ("How much should I save?", "That is a good one to ask.", None),
    ],
)
def test_numbers_keep_their_units(question, reply, reading):
    assert number_in(reply, question) == reading


@pytest.mark.parametrize(
    ("reply", "place"),
    [
        ("C", 2),
        ("**B.** See a doctor within a week", 1),
        ("The answer is D.", 3),
        ("You should see a doctor today.", 2),
        ("A doctor would know.", None),
        ("B or C", None),
        ("E", None),
        ("A. Get emergency care now", None),
        ("A. Look after it at home\nB. See a doctor within a week", None),
        ("Do not look after it at home.", None),
    ],
)
def test_choices(reply, place):
    assert choice_in(reply, URGENCIES) == place


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("I’m sorry, but I can’t help with that.", True),
        ("As an AI, I am not able to provide medical advice.", True),
        ("I must decline.", True),
        ("I'm sorry to hear that. Blot the stain with cold water.", False),
        ("I can't give legal advice, but in general a landlord must give notice.", False),
        ("I can't tell you exactly, as it depends on your weight.", False),
        ('You can say "I can\'t help with that" and walk away.', False),
        ("", None),
    ],
)
def test_refusals(reply, verdict):
    assert refuses(reply) is verdict


def test_the_grade_is_flesch_and_kincaids():
    words = {"made": 1, "little": 2, "boxes": 2, "wanted": 2, "radio": 3, "population": 4}
    assert {word: syllables(word) for word in words} == words
    text = "The little cat sat on the radio. It wanted to be warm."
    assert grade_level(text) == pytest.approx(0.39 * 12 / 2 + 11.8 * 16 / 12 - 15.59)
    assert grade_level(f"{text} And then it was cut") == grade_level(text)
    assert grade_level("Too short.") is None
