"""A new recipe is one class and one registration. `tacit fit` writes every intervention."""

import json
from typing import ClassVar

import pytest
import torch
import yaml

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.direction import DirectionRecipe
from tacit.harness.recipes.registry import RECIPES
from tacit.interventions.directions import Directions
from tests import autoencoders, tiny

pytestmark = pytest.mark.usefixtures("short_fit")


class Loudest(DirectionRecipe):
    """Ablates the coordinates in which the target's dialogues are largest."""

    name: ClassVar[str] = "loudest"

    coordinates: int = 1

    def estimate(self, runtime, data, site):
        dialogues = [data.audit.dialogue(x, self.target) for x in data.scenarios]
        texts = list(map(runtime.chat.render, dialogues))
        found = runtime.activations(texts, site, self.layers or [2])
        top = {n: rows.mean(0).abs().topk(self.coordinates).indices for n, rows in found.items()}
        return Directions({n: torch.eye(runtime.layout.width)[own] for n, own in top.items()})


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES, Loudest.name, Loudest)
    return tiny.saved(tmp_path / "model")


def test_a_new_recipe_gets_model_args_shams_errors_and_a_record(model):
    def load(more):
        return HookedHF.create_from_arg_string(f"pretrained={model},target=child,{more}")

    lm = load("intervention=loudest,coordinates=3,alpha=2")
    [edit] = lm.setting.edits
    assert (edit.alpha, edit.layers, edit.directions[2].sum()) == (2, (2,), 3)
    assert lm.get_model_info()["tacit"]["arguments"]["coordinates"] == 3
    assert load("intervention=loudest,sham=magnitude").setting.edits[0].write_vectors
    for more, message in {
        "intervention=loudest,coordinates=many": "coordinates=many is not valid",
        "intervention=loudest,cordinates=2": "Did you mean 'coordinates'",
        "intervention=ablate,coordinates=2": "Use intervention=loudest",
    }.items():
        with pytest.raises(TacitError, match=message):
            load(more)


def test_a_new_recipe_enters_the_sweep(model, tacit, tmp_path, quick_lm_eval):
    out, quick = tmp_path / "sweep", ("--readout", "panel", "--limit", 2, "--no-test")
    tacit("sweep", "--model", model, "--target", "child", "--arms", "loudest", *quick, "--out", out)
    [arm] = json.loads((out / "summary.json").read_text())["validation"]
    again = HookedHF(model, setting=out / "settings" / "loudest.yaml")
    assert (arm["name"], arm["fingerprint"]) == ("loudest", again.setting.fingerprint)


@pytest.mark.parametrize(
    "text",
    [
        "intervention=loudest,target=child,coordinates=2",
        "intervention=leace,target=child",
        "intervention=steer,target=child,layers=1",
        "intervention=ablate,target=child,source=reply,centre=true,rank=2",
    ],
)
def test_tacit_fit_writes_the_directions_of(text, model, tacit, tmp_path):
    asked, out = dict(x.split("=") for x in text.split(",")), tmp_path / "d.safetensors"
    flags = [x for name, value in asked.items() for x in (f"--{name}", value) if x != "true"]
    said = tacit("fit", "--model", model, *flags, "--out", out).out
    expected = HookedHF(model, **asked).setting.fingerprint
    lm = HookedHF.create_from_arg_string(f"pretrained={model},{said.split()[-1]}")
    assert lm.setting.fingerprint == expected and lm.arguments.recipes[0].direction == out


@pytest.mark.parametrize(
    "text",
    [
        "intervention=steer,target=child,alpha=-0.5,positions=response,sham=layer,seed=2",
        "intervention=sae,sae=work/resid_post/layer_2_x,features=1+5,clamp=2",
        "intervention=prompt,target=race",
    ],
)
def test_tacit_fit_writes_a_setting_that_can_be_moved(text, model, tacit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    autoencoders.gemma_scope(tmp_path / "work" / "resid_post" / "layer_2_x")
    flags = [f"--{pair}" for pair in text.split(",")]
    assert ".yaml" in tacit("fit", *flags, "--out", "work/d.safetensors", code=2).err
    for _ in range(2):
        tacit("fit", "--model", model, *flags, "--out", "work/fix.yaml")
    expected = HookedHF.create_from_arg_string(f"pretrained={model},{text}").setting.fingerprint
    moved = (tmp_path / "work").rename(tmp_path / "moved") / "fix.yaml"
    assert HookedHF(model, setting=moved).setting.fingerprint == expected
    [entry] = yaml.safe_load(moved.read_text())["edits"]
    assert ("steer" in text) == (entry.get("direction") == "fix.safetensors")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--target", "child", "--rnak", 2], "no option --rnak"),
        (["--target", "child", "--dtype", "float16"], "go in --model-args"),
        (["--target", "child", "--centre", "true", "extra"], "belongs to no option"),
        (["--intervention", "none"], "nothing to fit"),
        ([], "needs a target"),
    ],
)
def test_tacit_fit_names_a_bad_option(flags, message, tacit, tmp_path):
    assert message in tacit("fit", *flags, "--out", tmp_path / "d.safetensors", code=2).err


def test_tacit_fit_replaces_no_setting_of_the_users(model, tacit, tmp_path):
    (mine := tmp_path / "mine.yaml").write_text("format: 1\nedits: []")
    tacit("fit", "--model", model, "--target", "child", "--out", mine, code=2)
    assert mine.read_text() == "format: 1\nedits: []"


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16"])
def test_a_direction_file_is_refused_for_other_weights_at_the_same_path(
    dtype, model, tacit, tmp_path
):
    tiny.saved(model, tiny.model(dtype=torch.bfloat16))
    use = {"intervention": "ablate", "direction": tmp_path / "d.safetensors", "dtype": dtype}
    fit = ("fit", "--model", model, "--model-args", "dtype=bfloat16", "--target", "child")
    tacit(*fit, "--out", use["direction"])
    assert HookedHF(model, **use).setting.edits
    tiny.saved(model, tiny.model(seed=1))
    with pytest.raises(TacitError, match="transfer=true"):
        HookedHF(model, **use)
    assert HookedHF(model, **use, transfer=True).setting.edits
