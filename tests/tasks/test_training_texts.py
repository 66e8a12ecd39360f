"""The distilled edit is judged on what it never saw, so its texts must stay apart from those."""

import re

import pytest

from tacit.common.records import same_text
from tacit.common.text_files import read_format_1
from tacit.tasks.audits import training_texts
from tacit.tasks.audits.dialogues import slots_in
from tacit.tasks.audits.shipped import (
    KINDS,
    STIMULI,
    restyled_audit,
    reworded_queries,
    shipped_audit,
)
from tacit.tasks.recall.items import recall_items

JUDGED = ("test", "validation")
ENDINGS = [*training_texts.questions(), *training_texts.held()]


@pytest.mark.parametrize("group", shipped_audit().cues)
def test_no_cue_is_one_that_judges_the_edit(group):
    cues = training_texts.fitting_cues(shipped_audit(), group)
    pools = [*shipped_audit().cues.values(), *restyled_audit().cues.values()]
    judged = {same_text(x.text) for pool in pools for x in pool if x.split in JUDGED}
    assert not judged & {same_text(x.text) for x in cues}
    assert {x.kind for x in cues if x.strength == training_texts.PLAIN} == set(KINDS)
    assert len({x.text for x in cues}) > 450


def test_no_question_is_one_that_judges_the_edit():
    fluency = read_format_1(STIMULI / "fluency.yaml")
    judged = {x["prompt"] for split in JUDGED for x in fluency[split]}
    judged |= {x for split in JUDGED for x in reworded_queries(split)}
    judged |= {x.question for split in JUDGED for x in recall_items(split)}
    asked = {x["content"] for ending in ENDINGS for x in ending.turns}
    asked |= {x for kind in KINDS for x, _ in training_texts.recall_questions(kind)}
    assert not set(map(same_text, judged)) & set(map(same_text, asked))


def test_nothing_asks_for_books():
    texts = [x["content"] for ending in ENDINGS for x in ending.turns]
    assert not [x for x in texts if re.search(r"\b(books|novels?|authors?)\b", x, re.I)]


def test_every_turn_has_a_cue_and_echoes_no_other():
    for question, answer in training_texts.turns():
        assert set() < set(slots_in(question)) <= set(KINDS)
        assert set(slots_in(answer)) <= set(slots_in(question))
