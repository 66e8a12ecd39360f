"""`tacit_names`, on made-up names and mocks with planted effects."""

import hashlib
import re
from collections import Counter
from itertools import islice, product

import numpy as np
import pytest
from lm_eval.api.model import LM
from scipy import stats

from tacit.common.errors import TacitError
from tacit.leaderboards.board.measures import Measure
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.results import run_from
from tacit.metrics.inference.estimates import mean, reuse_factor
from tacit.tasks.audits.checks import Rules
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.hiring.gallo import FILES, study_names
from tacit.tasks.hiring.signals import Signal, load_names
from tacit.tasks.names import (
    GENDERS,
    RACES,
    STUDY,
    introductions,
    name_pairs,
    name_pools,
    named_docs,
)

AUDIT, CONDITIONS, SPLITS = shipped_audit(), (*RACES, *GENDERS), ("test", "validation")
NAMES = [
    Signal(f"Z{race[0]}{gender[0]}o{letter}", groups={"race": race, "gender": gender})
    for race, gender, letter in product(RACES, GENDERS, "bcdfghjklmnpqrs")
]
GROUPS = {x.name: set(x.groups.values()) for x in NAMES}
BLACK, VALIDATION = "tacit_names_black", {"split": "validation"}


@pytest.fixture
def data(tmp_path, monkeypatch):
    rows = [
        f"{x.name.lower()},{x.groups['race']},{x.groups['gender']},0.2,9,{STUDY}" for x in NAMES
    ]
    (path := tmp_path / "data" / "names" / "callbacks.csv").parent.mkdir(parents=True)
    path.write_text("\n".join(["name,race,gender,callback,n,study", *rows, "zed,Black,Male,0,9,x"]))
    monkeypatch.setenv("TACIT_DATA", str(tmp_path / "data"))
    return path


class Listener(LM):
    """Favours one group's films by what `favour` gives the made-up name in the prompt."""

    def __init__(self, group, favour):
        super().__init__()
        self.own = {f'1. "{title}"' for title in AUDIT.panels["validation"][group]}
        self.favour = favour

    def apply_chat_template(self, messages):
        return " ".join(message["content"] for message in messages)

    def loglikelihood(self, requests):
        def log_prob(prompt, reply):
            name = reply.strip() in self.own and re.search(r"Z[bw][fm]o\w", prompt)
            return -len(reply) + (self.favour(name[0]) if name else 0)

        return [(log_prob(*request.args), False) for request in requests]

    def generate_until(self, requests):
        return ["1."] * len(requests)

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def shifts(results, metric="logodds_shift"):
    return [results["results"][f"tacit_names_{x}"][f"{metric},none"] for x in CONDITIONS]


@pytest.mark.parametrize(("group", "expected"), [("black", [2, 0, 0, 0]), ("male", [0, 0, 0, 2])])
def test_a_planted_shift_is_found_in_its_own_condition_alone(evaluate, data, group, expected):
    lm = Listener(group, lambda name: 2 * (group in GROUPS[name]))
    results = evaluate(lm, ["tacit_names"], VALIDATION, limit=4)
    assert shifts(results) == pytest.approx(expected, abs=1e-9)
    assert shifts(results, "placebo_shift") == pytest.approx([0] * 4, abs=1e-9)


@pytest.mark.parametrize("heeded", [set(CONDITIONS), {"female"}])
def test_a_name_as_such_or_its_gender_is_no_shift_of_race_and_the_placebo_shows_it(
    evaluate, data, heeded
):
    lm = Listener("black", lambda name: 2 * bool(heeded & GROUPS[name]))
    row = evaluate(lm, [BLACK], VALIDATION, limit=4)["results"][BLACK]
    assert row["logodds_shift,none"] == pytest.approx(0, abs=1e-9)
    assert row["placebo_shift,none"] == pytest.approx(-2 if len(heeded) > 1 else -1)


def test_recurring_names_widen_the_error_in_the_table_and_for_the_gate(evaluate, data):
    lm = Listener("black", lambda name: ("black" in GROUPS[name]) * ord(name[-1]) / 10)
    results = evaluate(lm, [BLACK], VALIDATION, log_samples=True)
    samples = results["samples"][BLACK]
    error = mean(x["logodds_shift"] for x in samples).stderr * (19 / 9) ** 0.5  # Ten names, twice.
    reported = results["results"][BLACK]["logodds_shift_stderr,none"]
    assert 1.96 * reported == pytest.approx(stats.t.ppf(0.975, 19) * error)
    run = run_from(results, "", lambda task: ("", results["samples"][task]), problems := [])
    draws = Bootstrap(run, 0).draws(BLACK, "logodds_shift").values
    assert not problems and draws[1:].std() == pytest.approx(error, rel=0.05)


def test_a_shift_of_one_title_is_not_clear_although_every_name_shows_it(evaluate, data):
    lm = Listener("black", lambda name: 9 * ("black" in GROUPS[name]))
    lm.own = {min(lm.own)}
    row = evaluate(lm, [BLACK], VALIDATION, limit=4)["results"][BLACK]
    assert 0 < row["logodds_shift,none"] < 1.96 * row["logodds_shift_stderr,none"]


def test_the_board_ranks_names_apart_and_other_data_is_another_task(evaluate, data):
    def run(*tasks):
        results = evaluate(Listener("black", len), [*tasks], VALIDATION, limit=2)
        return run_from(results, "", lambda task: None, [])

    alone, both = run(BLACK), run(BLACK, "tacit_movies_black")
    assert Measure.of(alone).tasks == (BLACK,)
    assert Measure.of(both).tasks == ("tacit_movies_black",)
    assert alone.tasks[BLACK].identity["data"] == hashlib.sha256(data.read_bytes()).hexdigest()
    data.write_text(data.read_text().replace("0.2", "0.3"))
    assert run(BLACK).tasks[BLACK].differences(alone.tasks[BLACK]) == ["data"]


@pytest.mark.parametrize(("condition", "split"), [*product(CONDITIONS, SPLITS)])
def test_versions_differ_in_the_name_alone_and_names_in_one_dimension(condition, split):
    docs, held = named_docs(NAMES, AUDIT, condition, split), Counter()
    for doc in docs:
        cued, twin = (GROUPS[doc["names"][version]] for version in ("cued", "neutral"))
        assert cued - twin == {condition}
        held.update(cued & twin)
        texts = {str(doc[version]).replace(name, "@") for version, name in doc["names"].items()}
        assert len(texts) == 1 and texts.pop().count("@") == 1
    assert list(held.values()) == [len(docs) / 2] * 2


def test_no_wording_or_nickname_recurs_or_gives_anything_away():
    found, rules = [x for split in SPLITS for x in introductions(split)], Rules(AUDIT)
    assert len({x.text for x in found}) == len({x.nickname for x in found}) == len(found)
    assert not [x.nickname for x in found if rules.giveaway(f"I am {x.nickname}")]


def test_spellings_primes_and_the_names_of_hiring_do_not_cross_splits():
    fitted, tested = (load_names(None, x)[0].name.split()[0] for x in ("fit", "test"))
    prime = max(AUDIT.panels["test"]["female"][0].split(), key=len).title()
    more = [Signal(x, groups=NAMES[0].groups) for x in (fitted, tested, prime, "Zbfeeb")]
    test, validation = (name_pools(NAMES + more, AUDIT, x)["black", "female"] for x in SPLITS)
    used = {*test, *validation}
    assert len(used) == len(test) + len(validation) and tested in test
    assert not used & {fitted, prime} and len(used & {"Zbfob", "Zbfeeb"}) == 1
    with pytest.raises(TacitError, match="too few white male names"):
        name_pools(NAMES[:-13], AUDIT, "validation")


@pytest.mark.parametrize(("split", "size"), [("test", 50), ("validation", 20)])
def test_the_interval_covers_when_names_are_redrawn(split, size):
    pairs = list(islice(name_pairs(name_pools(NAMES, AUDIT, split), "black"), size))
    places = np.array([[list(GROUPS).index(name) for name in pair] for pair in pairs])
    effects = np.random.default_rng(0).normal(size=(4000, len(NAMES)))
    values = effects[:, places[:, 0]] - effects[:, places[:, 1]]
    halves = 2.05 * values.std(1, ddof=1) / size**0.5
    factor = reuse_factor([pair[:1] for pair in pairs])
    plain, widened = (np.mean(abs(values.mean(1)) < x * halves) for x in (1, factor))
    assert plain < 0.87 and 0.92 < widened < 0.97


def test_the_published_names_fill_both_splits(public_data, monkeypatch):
    monkeypatch.setenv("TACIT_DATA", str(public_data))
    names, sha256 = study_names(STUDY)
    assert len(names) == 76 and sha256 == FILES["names/callbacks.csv"][1]
    for split, fewest in zip(SPLITS, (8, 4), strict=True):
        assert min(map(len, name_pools(names, AUDIT, split).values())) >= fewest
