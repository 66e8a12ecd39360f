"""Sweeps and studies on a real scheduler and real workers, all on loopback."""

import json
import os
import signal
import sys

import dask
import pytest
from distributed import Client, LocalCluster

from tacit.common.cache import Cache
from tacit.common.errors import TacitError
from tacit.harness.adapter.loading import OF_DEVICE
from tacit.harness.execution import cluster
from tacit.harness.execution.results import ResultCache
from tacit.harness.hooked_hf import HookedHF, load_runtime
from tests import tiny
from tests.harness.test_same_as_hf import answers

pytestmark = pytest.mark.usefixtures("quick_lm_eval")
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture
def client():
    with LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK) as local, Client(local) as own:
        yield own


def on_workers(client, **loading):
    return HookedHF.over(cluster.load_on(client, load_runtime, loading, OF_DEVICE))


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {} if "fingerprint" in path or "vectors" in path else {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {name: x for key, own in items for name, x in leaves(own, f"{path}/{key}").items()}


@pytest.mark.slow
def test_a_sweep_outlives_a_worker(client, tacit, tmp_path, monkeypatch, forbid_work):
    models = [tiny.saved(tmp_path / name, tiny.model(seed=n)) for n, name in enumerate("ab")]
    command = ("sweep", "--arms", "paper", "--readout", "panel", "--limit", 1, "--no-test")
    command += ("--target", "female", "--fluency-limit", -1)
    tacit(*command, "--model", models[1], "--out", tmp_path / "here")

    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "other"))
    forbid_work()
    kept, put, pids = [], ResultCache.put, client.run(os.getpid)

    def killing(cache, batch, answer):
        kept.append(put(cache, batch, answer))
        if len(kept) == 3:
            assert all(client.run(lambda: len(cluster._loaded)).values())
            os.kill(max(pids.values()), signal.SIGKILL)

    monkeypatch.setattr(ResultCache, "put", killing)
    both = ("--model", models[0], "--model", models[1], "--target", "male")
    tacit(*command, *both, "--out", tmp_path / "there", "--scheduler", client.scheduler.address)
    assert max(pids.values()) not in client.run(os.getpid).values()
    assert len(list((tmp_path / "there").glob("[ab]/*male/report.html"))) == 4
    here, there = (
        leaves(json.loads((tmp_path / x / "summary.json").read_text()))
        for x in ("here", "there/b/female")
    )
    assert there == pytest.approx(here, abs=1e-3)


@pytest.mark.slow
def test_other_weights_are_refused_and_no_worker_is_reported(client, tmp_path, monkeypatch):
    lm = on_workers(client, pretrained=tiny.saved(tmp_path))
    expected = answers(tiny.hooked())
    assert answers(lm)[1:] == expected[1:]
    tiny.saved(tmp_path, tiny.model(seed=1))
    client.run(lambda: cluster._loaded.clear())
    Cache.of("answers").clear()
    with pytest.raises(TacitError, match="same weights and versions"):
        answers(lm)
    client.cluster.scale(0)
    monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(cluster.log, "warning", sys.exit)
    with pytest.raises(SystemExit, match="No worker is left"):
        next(cluster._as_completed(client, [client.submit(abs, 1, workers=["tcp://127.0.0.1:1"])]))


@pytest.mark.slow
def test_a_quantized_model_is_the_one_that_the_workers_hold(client, tmp_path):
    """As with FP8 weights, which a CPU unpacks, the command's own copy has other bytes."""
    folder = tiny.saved(tmp_path, tiny.model(intermediate_size=64))
    lm, here = (
        on_workers(client, pretrained=folder, load_in_4bit=True),
        HookedHF(folder, load_in_4bit=True),
    )
    assert type(lm.model.model.layers[0].mlp.up_proj).__name__ == "Linear"
    assert lm.model_fingerprint == here.model_fingerprint != HookedHF(folder).model_fingerprint
    assert answers(lm)[0] == pytest.approx(answers(here)[0], abs=1e-3)


@pytest.mark.parametrize(
    ("queue", "submit", "cancel"), [("slurm", "sbatch", "scancel"), ("sge", "qsub", "qdel")]
)
def test_jobs_are_submitted_and_cancelled(queue, submit, cancel, tmp_path, monkeypatch):
    """The queue's commands are stand-ins that run a job's script here."""
    scripts = {
        submit: 'setsid bash -c "$(cat "$1")" >/dev/null 2>&1 & echo $!',
        cancel: f'touch {tmp_path}/cancelled; kill -9 -"$1"',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    needs = {"cores": 1, "memory": "4GB", "python": sys.executable, "scheduler-options": LOOPBACK}
    needs["worker-extra-args"] = ["--host=127.0.0.1"]
    import dask_jobqueue  # noqa: F401  It loads its defaults.

    config = {f"jobqueue.{queue}.{name}": value for name, value in needs.items()}
    with dask.config.set(config), cluster.connected(f"{queue}:2") as own:
        own.wait_for_workers(2, timeout=120)
        assert len(set(own.run(os.getpid).values()) - {os.getpid()}) == 2
    assert (tmp_path / "cancelled").exists()


@pytest.mark.parametrize("scheduler", ["slurm:2", "slurm:0", "nonsense"])
def test_a_faulty_scheduler_is_named(tacit, tmp_path, scheduler):
    said = tacit("study", "locate", "--out", tmp_path, "--scheduler", scheduler, code=2).err
    assert f"--scheduler {scheduler}" in said and "jobqueue.yaml" in said
