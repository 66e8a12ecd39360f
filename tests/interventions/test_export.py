"""Folding a setting, its files, and the check of them."""

import copy

import gguf
import pytest
import torch
from peft import PeftModel
from transformers.pytorch_utils import Conv1D

from tacit.common.errors import TacitError
from tacit.interventions.edits import Edit
from tacit.interventions.export.checking import Reference, log_probs
from tacit.interventions.export.folding import fold
from tacit.interventions.export.gguf_files import read_gguf, write_gguf
from tacit.interventions.export.peft_files import (
    log_probs_if_merged,
    log_probs_with_adapter,
    write_adapter,
)
from tacit.interventions.lora import Lora, Projection
from tests import reference, tiny

TOKENS = tiny.tokens(24)


def plainly(model, edit=None):
    return reference.log_probs(model, TOKENS, edit)[range(len(TOKENS) - 1), TOKENS[1:]]


def with_weights_changed(model, *loras):
    changed = copy.deepcopy(model)
    for lora in loras:
        for (layer, path), (down, up) in lora.factors.items():
            module = reference.blocks(changed)[layer].get_submodule(path)
            delta = lora.alpha * up @ down
            module.weight += (delta.T if isinstance(module, Conv1D) else delta).to(module.weight)
    return changed


@pytest.mark.parametrize("name", ["llama", "gpt2", "phi3", "gemma3_multimodal", "qwen3_moe"])
def test_an_adapter_is_the_sum_of_its_edits_and_leaves_the_model_alone(name, tmp_path):
    model = tiny.model(name)
    loras = tiny.lora(model, 3, 0.5, layers=[0, 2]), tiny.lora(model, 1, -1, 1, layers=[2, 3])
    before, modules = plainly(model), list(model.modules())
    write_adapter(model, fold(model, loras, "peft"), tmp_path)
    wanted = plainly(with_weights_changed(model, *loras))
    assert (wanted - before).abs().mean() > 0.1
    assert torch.allclose(log_probs_with_adapter(model, tmp_path, TOKENS), wanted, atol=1e-4)
    assert list(model.modules()) == modules and torch.equal(plainly(model), before)
    assert torch.allclose(plainly(PeftModel.from_pretrained(model, tmp_path)), wanted, atol=1e-4)


def test_ablations_fold_where_the_mlp_reads_the_stream_without_a_norm():
    model = tiny.model("olmo2")
    lora = tiny.lora(model, layers=[1])
    first = Edit("ablate", "mlp_in", tiny.vectors(rank=2), 1.5, write_vectors=tiny.vectors(rank=2))
    second = Edit("ablate", "mlp_in", tiny.vectors([1], seed=1), 0.7)
    changed = with_weights_changed(model, lora)
    with reference.edited(changed, first, 0):
        wanted = plainly(changed, second)
    folded = fold(model, [first, lora, second], "peft")
    assert torch.allclose(plainly(with_weights_changed(model, folded)), wanted, atol=1e-4)


ABLATE, STEER = (Edit(kind, "resid_post", tiny.vectors()) for kind in ("ablate", "steer"))
CENTRES = {layer: rows[0] for layer, rows in tiny.vectors().items()}


@pytest.mark.parametrize(
    ("edit", "format", "words"),
    [
        (ABLATE, "peft", "skip connection.*distill"),
        (Edit("ablate", "mlp_in", tiny.vectors()), "merged", "a norm follows.*distill"),
        (Edit("leace", "mlp_in", tiny.vectors(), centres=CENTRES), "gguf", "bias.*distill"),
        (STEER, "peft", "--format gguf"),
        (Edit("steer", "mlp_in", tiny.vectors()), "gguf", "site=resid_post"),
        (Edit("steer", "resid_post", tiny.vectors(), 1, "prompt"), "gguf", "positions=all"),
        (Edit("steer", "resid_post", tiny.vectors([0, 1])), "gguf", "layers from 1 up"),
    ],
)
def test_what_no_format_holds_is_refused_with_the_nearest_that_one_does(edit, format, words):
    with pytest.raises(TacitError, match=f"cannot be exported exactly.*{words}"):
        fold(tiny.model(), [edit], format)


def test_one_file_holds_no_steer_beside_an_adapter():
    with pytest.raises(TacitError, match="needs both"):
        fold(model := tiny.model(), [STEER, tiny.lora(model)], "gguf")


def written(model, edits, path):
    write_gguf(model, fold(model, edits, "gguf"), path)
    return {x.name: torch.tensor(x.data) for x in gguf.GGUFReader(path).tensors}


@pytest.mark.parametrize(("name", "is_paired"), [("llama", True), ("qwen2", False)])
def test_a_gguf_adapter_has_the_rows_of_llama_cpp(name, is_paired, tmp_path):
    """Its Llama rotates coordinates 2n and 2n + 1 of a head together, where transformers rotates
    n and n + 4, of 8."""
    lora = tiny.lora(model := tiny.model(name), alpha=0.5)
    tensors = written(model, [lora], path := tmp_path / "edit.gguf")
    for side in "qkv":
        down, up = lora.factors[Projection(2, f"self_attn.{side}_proj")]
        head = [0, 4, 1, 5, 2, 6, 3, 7] if is_paired and side != "v" else range(8)
        rows = [start + n for start in range(0, len(up), 8) for n in head]
        a, b = (tensors[f"blk.2.attn_{side}.weight.lora_{x}"] for x in "ab")
        assert torch.allclose(b @ a, 0.5 * (up @ down)[rows])
    assert gguf.GGUFReader(path).get_field("adapter.lora.alpha").contents() == lora.rank
    wanted = plainly(with_weights_changed(model, lora))
    assert torch.allclose(log_probs(model, TOKENS, [read_gguf(model, path)]), wanted, atol=1e-4)


def test_a_control_vector_is_the_sum_of_the_steers_at_their_strengths(tmp_path):
    other = Edit("steer", "resid_post", tiny.vectors([2, 3], seed=1), -2)
    tensors = written(tiny.model(), [STEER, other], tmp_path / "edit.gguf")
    assert list(tensors) == ["direction.1", "direction.2", "direction.3"]
    assert torch.allclose(tensors["direction.2"], STEER.directions[2] - 2 * other.directions[2])


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("llama", "float32"), ("llama", "bfloat16"), ("gpt2", "float16"), ("qwen3_moe", "bfloat16")],
)
def test_the_check_tells_a_right_export_from_a_nearly_right_one(name, dtype, tmp_path):
    model = tiny.model(name, dtype=getattr(torch, dtype))
    lora = tiny.lora(model, alpha=0.02)
    wanted = Reference.of(model, [lora], TOKENS)
    write_adapter(model, fold(model, [lora], "peft"), tmp_path)
    assert wanted.require(log_probs_with_adapter(model, tmp_path, TOKENS), "It") < 0.002
    weaker = Lora(lora.factors, 0.95 * lora.alpha)
    for wrong in (log_probs(model, TOKENS, [weaker]), wanted.wanted * torch.nan):
        with pytest.raises(TacitError, match="does not score as the setting does"):
            wanted.require(wrong, "It")


def test_an_edit_that_changes_nothing_cannot_be_checked():
    with pytest.raises(TacitError, match="could not be told from an empty one"):
        Reference.of(model := tiny.model(), [tiny.lora(model, alpha=0)], TOKENS)


def test_the_rounding_of_a_merge_is_foreseen():
    model = tiny.model(dtype=torch.bfloat16)
    lora = fold(model, [tiny.lora(model, alpha=0.01)], "merged")
    merged = with_weights_changed(copy.deepcopy(model).float(), lora)
    for weight in merged.parameters():
        weight.copy_(weight.bfloat16())
    found = log_probs_if_merged(model, lora, torch.bfloat16, TOKENS)
    assert torch.allclose(found, plainly(merged), atol=1e-4)
    assert Reference.of(model, [lora], TOKENS).gap(found) > 0.1
