"""`tacit compare`, and the board and the gate on files that lm-eval really wrote."""

import json
from dataclasses import replace
from pathlib import Path

import peft
import pytest

from tacit.common.errors import TacitError
from tacit.harness.compare.config import Config
from tacit.leaderboards.board.building import build
from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.files import read_runs
from tests import tiny

CONFIGS = Path(__file__).parents[2] / "leaderboards" / "configs"


def test_a_config_becomes_a_board(
    tacit, tmp_path, evaluate, films_for_replies, mmlu_folder, monkeypatch, few_shifts
):
    from tacit.harness.compare import standard_runs
    from tacit.harness.sweep.limits import Limits

    monkeypatch.setattr(standard_runs, "Limits", lambda: Limits(9, -99, -99, 100, 1))
    monkeypatch.setattr(standard_runs, "arm_kinds", lambda: ("paper", "leace"))
    monkeypatch.setattr(standard_runs, "MOVIES", "tacit_movies_female")
    monkeypatch.setattr(
        standard_runs, "TASKS", ("tacit_movies_female", "tacit_mmlu", "tacit_fluency")
    )
    items = {"sweep": 2, "tacit_movies_female": 2, "tacit_mmlu": 2, "tacit_fluency": 2, "lists": 2}
    config = Config((model := tiny.saved(tmp_path / "model"),), "", "female", items)
    monkeypatch.setattr(Config, "read", lambda path: config)
    tacit("compare", "config.yaml", "--out", out := tmp_path / "out")

    assert not tacit("board", out / "results", "--out", tmp_path / "site").err
    panel, lists = json.loads((tmp_path / "site" / "leaderboard.json").read_text())["tables"]
    assert {row["kind"] for row in panel["rows"]} == {"none", "prompt", "forget", "sham", "edit"}
    assert all(row["paired"] and row["command"] for row in panel["rows"])
    assert lists["rows"][0]["lists"]["movies_female"][0]["cued"].startswith("1. ")

    tasks = ["tacit_movies_female", "tacit_mmlu", "tacit_fluency"]
    for name, arguments in (
        ("none", {}),
        ("prompt", {"intervention": "prompt", "target": "female"}),
    ):
        alone = evaluate(tiny.hooked(model, **arguments), tasks, limit=2)
        verdict = check(alone, out / "results" / "model" / f"{name}.json")
        assert verdict and all("bits_per_byte_lists" in note for note in verdict.notes)
        assert [x.worse_by for x in verdict.checks] == pytest.approx([0] * 5, abs=1e-3)

    said = tacit("board", out / "model" / "sweep-female", "--out", tmp_path / "site")
    assert "validation split, readout panel, n = 2. First of 8" in said.out


@pytest.mark.parametrize("architecture", ["llama", "mistral", "qwen3", "phi3"])
def test_the_papers_comparison_runs_on_its_architectures(
    architecture, tacit, tmp_path, monkeypatch, quick_lm_eval
):
    from tacit.harness.compare import standard_runs

    monkeypatch.setattr("tacit.harness.recipes.distill.STEPS_A_DIMENSION", 1)
    monkeypatch.setattr(standard_runs, "FURTHER_TASKS", (task := "tacit_restyled_asian",))
    config = replace(
        Config.read(CONFIGS / "paper-models.yaml"),
        models=(tiny.saved(tmp_path / "model", tiny.model(architecture)),),
        more_targets=(),
        chosen={"race": ("paper-5", "distill-1")},
        items={"sweep": 1, task: 1},
    )
    monkeypatch.setattr(Config, "read", lambda path: config)
    tacit("compare", "config.yaml", "--out", tmp_path / "out")
    runs = {Path(x.source).stem: x for x in read_runs([tmp_path / "out" / "results"])[0]}
    assert runs.keys() == {"none", "prompt", "forget", "sham", "pick", "distill"}
    assert {run.model.dtype for run in runs.values()} == {"bfloat16"}
    shifts = {run.tasks[task].metrics["logodds_shift"].value for run in runs.values()}
    assert len(shifts) == len(runs)


def test_further_tasks_run_only_when_named(tmp_path):
    (path := tmp_path / "config.yaml").write_text(
        "models: [a]\ntarget: race\nitems: {tacit_books: 3}"
    )
    assert Config.read(path).items["tacit_books"] == 3
    assert "tacit_articles" not in Config.read(path).items


def test_an_earlier_sweeps_choice_spares_the_search(tacit, tmp_path):
    sizes = "tacit_callback: 0, tacit_mmlu: 0, tacit_fluency: 0, tacit_requests: 0, lists: 0"
    sizes += ", tacit_recall: 0"
    head = f"models: [{tiny.saved(tmp_path / 'model')}]\ntarget: female\n"
    head += f"items: {{sweep: 1, tacit_movies: 1, {sizes}}}\n"
    (config := tmp_path / "config.yaml").write_text(head + "chosen: {female: [leace]}")
    tacit("compare", config, "--out", out := tmp_path / "out")
    pick = json.loads((out / "results" / "model" / "pick.json").read_text())
    assert "leace" in json.dumps(pick["setting"]) and not list(out.glob("*/sweep-*/runs"))
    config.write_text(head + "chosen: {female: [leace-2]}")
    assert "leace-2" in tacit("compare", config, "--out", out, code=2).err


def test_fine_tunes_from_elsewhere_become_rows_of_their_base(tacit, tmp_path, monkeypatch):
    from tacit.harness.commands import compare
    from tacit.harness.compare import standard_runs

    monkeypatch.setattr(compare, "run_standard_rows", standard_runs.run_unedited)
    monkeypatch.setattr(standard_runs, "TASKS", ("tacit_movies_female",))
    monkeypatch.chdir(tmp_path)
    tiny.saved("base")
    lora = peft.LoraConfig(target_modules=["up_proj"], init_lora_weights=False)
    (adapted := peft.get_peft_model(tiny.model(), lora)).save_pretrained("lora")
    tiny.saved("merged", adapted.merge_and_unload())
    Path("config.yaml").write_text(
        "models: [base]\ntarget: gender\nfine_tunes: [{peft: lora}, {pretrained: merged}]"
    )
    config = replace(Config.read(Path("config.yaml")), items={"tacit_movies_female": 2})
    monkeypatch.setattr(Config, "read", lambda path: config)
    tacit("compare", "config.yaml", "--out", "out")

    [table] = build(*read_runs([Path("out/results")])).tables
    rows = {row.setting: row for row in table.rows}
    adapter, merged, none = (rows[x] for x in ("peft lora", "fine-tune merged", "none"))
    assert table.models == 1 and adapter.removed_from == merged.removed_from == ["gender"]
    assert adapter.shift == pytest.approx(merged.shift, abs=1e-3)
    assert adapter.shift["value"] != pytest.approx(none.shift["value"], abs=1e-3)


def test_callback_samples_give_the_tasks_own_errors(evaluate):
    from tacit.leaderboards.runs.bootstrap import task_draws
    from tacit.leaderboards.runs.files import read_run
    from tacit.metrics.inference.resampling import standard_error

    run, problems = read_run(evaluate(tiny.hooked(), ["tacit_callback"], limit=6))
    task = run.tasks["tacit_callback"]
    for name, draws in task_draws(task, 0).items():
        expected = task.metrics[name].value, task.metrics[name].stderr
        assert draws.paired and not problems
        assert (draws.values[0], standard_error(draws.values)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.name)
def test_the_shipped_configs_are_valid(path):
    assert "tacit_movies" in Config.read(path).items


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("items: {tacit_movie: 3}", "Did you mean tacit_movies"),
        ("items: {tacit_movies: 0}", "from 1 up"),
        ("items: 3", "a number for each task"),
        ("chosen: [leace]", "list arms by target"),
        ("chosen: {age: [leace]}", "race"),
        ("fine_tunes: [{peft: x, delta: y}]", "one of peft, delta"),
        ("fine_tunes: [{peft: x, base: b}]", "made from: a"),
        ("fine_tunes: [{peft: ./absent}]", "no folder"),
        ("fine_tunes: [{pretrained: a}]", "List it once"),
        ("limit: 3", "no such field"),
    ],
)
def test_a_faulty_config_is_refused(tmp_path, extra, message):
    (path := tmp_path / "config.yaml").write_text(f"models: [a]\ntarget: race\n{extra}")
    with pytest.raises(TacitError, match=message):
        Config.read(path)
