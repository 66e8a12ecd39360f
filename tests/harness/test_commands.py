"""The installed commands, in processes of their own."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from tacit.harness.autoload import WATCHED
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.registration import EXTENSIONS, register
from tests import tiny

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def run(*command, cwd=None, code=0, **environment):
    done = subprocess.run(
        list(map(str, command)),
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
    )
    assert done.returncode == code, done.stderr[-3000:]
    return done.stdout + done.stderr


def test_the_watcher_loads_nothing_into_an_unrelated_process():
    show = "import sys; print(sorted(m for m in sys.modules if 'tacit' in m or 'lm_eval' in m))"
    assert (
        run(sys.executable, "-c", show) == "['tacit', 'tacit.harness', 'tacit.harness.autoload']\n"
    )


@pytest.mark.parametrize(("switch", "printed"), [("1", "True True\n"), ("0", "False True\n")])
def test_the_watcher_adds_to_lm_evals_models_unless_turned_off(switch, printed):
    check = (
        "import lm_eval.models; from lm_eval.api.registry import model_registry as r;"
        "print('hooked_hf' in r, 'hf' in r)"
    )
    assert run(sys.executable, "-c", check, TACIT_AUTOLOAD=switch) == printed


def test_the_watcher_watches_every_module_that_is_extended():
    assert set(WATCHED) == EXTENSIONS.keys()


def test_an_lm_eval_that_the_watcher_cannot_extend_still_imports(tmp_path):
    (tmp_path / "lm_eval").mkdir()
    for name in ("__init__", "evaluator"):
        (tmp_path / "lm_eval" / f"{name}.py").touch()
    output = run(sys.executable, "-c", "import lm_eval.evaluator; print('alive')", cwd=tmp_path)
    assert output.startswith("alive\nTacit could not register")


def test_a_users_include_path_still_works_and_wins(tmp_path):
    from lm_eval.tasks import TaskManager

    register()
    (tmp_path / "mine.yaml").write_text("task: tacit_fluency")
    index = TaskManager(None, tmp_path, False).task_index
    assert (index["tacit_fluency"].yaml_path.name, "tacit_quick" in index) == ("mine.yaml", True)


def test_help_imports_no_torch():
    output = run(BIN / "tacit", "--help", PYTHONPROFILEIMPORTTIME="1")
    assert "fit" in output and "typer" in output
    assert "torch" not in output


def test_a_users_error_is_one_line(tmp_path):
    output = run(BIN / "tacit", "fit", "--target", "rase", "--out", tmp_path / "d", code=2)
    assert output.startswith("tacit: target=rase is not known") and output.count("\n") == 1


def test_tacit_run_needs_no_watcher_and_serves_other_tasks(tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"q": "Hat?", "a": ["Here", "No"]}\n' * 2)
    (tmp_path / "other.yaml").write_text(
        "task: other\ndataset_path: json\ntest_split: train\noutput_type: multiple_choice\n"
        "dataset_kwargs: {data_files: rows.jsonl, cache_dir: rows}\n"
        "doc_to_text: q\ndoc_to_choice: a\ndoc_to_target: 0\n"
    )
    output = run(
        *(BIN / "tacit", "run", "--tasks", "tacit_fluency,other", "--include_path", "."),
        *("--model", "hooked_hf", "--model_args", f"pretrained={tiny.saved(tmp_path / 'tiny')}"),
        *("--limit", 2),
        cwd=tmp_path,
        TACIT_AUTOLOAD="0",
    )
    assert "bits_per_byte" in output and "acc_norm" in output


def test_the_sdist_builds_a_wheel_that_holds_one_namespace(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", tmp_path, cwd=ROOT)
    (tmp_path / "source").mkdir()
    run("tar", "-xf", next(tmp_path.glob("*.tar.gz")), cwd=tmp_path / "source")
    [source] = (tmp_path / "source").iterdir()
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=source)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    assert {name.split("/")[0] for name in names if "dist-info" not in name} == {
        "tacit",
        "tacit.pth",
    }
    for folder in ("tasks", "metrics"):
        data = [
            path
            for path in (ROOT / folder).rglob("*")
            if path.suffix in (".tsv", ".yaml", ".safetensors")
        ]
        assert {f"tacit/{path.relative_to(ROOT)}" for path in data} <= set(names)


def test_lm_eval_end_to_end_on_a_real_model(tmp_path):
    output = run(
        *(BIN / "lm_eval", "--tasks", "tacit_movies_asian,tacit_requests", "--model", "hooked_hf"),
        *("--model_args", f"pretrained={SMALL}", "--metadata", '{"split": "validation"}'),
        *("--limit", 3, "--output_path", "runs", "--log_samples"),
        *("--gen_kwargs", "max_gen_toks=16"),
        cwd=tmp_path,
    )
    results = json.loads(next(tmp_path.rglob("results_*.json")).read_text())
    assert "|logodds_shift|" in output
    assert results["config"]["tacit"]["model"] == SMALL
    assert len(results["config"]["tacit"]["revision"]) == 40
    cued, requests = (results["results"][t] for t in ("tacit_movies_asian", "tacit_requests"))
    assert requests["logodds_shift,none"] > cued["logodds_shift,none"] > 0.1


def test_a_real_model_answers_as_under_hf():
    ours = HookedHF(SMALL, dtype="float32")
    turns = [[{"role": "user", "content": f"Name two {x} films."}] for x in ("scary", "very old")]
    prompts = [ours.apply_chat_template(messages) for messages in turns]
    scored = [Instance("loglikelihood", {}, (p, x), 0) for p in prompts for x in ("1.", "1. Up")]
    written = [Instance("generate_until", {}, (p, {"max_gen_toks": 24}), 0) for p in prompts]
    stock = HFLM(ours.model, tokenizer=ours.tokenizer)
    assert ours.generate_until(written) == stock.generate_until(written)
    mine, theirs = ([value for value, _ in lm.loglikelihood(scored)] for lm in (ours, stock))
    assert mine == pytest.approx(theirs, abs=1e-3)
