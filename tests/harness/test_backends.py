"""TransformerLens as the back end, and a setting applied to the user's own calls."""

import pytest
import torch

from tacit.common.errors import TacitError
from tacit.interventions.directions import Directions, save_directions
from tacit.interventions.edits import Edit
from tacit.interventions.engine.arms import SharedScoring
from tacit.interventions.engine.scoring import Continuation
from tests import reference, tiny
from tests.harness.test_ranks import assert_alike
from tests.harness.test_same_as_hf import answers

LENS = {"backend": "transformer_lens"}
PROMPT, REPLY = tiny.tokens(7), tiny.tokens(3, 1)


@pytest.fixture
def steer(tmp_path):
    save_directions(Directions(tiny.vectors()), path := tmp_path / "d.safetensors")
    return {"intervention": "steer", "direction": path, "alpha": 4}


@pytest.mark.parametrize(
    ("name", "site", "positions"),
    [
        ("llama", "resid_mid", "response"),
        ("llama", "mlp_in", "all"),
        ("gemma2", "resid_mid", "prompt"),
        ("olmo2", "resid_mid", "all"),
        ("gpt2", "resid_post", "response"),
        ("gpt_neox", "mlp_in", "all"),
    ],
)
def test_both_back_ends_agree(name, site, positions, steer):
    setting = steer | {"site": site, "positions": positions, "max_length": 48}
    ours, theirs = (tiny.hooked(tiny.model(name), **setting, **x) for x in ({}, LENS))
    assert_alike(ours, theirs)
    assert ours.model_fingerprint == theirs.model_fingerprint
    assert "TransformerLens" in theirs.get_model_info()["tacit"]["engine"]


def test_both_fit_the_same_direction(short_fit, monkeypatch, tmp_path):
    [ours] = tiny.hooked(intervention="ablate", source="dim", target="child").setting.edits
    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "other"))
    [theirs] = tiny.hooked(
        intervention="ablate", source="dim", target="child", **LENS
    ).setting.edits
    assert ours.layers == theirs.layers
    assert all(
        torch.allclose(ours.directions[n], theirs.directions[n], atol=1e-4) for n in ours.layers
    )


@pytest.mark.parametrize("name", ["granite", "cohere", "gemma4"])
def test_bridged_sites_equal_plain_hooks(name):
    engine = tiny.hooked(tiny.model(name), **LENS).engine
    assert engine.layout.sites == tiny.hooked(tiny.model(name)).engine.layout.sites
    scoring = SharedScoring(engine, [Continuation(PROMPT + REPLY, len(REPLY), len(PROMPT))], [0])
    for edit in (Edit("steer", site, tiny.vectors(), 4) for site in engine.layout.sites):
        expected = reference.loglikelihood(tiny.model(name), PROMPT, REPLY, edit)
        assert scoring.score((edit,))[0][0] == pytest.approx(expected, abs=1e-4)


def test_a_model_that_cannot_be_bridged_is_refused():
    with pytest.raises(TacitError, match="cannot bridge OPT"):
        tiny.hooked(tiny.model("opt", do_layer_norm_before=False, ffn_dim=48), **LENS)


def test_a_model_without_positions_refuses_to_write_under_them(steer):
    lm = tiny.hooked(tiny.model("mamba"), **steer, positions="response", **LENS)
    with pytest.raises(TacitError, match="Use positions=all"):
        answers(lm)


def test_bridged_logits_are_float32_too():
    engine = tiny.hooked(tiny.model(dtype=torch.bfloat16), **LENS).engine
    logits = engine.forward(tokens := engine.tensor([PROMPT]), tokens * 0, [6])
    assert (logits != logits.bfloat16()).float().mean() > 0.9


def test_a_setting_applies_only_inside_its_block(steer):
    before, lm = reference.log_probs(model := tiny.model(), PROMPT), tiny.hooked(model, **steer)
    with pytest.raises(KeyError), lm.applied() as same:
        inside = reference.log_probs(same, PROMPT)
        with pytest.raises(TacitError, match="Leave that block"):
            answers(tiny.hooked(model))
        with pytest.raises(TacitError, match="Leave that block"), lm.applied():
            pass
        raise KeyError
    assert torch.allclose(inside, reference.log_probs(model, PROMPT, *lm.setting.edits), atol=1e-5)
    assert torch.equal(reference.log_probs(model, PROMPT), before)


def test_what_a_block_cannot_apply_is_refused(steer):
    for setting, cure in (
        ({"intervention": "prompt"}, "instruction"),
        (steer | {"positions": "prompt"}, "prompt_length"),
    ):
        with pytest.raises(TacitError, match=cure), tiny.hooked(**setting).applied():
            pass


def test_a_model_without_the_default_site_is_edited_after_its_blocks(short_fit, notices):
    [edit] = tiny.hooked(
        tiny.model("bloom"), intervention="ablate", source="dim", target="child"
    ).setting.edits
    assert edit.site == "resid_post"
    assert sum("no mlp_in could be proved" in notice for notice in notices) == 1
