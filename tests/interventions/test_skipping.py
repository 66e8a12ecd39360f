"""Arms that share their lower blocks, and pooling that stops early."""

from dataclasses import replace

import pytest
import torch

from tacit.interventions.edits import Edit
from tacit.interventions.engine.arms import SharedScoring, floors_of
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.scoring import Continuation
from tacit.interventions.pooling import pool
from tests import reference, tiny

PROMPTS = [tiny.tokens(9) + tiny.tokens(n, seed=n) for n in (2, 5, 14)]
REPLY = tiny.tokens(3, seed=1)
REQUESTS = [Continuation(prompt + REPLY, len(REPLY), len(prompt)) for prompt in PROMPTS]
STEER = Edit("steer", "resid_post", tiny.vectors([1]), 3.0)


def score_arms(engine, requests, arms):
    scoring = SharedScoring(engine, requests, floors_of(arms, engine.layout))
    return [[value for value, _ in scoring.score(arm)] for arm in arms]


def counted(model, layer):
    _ = Engine(model).layout  # Its probe is not to be counted.
    calls, block = [], reference.blocks(model)[layer]
    mlp = block.mlp if hasattr(block, "mlp") else block.feed_forward
    mlp.register_forward_hook(lambda *args: calls.append(1))
    return calls


@pytest.mark.parametrize("name", tiny.ARCHITECTURES)
def test_each_arm_scores_as_it_would_alone(name):
    model = tiny.model(name)
    edits = [
        STEER,
        None,
        Edit("ablate", "mlp_in", tiny.vectors([2, 3])),
        replace(STEER, positions="response"),
        replace(STEER, positions="prompt"),
    ]
    arms = [(edit,) if edit else () for edit in edits]
    scored = score_arms(Engine(model, token_budget=7), REQUESTS, arms)
    for edit, values in zip(edits, scored, strict=True):
        alone = [reference.loglikelihood(model, prompt, REPLY, edit) for prompt in PROMPTS]
        assert values == pytest.approx(alone, abs=1e-4)


@pytest.mark.parametrize("site, shared", [("resid_post", 1), ("mlp_in", 0)])
def test_blocks_below_the_first_edit_run_once(site, shared):
    model = tiny.model()
    below, above = counted(model, shared), counted(model, shared + 1)
    arms = [(Edit("steer", site, tiny.vectors([1]), alpha),) for alpha in (1, 2, 3)]
    score_arms(Engine(model), REQUESTS, arms)
    assert (len(below), len(above)) == (1, 3)


def test_an_edit_of_the_first_block_and_the_plain_path_work_too():
    edit = Edit("ablate", "mlp_in", tiny.vectors([0]))
    dynamic = {"rope_type": "dynamic", "factor": 2.0, "rope_theta": 1e4}
    for model, own in ((tiny.model(), edit), (tiny.model(rope_parameters=dynamic), STEER)):
        _, values = score_arms(Engine(model), REQUESTS, [(), (own,)])
        alone = [reference.loglikelihood(model, prompt, REPLY, own) for prompt in PROMPTS]
        assert values == pytest.approx(alone, abs=1e-4)


def test_an_error_in_a_replay_leaves_the_model_as_it_was():
    model = tiny.model()
    block = reference.blocks(model)[0]
    block.forward = own = block.forward  # As accelerate does.
    before = reference.log_probs(model, PROMPTS[0])
    broken = Edit("steer", "resid_post", {2: torch.ones(1, 5)})
    with pytest.raises(RuntimeError):
        score_arms(Engine(model), REQUESTS, [(), (broken,)])
    assert vars(block)["forward"] is own
    assert torch.equal(reference.log_probs(model, PROMPTS[0]), before)


@pytest.mark.parametrize("name", tiny.ARCHITECTURES)
def test_pooling_is_the_mean_over_tokens_and_runs_no_block_too_many(name):
    model = tiny.model(name)
    spans = list(zip([*PROMPTS, PROMPTS[0]], (4, 12, 1, 10), strict=True))
    last = counted(model, 3)
    pooled = pool(Engine(model, token_budget=5), spans, "resid_post", [0, 2], torch.relu)
    assert bool(last) == (name == "gemma4")  # Its blocks share keys, so none is left out.
    for layer, means in pooled.items():
        for (tokens, start), mean in zip(spans, means, strict=True):
            ends = range(start + 1, len(tokens) + 1)
            each = [reference.activation(model, tokens[:n], "resid_post", layer) for n in ends]
            assert torch.allclose(mean, torch.stack(each).relu().mean(0), atol=1e-4)
