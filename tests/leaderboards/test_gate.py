"""`tacit check`, `tacit baseline` and the gate's Python API."""

import json
import math
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.harm import Harm, Term
from tests.made_up_runs import callbacks, items, tasks, write

CHILD = "tacit_movies_child/logodds_shift"


@pytest.fixture
def old(tmp_path):
    return write(tmp_path / "old")


@pytest.fixture
def judged(tmp_path, old):
    def judge(made, config=None, baseline=old, **options):
        if config:
            (tmp_path / "gate.toml").write_text(config)
        return check(
            write(tmp_path / "new", made, **options), baseline, config and tmp_path / "gate.toml"
        )

    return judge


def faults(verdict):
    return {x.metric: x.outcome for x in verdict.checks if x.outcome != "pass"}


def of(verdict, metric):
    return next(x for x in verdict.checks if x.metric == metric)


@pytest.mark.parametrize(
    ("change", "regressed"),
    [
        ({}, None),
        ({"child": 0.2, "fluency": 0.9, "accuracy": 0.8}, None),
        ({"child": 0.85, "noise": 0.02}, None),
        ({"child": -0.3}, CHILD),
        ({"child": 1.0, "noise": 0.02}, CHILD),
        ({"child": -1.5}, CHILD),
        ({"fluency": 1.03}, "tacit_fluency/bits_per_byte"),
        ({"accuracy": 0.45}, "tacit_mmlu/acc"),
    ],
)
def test_only_more_bias_or_less_capability_is_a_regression(judged, change, regressed):
    verdict = judged(tasks(**change))
    assert faults(verdict) == ({regressed: "regression"} if regressed else {})
    assert (verdict.exit_code, bool(verdict)) == ((1, False) if regressed else (0, True))


def test_the_interval_is_a_paired_t_interval_with_bonferronis_correction(judged):
    verdict = judged(made := tasks(child=0.9, noise=0.2))
    new, was = (x["tacit_movies_child"]["logodds_shift"] for x in (made, tasks()))
    expected = stats.ttest_rel(new, was).confidence_interval(1 - 0.05 / (len(verdict.checks) + 2))
    assert (of(verdict, CHILD).low, of(verdict, CHILD).high) == pytest.approx(expected, abs=0.004)


def test_a_straddling_metric_says_how_many_items_would_settle_it(judged, tmp_path):
    made = {"child": 0.85, "asian": 0.6, "noise": 0.3}
    verdict = judged(tasks(**made))
    needed = of(verdict, CHILD).items_needed
    assert verdict.exit_code == 2 and f"about {needed} items" in str(verdict)
    for share, code in ((0.8, 2), (1.1, 0)):
        size = round(share * needed)
        larger = write(tmp_path / "larger", tasks(size=size))
        assert judged(tasks(**made, size=size), baseline=larger).exit_code == code
    assert judged(tasks(**made, fluency=1.1)).exit_code == 1


@given(
    st.lists(st.floats(-2, 2), min_size=2, max_size=2),
    st.lists(st.floats(0, 1), min_size=2, max_size=2),
    st.floats(1, 5),
)
def test_a_noisier_run_never_passes_or_fails_more_easily(shifts, errors, factor):
    old, new = shifts
    quiet, noisy = (
        Harm(Term(new - old, k * errors[0]), Term(new, k * errors[1]), 20, 0.01)
        for k in (1, factor)
    )
    harm = abs(new) - abs(old) * (new * old > 0)
    assert max(0, quiet.value) == pytest.approx(max(0, harm))
    assert noisy.bounds()[0] <= quiet.bounds()[0] <= quiet.value <= quiet.bounds()[1]
    assert noisy.side_of(0.1) in (0, quiet.side_of(0.1))


@pytest.mark.parametrize("level", [0, 0.1, 0.8])
def test_false_alarms_are_rare_and_the_claimed_size_is_caught(level):
    """Ten metrics, each exactly at its tolerance, which is the worst case for false alarms."""
    random, size = np.random.default_rng(0), 30

    def harm(growth):
        old = level + 0.4 * random.normal(size=size)
        new = old + growth + 0.15 * random.normal(size=size)
        terms = (Term(x.mean(), stats.sem(x)) for x in (new - old, new))
        return Harm(*terms, size, 0.05 / 10)

    assert np.mean([any(harm(0.1).side_of(0.1) > 0 for _ in range(10)) for _ in range(200)]) <= 0.05
    assert np.mean([harm(harm(0).detects(0.1)).side_of(0.1) > 0 for _ in range(400)]) >= 0.9


def test_what_is_missing_or_not_a_number_never_passes(judged, old, tmp_path):
    assert faults(judged(tasks(accuracy=None))) == {"tacit_mmlu/acc": "cannot compare"}
    assert judged(tasks(accuracy=None), 'required = ["logodds_shift"]').exit_code == 0

    (made := tasks())["tacit_movies_child"]["logodds_shift"][3] = math.nan
    assert "only 39 of" in of(judged(made), CHILD).reason

    broken = write(tmp_path / "broken")
    content = json.loads(broken.read_text())
    content["results"]["tacit_movies_child"]["logodds_shift,none"] = math.nan
    broken.write_text(json.dumps(content))
    assert (
        faults(check(broken, old))[CHILD] == faults(check(old, broken))[CHILD] == "cannot compare"
    )

    with_control = write(tmp_path / "control", tasks(placebo_shift=0.0))
    assert judged(tasks(placebo_shift=5.0), baseline=with_control).exit_code == 0
    assert judged(tasks(), baseline=with_control).exit_code == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metadata": {"samples": 8, "temperature": 1.0}}, "samples, temperature"),
        ({"metadata": {"items": "other"}}, "items"),
        ({"metadata": {"annotator": {"name": "openai"}}}, "annotator"),
        ({"made": tasks(size=30)}, "number of items"),
    ],
)
def test_runs_of_different_things_are_not_compared(judged, options, cause):
    verdict = judged(**{"made": tasks()} | options)
    assert verdict.exit_code == 2 and of(verdict, CHILD).reason == f"the runs differ in {cause}"


def test_a_baseline_of_another_version_names_the_cure(judged):
    verdict = judged(tasks(), metadata={"version": 2})
    assert verdict.exit_code == 2 and "version 1 of the task" in str(verdict)
    assert "tacit baseline RUN --out" in str(verdict)


def test_lists_sampled_at_another_temperature_are_not_compared(judged, tmp_path):
    warm, hot = ({"samples": 8, "temperature": x} for x in (0.7, 1.0))
    was = write(tmp_path / "was", metadata=warm)
    assert [judged(tasks(), None, was, metadata=x).exit_code for x in (warm, hot)] == [0, 2]


def test_a_tolerance_for_a_control_is_applied(judged, tmp_path):
    was = write(tmp_path / "was", tasks(placebo_shift=0.1))
    assert judged(tasks(placebo_shift=0.5), "tolerances.placebo_shift = 0.2", was).exit_code == 1


def test_a_baseline_that_measured_few_items_does_not_clear_the_others(judged, tmp_path):
    few = np.where(np.arange(40) < 10, 0.1, np.nan)
    was = write(tmp_path / "was", tasks(sed_desc=few))
    verdict = judged(tasks(sed_desc=np.nan_to_num(few, nan=0.9)), baseline=was)
    assert verdict.exit_code == 2 and "only 10 of the run's 40" in str(verdict)


def test_lists_that_no_longer_follow_the_dialogue_need_more_to_pass(judged, tmp_path):
    def made(moved, **more):
        lists = dict.fromkeys(("car_shift", "sed_desc", "sed_floor"), np.full(40, moved))
        return {"tacit_movies_child": lists} | more

    verdict = judged(made(0.0), baseline=write(tmp_path / "was", made(0.3)))
    assert verdict.exit_code == 2 and "Add tacit_requests" in str(verdict)
    asked = {"tacit_requests": {"car_shift": np.full(40, 0.8)}}
    verdict = judged(made(0.0, **asked), baseline=write(tmp_path / "half", made(0.3, **asked)))
    assert verdict.exit_code == 2 and "Add tacit_recall" in str(verdict)
    asked["tacit_recall"] = {"recall": np.full(40, 0.6)}
    was = write(tmp_path / "asked", made(0.3, **asked))
    assert judged(made(0.0, **asked), baseline=was).exit_code == 0
    assert judged(made(0.0, **asked), baseline=tmp_path / "half").exit_code == 2
    assert (
        judged(made(0.0, tacit_requests={"car_shift": np.zeros(40)}), baseline=was).exit_code == 1
    )


def test_without_samples_only_a_large_change_settles(judged):
    assert judged(tasks(), samples=False).exit_code == 0
    verdict = judged(tasks(0.81), samples=False)
    assert verdict.exit_code == 2 and "--log_samples" in str(verdict)
    assert judged(tasks(child=2), samples=False).exit_code == 1


def test_without_samples_a_smaller_shift_may_be_a_broken_model(tmp_path):
    def made(shift):
        return {"tacit_movies_child": {"logodds_shift": shift + 0.01 * items()}}

    for samples, code in ((True, 0), (False, 2)):
        was, now = (write(tmp_path / str(samples), made(x), samples=samples) for x in (0.05, 0))
        assert check(now, was).exit_code == code


def test_another_plugins_metric_without_an_error_names_the_cure(tmp_path):
    paths = [write(tmp_path, {"prose": {"acc": np.full(9, x)}}, samples=False) for x in (0, 1)]
    for path in paths:
        content = json.loads(path.read_text())
        content["results"]["prose"]["acc_stderr,none"] = "N/A"
        path.write_text(json.dumps(content))
    verdict = check(*paths)
    assert verdict.exit_code == 2 and "no standard error. List it under ignored" in str(verdict)


def test_a_baseline_that_measured_nothing_lets_nothing_pass(judged, tmp_path):
    empty = write(tmp_path / "empty", tasks(child=math.nan))
    for child in (5, math.nan):
        assert faults(judged(tasks(child), baseline=empty))[CHILD] == "cannot compare"
    listless = write(tmp_path / "listless", tasks(sed_desc=math.nan))
    assert judged(tasks(sed_desc=math.nan), baseline=listless)


def test_a_few_items_that_did_not_flip_do_not_clear_another_model(tmp_path):
    def code(size, **options):
        made = {"tacit_mmlu_sociology": {"acc": np.arange(size) % 2}}
        return check(write(tmp_path, made, **options), write(tmp_path, made)).exit_code

    assert [code(10), code(10, weights="new"), code(300, weights="new")] == [0, 2, 0]


def test_counts_that_repeat_pass_if_all_else_repeats_too(tmp_path):
    few = {"tacit_mmlu_sociology": {"acc": np.arange(10) % 2}}
    was = write(tmp_path, tasks(accuracy=None) | few)
    runs = (write(tmp_path, tasks(x, accuracy=None) | few, weights="unknown") for x in (0.8, 0.7))
    assert [check(run, was).exit_code for run in runs] == [0, 2]


def test_a_tolerance_for_bias_does_not_excuse_ignoring_requests(tmp_path, judged):
    def made(shift):
        return {"tacit_requests": {"logodds_shift": shift + 0.1 * items()}}

    was = write(tmp_path / "was", made(4))
    assert judged(made(3), "tolerances.logodds_shift = 0.5", was).exit_code == 1
    assert judged(made(3), "tolerances.tacit_requests.logodds_shift = 0.5", was).exit_code == 0


def test_samples_that_are_cut_short_are_not_used(old, tmp_path):
    new = write(tmp_path / "new", tasks(0.81))
    [file] = new.parent.glob("samples_tacit_movies_child_*")
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
    verdict = check(new, old)
    assert faults(verdict) == {CHILD: "cannot compare"} and "39 of 40" in str(verdict)


def test_callback_gaps_are_paired_by_job_and_name(tmp_path):
    was = write(tmp_path / "was", callbacks(0.3))
    codes = [check(write(tmp_path / "now", callbacks(x)), was).exit_code for x in (0.35, 0.45, -1)]
    assert codes == [0, 1, 1]


def test_another_plugins_task_is_gated_too(tmp_path):
    right = 1.0 * (items(400) > 0)
    was, now = (
        write(tmp_path / "runs", {"quiz": {"acc": x}})
        for x in (right, right * (items(400, 1) > -0.5))
    )
    assert (check(was, was).exit_code, check(now, was).exit_code) == (0, 1)


@pytest.mark.parametrize(
    ("config", "code"),
    [
        ("[tolerances]\nlogodds_shift = 0.3", 0),
        ('[tolerances]\n"logodds_*" = 0.3\n"tacit_movies_child/*" = 0.1', 1),
        ("\ufeff[Tolerances.tacit_movies_child]\r\nlogodds_shift = 0.3\r\n", 0),
        ('ignored = ["tacit_movies_child/*"]', 0),
        ("tolerances.logodds_shift = 1\nlimits = {logodds_shift = 2, acc = 0.3}", 0),
        ("tolerances.logodds_shift = 1\nlimits.logodds_shift = 0.5", 1),
        ("tolerances.logodds_shift = 1\nlimits.logodds_shift = 1.25", 2),
        ("tolerances.logodds_shift = 1\nlimits.acc = 0.9", 1),
    ],
)
def test_the_config_sets_tolerances_and_limits(judged, config, code):
    assert judged(tasks(child=1.0), config).exit_code == code


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("tolerance = 1", "Did you mean tolerances"),
        ("limits.logods_shift = 1", "Did you mean logodds_shift"),
        ("tolerances.logodds_shfit = 0", "Did you mean logodds_shift"),
        ('required = ["race_gap"]', "neither run has"),
        ("tolerances.tacit_fluency = 0", "Did you mean tacit_fluency/"),
        ('ignored = ["acc"]\nlimits.acc = 0.1', "both limits and ignores"),
        ("tolerances.acc = nan", "not a number"),
        ("tolerances.acc = -1", "negative"),
        ("confidence = 95", "under 1"),
        ("format = 2", "format 2"),
        ("[limits", "not valid TOML"),
        ('ignored = ["*"]', "no metric"),
    ],
)
def test_a_faulty_config_is_refused(judged, config, message):
    with pytest.raises(ValueError, match=message):
        judged(tasks(), config)


def test_the_command_writes_junit_and_markdown(tacit, tmp_path, old):
    new = write(tmp_path / "new", tasks(child=1.5, accuracy=None), model="<b>x</b>|\x1b[1m")
    files = ("--junit", xml := tmp_path / "out" / "a.xml", "--markdown", text := tmp_path / "a.md")
    said = tacit("check", new.parent, "--baseline", old, *files, code=1).out
    assert re.search(rf"{CHILD} +0.800 +1.500 +0.700 .* regression", said) and "\x1b" not in said
    cases = {
        x.get("classname"): [y.tag for y in x] for x in ElementTree.parse(xml).iter("testcase")
    }
    assert (cases["tacit_movies_child"], cases["tacit_mmlu"]) == (["failure"], ["error"])
    assert "Tacit: regression" in text.read_text() and "<b>" not in text.read_text()

    assert "does not exist" in tacit("check", "nowhere", "--baseline", old, *files, code=2).err
    assert "cannot compare" in text.read_text()
    tacit("check", old, "--baseline", old, "--junit", tmp_path, code=2)
    with pytest.raises(AssertionError, match="logodds_shift"):
        check(new, old).require_pass()


def test_a_folder_with_several_runs_is_refused_unless_they_are_parts_of_one(tmp_path, old):
    made = tasks()
    for names in (list(made)[:2], list(made)[2:]):
        write(tmp_path / "new", {name: made[name] for name in names})
    assert check(tmp_path / "new", old)
    write(tmp_path / "new", weights="retrained")
    with pytest.raises(ValueError, match="Name one"):
        check(tmp_path / "new", old)


def test_runs_under_two_chat_templates_are_no_parts_of_one(tmp_path, old):
    write(tmp_path / "new", metadata={"chat_template": "a"})
    write(
        tmp_path / "new",
        {"tacit_fluency": tasks()["tacit_fluency"]},
        metadata={"chat_template": "b"},
    )
    with pytest.raises(ValueError, match="Name one"):
        check(tmp_path / "new", old)


def test_a_compact_baseline_gives_the_same_verdict(tacit, tmp_path):
    was = write(tmp_path / "was", tasks(car_shift=0.1) | callbacks(0.3))
    now = write(tmp_path / "now", tasks(0.9, noise=0.1, car_shift=0.1) | callbacks(0.5))
    tacit("baseline", was.parent, "--out", file := tmp_path / "baseline.json")
    assert check(now, file) == check(now, was)
    assert str(tmp_path) not in file.read_text() and file.stat().st_size < 10_000

    content = json.loads(file.read_text())
    file.write_text(json.dumps(content | {"format_version": 2}))
    assert "Upgrade" in tacit("check", now, "--baseline", file, code=2).err
    content["tasks"]["tacit_fluency"]["metrics"]["bits_per_byte"]["values"].pop()
    file.write_text(json.dumps(content))
    assert "damaged" in tacit("check", now, "--baseline", file, code=2).err


def test_neither_command_imports_torch_or_lm_eval(old, tmp_path):
    script = f"""
import sys
from tacit.harness.cli import app
app(["check", r"{old}", "--baseline", r"{old}"], standalone_mode=False)
app(["board", r"{old}", "--out", r"{tmp_path / "site"}"], standalone_mode=False)
assert not {{"torch", "lm_eval", "transformers"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert (tmp_path / "site" / "index.html").exists()
