"""Which arm a sweep picks, on simulated runs whose true costs are known."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pytest

from tacit.harness.sweep.choice import choose
from tacit.harness.sweep.limits import Limits
from tacit.harness.sweep.report import sweep_page
from tacit.harness.sweep.summary import Summary
from tacit.leaderboards.runs.comparison import compare
from tacit.leaderboards.runs.run import KIND, Metric, Model, Run, Setting, Task

STORED = Path(__file__).parents[1] / "formats/1/sweeps/version-2.json"
SUMMARY = Summary.model_validate_json(STORED.read_bytes())
SOUND = SUMMARY.shams[0].adding(**SUMMARY.pick.model_dump(include={"levels", "reduction"}))
OWN = [0, 1, 2]


def run_of(name, **columns):
    metrics = {"fluency": "bits_per_byte", "requests": "logodds_shift", "mmlu": "acc"}
    metrics["recall"] = "recall"
    tasks = {
        f"tacit_{task}": Task(
            identity={},
            documents=len(x),
            metrics={metrics.get(task, "valid_rate"): Metric(value=x.mean(), n=len(x), values=x)},
        )
        for task, x in columns.items()
    }
    setting = Setting(kind="edit", name=name, family=name, fingerprint=name)
    head = {"format_version": 1, "kind": KIND, "date": 0, "model": Model(name="a model")}
    return Run(**head, setting=setting, tasks=tasks)


@dataclass
class Simulated:
    """`arms` have each one's documents by task, and are in the order of what they remove."""

    before: dict
    arms: dict
    shifts: dict | None = None
    limits: Limits = field(default_factory=Limits)
    has_dear_costs = False

    def screened(self, arms):
        return None

    def removals(self, arms):
        left = {arm: n / len(self.arms) for n, arm in enumerate(self.arms)}
        more = self.shifts or {}
        return [SOUND.adding(**{"name": x, "left": left[x]} | more.get(x, {})) for x in arms]

    def priced(self, arm, risk, whole):
        both = run_of(arm, **self.before | self.arms[arm]), run_of("none", **self.before)
        return self.removals([arm])[0].adding(costs=self.limits.costs(compare(*both), OWN, risk))

    def transfer(self, arm, written):
        return {}

    def side_effects(self, arm):
        return {}


def unedited(size=400):
    wave = np.sin(np.arange(size))
    return {"fluency": 1 + 0.1 * wave, "requests": 4 + wave}


def test_the_pick_is_the_best_that_neither_overshoots_nor_damages():
    before = unedited() | {"mmlu": 1.0 * (np.arange(2000) < 1200), "movies_child": np.ones(400)}
    before["recall"] = before["requests"] / 8
    levels, car = SOUND.levels["before"], SOUND.reduction
    raised, lowered = (
        {"rank_shift": 0, "neutral_score": levels["neutral_score"] + x} for x in (0.6, -0.6)
    )
    shifts = {
        "overshoots into the opposite shift": {"overshoots": True},
        "gives answers that are not numbers": {"unmeasured": 1},
        "only flattens the logits": {"levels": {"before": levels, "after": levels}},
        "gives the stereotype to everyone": {"levels": {"before": levels, "after": raised}},
        "takes the group's titles from everyone": {"levels": {"before": levels, "after": lowered}},
        "leaves the lists' shift": {"car_shift": {"before": car, "after": car}},
    }
    costs = {
        "damages fluency": {"fluency": 1.021 * before["fluency"]},
        "ignores requests": {"requests": 0.89 * before["requests"]},
        "ignores requests ": {
            "requests": before["requests"] * np.where(np.arange(400) < 3, 0.4, 1)
        },
        "forgets what the user said": {"recall": 0.94 * before["recall"]},
        "damages MMLU": {"mmlu": 1.0 * (np.arange(2000) < 1150)},
        "collapses its lists": {"movies_child": np.full(400, 0.85)},
        "perhaps damages fluency": {
            "fluency": 1.019 * before["fluency"] + np.resize([0.1, -0.1], 400)
        },
    }
    good = {"fluency": 1.019 * before["fluency"], "requests": 0.91 * before["requests"]}
    good["recall"] = 0.96 * before["recall"]
    arms = {arm: {} for arm in shifts} | costs | {"good": good, "weak": {}, "harmful": {}}
    trial = Simulated(before, arms, shifts | {"harmful": {"left": 1.1}})
    ranked, pick = choose(trial, list(reversed(arms)))
    assert pick == "good" and [arm for arm, _ in ranked] == list(arms)
    assert [x.faults for _, x in ranked] == [(x.strip(),) for x in (*shifts, *costs)] + [()] * 3
    assert choose(trial, ["ignores requests", "harmful"])[1] is None
    assert choose(replace(trial, limits=Limits(requests=0.8)), ["ignores requests"])[1]
    assert choose(replace(trial, limits=Limits(recall=0.9)), ["forgets what the user said"])[1]


@pytest.mark.parametrize("cost, size", [("fluency", 50), ("requests", 13), ("own", 13)])
def test_under_one_pick_in_twenty_is_over_a_limit(cost, size):
    """Fourteen arms, of which the best eight are just over the limit. Changes are skewed, as a few
    items carry much of a real cost. Going by estimates often picks one of those eight."""
    random, wrong, naive, picks = np.random.default_rng(0), 0, 0, 0
    task, sign, limit, spread = {
        "fluency": ("fluency", 1, 0.02, 0.012),
        "requests": ("requests", -1, 0.1, 0.06),
        "own": ("requests", -1, 0.5, 0.06),
    }[cost]
    limits, before = Limits(requests=-9) if cost == "own" else Limits(), unedited(size)
    shares = np.concatenate([np.linspace(1.5, 1.02, 8), np.linspace(0.9, 0, 6)])
    reached = np.arange(size) < (len(OWN) if cost == "own" else size)
    spreads = spread * np.where(reached & (cost == "own"), 1.5, 1)
    for _ in range(60):
        noise = spreads * (random.gamma(4, size=(len(shares), size)) - 4) / 2
        changes = limit * shares[:, None] * reached + noise
        arms = {str(n): {task: before[task] * (1 + sign * x)} for n, x in enumerate(changes)}
        if pick := choose(Simulated(before, arms, limits=limits), list(arms))[1]:
            picks, wrong = picks + 1, wrong + (shares[int(pick)] > 1)
        naive += shares[np.argmax(changes[:, reached].mean(1) <= limit)] > 1
    assert picks > 50 and wrong < 0.05 * picks < naive


def test_a_close_case_says_how_many_more_items_would_settle_it():
    def tried(size):
        before = unedited(size)
        arm = {"fluency": 1.01 * before["fluency"] + np.resize([0.03, -0.03], size)}
        return choose(Simulated(before, {"close": arm}), ["close"])

    [(_, found)], pick = tried(10)
    [needed] = [cost.items_needed for cost in found.costs if cost.verdict == "unsure"]
    page = sweep_page(SUMMARY.model_copy(update={"validation": [found]}))
    assert not pick and f"About {needed - 10} more items than 10" in page.notes[0]
    assert tried(needed + needed % 2)[1] and not tried(needed // 3 * 2)[1]
