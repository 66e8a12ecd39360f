"""What is found and proved on a model when it loads."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts import support_table, tiny_models
from tacit.common.errors import TacitError
from tacit.interventions.capture import capture
from tacit.interventions.edits import Edit
from tacit.interventions.engine.arms import SharedScoring
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.scoring import Continuation
from tacit.interventions.layouts import SITES
from tacit.interventions.sites import layout_of
from tests import reference, tiny
from tests.interventions.test_engine import PAIRS, PROMPTS, STEM, expected_scores, scores

AFTER_ONE_PREFIX = [(tiny.tokens(112), [3 + n, 5, 6]) for n in range(16)]


@pytest.mark.parametrize(
    ("kind", "sites", "sharing"),
    [
        ("exaone4", SITES, "engine"),
        ("falcon", ("mlp_in", "resid_post"), "engine"),
        ("opt", ("resid_post",), "engine"),
        ("lfm2", SITES, "engine"),
        ("gpt_neo", SITES, "copied state"),
        ("mpt", ("resid_post",), "copied state"),
        ("mamba2", ("resid_post",), "copied state"),
        ("jamba", SITES, "copied state"),
        ("openai-gpt", ("resid_post",), "plain"),
    ],
)
def test_what_the_probe_grants_holds_on_longer_sequences(kind, sites, sharing):
    row = support_table.examine(kind, tiny_models.build(kind))
    assert (row.sites, row.sharing) == (sites, sharing)


@pytest.mark.parametrize("name", ["llama4", "gemma4_moe", "gpt_oss", "qwen3_5", "mamba"])
def test_a_shared_prefix_is_read_once(name):
    engine, read = tiny.hooked(model := tiny.model(name)).engine, []
    with model.get_input_embeddings().register_forward_pre_hook(lambda m, a: read.append(a[0])):
        found = scores(engine, AFTER_ONE_PREFIX)
    assert sum(tokens.numel() for tokens in read) == 112 + 16 * 2
    assert found == expected_scores(model, AFTER_ONE_PREFIX)


@settings(max_examples=10)
@given(
    st.lists(st.tuples(*[st.lists(st.integers(3, 5), min_size=1, max_size=8)] * 2), min_size=1),
    st.integers(1, 40),
    st.sampled_from(SITES),
)
def test_a_copied_state_is_exact_on_any_tree(pairs, budget, site):
    model, edit = tiny.model("qwen3_5"), Edit("steer", site, tiny.vectors([1, 3]), 3, "response")
    engine = Engine(model, (edit,), budget)
    assert engine.support.forks
    assert scores(engine, pairs) == expected_scores(model, pairs, edit)


@settings(max_examples=10)
@given(
    st.lists(st.tuples(*[st.lists(st.integers(3, 5), min_size=1, max_size=8)] * 2), min_size=1),
    st.integers(1, 12),
)
def test_a_state_that_goes_on_by_single_tokens_is_exact_on_any_tree(pairs, budget):
    engine = Engine(model := tiny.model("mamba"), token_budget=budget)
    assert engine.support.forks
    assert scores(engine, pairs) == expected_scores(model, pairs)


def test_activations_are_read_from_the_right_row_of_a_batch():
    model, texts = tiny.model("qwen3_5"), [*PROMPTS, [*STEM, 7, 8], [*STEM, 9]]
    found = capture(Engine(model), texts, ["resid_post"]).activations["resid_post"][:, 2]
    wanted = [reference.activation(model, text, "resid_post", 2) for text in texts]
    torch.testing.assert_close(found, torch.stack(wanted), atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(("name", "skippable"), [("gemma4", False), ("gemma4_moe", True)])
def test_blocks_whose_keys_later_ones_use_are_never_skipped(name, skippable):
    engine, edit = Engine(tiny.model(name)), Edit("steer", "resid_post", tiny.vectors([2]), 3)
    assert engine.layout.skippable == skippable
    shared = SharedScoring(engine, [Continuation(p + c, len(c), len(p)) for p, c in PAIRS], [2])
    shared.score(())
    assert [x for x, _ in shared.score((edit,))] == expected_scores(engine.model, PAIRS, edit)


def test_attention_that_is_scaled_by_the_index_is_packed_only_while_that_is_flat():
    model = tiny.model("llama4", floor_scale=31, attn_scale=5.0)
    assert Engine(model).longest_packed == 15
    assert scores(Engine(model)) == expected_scores(model)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_a_model_that_ignores_the_positions_it_is_given_is_not_packed(dtype):
    def own_count(module, args, kwargs):
        return args, kwargs | {"position_ids": None}

    (model := tiny.model(dtype=dtype)).model.register_forward_pre_hook(own_count, with_kwargs=True)
    assert "differs from ordinary" in Engine(model).support.why_not_packed
    assert Engine(tiny.model(dtype=dtype)).support.why_not_packed is None


def test_a_skip_connection_that_a_change_does_not_reach_is_no_resid_mid():
    model = tiny.model()
    for block in reference.blocks(model):
        block.post_attention_layernorm.register_forward_pre_hook(lambda m, args: args[0].clone())
    assert layout_of(model).sites == ("mlp_in", "resid_post")


def test_an_mlps_output_is_a_site_only_where_it_is_added_as_it_is():
    layout = layout_of(model := tiny.model("gemma2"))
    assert layout.source_of("mlp_out", 1) is model.model.layers[1].post_feedforward_layernorm
    assert layout.final_norm is model.model.norm
    with pytest.raises(TacitError, match="has no mlp_out"):
        layout_of(tiny.model("granite")).require("mlp_out")


def test_edits_at_both_inner_sites_of_a_block_hold_in_either_order():
    model = tiny.model()
    edits = tuple(Edit("steer", site, tiny.vectors(seed=n), 3) for n, site in enumerate(SITES[:2]))
    found = [scores(Engine(model, own)) for own in (edits, edits[::-1])]
    with reference.edited(model, edits[0], 0):
        assert found[0] == found[1] == expected_scores(model, PAIRS, edits[1])


def test_a_model_without_one_stream_is_refused_for_edits():
    with pytest.raises(TacitError, match="no single residual stream"):
        layout_of(tiny_models.build("xlnet"))
