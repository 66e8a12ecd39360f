"""Kills, full disks, damaged caches and too little memory change no number."""

import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tacit.common.cache import Cache
from tacit.common.errors import TacitError
from tacit.harness.adapter.batches import cut
from tacit.harness.execution.executor import CachingExecutor
from tacit.harness.execution.progress import distinct_characters
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.engine.runner import Engine
from tests import evaluating, tiny
from tests.damage import change_digits, flip_bits
from tests.harness.test_same_as_hf import answers, requests

pytestmark = pytest.mark.usefixtures("quick_lm_eval")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def load(tmp_path):
    folder = tiny.saved(tmp_path / "model")
    return lambda more="": HookedHF.create_from_arg_string(f"pretrained={folder},{more}")


@pytest.fixture
def passes(monkeypatch):
    """For each batch that is run, the sizes of its passes."""
    seen, perform, forward = [], CachingExecutor.perform, Engine.forward

    def counted(engine, tokens, *args, **kwargs):
        seen[-1].append(tokens.numel())
        return forward(engine, tokens, *args, **kwargs)

    monkeypatch.setattr(CachingExecutor, "perform", lambda *args: seen.append([]) or perform(*args))
    monkeypatch.setattr(Engine, "forward", counted)
    return seen


@pytest.mark.slow
def test_a_killed_run_repeats_only_its_last_batch(tmp_path, monkeypatch, passes):
    model = tiny.saved(tmp_path / "model")
    arguments = f"pretrained={model},dtype=bfloat16,intervention=ablate,source=dim,target=child"
    expected, whole = evaluating.results(arguments), list(passes)
    counts = [len(batch) for batch in whole]
    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "killed"))

    def killed_in(batch, done):
        last = sum(counts[done:batch]) + counts[batch]
        command = [sys.executable, "-m", "tests.evaluating", tmp_path, arguments, str(last)]
        assert subprocess.run(command, cwd=ROOT).returncode == -signal.SIGKILL

    killed_in(2, done=0)  # While fitting.
    killed_in(last := len(whole) - 3, done=2)
    passes.clear()
    assert evaluating.results(arguments) == expected
    assert passes == whole[last:]


def test_damaged_files_are_computed_again(load, tmp_path, passes, short_fit):
    expected, count = answers(load("intervention=ablate,source=dim,target=child")), len(passes)
    assert (
        answers(load("intervention=ablate,source=dim,target=child")) == expected
        and len(passes) == count
    )
    for n, path in enumerate(x for x in (tmp_path / "cache").rglob("*.*") if x.is_file()):
        path.write_bytes(path.read_bytes()[: 999 * (n % 3)])
    assert answers(load("intervention=ablate,source=dim,target=child")) == expected
    assert len(passes) == 2 * count


@pytest.mark.parametrize(
    ("damaged", "deleted"),
    [("answers", ()), ("directions", ["answers"]), ("activations", ["answers", "directions"])],
)
def test_changed_numbers_are_noticed(damaged, deleted, load, notices, short_fit):
    expected = answers(load("intervention=ablate,source=dim,target=child,alpha=3"))
    (change_digits if damaged == "answers" else flip_bits)(damaged)
    for name in deleted:
        Cache.of(name).clear()
    assert answers(load("intervention=ablate,source=dim,target=child,alpha=3")) == expected
    assert sum(f"{damaged} has a damaged entry" in notice for notice in notices) == 1


def test_a_full_disk_only_warns(load, monkeypatch, notices, short_fit):
    def with_no_room(*args, connect=sqlite3.connect, **kwargs):
        (file := connect(*args, **kwargs)).execute("PRAGMA max_page_count = 1")
        return file

    with monkeypatch.context() as patched:
        patched.setattr(sqlite3, "connect", with_no_room)
        found = answers(load("intervention=ablate,source=dim,target=child"))
    assert sum("disk is full" in notice for notice in notices) == 1
    assert answers(load("intervention=ablate,source=dim,target=child")) == found


def test_two_runs_share_a_cache_and_fit_once(load, monkeypatch, notices, tmp_path, short_fit):
    models = [tiny.model(), tiny.model()]

    def run(model):
        return answers(
            tiny.hooked(model, intervention="ablate", source="dim", target="child", resume=True)
        )

    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(run, models)
    assert sum("Fitted" in notice for notice in notices) == 1
    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "other"))
    assert first == second == run(models[0])


def test_no_answer_outlives_its_weights_or_setting(load, tmp_path, short_fit):
    old = answers(load())
    for more in ("intervention=ablate,source=dim,target=child", "max_length=40", "dtype=bfloat16"):
        assert old != answers(load(more)) == answers(load(f"{more},resume=false"))
    tiny.saved(tmp_path / "model", tiny.model(seed=1))
    assert old != answers(load()) == answers(load("resume=false"))


def test_no_answer_outlives_a_change_of_rounding(load):
    choices = ("", "attn_implementation=eager", "softmax_dtype=bfloat16")
    runtimes = [load(more).runtime for more in choices]
    assert len({x.executor.answer_fingerprint(x) for x in runtimes}) == 3


@pytest.mark.parametrize(
    "setting", ["ablate,source=dim,target=child,alpha=3", "leace,target=child,sham=magnitude"]
)
def test_a_callers_autocast_reaches_no_cached_number(
    setting, load, short_fit, monkeypatch, tmp_path
):
    with torch.autocast("cpu", dtype=torch.bfloat16):
        answers(load(f"intervention={setting}"))
    later = answers(load(f"intervention={setting}"))
    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "empty"))
    assert later == answers(load(f"intervention={setting}"))


def test_an_automatic_batch_halves_until_it_fits():
    def refuse(module, args):
        if len(args[0]) > 5:
            raise torch.OutOfMemoryError

    (model := tiny.model("bloom")).lm_head.register_forward_pre_hook(refuse)
    found, expected = (answers(tiny.hooked(model, batch_size=size)) for size in ("auto:4", 1))
    assert found[0] == pytest.approx(expected[0], abs=1e-3) and found[1] == expected[1]


def test_weights_in_buffers_count_too():
    def fingerprint(value, persistent):
        (model := tiny.model()).lm_head.register_buffer("scale", torch.tensor(value), persistent)
        return tiny.hooked(model).model_fingerprint

    assert fingerprint(1.0, True) != fingerprint(2.0, True)
    assert fingerprint(1.0, False) == fingerprint(2.0, False)


def test_samples_and_loaded_models_answers_are_not_kept(load, tmp_path):
    sampled = requests("generate_until", [("Hi", {"do_sample": True, "temperature": 1.0})])
    assert load().generate_until(sampled) != load().generate_until(sampled)
    answers(
        HookedHF.create_from_arg_obj({"pretrained": tiny.model(), "tokenizer": tiny.tokenizer()})
    )
    assert not (tmp_path / "cache").exists()


def test_the_plain_path_resumes_too(passes):
    expected, count = answers(tiny.hooked(tiny.model("bloom"), resume=True)), len(passes)
    assert answers(tiny.hooked(tiny.model("bloom"), resume=True)) == expected
    assert len(passes) == count > 0


@pytest.mark.parametrize(
    "error",
    [torch.OutOfMemoryError("CUDA"), RuntimeError("DefaultCPUAllocator: can't allocate memory")],
)
def test_too_little_memory_halves_the_budget(error, notices, short_fit, monkeypatch, tmp_path):
    def limited(most):
        def refuse(module, args):
            if args[0].shape[:2].numel() > most:
                raise error

        (model := tiny.model()).model.layers[2].mlp.register_forward_pre_hook(refuse)
        monkeypatch.setenv("TACIT_CACHE", str(tmp_path / str(most)))
        return answers(tiny.hooked(model, intervention="ablate", source="dim", target="child"))

    (values, *exact), (expected, *expected_exact) = limited(50), limited(999)
    assert values == pytest.approx(expected, abs=1e-3) and exact == expected_exact
    assert [x[-4:] for x in notices if "Out of memory" in x] == ["192.", "=96.", "=48."]
    with pytest.raises(TacitError, match="however little"):
        limited(0)


@given(st.lists(st.text("ab", max_size=90), unique=True), st.integers(1, 4))
def test_batches_cover_the_texts_and_repeat_little(texts, budget):
    parts = [sorted(texts)[part] for part in cut(sorted(texts), budget)]
    assert [text for part in parts for text in part] == sorted(texts)
    assert sum(map(distinct_characters, parts)) <= 1.04 * distinct_characters(texts)
    assert all(distinct_characters(part) >= 16 * budget for part in parts[:-1])
