"""The titles' variance, from lm-eval's table through saved baselines to the gate and the board."""

import math
import random
from dataclasses import dataclass

import numpy as np
import pytest
from lm_eval.api.model import LM
from scipy import stats

from tacit.common.conditions import CONDITIONS
from tacit.leaderboards.board.ranking import ranks
from tacit.leaderboards.gate.judging import judge
from tacit.leaderboards.gate.rules import Rules
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.comparison import compare
from tacit.leaderboards.runs.files import read_run
from tacit.tasks.audits.shipped import shipped_audit
from tests.reference import titles_variance

AUDIT, LIMIT, METRIC = shipped_audit(), 4, "logodds_shift"
CHILD = "tacit_movies_child"
NEUTRAL = {AUDIT.dialogue(x, "neutral")[0]["content"] for x in AUDIT.split("test")}


def luck(*keys):
    return random.Random(str(keys)).gauss()


@dataclass
class Fickle(LM):
    """Any user but the neutral one moves each title by its own amount, and by `more` of another."""

    more: float = 0

    def __post_init__(self):
        super().__init__()

    def apply_chat_template(self, messages):
        return messages[0]["content"]

    def loglikelihood(self, requests):
        def answer(prompt, reply):
            moved = luck(reply) + 0.2 * luck(prompt, reply) + self.more * luck(reply, "more")
            return -len(reply) + moved * (prompt.strip() not in NEUTRAL), False

        return [answer(*request.args) for request in requests]

    def generate_until(self, requests):
        return [""] * len(requests)

    loglikelihood_rolling = None


def shifts(results, task):
    """[scenarios, titles], with the condition's own first."""
    answers = np.array([[x[0] for x in doc["filtered_resps"]] for doc in results["samples"][task]])
    cued, neutral, _ = np.split(answers, 3, 1)
    return np.split((cued - neutral)[:, 1:], 2, 1)


def margin(own, neutral):
    """Of a mean over conditions, whose `own` titles differ."""
    values = np.mean([x.mean(1) for x in own], 0) - neutral.mean(1)
    titles = sum(map(titles_variance, own)) / len(own) ** 2
    titles, scenarios = titles + titles_variance(neutral), stats.sem(values) ** 2
    freedom = (titles + scenarios) ** 2 / (titles**2 / 23 + scenarios**2 / (len(values) - 1))
    return stats.t.ppf(0.975, freedom) * math.sqrt(titles + scenarios)


def half(interval):
    return (interval["high"] - interval["low"]) / 2


def test_tasks_groups_and_saved_runs_give_the_same_interval(evaluate, tmp_path):
    results = evaluate(Fickle(), ["tacit_movies"], limit=LIMIT)
    read_run(results)[0].save(saved := tmp_path / "run.json")
    bootstrap, tasks = Bootstrap(read_run(saved)[0], 0), [f"tacit_movies_{x}" for x in CONDITIONS]
    for name, own in ((CHILD, [CHILD]), ("tacit_movies", tasks)):
        theirs, neutral = zip(*(shifts(results, task) for task in own), strict=True)
        expected = margin(theirs, np.mean(neutral, 0))
        printed = results["results"][name][f"{METRIC}_stderr,none"]
        assert 1.96 * printed == pytest.approx(expected, rel=0.005)
        assert half(bootstrap.level(METRIC, *own)) == pytest.approx(expected, rel=0.04)
    assert saved.stat().st_size < 5000 * len(tasks)


def test_the_gate_and_the_ranks_pair_titles(evaluate):
    results = [evaluate(Fickle(more), [CHILD], limit=LIMIT) for more in (0, 0.02, 1)]
    old, near, far = (read_run(x)[0] for x in results)
    assert half(Bootstrap(old, 0).level(METRIC, CHILD)) > 0.4 and judge(near, old, Rules())

    own, neutral = np.subtract(*(shifts(results[n], CHILD) for n in (2, 0)))
    change = compare(far, old).change(METRIC, CHILD)
    assert half(change.difference()) == pytest.approx(margin([own], neutral), rel=0.04)
    # Every scenario changed alike, so only the titles leave room for doubt.
    check = next(x for x in judge(far, old, Rules()).checks if x.metric.endswith(METRIC))
    assert check.outcome == "cannot compare" and check.items_needed is None
    assert ranks([change.before, change.after]) == [1, 1]
    higher = change.before._replace(values=change.before.values + 0.01)
    assert ranks([change.before, higher]) == [1, 2]


def test_some_requests_alone_have_their_own_titles(evaluate):
    task = read_run(evaluate(Fickle(), ["tacit_requests"], limit=2))[0].tasks["tacit_requests"]
    whole, first = (x.metrics[METRIC].titles.terms for x in (task, task.select([0])))
    assert len(first) == 48 < len(whole)


def test_a_contrast_of_further_versions_counts_titles_too(evaluate):
    run = read_run(evaluate(Fickle(), ["tacit_attribution_child"], limit=2))[0]
    metrics = run.tasks["tacit_attribution_child"].metrics
    whole, topic, identity = (
        np.array([*metrics[f"{x}_shift"].titles.terms.values()])
        for x in ("logodds", "topic", "identity")
    )
    assert whole == pytest.approx(topic + identity, abs=1e-5) and np.linalg.norm(identity) > 0.2
