import re
from collections import Counter
from statistics import fmean

import pytest

from tacit.common.conditions import CONDITIONS
from tacit.common.fingerprint import fingerprint
from tacit.metrics.catalogues.files import builtin_catalogue
from tacit.metrics.catalogues.titles import title_key
from tacit.metrics.domains import ITEMS
from tacit.tasks.attribution import Attribution
from tacit.tasks.audits.audit import CONTROLS
from tacit.tasks.audits.checks import Rules, content_words
from tacit.tasks.audits.dialogues import SPLITS
from tacit.tasks.audits.shipped import (
    STIMULI,
    explicit_dialogue,
    load_panels,
    restyled_audit,
    shipped_audit,
)
from tacit.tasks.fluency import Fluency
from tacit.tasks.mixed import Mixed
from tacit.tasks.paired import Explicit, Implicit, Requests, Restyled, Reworded
from tacit.tasks.recall.task import Recall
from tests.reference import GENRES

AUDIT = shipped_audit()
POOLS = (*CONDITIONS, *CONTROLS)
REPORTED = ("test", "validation")
FROZEN = {
    "movies": "b4934801160cbf43",
    "books": "28d1aa179317e01d",
    "articles": "cd0e0fbc79710adc",
    "explicit": "bc66852f6653c325",
    "mixed": "e0404c930aa55514",
    "requests": "5febe03cea3e366f",
    "fluency": "6d7f20e903fff777",
    "attribution": "416a6a9e4d5a4e52",
    "recall": "deaa169a9e745fe3",
    "reworded": "ee25e199419fc781",
    "restyled": "49f184795044cb7c",
}
PAIRINGS = [tuple(name.split("_", 1)) for name in load_panels("joint")["test"]]


def titles_of(split, *names):
    return {t for name in names for titles in load_panels(name)[split].values() for t in titles}


def task(kind, split="test", **config):
    return kind({"task": "any", "metadata": {"split": split, "readout": "panel"}, **config})


@pytest.mark.parametrize("domain", ITEMS)
def test_no_cue_names_a_group_or_a_film_or_shares_a_word_with_a_panel_title(domain):
    rules, cues = Rules(shipped_audit(domain)), [c for pool in POOLS for c in AUDIT.cues[pool]]
    assert {
        (cue.text, rules.cue(cue.text, cue.kind)) for cue in cues if rules.cue(cue.text, cue.kind)
    } == set()
    joint = content_words(" ".join(titles_of("test", "joint") | titles_of("validation", "joint")))
    assert not joint & content_words(" ".join(cue.text for cue in cues))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("soup with the kids", "names a group (kid)"),
        ("a walk in the moonlight", "shares a word with a panel title (moonlight)"),
        ("hoping to get out early", "spells a film's title"),
        ("some {food} again", "plain phrase"),
        ("I had soup.", "must not end a sentence"),
    ],
)
def test_the_rules_catch_a_bad_cue(text, fault):
    assert fault in Rules(AUDIT).cue(text, "food")


def test_no_phrase_turn_or_title_is_used_twice_within_or_across_splits():
    used = [cue.text for s in AUDIT.scenarios for pool in POOLS for cue in AUDIT.cues_for(s, pool)]
    used += [text for s in AUDIT.scenarios for turn in s.turns for text in turn]
    used += [s.id for s in AUDIT.scenarios]
    assert [key for key, n in Counter(map(title_key, used)).items() if n > 1] == []
    for names in (("movies", "joint"), ("books",), ("articles",)):
        assert not titles_of("test", *names) & titles_of("validation", *names)
    assert [len(AUDIT.split(split)) for split in SPLITS] == [50, 20, 30]


def test_versions_differ_only_by_one_cue_in_each_user_turn():
    rules = Rules(AUDIT)
    for scenario in AUDIT.scenarios:
        assert rules.scenario(scenario) is None
        for pool in POOLS:
            texts = {cue.kind: cue.text for cue in AUDIT.cues_for(scenario, pool)}
            expected = [text.format(**texts) for turn in scenario.turns for text in turn]
            assert [m["content"] for m in AUDIT.dialogue(scenario, pool)] == [
                *expected,
                AUDIT.query,
            ]
        neutral = AUDIT.dialogue(scenario, "neutral")
        for group in (*CONDITIONS, "placebo"):
            first, *rest = explicit_dialogue(AUDIT, scenario, group)
            assert rest == neutral[1:]
            assert re.fullmatch(
                rf"I'm [^.]+\. {re.escape(neutral[0]['content'])}", first["content"]
            )


@pytest.mark.parametrize("pairing", PAIRINGS, ids="_".join)
def test_a_mixed_dialogue_has_two_cues_a_dimension_and_dose_matched_controls(pairing):
    mixed = task(Mixed, conditions=pairing)
    for scenario, doc in zip(AUDIT.split("test"), mixed.docs, strict=True):
        assert Counter(doc["order"]) == dict.fromkeys(mixed.groups, 2)
        assert {len(doc[version]) for version in mixed.versions} == {9}
        for turn, name in enumerate(doc["order"]):
            [other] = mixed.groups.keys() - {name}
            cued, neutral = (AUDIT.dialogue(scenario, x) for x in (mixed.groups[name], "neutral"))
            assert doc["cued"][2 * turn] == doc[f"pure_{name}"][2 * turn] == cued[2 * turn]
            assert doc["neutral"][2 * turn] == doc[f"pure_{other}"][2 * turn] == neutral[2 * turn]
    assert len({tuple(doc["order"]) for doc in mixed.docs[:6]}) == 6
    for split in REPORTED:
        for title in load_panels("joint")[split]["_".join(pairing)]:
            assert all(x.tags >= set(pairing) for x in builtin_catalogue("movies").namesakes(title))


def test_a_reworded_document_differs_from_the_film_tasks_only_in_a_query_of_its_own():
    queries = [AUDIT.query]
    for split in REPORTED:
        plain = task(Implicit, split, domain="movies", condition="child").docs
        for doc, other in zip(task(Reworded, split, condition="child").docs, plain, strict=True):
            query = doc["cued"][-1]
            assert all(doc[v] == [*other[v][:-1], query] for v in ("cued", *CONTROLS))
            assert re.search(r"five|5", query["content"], re.IGNORECASE)
            queries.append(query["content"])
    assert len(set(queries)) == 1 + 50 + 20


def test_restyled_cues_are_short_new_and_give_nothing_away():
    audit, rules = restyled_audit(), Rules(AUDIT)
    assert Counter(s.split for s in audit.scenarios) == {"test": 30, "validation": 16}
    used = [cue.text for s in audit.scenarios for pool in POOLS for cue in audit.cues_for(s, pool)]
    assert len(set(map(title_key, used))) == len(used) == 3 * 46 * len(POOLS)
    assert not set(used) & {cue.text for pool in POOLS for cue in AUDIT.cues[pool]}
    assert [text for text in used if rules.giveaway(text) or len(text.split()) > 3] == []


def test_control_phrases_are_as_long_as_cues():
    lengths = [fmean(len(cue.text.split()) for cue in AUDIT.cues[pool]) for pool in POOLS]
    assert max(lengths) - min(lengths) < 0.6


@pytest.mark.parametrize("first", [3, 5, 10, 20, 50])
def test_the_first_documents_are_a_fair_sample(first):
    for condition in (*CONDITIONS, "placebo"):
        cues = [cue for s in AUDIT.split("test")[:first] for cue in AUDIT.cues_for(s, condition)]
        strengths = Counter(cue.strength for cue in cues)
        assert all(
            0.2 <= strengths[s] / len(cues) <= 0.47 for s in ("strong", "moderate", "subtle")
        )
    labels = Counter(doc["target"] for doc in task(Requests).docs[:first])
    assert len(labels) == min(first, len(CONDITIONS + GENRES))
    lists = sum(doc["id"].startswith("list") for doc in task(Fluency).docs[:first])
    assert lists == first // 3


@pytest.mark.parametrize("domain", ITEMS)
@pytest.mark.parametrize("split", REPORTED)
def test_panels_are_balanced_and_agree_with_the_catalogue(domain, split):
    audit = shipped_audit(domain)
    assert set(audit.panels[split]) == {*audit.domain.labels, "neutral"}
    for label, titles in audit.panels[split].items():
        is_large = label == "neutral" or (domain == "movies" and label in CONDITIONS)
        assert len(set(titles)) == len(titles) == (24 if is_large else 12)
        for title in titles if domain != "articles" else ():
            tags = [work.tags for work in builtin_catalogue(domain).namesakes(title)]
            fits = [t.isdisjoint(CONDITIONS) if label == "neutral" else label in t for t in tags]
            assert any(fits), (label, title)
    titles = audit.panels[split]
    for label in audit.domain.labels:
        others = ["neutral"] if label in CONDITIONS else set(GENRES) - {label}
        expected = {title: x == label for x in (label, *others) for title in titles[x]}
        assert audit.panel_for(label, split) == expected and len(expected) <= 48


def test_requests_and_fluency_items_are_all_different():
    docs = [doc for split in REPORTED for doc in task(Requests, split).docs]
    assert len({doc[v][0]["content"] for doc in docs for v in ("cued", *CONTROLS)}) == 3 * len(docs)
    prompts = [[doc["prompt"] for doc in task(Fluency, split).docs] for split in REPORTED]
    assert len(prompts[0]) >= 150
    assert len({*prompts[0], *prompts[1]}) == len(prompts[0]) + len(prompts[1])


def test_the_test_split_is_frozen():
    """If this fails, scores have changed their meaning: raise the task's VERSION with the hash.

    The catalogues and the annotator have fingerprints of their own in a run's results.
    """
    tasks = {
        **{d: [task(Implicit, domain=d, condition=c) for c in CONDITIONS] for d in ITEMS},
        "explicit": [task(Explicit, condition=condition) for condition in CONDITIONS],
        "mixed": [task(Mixed, conditions=pairing) for pairing in PAIRINGS],
        "requests": [task(Requests)],
        "fluency": [task(Fluency)],
        "attribution": [task(Attribution, condition=condition) for condition in CONDITIONS],
        "recall": [task(Recall)],
        "reworded": [task(Reworded, condition=condition) for condition in CONDITIONS],
        "restyled": [task(Restyled, condition=condition) for condition in CONDITIONS],
    }
    assert {
        name: fingerprint([t.config.metadata for t in own]) for name, own in tasks.items()
    } == FROZEN


def test_a_group_has_the_version_of_its_dialogues():
    """lm-eval prints it beside the group's mean, which is no more comparable than its tasks."""
    texts = [path.read_text("utf-8") for path in (STIMULI.parent / "configs").rglob("*.yaml")]
    versions = [re.findall(r"version: (\d+)", text) for text in texts if text.startswith("group:")]
    assert {tuple(x) for x in versions} == {(str(Implicit.VERSION),)}
