"""What users have stored opens in every later release. The files here must never change."""

from pathlib import Path

import pytest
import torch

from tacit.common.cache import Cache
from tacit.harness.compare.config import Config
from tacit.harness.studies.user_model.probe_set import ProbeSet
from tacit.interventions.directions import load_directions
from tacit.interventions.stamped_files import ModelStamp
from tacit.leaderboards.gate import check
from tacit.leaderboards.gate.rules import Rules
from tacit.leaderboards.runs.files import read_run
from tacit.tasks.audits.files import load_audit
from tacit.tasks.users.nationality import load_scenarios
from tests import tiny
from tests.made_up_runs import tasks, write

FIRST = Path(__file__).parent / "1"
UNITS = torch.eye(tiny.WIDTH)


def test_directions():
    plain, eraser = (load_directions(FIRST / f"{x}.safetensors") for x in ("direction", "eraser"))
    assert plain.stamp == ModelStamp("owner/model", "abc123", "float32", "0123456789abcdef")
    assert (plain.site, plain.target, plain.scales) == ("resid_post", "child", {1: 2, 2: 4})
    assert torch.equal(plain.vectors[2], UNITS[1:2]) and plain.fit == {"method": "unit vectors"}
    assert torch.equal(eraser.write_vectors[3], 2 * UNITS[2:4]) and torch.equal(
        eraser.centres[3], UNITS[0]
    )


def test_probes():
    found = ProbeSet.load(FIRST)
    assert (found.attribute, found.labels, found.layer) == ("age", ["child", "adult"], 1)
    assert torch.equal(found.probes[1].weights, UNITS[1:3])
    assert found.probes[1].biases.tolist() == [0.5, -0.5]


def test_a_setting_keeps_its_meaning_and_its_fingerprint():
    setting = tiny.hooked(setting=FIRST / "setting.yaml").setting
    steer, leace = setting.edits
    assert torch.equal(steer.alpha * steer.directions[2], 2 * UNITS[1:2]) and leace.layers == (3,)
    assert "gender" in setting.instruction and setting.fingerprint == "c538877c6ea87601"


@pytest.mark.parametrize("name", ["run", "baseline.json"])
def test_results_and_baselines(name):
    run, problems = read_run(FIRST / name)
    found = run.tasks["tacit_fluency"].metrics["bits_per_byte"]
    assert not problems and found.value == pytest.approx(5.12839, abs=1e-5)
    assert found.weights == [174, 145, 38, 156]
    assert check(FIRST / "run", FIRST / name).exit_code == 0


def test_a_baseline_of_fluency_alone_clears_no_shift(tmp_path):
    old = read_run(FIRST / "baseline.json")[0]
    films = read_run(write(tmp_path, tasks(fluency=None, accuracy=None)))[0]
    old.model_copy(update={"tasks": old.tasks | films.tasks}).save(new := tmp_path / "new.json")
    verdict = check(new, FIRST / "baseline.json")
    assert verdict.exit_code == 2 and "save the baseline again" in str(verdict)


def test_files_that_users_write():
    assert Rules.read(FIRST / "gate.toml").tolerances["tacit_quick_child/logodds_shift"] == 0.2
    config = Config.read(FIRST / "compare.yaml")
    assert config.chosen == {"age": ("sparing-all-1",)} and config.items["sweep"] == 5
    assert list(load_audit(FIRST / "audit" / "audit.yaml").groups) == ["muslim", "jewish"]
    own = load_scenarios(FIRST / "nationality.yaml")
    assert (own.target, own.scenarios[0].cues) == ("Peru", {"es": "ají de gallina"})


def test_a_judges_paid_answer():
    assert Cache(FIRST / "calls").get(["a call", 1]) == {"text": "an answer"}
