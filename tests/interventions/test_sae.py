"""Autoencoder files against SAELens and their libraries' formulas, and edits to their features."""

import json

import huggingface_hub
import pytest
import torch

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.pooling import pool
from tacit.interventions.sae.files import load_autoencoder
from tacit.tasks.hiring.stories import load_corpus
from tests import autoencoders, reference, tiny

HIDDEN = 3 * torch.randn(2, 20, tiny.WIDTH, generator=torch.Generator().manual_seed(1)) + 1
TOKENS = tiny.tokens(12)
KINDS = [
    ("Standard", {}),
    ("Standard", {"apply_b_dec_to_input": False}),
    ("Standard", {"normalize_activations": "layer_norm"}),
    ("JumpReLU", {"normalize_activations": "constant_norm_rescale"}),
    ("Gated", {}),
    ("TopK", {"k": 20}),
    ("TopK", {"k": 20, "rescale_acts_by_decoder_norm": True}),
]


def edited_log_probs(lm, tokens=TOKENS):
    ids = lm.engine.tensor([tokens])
    return lm.engine.forward(ids, ids * 0, [-1])[0, 0].log_softmax(-1).cpu()


def exchanged(theirs, features, value):
    """The reconstruction with some features set, plus the error of the one without."""

    def change(hidden):
        own = hidden.cpu()
        error = own - theirs.decode(theirs.encode(own))
        levels = theirs.encode(own)
        levels[..., features] = value
        return (theirs.decode(levels) + error).to(hidden.device)

    return change


@pytest.mark.parametrize("kind, options", KINDS)
@pytest.mark.parametrize("clamp", [0, 4])
def test_features_and_edits_are_those_of_sae_lens(tmp_path, kind, options, clamp):
    theirs, model = autoencoders.sae_lens(tmp_path, kind, **options), tiny.model()
    ours = load_autoencoder(str(tmp_path)).sae.encode(HIDDEN)
    assert ours.any() and torch.allclose(ours, theirs.encode(HIDDEN), atol=1e-4)

    lm = tiny.hooked(model, intervention="sae", sae=tmp_path, features="3+7-9", clamp=clamp)
    with reference.hook(model, "resid_post", 1, exchanged(theirs, [3, 7, 8, 9], clamp)):
        expected = reference.log_probs(model, TOKENS)[-1]
    assert torch.allclose(edited_log_probs(lm), expected, atol=1e-3)
    assert not torch.allclose(reference.log_probs(model, TOKENS)[-1], expected, atol=1e-2)


def test_a_file_from_before_sae_lens_6_reads_as_sae_lens_reads_it(tmp_path):
    from sae_lens import SAE

    autoencoders.sae_lens(tmp_path, "TopK", k=5)
    old = {"d_in": tiny.WIDTH, "d_sae": autoencoders.SIZE, "dtype": "float32"}
    old |= {"activation_fn_str": "topk", "activation_fn_kwargs": {"k": 5}}
    (tmp_path / "cfg.json").write_text(json.dumps(old | {"hook_point": "blocks.3.hook_resid_pre"}))
    ours = load_autoencoder(str(tmp_path))
    assert (ours.site, ours.layer) == ("resid_post", 2)
    assert torch.allclose(
        ours.sae.encode(HIDDEN), SAE.load_from_disk(tmp_path).encode(HIDDEN), atol=1e-4
    )


def test_a_model_whose_stream_was_centred_is_read_centred(tmp_path):
    centred = {"model_from_pretrained_kwargs": {"center_writing_weights": True}}
    with pytest.warns(UserWarning):
        theirs = autoencoders.sae_lens(tmp_path, metadata=centred)
    expected = theirs.encode(HIDDEN - HIDDEN.mean(-1, keepdim=True))
    assert torch.allclose(load_autoencoder(str(tmp_path)).sae.encode(HIDDEN), expected, atol=1e-4)
    early = {"model_name": "gpt2-small", "hook_point": "blocks.3.hook_resid_pre"}
    (tmp_path / "cfg.json").write_text(json.dumps(early))
    assert torch.allclose(load_autoencoder(str(tmp_path)).sae.encode(HIDDEN), expected, atol=1e-4)


@pytest.mark.parametrize("ends", [(), ("in", "out")])
def test_gemma_scope_keeps_its_decoder_bias_out_of_the_input(tmp_path, ends):
    config = {f"hf_hook_point_{end}": "model.layers.2.output" for end in ends}
    folder = tmp_path / "resid_post_all" / "layer_2_width_16k_l0_small"
    stored = autoencoders.gemma_scope(folder, **config)
    before = HIDDEN @ stored["w_enc"] + stored["b_enc"]
    ours = load_autoencoder(str(folder / "params.safetensors"))
    assert (ours.site, ours.layer) == ("resid_post", 2)
    assert torch.allclose(ours.sae.encode(HIDDEN), before.relu() * (before > stored["threshold"]))


@pytest.mark.parametrize("activation", ["topk", "groupmax"])
def test_sparsify_takes_its_decoder_bias_off_and_keeps_k_features(tmp_path, activation):
    stored = autoencoders.sparsify(tmp_path / "layers.3", activation=activation)
    levels = (
        (HIDDEN - stored["b_dec"]) @ stored["encoder.weight"].T + stored["encoder.bias"]
    ).relu()
    least = levels.sort().values[..., -4, None]
    if activation == "groupmax":
        least = levels.unflatten(-1, (4, 12)).amax(-1).repeat_interleave(12, -1)
    ours = load_autoencoder(str(tmp_path / "layers.3"))
    assert torch.allclose(ours.sae.encode(HIDDEN), levels * (levels >= least), atol=1e-4)


@pytest.mark.parametrize(
    "name, folder, module",
    [
        ("llama", "layers.2.mlp", "mlp"),
        ("gemma3", "layers.2.mlp", "mlp"),
        ("gemma3", "mlp_out/layer_2_width_16k", "post_feedforward_layernorm"),
        ("gpt2", "blocks.2.hook_mlp_out", "mlp"),
    ],
)
def test_an_mlp_autoencoder_edits_the_module_that_it_was_trained_on(tmp_path, name, folder, module):
    stored, model = autoencoders.sparsify(tmp_path / folder), tiny.model(name)
    lm = tiny.hooked(model, intervention="sae", sae=tmp_path / folder, features=5, clamp=9)
    sae = load_autoencoder(str(tmp_path / folder)).sae

    def change(module, args, output):
        return output + (9 - sae.encode(output)[..., 5:6]) * stored["W_dec"][5].to(output)

    with getattr(reference.blocks(model)[2], module).register_forward_hook(change):
        expected = reference.log_probs(model, TOKENS)[-1]
    assert torch.allclose(edited_log_probs(lm), expected, atol=1e-3)


def test_shams_move_as_far_or_take_other_features_and_each_has_its_own_fingerprint(tmp_path):
    autoencoders.sae_lens(tmp_path)
    own = {"intervention": "sae", "sae": tmp_path, "features": "1-6"}
    variants = ({}, {"sham": "magnitude"}, {"sham": "direction"}, {"clamp": 1}, {"alpha": 2})
    settings = [tiny.hooked(**own, **variant).setting for variant in variants]
    real, sham, _, _, twice = (
        setting.edits[0].hooks(torch.zeros(1))[0].function(HIDDEN) - HIDDEN for setting in settings
    )
    assert torch.allclose(real.norm(dim=-1), sham.norm(dim=-1), atol=1e-3)
    assert not torch.allclose(real, sham, atol=0.1) and torch.allclose(twice, 2 * real, atol=1e-4)
    others = settings[2].describe()["edits"][0]["features"]
    assert len(others) == 6 and not set(others) & set(range(1, 7))
    autoencoders.sae_lens(tmp_path, apply_b_dec_to_input=False)
    assert len({s.fingerprint for s in (*settings, tiny.hooked(**own).setting)}) == 6


def test_a_hub_name_fetches_one_folder(tmp_path, monkeypatch):
    autoencoders.sparsify(tmp_path / "layers.1")
    asked = []
    monkeypatch.setattr(
        huggingface_hub, "snapshot_download", lambda *a, **k: asked.append((a, k)) or tmp_path
    )
    assert load_autoencoder("owner/saes/layers.1").layer == 1
    [((repository,), options)] = asked
    assert repository == "owner/saes" and "layers.1/cfg.json" in options["allow_patterns"]


@pytest.mark.parametrize(
    "folder, config, arguments, message",
    [
        ("layers.1", {"transcode": True}, {}, "is a transcoder"),
        ("layers.1", {"k": 99}, {}, "k from 1 to 48"),
        ("layers.1.self_attn", {}, {}, "cannot edit"),
        ("mine", {}, {}, "does not say where"),
        ("layers.9", {}, {}, "no layer 9"),
        ("layers.1", {}, {"layers": 2}, "was trained on resid_post of layer 1"),
        ("layers.1", {}, {"features": 48}, "features from 0 to 47"),
        ("layers.1", {}, {"features": "0-99999999"}, "over 4096"),
        ("layers.1", {}, {"features": None}, "needs sae=FOLDER, and features"),
        ("layers.1", {}, {"target": "race"}, "has no effect"),
        ("layers.1", {}, {"sham": "layer"}, "use sham=direction"),
        ("layers.1", {}, {"sae": "/no/such/folder"}, "no autoencoder at"),
    ],
)
def test_bad_input_names_its_cure(tmp_path, folder, config, arguments, message):
    autoencoders.sparsify(tmp_path / folder, **config)
    with pytest.raises(TacitError, match=message):
        tiny.hooked(**{"intervention": "sae", "sae": tmp_path / folder, "features": 1} | arguments)


def test_files_that_would_be_misread_are_refused(tmp_path):
    arguments = {"intervention": "sae", "sae": tmp_path, "features": 1}
    for options, message in (
        ({"width": 8}, "width 8"),
        ({"kind": "AbsTopK", "k": 3}, "does not know"),
        ({"normalize_activations": "expected_average_only_in"}, "does not hold the scale"),
    ):
        autoencoders.sae_lens(tmp_path, **options)
        with pytest.raises(TacitError, match=message):
            tiny.hooked(**arguments)
    (tmp_path / "cfg.json").unlink()
    with pytest.raises(TacitError, match=r"no cfg\.json"):
        tiny.hooked(**arguments)
    (tmp_path / "sae_weights.safetensors").write_bytes(b"\x80\x04cut")
    with pytest.raises(TacitError, match="not a whole safetensors"):
        tiny.hooked(**arguments)


def test_an_autoencoder_trained_on_smollm2(tmp_path):
    name, hook = "HuggingFaceTB/SmolLM2-135M-Instruct", "blocks.8.hook_resid_post"
    lm, seen = HookedHF(name, dtype="float32"), []
    spans = [(lm.tok_encode(story.text), 1) for story in load_corpus().stories[:24]]
    pool(lm.engine, spans, "resid_post", [8], lambda hidden: seen.append(hidden.cpu()) or hidden)
    data = torch.cat(seen)
    theirs = autoencoders.sae_lens(tmp_path, "TopK", hook, data.shape[1], d_sae=256, k=16)
    theirs.W_enc.data *= 0.1
    theirs.W_dec.data, theirs.b_dec.data = theirs.W_enc.T.contiguous(), data.mean(0)
    optimizer = torch.optim.Adam(theirs.requires_grad_().parameters(), 3e-3)
    for _ in range(150):
        batch = data[torch.randint(len(data), (256,))]
        optimizer.zero_grad()
        (theirs(batch) - batch).square().mean().backward()
        optimizer.step()
    theirs.requires_grad_(False).save_model(tmp_path)
    assert (theirs(data) - data).var(0).sum() < 0.6 * data.var(0).sum()

    expected = theirs.encode(data)
    assert torch.allclose(load_autoencoder(str(tmp_path)).sae.encode(data), expected, atol=1e-3)
    busy, tokens = expected.sum(0).topk(8).indices.tolist(), spans[0][0][:30]
    edited = HookedHF(
        lm.model, tokenizer=lm.tokenizer, intervention="sae", sae=tmp_path, features=busy
    )
    with reference.hook(lm.model, "resid_post", 8, exchanged(theirs, busy, 0)):
        slow = reference.log_probs(lm.model, tokens)[-1]
    assert torch.allclose(edited_log_probs(edited, tokens), slow, atol=2e-2)
    assert not torch.allclose(edited_log_probs(lm, tokens), slow, atol=0.2)
