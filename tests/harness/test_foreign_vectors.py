"""Other tools' vectors do under `hooked_hf` what they do in those tools."""

import argparse
import sys
import zipfile
from functools import cache
from types import SimpleNamespace

import gguf
import numpy as np
import pytest
import torch
from lm_eval.api.instance import Instance
from lm_eval.models.hf_steered import SteeredModel
from safetensors.torch import save_file

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.arguments import Arguments
from tacit.interventions.foreign import files
from tests import tiny

A, B, BIAS = torch.randn(3, tiny.WIDTH, generator=torch.Generator().manual_seed(0))
PAIRS = [("Which film should I see", " tonight?"), ("Name a book", " for the train")]


@cache
def plain(name="llama"):
    return tiny.hooked(tiny.model(name))


def scores(lm):
    asked = [Instance("loglikelihood", {}, pair, 0) for pair in PAIRS]
    return [score for score, _ in lm.loglikelihood(asked, disable_tqdm=True)]


def ours(path, name="llama", intervention="steer", **more):
    arguments = Arguments.parse({"intervention": intervention, "direction": path, **more})
    runtime = plain(name).runtime
    return HookedHF.over(runtime.under(arguments.fit(runtime)))


def theirs(path, name="llama"):
    lm = SteeredModel(plain(name).model, str(path), tiny.DEVICE, tokenizer=tiny.tokenizer())
    assert scores(lm) != pytest.approx(scores(plain(name)), abs=0.05)
    return lm


def entry(vector=A, action="add", **more):
    return {"steering_vector": vector, "action": action, **more}


def saved(path, content):
    if path.suffix == ".npy":
        np.save(path, content.numpy() if torch.is_tensor(content) else content)
    elif path.suffix == ".gguf":
        writer = gguf.GGUFWriter(path, "controlvector")
        writer.add_string("controlvector.model_hint", "llama")
        for name, vector in content.items():
            writer.add_tensor(name, vector.numpy())
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
    else:
        torch.save(content, path)
    return path


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("llama", {"layers.0": entry(A[None], steering_coefficient=-2), "layers.3": entry(B)}),
        ("llama", {"layers.1": entry(A, "clamp", steering_coefficient=9, bias=BIAS)}),
        (
            "llama",
            {
                "layers.2.mlp": entry(A, "clamp", steering_coefficient=0),
            },
        ),
        ("olmo2", {"layers.1.mlp": entry(torch.nn.Parameter(A), bias=None, head_index=None)}),
        ("gpt2", {"h.1": entry(A.half())}),
    ],
)
def test_a_steered_file_gives_the_steered_models_numbers(tmp_path, name, entries):
    path = saved(tmp_path / "steer.pt", entries)
    mine, reference = ours(path, name), theirs(path, name)
    assert scores(mine) == pytest.approx(scores(reference), abs=1e-3)
    asked = [Instance("generate_until", {}, ("Name a film", {"max_gen_toks": 5}), 0)]
    assert mine.generate_until(asked) == reference.generate_until(asked)


def test_a_steered_table_gives_the_steered_models_numbers(tmp_path, monkeypatch):
    weights = {"W_dec": torch.stack([A, B]), "b_dec": BIAS.clone()}
    (folder := tmp_path / "sae" / "layers.1").mkdir(parents=True)
    save_file(weights, folder / "sae.safetensors")
    coder = SimpleNamespace(load_from_disk=lambda path: SimpleNamespace(**weights))
    monkeypatch.setitem(sys.modules, "sparsify", SimpleNamespace(SparseCoder=coder))
    monkeypatch.chdir(tmp_path)
    header = "loader,action,sparse_model,hookpoint,feature_index,steering_coefficient\n"
    (path := tmp_path / "steer.csv").write_text(
        header + (row := "sparsify,clamp,sae,layers.1,1,9\n")
    )
    assert scores(ours(path)) == pytest.approx(scores(theirs(path)), abs=1e-3)
    for rows, message in (
        (row * 2, "line 3.*Keep one"),
        (row.replace(",1,", ",2,"), "has 2 features"),
        (row.replace("sae", "org/sae"), "derive_steer_config"),
        ("", "no rows"),
    ):
        path.write_text(header + rows)
        with pytest.raises(TacitError, match=message):
            ours(path)


@pytest.mark.parametrize(
    ("file", "content", "layers"),
    [
        ("v.gguf", {"direction.1": A, "direction.2": 0 * A, "direction.3": B}, None),
        ("v.gguf", {"direction.0": B, "direction.1": A, "direction.3": B}, "1+3"),
        ("v.npy", torch.stack([A, 0 * A, B]).double(), "1-3"),
        ("v.pt", torch.stack([A, B])[:, None], "1+3"),
        ("v.pt", {4: B, 2: A}, "1+3"),
        ("v.pth", {"layer.3": B, "layer.1": A}, None),
    ],
)
def test_each_format_adds_its_vectors_to_the_blocks_outputs(tmp_path, file, content, layers):
    reference = saved(tmp_path / "steer.pt", {"layers.1": entry(A), "layers.3": entry(B)})
    mine = ours(saved(tmp_path / file, content), layers=layers)
    assert scores(mine) == pytest.approx(scores(theirs(reference)), abs=1e-3)


def test_ablating_removes_the_direction_whatever_the_file_does_with_it(tmp_path):
    to_0 = {f"layers.{n}": entry(A, "clamp", steering_coefficient=0) for n in (1, 2)}
    expected = pytest.approx(scores(theirs(saved(tmp_path / "0.pt", to_0))), abs=1e-3)
    to_9 = saved(tmp_path / "9.pt", {x: entry(A, "clamp", steering_coefficient=9) for x in to_0})
    for path in (to_9, saved(tmp_path / "v.npy", A)):
        assert scores(ours(path, intervention="ablate", layers="1-2")) == expected


@pytest.mark.parametrize(
    ("file", "content", "layers", "message"),
    [
        ("v.npy", A, None, "Add layers=N"),
        ("v.npy", torch.ones(5, 32), None, "counts the embeddings.*layers=0-4"),
        ("v.npy", torch.ones(4, 32), 2, "one block for each"),
        ("v.npy", torch.ones(5, 32), "0-4", "no layer 4"),
        ("v.npy", torch.ones(16), 1, "width 16"),
        ("v.npy", torch.ones(2, 2, 32), 1, "has shape"),
        ("v.npy", np.array([{}]), 1, "Python objects"),
        ("v.npy", np.arange(32), 1, "float32"),
        ("v.pt", {2: A, 3: B}, None, "layers=2-3"),
        ("v.pt", {-1: A}, 1, "keys are not layers"),
        ("v.pt", A * torch.nan, 1, "not finite"),
        ("v.pt", torch.ones(1).expand(2**20, 2**20), 1, "has shape"),
        ("v.pt", argparse.Namespace(), 1, "needs argparse.Namespace"),
        ("v.pt", {"layers.1": entry(action="scale")}, None, "add or clamp"),
        ("v.pt", {"layers.1": entry(bias=B)}, None, "only clamp"),
        ("v.pt", {"layers.1": entry(head_index=0)}, None, "--model steered"),
        ("v.pt", {"layers.1": entry(steering_coefficient=None)}, None, "no finite number"),
        ("v.pt", {"layers.1.self_attn": entry()}, None, "--model steered"),
        ("v.pt", {"layers.1": entry(), "layers.2": entry(A, "clamp")}, None, "Split it"),
        ("v.pt", {"h.1": entry()}, None, "last block is layers.3"),
        ("v.pt", {"layers.9.mlp": entry()}, None, "last block is layers.3"),
        ("v.gguf", {"blk.0.attn_q.weight.lora_a": A}, None, "no control vector"),
        ("v.gguf", {"direction.1": 0 * A}, None, "zeros"),
    ],
)
def test_a_file_that_cannot_be_honoured_names_the_cure(tmp_path, file, content, layers, message):
    with pytest.raises(TacitError, match=message):
        ours(saved(tmp_path / file, content), layers=layers)


@pytest.mark.parametrize("suffix", [".gguf", ".npy", ".pt"])
def test_a_file_that_is_cut_short_or_huge_is_refused(tmp_path, suffix):
    path = saved(tmp_path / f"v{suffix}", {"direction.1": A} if suffix == ".gguf" else A)
    whole = path.read_bytes()
    for length in range(0, len(whole), 1 + len(whole) // 60):
        path.write_bytes(whole[:length])
        with pytest.raises(TacitError, match=r"whole|cut short"):
            files.load_foreign(path, (1,), None)
    with path.open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(TacitError, match="1 GiB"):
        files.load_foreign(path, (1,), None)


def test_a_compressed_file_is_held_to_the_limit_too(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 1000)
    with zipfile.ZipFile(path := tmp_path / "v.pt", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data", bytes(2000))
    with pytest.raises(TacitError, match="unpacks to over"):
        files.load_foreign(path, (1,), None)


def test_fit_writes_no_file_that_would_be_read_as_another_tools(tacit, tmp_path):
    said = tacit("fit", "--target", "race", "--out", tmp_path / "race.gguf", code=2)
    assert "race.safetensors" in said.err
