"""Checkpoints and arguments that `hf` cannot load, or loads in another way than was asked."""

import pytest
import torch
import transformers
from lm_eval.models.huggingface import HFLM

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.directions import Directions, save_directions
from tests import tiny
from tests.harness.test_same_as_hf import answers


def assert_alike(first, second):
    (values, *exact), (other_values, *other_exact) = answers(first), answers(second)
    assert values == pytest.approx(other_values, abs=1e-3) and exact == other_exact


@pytest.fixture
def edit(tmp_path):
    save_directions(Directions(tiny.vectors()), path := tmp_path / "d.safetensors")
    return {"intervention": "ablate", "direction": path, "alpha": 3, "site": "resid_post"}


def test_a_text_model_inside_a_multimodal_wrapper_runs_as_it_does_alone(tmp_path):
    text = tiny.model("mistral", sliding_window=None)
    vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "head_dim": 8}
    config = transformers.Mistral3Config(
        text_config=text.config,
        vision_config=vision | {"num_attention_heads": 1, "image_size": 28, "patch_size": 14},
        tie_word_embeddings=False,
    )
    wrapper = transformers.Mistral3ForConditionalGeneration(config)
    wrapper.model.language_model.load_state_dict(text.model.state_dict())
    wrapper.lm_head.load_state_dict(text.lm_head.state_dict())
    assert_alike(HookedHF(tiny.saved(tmp_path, wrapper)), tiny.hooked(text))


@pytest.mark.parametrize("max_memory", [{"cpu": 250_000}, "250KB"])
def test_a_device_map_keeps_to_max_memory(max_memory, edit, tmp_path, monkeypatch):
    """Without a GPU, the second place is the disk."""
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    folder, disk = tiny.saved(tmp_path / "model"), str(tmp_path / "disk")
    lm = HookedHF(folder, device_map="auto", max_memory=max_memory, offload_folder=disk, **edit)
    assert set(lm.model.hf_device_map.values()) == {"cpu", "disk"}
    assert_alike(lm, HookedHF(folder, **edit))


def test_four_bits_answer_as_the_model_that_transformers_quantizes(edit, tmp_path):
    folder = tiny.saved(tmp_path / "model", tiny.model(hidden_size=32, intermediate_size=64))
    text = f"pretrained={folder},device_map=auto,load_in_4bit=True,bnb_4bit_quant_type=nf4"
    lm = HookedHF.create_from_arg_string(text)
    config = transformers.BitsAndBytesConfig(load_in_4bit=True, bnb_4bit_quant_type="nf4")
    own = transformers.AutoModelForCausalLM.from_pretrained(folder, quantization_config=config)
    assert type(lm.model.model.layers[0].mlp.up_proj).__name__ == "Linear4bit"
    assert_alike(lm, HFLM(own, tokenizer=tiny.tokenizer()))
    edited = HookedHF(folder, quantization_config=config, **edit)
    assert answers(HookedHF(folder))[0] != answers(lm)[0] != answers(edited)[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("tp_plan=auto,dtype=bfloat16", "tensor parallelism.*device_map=auto"),
        ("tp_size=2", "tensor parallelism"),
        ("bnb_4bit_quant_type=nf4", "needs load_in_4bit"),
        ("load_in_4bit=True,load_in_8bit=True", "not valid"),
        ("load_in_4bits=True", "Did you mean 'load_in_4bit'"),
        ("max_memory=lots", "such as 40GiB"),
    ],
)
def test_what_cannot_be_loaded_is_refused_first(text, message, monkeypatch):
    monkeypatch.setattr(HFLM, "__init__", lambda *_, **__: pytest.fail("Loading began."))
    with pytest.raises(TacitError, match=message):
        HookedHF.create_from_arg_string(text)


def test_a_loaded_model_is_not_passed_off_as_quantized():
    with pytest.raises(TacitError, match="cannot be quantized"):
        tiny.hooked(load_in_4bit=True)
