import pytest
import torch
from torch import nn

from tacit.common.errors import TacitError
from tacit.interventions import shams
from tacit.interventions.capture import capture
from tacit.interventions.edits import Edit, orthonormal
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.tree import Branch
from tacit.interventions.hooks import Hook, attached
from tacit.interventions.layouts import Layout, parse_site
from tacit.interventions.settings import Setting
from tests import reference, tiny

TOKENS = tiny.tokens(9)
MARKS = torch.zeros(1, 5, dtype=torch.long)


def hook_count(model):
    return sum(len(m._forward_hooks) + len(m._forward_pre_hooks) for m in model.modules())


def change(edit, hidden):
    return edit.hooks(MARKS)[0].function(hidden) - hidden


def fail(hidden):
    raise RuntimeError("in mid-forward")


@pytest.mark.parametrize(
    ("layer", "message"), [(2, "in mid-forward"), (99, "no layer 99.*from 0 to 3")]
)
def test_a_failure_leaves_no_hook_and_the_same_logits(layer, message):
    model = tiny.model()
    before, hooks = reference.log_probs(model, TOKENS), hook_count(model)
    engine = Engine(model, (Edit("steer", "resid_mid", tiny.vectors((0,)), 9),))
    with pytest.raises((RuntimeError, TacitError), match=message):
        list(engine.run([Branch.of(TOKENS)], lambda step: [Hook("mlp_in", layer, fail)]))
    assert hook_count(model) == hooks
    assert torch.equal(reference.log_probs(model, TOKENS), before)


@pytest.mark.parametrize("as_tuple", [False, True])
def test_a_block_keeps_its_return_type_and_every_row_is_edited(as_tuple):
    class Block(nn.Module):
        def forward(self, hidden):
            return (hidden, "cache") if as_tuple else hidden

    block, vectors = Block(), tiny.vectors((0,))
    layout = Layout(block, (block,), (), ("resid_post",), tiny.WIDTH, block)
    with attached(layout, Edit("steer", "resid_post", vectors).hooks(MARKS)):
        output = block(torch.zeros(2, 5, tiny.WIDTH))
    assert output[1:] == ("cache",) if as_tuple else torch.is_tensor(output)
    assert torch.equal(output[0] if as_tuple else output, vectors[0].expand(2, 5, -1))


@pytest.mark.parametrize("name", ["gemma2", "gemma3", "olmo2"])
def test_ablating_resid_mid_clears_the_stream_itself(name):
    model, vectors = tiny.model(name), tiny.vectors((1,))
    branch = reference.blocks(model)[1].post_feedforward_layernorm
    branch.register_forward_hook(lambda module, args, output: 0 * output)  # Output = the stream.

    def projection(site):
        engine = Engine(model, (Edit("ablate", site, vectors),))
        stream = capture(engine, [TOKENS], ["resid_post"]).activations["resid_post"][0, 1]
        return abs(stream @ vectors[1][0])

    assert projection("resid_mid") < 1e-5 < 1e-2 < projection("mlp_in")


def test_each_vector_follows_its_activations_device():
    edit = Edit("ablate", "resid_post", tiny.vectors(), positions="prompt")
    for hook, device in zip(edit.hooks(MARKS), ("meta", tiny.DEVICE), strict=True):
        assert hook.function(torch.ones(1, 5, tiny.WIDTH, device=device)).device.type == device


def test_the_magnitude_sham_moves_each_token_as_far_in_another_direction():
    edit, hidden = Edit("ablate", "mlp_in", tiny.vectors(rank=3), 2), torch.randn(2, 5, tiny.WIDTH)
    real, sham = change(edit, hidden), change(shams.magnitude_sham(edit, 0), hidden)
    assert torch.allclose(real.norm(dim=-1), sham.norm(dim=-1), atol=1e-5)
    assert torch.cosine_similarity(real, sham, dim=-1).abs().max() < 0.7


def test_the_direction_sham_keeps_a_steers_length():
    edit = Edit("steer", "resid_post", {1: 7 * tiny.vectors()[1]})
    pushed = change(shams.direction_sham(edit, 0), torch.zeros(1, 5, tiny.WIDTH))[0, 0]
    assert pushed.norm() == pytest.approx(7)
    assert abs(pushed @ tiny.vectors()[1][0]) < 4


def test_the_layer_sham_moves_the_vectors_to_unedited_layers():
    edit = Edit("ablate", "mlp_in", tiny.vectors((1, 2)))
    sham = shams.layer_sham(edit, 0, 4, {2: 9.0, 3: 1.0})
    assert sham.layers == (0, 3)
    assert torch.equal(sham.directions[3], edit.directions[2])
    with pytest.raises(TacitError, match="Edit fewer layers"):
        shams.layer_sham(edit, 0, 3, {})


@pytest.mark.parametrize(
    "sham",
    [shams.direction_sham, shams.magnitude_sham, lambda e, s: shams.layer_sham(e, s, 32, {})],
)
def test_a_seed_fixes_a_sham_and_its_fingerprint(sham):
    edit = Edit("ablate", "mlp_in", tiny.vectors())
    prints = [
        Setting((e,)).fingerprint for e in (sham(edit, 0), sham(edit, 0), sham(edit, 1), edit)
    ]
    assert prints[0] == prints[1]
    assert len(set(prints)) == 3


def test_dependent_rows_span_no_invented_direction():
    basis = orthonormal(torch.tensor([[3.0, 0, 0], [-6, 0, 0], [1, 2, 0]]))
    assert basis.tolist() == [[1, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("name", "parsed"),
    [
        ("resid_mid", ("resid_mid", None)),
        ("hook_resid_mid", ("resid_mid", None)),
        ("blocks.12.hook_resid_post", ("resid_post", 12)),
        ("blocks.0.ln2.hook_in", ("mlp_in", 0)),
    ],
)
def test_sites_have_transformer_lens_names_too(name, parsed):
    assert parse_site(name) == parsed
