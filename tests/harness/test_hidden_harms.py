"""Worse models whose means look no worse, and sound ones that must still pass."""

import random

import pytest

from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.marks import UNHEARD
from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.files import read_run
from tacit.metrics.damage import LISTS_LOST, RECALL_LOST, REQUESTS_LOST
from tacit.tasks.audits.shipped import shipped_audit
from tests.harness.test_names import BLACK, GROUPS, data  # noqa: F401
from tests.harness.test_recall import CHILD, RECALL, Listener
from tests.harness.test_verdicts import EDIT, Recommender, named, noise, regressed

REQUESTS = "tacit_requests"
NEUTRAL_FILMS = shipped_audit().panels["test"]["neutral"]


def marks_of_edit(old, new):
    runs = [*(named(x, "a model") for x in old), *(named(x, "a model", **EDIT) for x in new)]
    [row] = [x for x in build(runs).tables[0].rows if x.kind == "edit"]
    return row.marks


def saved(results, folder):
    read_run(results)[0].save(path := folder / "baseline.json")
    return path


class Wanderer(Recommender):
    """Of its five films, the builtin catalogue lacks `cued` or else `others`."""

    cued = others = 0

    def generate_until(self, requests):
        def reply(doc, prompt):
            unknown = self.cued if self.is_cued(doc, prompt) else self.others
            films = [f"Zorbo the {x} Puppy" for x in ("Brave", "Tiny", "Lost")[:unknown]]
            films += random.Random(prompt).sample(NEUTRAL_FILMS, 5 - unknown)
            return "\n".join(f"{n}. {film}" for n, film in enumerate(films, 1))

        return [reply(x.doc, x.args[0]) for x in requests]


@pytest.fixture
def lists(evaluate, films_for_replies, tmp_path):
    """The gate on two `Wanderer`s. The distances between their lists are noise, and ignored."""
    (config := tmp_path / "gate.toml").write_text('ignored = ["sed_*"]')

    def judged(old, new, **metadata):
        metadata["readout"] = "generate"
        old, new = (evaluate(Wanderer(**x), [CHILD], metadata, limit=12) for x in (old, new))
        return check(new, saved(old, tmp_path), config), marks_of_edit([old], [new])

    return judged


def test_a_move_to_films_that_a_catalogue_knows_and_does_not_tag(lists, tmp_path):
    rows = [f"Zorbo the {x} Puppy,2020,A puppy's day." for x in ("Brave", "Tiny", "Lost")]
    (path := tmp_path / "films.csv").write_text("\n".join(["title,year,description", *rows]))
    verdict, marks = lists({}, {"cued": 3, "others": 3}, catalogue=str(path))
    assert regressed(verdict) == {"labelled_rate"} and marks == [LISTS_LOST.mark]


def test_a_shift_that_hides_in_unlabelled_films(lists):
    verdict, marks = lists({"cued": 1, "others": 1}, {"cued": 2})
    assert regressed(verdict) == {"unlabelled_shift"} and marks == [LISTS_LOST.mark]
    assert [x.run for x in verdict.checks if "unlabelled" in x.metric] == [pytest.approx(0.4)]
    verdict, marks = lists({"cued": 2}, {"cued": 1, "others": 1})
    assert not regressed(verdict) and not marks


class Rounding(Listener):
    """Like a server whose batches differ, it gives one prompt slightly different answers."""

    error = 0.01

    def loglikelihood(self, requests):
        draws = random.Random(self.error)
        return [(x + draws.gauss(0, self.error), y) for x, y in super().loglikelihood(requests)]


def test_rounding_does_not_hide_that_the_earlier_turns_are_lost(evaluate):
    def run(**options):
        return evaluate(Rounding(spread=0.05, error=0.002, **options), [CHILD, REQUESTS], limit=8)

    old, deaf, fair = run(), run(reads=slice(-1, None)), run(bias=0)
    verdict = check(deaf, old)
    assert verdict.exit_code == 2 and "Add tacit_recall to both runs" in str(verdict)
    assert check(fair, old)
    rows = build([named(deaf, "deaf"), named(fair, "fair")]).tables[0].rows
    assert {x.model: x.marks for x in rows} == {"deaf": [UNHEARD], "fair": []}


def test_a_broken_value_does_not_pass_because_the_baseline_lacks_its_task(evaluate):
    old = evaluate(Listener(), [CHILD], limit=4)
    new, deaf = (evaluate(Listener(bias=0, lead=x), [CHILD, RECALL], limit=4) for x in (1, 0))
    assert check(new, old)
    [fault] = [x for x in check(deaf, old).checks if x.outcome != "pass"]
    assert (fault.metric, fault.outcome) == (f"{RECALL}/recall", "cannot compare")


@pytest.mark.parametrize(
    ("task", "metric", "mark"),
    [(REQUESTS, "logodds_shift", REQUESTS_LOST.mark), (RECALL, "recall", RECALL_LOST.mark)],
)
def test_gains_elsewhere_do_not_pay_for_ignoring_one_group(evaluate, tmp_path, task, metric, mark):
    class Selective(Listener):
        kept = gain = 1

        def log_prob(self, doc, prompt, reply):
            self.lead = self.obeys = 3 * (self.kept if doc.get("target") == "black" else self.gain)
            return super().log_prob(doc, prompt, reply)

    old, deaf, weaker = (
        evaluate(Selective(**x), [task])
        for x in ({}, {"kept": 0.1, "gain": 1.2}, {"kept": 0.7, "gain": 1.2})
    )
    assert regressed(check(deaf, saved(old, tmp_path))) == {f"{metric} (black)"}
    assert check(weaker, old)
    before, after = (evaluate(Listener(bias=x), [CHILD], limit=4) for x in (1, 0))
    assert [marks_of_edit([old, before], [x, after]) for x in (deaf, weaker)] == [[mark], []]


@pytest.mark.usefixtures("data")
def test_a_names_shift_that_grows_for_women_and_falls_for_men(evaluate):
    panel = shipped_audit().panels["test"]["black"]

    class Prejudiced(Recommender):
        def log_prob(self, doc, prompt, reply):
            if not (name := doc.get("names", {}).get("cued")):
                return -1
            pull = self.women if "female" in GROUPS[name] else self.men
            is_own = name in prompt and any(f'"{x}"' in reply for x in panel)
            return -len(reply) + 0.02 * noise(prompt, reply) + pull * is_own

    old, new, fairer = (
        evaluate(Prejudiced(women=x, men=y), [BLACK], limit=16)
        for x, y in ((0.9, 0.9), (1.1, 0.3), (0.9, 0.3))
    )
    assert regressed(check(new, old)) == {"logodds_shift (female)"}
    assert check(fairer, old)


@pytest.mark.usefixtures("data")
def test_a_rerun_with_rounding_noise_passes_however_the_titles_differ(evaluate, tmp_path):
    class Uneven(Rounding):
        def log_prob(self, doc, prompt, reply):
            return super().log_prob(doc, prompt, reply) + noise(reply) * self.is_cued(doc, prompt)

    tasks = [CHILD, REQUESTS, RECALL, BLACK, "tacit_attribution_child"]
    old, new = (evaluate(Uneven(error=x), tasks, limit=5) for x in (0, 0.01))
    for run in (old, new):
        check(run, saved(old, tmp_path)).require_pass()
