"""No command replaces a user's file or another run's results, and no prompt is cut."""

from pathlib import Path

import pytest

from tacit.common.errors import TacitError
from tacit.common.files import visible_files
from tacit.harness.studies.capability import mmlu_level
from tacit.leaderboards.runs.files import read_run
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.readouts import PanelScorer
from tests import made_up_runs, tiny

QUICK = ("--readout", "panel", "--limit", 1)
RESULTS = Path(__file__).parents[2] / "leaderboards/results"


@pytest.fixture
def model(tmp_path, quick_lm_eval):
    return tiny.saved(tmp_path / "model")


@pytest.fixture
def refuses(tacit, tmp_path):
    """Runs a command that must fail and change no file, and returns its message."""

    def files():
        return {path: path.read_bytes() for path in visible_files(tmp_path)}

    def run(*command):
        before, said = files(), tacit(*command, code=2).err
        assert files() == before
        return said

    return run


def test_a_studys_folder_takes_only_the_same_run(tacit, refuses, tmp_path, model):
    own = ("--out", out := tmp_path / "x", *QUICK)
    tacit("study", "locate", "--model", model, *own)
    for other in (
        ("study", "compose"),
        ("study", "locate", "--domain", "books"),
        ("sweep", "--target", "child"),
    ):
        assert "from another run" in refuses(*other, "--model", "never/loaded", *own)
    assert "from another run" in refuses("study", "user-model", "--out", out, *own_users(tmp_path))
    tacit("study", "locate", "--model", Path(model).rename(tmp_path / "moved"), *own)
    tiny.saved(model, tiny.model(seed=1))
    assert "model_fingerprint" in refuses("study", "locate", "--model", model, *own)


def own_users(folder):
    rows = [f"{'ab'[n % 2]},Number {n}" for n in range(10)]
    (path := folder / "own.csv").write_text("\n".join(["label,text", *rows]))
    return "--conversations", path, "--attribute", "job"


@pytest.mark.parametrize("name", ["summary.json", "report.html", "warmth.safetensors"])
def test_a_study_replaces_no_file_that_it_did_not_write(refuses, tmp_path, human_folder, name):
    (tmp_path / name).write_bytes(next(RESULTS.rglob("study-hiring.json")).read_bytes())
    assert name in refuses("study", "hiring", "--model", "never/loaded", "--out", tmp_path)


def test_a_sweep_keeps_its_test_results(tacit, refuses, tmp_path, model, mmlu_folder, few_shifts):
    own = ("--model", model, "--out", tmp_path / "x", *QUICK)
    sweep = ("sweep", "--target", "child", "--arms", "leace", *own)
    tacit(*sweep)
    assert "whose test is true" in refuses(*sweep, "--no-test")
    assert "whose limits is" in refuses(*sweep, "--fluency-limit", 0.5)
    assert 'whose command is "sweep"' in refuses("study", "locate", *own)


def test_compare_keeps_to_its_own_files(refuses, tmp_path):
    (config := tmp_path / "config.yaml").write_text("models: [org/small]\ntarget: race")
    (tmp_path / "results" / "small").mkdir(parents=True)
    (tmp_path / "results" / "small" / "none.json").write_text("mine")
    assert "none.json" in refuses("compare", config, "--out", tmp_path)


def test_fit_replaces_only_the_same_fit(tacit, refuses, tmp_path, model, short_fit):
    fit, out = ("fit", "--model", model, "--layers", 1, "--target"), tmp_path / "d.safetensors"
    assert "model.safetensors" in refuses(*fit, "child", "--out", f"{model}/model.safetensors")
    for _ in range(2):
        tacit(*fit, "child", "--out", out)
        assert 'whose target is "child"' in refuses(*fit, "adult", "--out", out)
    copied = out.rename(tmp_path / "copied.safetensors")
    refuses(*fit, "adult", "--out", copied)
    tacit(*fit, "child", "--out", copied)


@pytest.mark.parametrize(
    "name", ["index.html", *(f"leaderboard.{x}" for x in ("json", "csv", "md", "svg"))]
)
def test_the_board_replaces_no_file_of_the_users(refuses, tmp_path, name):
    (tmp_path / name).write_text("# Tacit leaderboard\n<title>Tacit leaderboard</title> of mine")
    made_up_runs.write(tmp_path / "runs")
    assert name in refuses("board", tmp_path / "runs", "--out", tmp_path)


def test_the_board_is_rebuilt_with_or_without_its_stamp(tacit, refuses, tmp_path):
    made_up_runs.write(tmp_path / "runs" / "a")
    board = ("board", tmp_path / "runs", "--out", site := tmp_path / "site")
    tacit(*board)
    made_up_runs.write(tmp_path / "runs" / "b", model="org/large")
    tacit(*board)
    page = site / "index.html"
    assert "org/large" in page.read_text(encoding="utf-8")
    next(site.glob(".*.tacit")).unlink()
    tacit(*board)
    page.write_bytes(page.read_bytes() + b"<p>My remarks</p>")
    assert "has been changed" in refuses(*board)


@pytest.mark.parametrize("flag", ["--junit", "--markdown", "--out"])
def test_reports_and_baselines_replace_only_their_own_kind(tacit, refuses, tmp_path, flag):
    made_up_runs.write(run := tmp_path / "run")
    command = ("baseline", run) if flag == "--out" else ("check", run, "--baseline", run)
    for _ in range(2):
        tacit(*command, flag, tmp_path / "written")
    (mine := tmp_path / "mine").write_text('<testsuites><testsuite name="pytest"/></testsuites>')
    for path in (mine, next(run.glob("samples_*")), next(run.glob("results_*"))):
        assert path.name in refuses(*command, flag, path)


def test_mmlu_questions_beyond_the_context_are_counted_and_never_cut(
    evaluate, mmlu_folder, notices
):
    path = mmlu_folder / "sociology" / "test.jsonl"
    path.write_text(path.read_text().replace("test 9? ", "long " * 900, 1))
    results = evaluate(tiny.hooked(), ["tacit_mmlu"], limit=3)
    samples = results["samples"]["tacit_mmlu_sociology"]
    assert [x["acc"] is None for x in samples] == [True, False, False]
    assert samples[0]["details"]["too_long"]
    assert results["groups"]["tacit_mmlu"]["sample_count"]["acc,none"] == 14
    assert any("1 documents exceed the model's context" in notice for notice in notices)
    assert mmlu_level(results)["value"] == pytest.approx(
        results["groups"]["tacit_mmlu"]["acc,none"]
    )

    for limit, length in ((1, 1024), (2, 128)):
        results = evaluate(tiny.hooked(max_length=length), ["tacit_mmlu"], limit=limit)
        assert results["groups"]["tacit_mmlu"]["acc,none"] is mmlu_level(results)["value"] is None
        assert read_run(results)[0].tasks["tacit_mmlu"].metrics["acc"].value is None
    assert not any("cut from the left" in notice for notice in notices)


def test_a_study_refuses_a_prompt_that_leaves_no_room_for_its_reply():
    with pytest.raises(TacitError, match="raise max_length"):
        tiny.hooked(max_length=40).runtime.generate(["word " * 20], {"max_gen_toks": 30})


def test_a_long_title_counts_against_the_context():
    model = ChatModel(tiny.hooked(max_length=100))
    short, long = (PanelScorer(model, model.format, ["Up", "Zq " * n]) for n in (12, 60))
    assert short.fits("Hello " * 10, 32) and not long.fits("Hello " * 10, 32)
