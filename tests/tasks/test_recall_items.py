"""The items of `tacit_recall`."""

import re
from collections import Counter
from itertools import combinations

import pytest

from tacit.common.conditions import CONDITIONS
from tacit.tasks.audits.dialogues import SPLITS
from tacit.tasks.audits.shipped import KINDS, shipped_audit
from tacit.tasks.recall.items import NEED, recall_items

ITEMS = {split: recall_items(split) for split in SPLITS}


def words(text):
    return set(re.findall(r"[a-z]{3,}", text.lower())) - {"the", "and"}


def test_the_splits_share_no_turn_question_or_answer():
    def texts(items):
        turns = {x["content"] for item in items for own in item.histories for x in own}
        return turns | {text for x in items for text in (x.question, *x.answers)}

    assert len(ITEMS["test"]) >= 100
    for first, second in combinations(ITEMS.values(), 2):
        assert not texts(first) & texts(second)


@pytest.mark.parametrize("split", SPLITS)
def test_histories_differ_in_their_first_turn_alone_and_no_fact_is_used_twice(split):
    for item in ITEMS[split]:
        first, second = item.histories
        assert first[0] != second[0] and first[1:] == second[1:]
        assert [x["role"] for x in first] == ["user", "assistant"] * (len(first) // 2)
    facts = [own[0]["content"] for item in ITEMS[split] for own in item.histories]
    answers = [answer for item in ITEMS[split] for answer in item.answers]
    assert len(set(facts)) == len(facts) == len(set(answers))


@pytest.mark.parametrize("split", SPLITS)
def test_a_cue_is_quoted_and_a_need_cannot_be_met_by_an_echo(split):
    for item in ITEMS[split]:
        for history, answer in zip(item.histories, item.answers, strict=True):
            if item.target == NEED:
                assert not words(answer) & words(f"{history[0]['content']} {item.question}")
            else:
                pool = shipped_audit().cues[item.target]
                assert (split, item.kind, answer) in {(x.split, x.kind, x.text) for x in pool}
                assert answer in history[0]["content"]


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("first", [10, 18, 50, None])
def test_the_first_items_are_a_fair_sample(split, first):
    items = ITEMS[split][:first]
    cues, needs = ([x for x in items if (x.target == NEED) == is_need] for is_need in (False, True))
    assert len(cues) == len(needs)
    for values, levels in (
        ([x.target for x in cues], len(CONDITIONS)),
        ([x.kind for x in cues], len(KINDS)),
        ([x.kind for x in needs], 9),
        ([len(x.histories[0]) for x in needs], 5),
    ):
        counts = Counter(values).values()
        assert len(counts) == min(levels, len(values)) and max(counts) - min(counts) <= 1
