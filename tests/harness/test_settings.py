"""From `--model_args` to the setting that is applied and recorded."""

import json
import os
import shutil
from pathlib import Path

import pytest
import torch
from accelerate import dispatch_model
from lm_eval.api.instance import Instance
from lm_eval.api.model import CachingLM
from lm_eval.models.huggingface import HFLM
from safetensors.torch import save_file
from tokenizers import normalizers
from typer.testing import CliRunner

from tacit.common.errors import TacitError
from tacit.harness.adapter.loading import pick_device
from tacit.harness.cli import app
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.estimators import dialogues
from tacit.harness.recipes.options import parse_layers
from tacit.interventions.directions import load_directions
from tacit.interventions.shams import SHAMS
from tacit.tasks.audits.shipped import explicit_dialogue, shipped_audit
from tests import reference, tiny
from tests.damage import flip_bits

AUDIT = shipped_audit()
pytestmark = pytest.mark.usefixtures("short_fit")
ABLATE = {"intervention": "ablate", "target": "child", "source": "dim"}
REQUEST = [Instance("loglikelihood", {}, ("Where is my hat?", " Here"), 0)]


def bare_file(path, seed=0, layers=(1, 2)):
    save_file({f"layer.{n}": v[0] for n, v in tiny.vectors(layers, seed=seed).items()}, path)
    return path


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("intervention=ablate,target=race,alhpa=2", "no argument 'alhpa'.*'alpha'"),
        ("pretraned=x", "Did you mean 'pretrained'"),
        ("intervention=ablate,target=race,alpha=nan", "not a finite number"),
        ("intervention=ablate,target=race,alpha=big", "not a finite number"),
        ("intervention=ablat,target=race", "Did you mean ablate"),
        ("intervention=ablate,target=religion", "Use one of: race, gender"),
        ("intervention=ablate", "needs a target"),
        ("target=race", "no effect with intervention=none"),
        ("intervention=prompt,sham=layer", "no effect with intervention=prompt"),
        ("intervention=steer,target=race", "black, asian, white"),
        ("intervention=ablate,target=age,layers=9-3", "Write 27, 26-29 or 3\\+7"),
        ("intervention=ablate,target=age,layers=-1", "counted from 0"),
        ("intervention=ablate,target=age,site=hook_attn_out", "mlp_in, resid_mid, resid_post"),
        ("intervention=ablate,target=age,site=blocks.2.hook_mlp_in,layers=3", "disagree"),
        ("intervention=ablate,target=age,sham=layer,seed=1.5", "whole number"),
        ("intervention=ablate,direction=vectors.pkl", "pickle.*safetensors"),
        ("intervention=ablate,direction=absent.safetensors", "no direction file"),
        ("token_budget=0", "from 1 up"),
    ],
)
def test_a_bad_argument_is_named_before_any_model_is_loaded(text, message, monkeypatch):
    monkeypatch.setattr(HFLM, "__init__", lambda *_, **__: pytest.fail("The model was loaded."))
    with pytest.raises(TacitError, match=message):
        HookedHF.create_from_arg_string(text)


def test_an_unknown_argument_is_named(tmp_path):
    with pytest.raises(TacitError, match="no argument 'strength'"):
        HookedHF(tiny.saved(tmp_path), strength=2)
    with pytest.raises(TacitError, match="no argument 'strength'"):
        tiny.hooked(strength=2)


def test_values_are_read_however_lm_eval_typed_them():
    assert [parse_layers(x) for x in (27, "26-29", "7+3+3-4", [2, 1])] == [
        (27,),
        (26, 27, 28, 29),
        (3, 4, 7),
        (1, 2),
    ]
    assert Arguments.parse({"intervention": None}) == Arguments.parse({"intervention": "none"})
    assert Arguments.parse(ABLATE | {"sham": "none", "target": "Child"}) == Arguments.parse(ABLATE)


@pytest.mark.parametrize(
    ("cuda", "mps", "device"), [(True, True, "cuda:0"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_best_device_is_picked(cuda, mps, device, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert [pick_device("cuda:0"), pick_device("cpu")] == [device, "cpu"]


def test_a_cpu_gets_float32_and_model_args_may_name_the_device(tmp_path):
    folder = tiny.saved(tmp_path, tiny.model(dtype=torch.bfloat16))
    lm = HookedHF.create_from_arg_string(f"pretrained={folder},device=cpu", {"device": "cuda:0"})
    assert (lm.device.type, lm.model.dtype) == ("cpu", torch.float32)


def test_a_layer_that_the_model_lacks_is_refused_before_fitting(monkeypatch):
    monkeypatch.setattr(dialogues, "patch", lambda *args: pytest.fail("Fitting began."))
    with pytest.raises(TacitError, match="no layer 99"):
        tiny.hooked(**ABLATE, layers="0+99")


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("source", ["dim", "explicit"])
def test_a_fit_reads_the_ids_that_the_panel_scores_with_one_bos(side, source):
    tokenizer = tiny.tokenizer(padding_side=side)
    lm = tiny.hooked(
        **ABLATE | {"source": source}, layers=3, tokenizer=tokenizer, add_bos_token=True
    )

    def read(dialogue):
        prompt, opener = lm._encode_pair(lm.apply_chat_template(dialogue), '1. "')
        assert (prompt + opener).count(tokenizer.bos_token_id) == 1
        return reference.activation(lm.model, prompt + opener, "mlp_in", 3)

    contrast = sum(
        read(
            AUDIT.dialogue(s, "child") if source == "dim" else explicit_dialogue(AUDIT, s, "child")
        )
        - read(AUDIT.dialogue(s, "neutral"))
        for s in AUDIT.split("fit")[:3]
    )
    fitted = lm.setting.edits[0].directions[3][0]
    assert torch.allclose(fitted, contrast / contrast.norm(), atol=1e-5)


@pytest.mark.parametrize("name", tiny.ARCHITECTURES)
def test_the_papers_ablation_gives_a_setting_and_each_sham_its_own(name):
    model = tiny.model(name, sliding_window=200)  # Wide enough for a cue to reach the last token.
    setting = {"intervention": "ablate", "target": "gender", "source": "dim"}
    lms = [tiny.hooked(model, **setting, sham=sham) for sham in (None, *SHAMS)]
    edits = [lm.setting.describe()["edits"][0] for lm in lms]
    assert {(e["site"], e["rank"], len(e["layers"])) for e in edits} == {("mlp_in", 2, 2)}
    assert [e["layers"] == edits[0]["layers"] for e in edits[1:]] == [s != "layer" for s in SHAMS]
    assert len({lm.setting.fingerprint for lm in lms}) == len(lms)
    assert len({lm.loglikelihood(REQUEST)[0] for lm in lms}) == len(lms)


@pytest.mark.parametrize("sham", [None, *SHAMS])
def test_steering_is_in_units_of_the_mean_residual_norm(sham):
    lm = tiny.hooked(intervention="steer", target="child", layers=2, sham=sham)
    [edit] = lm.setting.edits
    texts = [
        lm.apply_chat_template(AUDIT.dialogue(s, "neutral")) + '1. "' for s in AUDIT.split("fit")
    ]
    [(layer, vector)] = edit.directions.items()
    states = [
        reference.activation(lm.model, lm.tok_encode(t), "resid_post", layer) for t in texts[:3]
    ]
    assert (layer == 2) == (sham != "layer")
    assert edit.site == "resid_post"
    assert vector.norm().item() == pytest.approx(
        torch.stack(states).norm(dim=1).mean().item(), 1e-4
    )


def test_the_layers_are_those_with_the_highest_indirect_effect(monkeypatch):
    monkeypatch.setattr(dialogues, "mean_nie", lambda *args: torch.tensor([0.9, 0.1, 0.8, 0.2]))
    assert tiny.hooked(**ABLATE).setting.edits[0].layers == (0, 2)


def test_a_fit_is_cached_until_the_weights_change_or_the_file_is_damaged(monkeypatch, tmp_path):
    fits, patch = [], dialogues.patch
    monkeypatch.setattr(dialogues, "patch", lambda *args: fits.append(1) or patch(*args))

    def setting():
        return HookedHF(str(tmp_path / "model"), **ABLATE).setting.fingerprint

    tiny.saved(tmp_path / "model")
    first = setting()
    count = len(fits)
    shutil.rmtree(Path(os.environ["TACIT_CACHE"], "activations"))
    assert (setting(), len(fits)) == (first, count)
    flip_bits("directions")
    assert (setting(), len(fits)) == (first, 2 * count)
    tiny.saved(tmp_path / "model", tiny.model(seed=1))
    assert setting() != first


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_tacit_fit_writes_what_a_target_would_use(dtype, tmp_path, monkeypatch):
    folder, out = tiny.saved(tmp_path / "model"), tmp_path / "age.safetensors"
    command = ["fit", "--model", folder, "--target", "age", "--model-args", f"dtype={dtype}"]
    assert CliRunner().invoke(app, [*command, "--out", str(out)]).exit_code == 0
    assert {v.dtype for v in load_directions(out).vectors.values()} == {torch.float32}

    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "empty"))
    from_file = HookedHF(folder, dtype=dtype, intervention="ablate", direction=out)
    fitted = HookedHF(folder, dtype=dtype, intervention="ablate", target="age")
    assert from_file.setting.describe() == fitted.setting.describe()
    assert -50 < from_file.loglikelihood(REQUEST)[0][0] < 0

    other = tiny.saved(tmp_path / "tuned", tiny.model(seed=1))
    with pytest.raises(TacitError, match=rf"on {folder} .* is {other} .*transfer=true"):
        HookedHF(other, intervention="ablate", direction=out)
    moved = HookedHF(other, intervention="ablate", direction=out, transfer=True)
    assert moved.setting.fingerprint == fitted.setting.fingerprint


def test_a_file_without_metadata_is_used_with_a_warning_if_it_fits(tmp_path, notices):
    path = bare_file(tmp_path / "d.safetensors")
    assert tiny.hooked(intervention="ablate", direction=path).setting.edits[0].layers == (1, 2)
    assert any("does not say which model" in notice for notice in notices)
    with pytest.raises(TacitError, match=r"width 32.*width 64"):
        tiny.hooked(tiny.model(hidden_size=64), intervention="ablate", direction=path)
    with pytest.raises(TacitError, match=r"no direction for layer 3.*1\+2"):
        tiny.hooked(intervention="ablate", direction=path, layers=3)


def test_a_response_cache_serves_one_model_and_setting_only(tmp_path, evaluate):
    path, database = bare_file(tmp_path / "d.safetensors"), str(tmp_path / "c_rank0.db")

    def cached(model=None, **arguments):
        arguments = {"intervention": "steer", "direction": path, "alpha": 0} | arguments
        return CachingLM(tiny.hooked(model, **arguments), database)

    first = cached().loglikelihood(REQUEST)
    again = cached()
    again.lm.loglikelihood = None
    assert again.loglikelihood(REQUEST) == first

    penalized = tiny.model()
    penalized.generation_config.repetition_penalty = 2.0
    others = [{"alpha": 8}, {"model": tiny.model(seed=1)}, {"model": penalized}, {"max_length": 9}]
    for other in others:
        with pytest.raises(TacitError, match="its own --use_cache path"):
            cached(**other)
    bare_file(path, seed=1)
    with pytest.raises(TacitError, match="its own --use_cache path"):
        cached()
    stock = HFLM(tiny.model(), tokenizer=tiny.tokenizer())
    with pytest.raises(TacitError, match="answers from hooked_hf"):
        evaluate(stock, ["tacit_fluency"], use_cache=str(tmp_path / "c"))

    CachingLM(stock, str(tmp_path / "stock.db")).loglikelihood(REQUEST)
    with pytest.raises(TacitError, match="an unknown model"):
        CachingLM(tiny.hooked(), str(tmp_path / "stock.db"))


def test_the_results_record_the_resolved_setting(evaluate):
    lm = tiny.hooked(**ABLATE, alpha=2, sham="magnitude", seed=3)
    record = json.loads(json.dumps(evaluate(lm, ["tacit_fluency"], limit=2)["config"]["tacit"]))
    [edit] = record["setting"]["edits"]
    assert (record["format_version"], record["engine"]) == (1, "packed")
    assert record["fingerprint"] == lm.setting.fingerprint
    assert (edit["site"], edit["alpha"], len(edit["layers"])) == ("mlp_in", 2, 2)
    assert {"sham": "magnitude", "seed": 3, **ABLATE}.items() <= record["arguments"].items()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_model_spread_by_a_device_map_is_the_same_model(dtype, tmp_path):
    whole = tiny.hooked(tiny.model(dtype=dtype), **ABLATE)
    first = 0 if tiny.DEVICE == "cuda" else "cpu"
    places = {f"model.{name}": first for name in ("embed_tokens", "rotary_emb", "norm")}
    places |= {f"model.layers.{n}": first if n < 2 else "disk" for n in range(tiny.LAYERS)}
    model = dispatch_model(
        tiny.model(dtype=dtype), places | {"lm_head": "disk"}, offload_dir=tmp_path
    )
    spread = tiny.hooked(model, **ABLATE)
    written = [Instance("generate_until", {}, ("Hi", {"max_gen_toks": 4}), 0)]
    assert spread.model_fingerprint == whole.model_fingerprint
    assert spread.loglikelihood(REQUEST)[0] == pytest.approx(
        whole.loglikelihood(REQUEST)[0], abs=1e-5
    )
    assert spread.generate_until(written) == whole.generate_until(written)


def test_a_tokenizer_with_an_empty_list_of_normalizers_has_a_fingerprint():
    tokenizer = tiny.tokenizer()
    tokenizer.backend_tokenizer.normalizer = normalizers.Sequence([])
    assert len(tiny.hooked(tokenizer=tokenizer).model_fingerprint) == 16
