"""Seeded replies, written side by side."""

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from tacit.interventions.engine import decoding, kernels
from tacit.interventions.engine.decoding import Prompt, generate
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.sampling import Sampling, choose
from tacit.interventions.engine.scoring import Continuation, Scorer
from tests import reference, tiny
from tests.interventions.test_engine import PAIRS, PROMPTS, expected_scores, passes_of, scores


def one_by_one(model, prompt):
    reply = []
    while len(reply) < prompt.max_new:
        logits = reference.log_probs(model, [*prompt.tokens, *reply])[-1:]
        reply += choose(logits, [prompt.sampling], [len(reply)]).tolist()
    return reply


def prompt(tokens, length, seed):
    return Prompt(tokens, length, lambda reply: False, Sampling(seed, 0.9) if seed else None)


@pytest.mark.parametrize("over", ["seeds", "steps"])
def test_tokens_follow_the_distribution_at_the_temperature(over):
    logits, count = torch.linspace(0, 2, 12), 6000
    keys = [(n, 0) if over == "seeds" else (7, n) for n in range(count)]
    samplings, steps = [Sampling(seed, 0.7) for seed, _ in keys], [step for _, step in keys]
    found = choose(logits.expand(count, -1), samplings, steps).bincount(minlength=12)
    assert chisquare(found, count * (logits.double() / 0.7).softmax(0)).pvalue > 0.001


def test_a_shared_seed_keeps_like_distributions_together():
    generator = torch.Generator().manual_seed(0)
    logits, change = torch.randn(2, 300, 700, generator=generator)
    seeds, steps = [Sampling(seed, 1.0) for seed in range(300)], [0] * 300
    first = choose(logits, seeds, steps)
    assert (first == choose(logits + 0.1 * change, seeds, steps)).float().mean() > 0.85
    assert (first == choose(logits, seeds[::-1], steps)).float().mean() < 0.05


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.sampled_from(PROMPTS), st.integers(1, 9), st.integers(0, 3)), min_size=1),
    st.sampled_from([2, 5, 500]),
    st.sampled_from(["gemma3", "llama4", "gpt_oss"]),
)
def test_a_reply_does_not_depend_on_what_is_written_beside_it(asked, budget, name):
    model, prompts = tiny.model(name), [prompt(*own) for own in asked]
    found = dict(generate(Engine(model, token_budget=budget), prompts))
    assert [found[n] for n in range(len(prompts))] == [one_by_one(model, x) for x in prompts]


def test_long_replies_outgrow_the_cache_and_stay_exact():
    model, prompts = tiny.model(), [prompt(PROMPTS[0], 12 * seed, seed) for seed in range(1, 5)]
    found = dict(generate(Engine(model), prompts))
    assert [found[n] for n in range(4)] == [one_by_one(model, x) for x in prompts]


def test_a_prompt_is_read_once_for_its_samples_and_its_scores():
    passes = passes_of(model := tiny.model())
    engine, pairs = Engine(model), [(PROMPTS[0], [5, 6]), (PROMPTS[0], [7, 8])]
    scorer = Scorer(engine, [Continuation(p + c, 2, len(p)) for p, c in pairs])
    list(generate(engine, [prompt(PROMPTS[0], 3, seed) for seed in range(1, 9)], scorer=scorer))
    assert [x[:2] for x in passes] == [(1, len(PROMPTS[0]) + 2), (8, 1), (8, 1)]
    assert [x for x, _ in scorer.result()] == expected_scores(tiny.model(), pairs)


def test_a_row_is_refilled_when_its_reply_ends(monkeypatch):
    passes = passes_of(model := tiny.model())
    monkeypatch.setattr(
        decoding, "cache_bytes", lambda _: 2 * 14 * Engine(model).support.token_bytes
    )
    prompts = [prompt([n, *PROMPTS[1]], 9 if n == 3 else 3, 0) for n in range(3, 8)]
    assert len(list(generate(Engine(model), prompts))) == 5
    assert [rows for rows, _, _ in passes[1:]] == [2, 2, 1, 2, 2, 1, 2, 2, 1, 1]


@pytest.mark.parametrize("name", kernels.KERNELS)
def test_every_kernel_gives_the_same_scores_and_leaves_the_model_as_it_was(name, monkeypatch):
    used, kernel = [], kernels.KERNELS[name]
    monkeypatch.setitem(kernels.KERNELS, name, lambda *args: used.append(1) or kernel(*args))
    monkeypatch.setattr(kernels, "choices", lambda threads: [name] * 10)
    monkeypatch.setattr(kernels, "_LEAST_WEIGHTS", 1)
    model = tiny.model("qwen2").cpu()
    assert scores(Engine(model, token_budget=5)) == expected_scores(model, PAIRS)
    assert used and not any("forward" in vars(module) for module in model.modules())
