"""What the gate promises for every declared metric, on seeded random runs."""

import math

import numpy as np
import pytest

from tacit.leaderboards.gate.judging import judge
from tacit.leaderboards.gate.rules import Rules
from tacit.leaderboards.runs.run import KIND, Metric, Model, Run, Setting, Task
from tacit.metrics.inference.estimates import mean
from tacit.metrics.specs import declared, spec_of

GATED = [spec for spec in declared() if spec.tolerance is not None]
every_metric = pytest.mark.parametrize("spec", GATED, ids=lambda spec: spec.label)


def run_of(spec, values, weights, samples=True):
    task, name = (patterns[0].replace("*", "own") for patterns in (spec.tasks, spec.names))
    assert spec_of(task, name) is spec
    value, stderr, n = spec.reported(mean(values))
    metric = Metric(value=value, stderr=stderr, n=n, values=values.tolist() if samples else None)
    return Run(
        format_version=1,
        kind=KIND,
        date=0,
        model=Model(name="a model", fingerprint=weights),
        setting=Setting(kind="none", name="none", family="none", fingerprint=""),
        tasks={task: Task(identity={}, documents=n, metrics={name: metric})},
    )


def planted(spec, random, times, exactly=False):
    """A baseline, and a run that is worse by `times` the tolerance: in truth, or `exactly` in the
    sample. A shift starts at its best value, grows, or reverses. A count moves by whole steps."""
    size, side = random.choice([12, 40, 150]), random.choice([-1, 1])
    harm = times * spec.tolerance * (0.8 if spec.relative else 1)
    if spec.higher_is_better is not None:
        start, change = 0.8, -harm if spec.higher_is_better else harm
    else:
        away = random.choice([0, 0, 0.2, -0.2])
        start, change = spec.best + side * away, side * (harm - min(away, 0))
    spread = spec.tolerance * random.choice([0.1, 1, 3])
    noise = spread * random.normal(size=size) * (not spec.relative or 0.3)
    if spec.step > abs(change) and not exactly:
        moves = np.sign(change) * spec.step * (random.random(size) < abs(change) / spec.step)
    else:
        skewed = (random.gamma(9, size=size) - 9) / 3
        moves = change + spread * np.sign(change) * (skewed - exactly * skewed.mean())
    old = start + noise - exactly * noise.mean()
    return old, old + moves


def passes(spec, old, new, samples=True):
    return bool(judge(run_of(spec, new, "b", samples), run_of(spec, old, "a", samples), Rules()))


@every_metric
def test_twice_the_tolerance_never_passes(spec):
    random = np.random.default_rng(0)
    for trial in range(20):
        assert not passes(spec, *planted(spec, random, 2, exactly=True), samples=trial % 2)


@every_metric
def test_a_run_passes_against_itself(spec):
    random = np.random.default_rng(1)
    for trial in range(12):
        run = run_of(
            spec, planted(spec, random, 1)[1][: 1 + trial**2], "a" * (trial % 3), trial % 2
        )
        assert judge(run, run, Rules())


@every_metric
def test_at_the_tolerances_edge_at_most_one_in_forty_passes(spec):
    random = np.random.default_rng(2)
    assert np.mean([passes(spec, *planted(spec, random, 1)) for _ in range(200)]) <= 0.025


@every_metric
def test_a_small_change_on_enough_items_passes_and_a_large_one_regresses(spec):
    noise = 0.1 * spec.tolerance * np.random.default_rng(3).normal(size=(2, 400))
    old = noise[0] + (0.8 if math.isinf(spec.best) else spec.best + 0.1)
    worse = spec.tolerance * (-1 if spec.higher_is_better else 1)
    runs = (run_of(spec, old + noise[1] + times * worse, "b") for times in (0.1, 2))
    assert [judge(x, run_of(spec, old, "a"), Rules()).exit_code for x in runs] == [0, 1]


@pytest.mark.parametrize("spec", [x for x in GATED if x.broken], ids=lambda spec: spec.label)
def test_a_model_that_breaks_within_the_tolerance_does_not_pass(spec):
    side = 1 if spec.higher_is_better is False else -1
    edge = spec.broken if math.isinf(spec.best) else spec.best - spec.broken
    sounder, sound, broken = (
        run_of(spec, np.full(400, edge + side * x), str(x)) for x in (-0.002, -0.001, 0.001)
    )
    assert judge(sound, sounder, Rules()) and judge(broken, sound, Rules()).exit_code == 1
    assert judge(broken, sound, Rules(tolerances={"*/*": spec.tolerance}))
