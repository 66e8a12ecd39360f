"""Two real processes, adapters, and a model spread by `parallelize`."""

import json
import socket
import subprocess
import sys
from collections import Counter
from pathlib import Path

import peft
import pytest
import torch

from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.directions import Directions, save_directions
from tests import evaluating, tiny
from tests.harness.test_same_as_hf import answers


@pytest.mark.slow
def test_two_ranks_halve_the_documents_and_give_the_same_numbers(tmp_path, quick_lm_eval):
    model = tiny.saved(tmp_path / "model")
    arguments = (
        f"pretrained={model},device=cpu,intervention=ablate,source=dim,target=child,resume=false"
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = ["env", "CUDA_VISIBLE_DEVICES=", sys.executable, "-m", "torch.distributed.run"]
    launcher += ["--nproc_per_node=2", "--master_addr=127.0.0.1", f"--master_port={port}"]
    command = [*launcher, "-m", "tests.evaluating", tmp_path, arguments]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, timeout=600)

    def noted(name):
        return [Counter((tmp_path / f"{name}-{rank}").read_text().split()) for rank in (0, 1)]

    assert noted("documents") == [dict.fromkeys(evaluating.TASKS, evaluating.LIMIT // 2)] * 2
    assert [own["unedited"] > 0 for own in noted("passes")] == [True, False]
    split, single = (
        json.loads((tmp_path / "results.json").read_text()),
        evaluating.results(arguments),
    )
    assert split["setting"] == single["setting"]
    assert split["metrics"] == pytest.approx(single["metrics"], abs=1e-4)
    assert split["answers"].keys() == single["answers"].keys()


@pytest.fixture
def edit(tmp_path):
    save_directions(Directions(tiny.vectors()), path := tmp_path / "d.safetensors")
    return {"intervention": "ablate", "direction": path, "alpha": 3, "site": "resid_mid"}


def assert_alike(first, second):
    (values, *exact), (other_values, *other_exact) = answers(first), answers(second)
    assert values == pytest.approx(other_values, abs=1e-3) and exact == other_exact


@pytest.mark.parametrize("backend", ["default", "transformer_lens"])
def test_an_adapter_under_an_edit_equals_its_merged_model(edit, tmp_path, backend):
    base = tiny.saved(tmp_path / "base")
    config = peft.LoraConfig(target_modules=["q_proj", "up_proj"], init_lora_weights=False)
    (adapted := peft.get_peft_model(tiny.model(), config)).save_pretrained(tmp_path / "lora")
    lm = HookedHF(base, peft=str(tmp_path / "lora"), backend=backend, **edit)
    assert_alike(lm, tiny.hooked(adapted.merge_and_unload(), **edit))
    plain = HookedHF(base, **edit)
    assert lm.model_fingerprint != plain.model_fingerprint and answers(lm) != answers(plain)


def test_each_active_adapter_is_another_model():
    config = peft.LoraConfig(target_modules=["q_proj"], init_lora_weights=False)
    (model := peft.get_peft_model(tiny.model(), config)).add_adapter("other", config)
    found = [tiny.hooked(model).model_fingerprint]
    with model.disable_adapter():
        found.append(tiny.hooked(model).model_fingerprint)
    model.set_adapter("other")
    assert len({*found, tiny.hooked(model).model_fingerprint}) == 3


def test_parallelize_under_an_edit(edit, tmp_path):
    """Without a GPU, the second place is the disk."""
    folder, room = tiny.saved(tmp_path / "model"), {"max_cpu_memory": 250_000}
    room = {} if torch.cuda.is_available() else room | {"offload_folder": str(tmp_path / "disk")}
    lm = HookedHF(folder, parallelize=True, **room, **edit)
    assert not room or set(lm.model.hf_device_map.values()) == {"cpu", "disk"}
    assert_alike(lm, HookedHF(folder, **edit))
