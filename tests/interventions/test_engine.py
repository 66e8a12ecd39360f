import copy
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tacit.interventions.capture import capture
from tacit.interventions.edits import Edit
from tacit.interventions.engine.decoding import Prompt, generate
from tacit.interventions.engine.memory import fitting_budget
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.scoring import Continuation, score
from tacit.interventions.engine.tree import Branch
from tacit.interventions.layouts import SITES
from tacit.interventions.pooling import pool
from tacit.interventions.sites import layout_of
from tests import reference, tiny

STEM = tiny.tokens(14)
PROMPTS = [STEM, STEM[:9], [*STEM[:9], *tiny.tokens(11, 1)], tiny.tokens(3, 2), tiny.tokens(1, 3)]
PAIRS = [(p, c) for p in PROMPTS for c in ([5], [5, 6, 7], [5, 9], STEM[9:12])]


def scores(engine, pairs=PAIRS):
    continuations = [Continuation(p + c, len(c), len(p)) for p, c in pairs]
    return [log_prob for log_prob, _ in score(engine, continuations)]


def expected_scores(model, pairs=PAIRS, edit=None):
    return pytest.approx([reference.loglikelihood(model, p, c, edit) for p, c in pairs], abs=2e-4)


def replies(engine, lengths):
    prompts = [Prompt(p, n, lambda reply: False) for p, n in zip(PROMPTS, lengths, strict=False)]
    return [reply for _, reply in sorted(generate(engine, prompts))]


def passes_of(model):
    """Each forward pass's (rows, new tokens, cached tokens), as they happen."""
    seen, _ = [], (Engine(model).support, layout_of(model))

    def note(module, args, kwargs):
        cache = kwargs.get("past_key_values")
        seen.append((*kwargs["input_ids"].shape, 0 if cache is None else cache.get_seq_length()))

    model.register_forward_pre_hook(note, with_kwargs=True)
    return seen


@pytest.mark.parametrize(
    ("name", "attention"),
    [*((name, None) for name in tiny.ARCHITECTURES), ("gemma2", "eager"), ("gpt2", "eager")],
)
def test_packed_passes_equal_plain_ones(name, attention):
    model = tiny.model(name, attention=attention)
    expected, lengths = expected_scores(model), (3, 9, 1, 6, 8)
    texts = [reference.greedy(model, p, n) for p, n in zip(PROMPTS, lengths, strict=True)]
    for budget in (1, 7, 500):
        engine = Engine(model, token_budget=budget)
        assert engine.longest_packed > 1000
        assert scores(engine) == expected
        assert replies(engine, lengths) == texts


@settings(max_examples=25)
@given(
    st.lists(st.tuples(*[st.lists(st.integers(3, 5), min_size=1, max_size=8)] * 2), min_size=1),
    st.integers(1, 12),
    st.sampled_from(["all", "prompt", "response"]),
)
def test_any_tree_under_any_budget_is_exact(pairs, budget, positions):
    model, edit = tiny.model("gemma2"), Edit("steer", "resid_post", tiny.vectors(), 3, positions)
    assert scores(Engine(model, (edit,), budget), pairs) == expected_scores(model, pairs, edit)


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("name", tiny.ARCHITECTURES)
def test_each_edit_equals_a_plain_hook(name, site):
    model, pairs = tiny.model(name), PAIRS[1::3]
    if site not in layout_of(model).sites:
        with pytest.raises(ValueError, match=r"has no resid_mid, as .* parallel"):
            scores(Engine(model, (Edit("ablate", site, tiny.vectors()),)))
        return
    layers, unedited = (0, 3), expected_scores(model, pairs)
    for positions in ("all", "prompt", "response") if name == "llama" else ("response",):
        for edit in (
            Edit("ablate", site, tiny.vectors(layers, 2), 2.5, positions),
            Edit(
                "ablate", site, tiny.vectors(layers), 2.5, positions, tiny.vectors(layers, seed=1)
            ),
            Edit("steer", site, tiny.vectors(layers), -4, positions),
        ):
            engine = Engine(model, (edit,), token_budget=11)
            assert unedited != scores(engine, pairs) == expected_scores(model, pairs, edit)
        assert replies(engine, (5, 5)) == [reference.greedy(model, p, 5, edit) for p in PROMPTS[:2]]


def test_each_distinct_token_is_computed_once_within_the_budget():
    model = tiny.model()
    passes = passes_of(model)
    pairs = [(STEM + tiny.tokens(6, n), tiny.tokens(3, m)) for n in range(30) for m in range(9)]
    scores(Engine(model, token_budget=16), pairs)
    distinct = {tuple((p + c)[:n]) for p, c in pairs for n in range(1, len(p + c))}
    assert sum(new for _, new, _ in passes) == len(distinct)
    assert max(new for _, new, _ in passes) == 16
    assert max(cached for _, _, cached in passes) < len(STEM) + 6 + 3


@pytest.mark.skipif(tiny.DEVICE != "cpu", reason="384 is the usual budget only on a CPU.")
@pytest.mark.parametrize(("budget", "sizes"), [(384, [16, 400, 400]), (300, [300, 300, 216])])
def test_a_long_text_that_shares_nothing_takes_one_pass_unless_memory_is_short(budget, sizes):
    passes = passes_of(model := tiny.model())
    pairs = [(tiny.tokens(400, seed), [5]) for seed in (1, 2)] + [(STEM, [5, 6]), (STEM, [7, 8])]
    found = scores(Engine(model, token_budget=budget), pairs)
    assert [new for _, new, _ in passes] == sizes
    assert found == expected_scores(tiny.model(), pairs)


def test_logits_are_formed_only_where_they_are_read():
    outputs = list(Engine(tiny.model()).run([Branch.of(STEM, reads=2), Branch.of(STEM)]))
    assert [output.logits.shape for output in outputs] == [(2, tiny.VOCABULARY)]


def test_finished_rows_are_dropped():
    model = tiny.model()
    passes = passes_of(model)
    replies(Engine(model), (2, 5, 3))
    assert [rows for rows, _, _ in passes[1:]] == [3, 2, 1, 1]


def test_long_rope_is_never_packed_across_its_threshold(notices):
    rope = {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}
    model = tiny.model("phi3", rope_parameters=rope, original_max_position_embeddings=14)
    assert scores(Engine(model)) == expected_scores(model)
    assert any("plain path" in notice for notice in notices)


def test_bfloat16_margins_are_not_on_a_grid():
    model = tiny.model(dtype=torch.bfloat16, initializer_range=1.0)
    branches = [Branch.of(tiny.tokens(8, seed)) for seed in range(20)]
    top = torch.cat([output.logits for output in Engine(model).run(branches)]).topk(2).values
    margins = top[:, 0] - top[:, 1]
    assert top.dtype == torch.float32
    assert top.min() > 8  # bfloat16 would put these on a grid of 1/16 or coarser.
    assert (margins * 16 % 1 > 0).float().mean() > 0.9


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_sixteen_bit_scores_stay_close_to_plain_passes(dtype):
    model = tiny.model(dtype=dtype)
    plain = [reference.loglikelihood(model, p, c) for p, c in PAIRS]
    assert scores(Engine(model, token_budget=9)) == pytest.approx(plain, rel=0.02)
    assert [len(reply) for reply in replies(Engine(model), (2, 4))] == [2, 4]


@pytest.mark.parametrize("name", ["llama", "qwen3"])
def test_a_large_models_shape_in_bfloat16(name):
    """Four query heads to a key, 150,000 tokens, and an edit."""
    sizes = {"vocab_size": 150_000, "num_attention_heads": 8, "num_key_value_heads": 2}
    model = tiny.model(name, dtype=torch.bfloat16, **sizes)
    edit, pairs = (
        Edit("steer", "resid_post", tiny.vectors(), 5),
        [(STEM, [149_999, 70_000]), *PAIRS],
    )
    found = np.array(scores(Engine(model, (edit,), 16), pairs))
    exact = copy.deepcopy(model).float()
    edited, plain = (
        np.array([reference.loglikelihood(exact, p, c, own) for p, c in pairs])
        for own in (edit, None)
    )
    assert np.abs(found - edited).max() < 0.2 * np.abs(plain - edited).max()
    assert replies(Engine(exact, (edit,)), [4]) == [reference.greedy(exact, STEM, 4, edit)]


@pytest.mark.parametrize("job", ["score", "pool", "capture"])
def test_no_pass_waits_for_the_device(job):
    """A meta tensor has no values, so the first attempt to read one ends the job."""

    def passes(device):
        seen, engine = passes_of(model := tiny.model()), Engine(model, token_budget=5)
        model.to(device)
        edited = replace(engine, edits=(Edit("ablate", "mlp_in", tiny.vectors(), 1, "response"),))
        jobs = {
            "score": lambda: scores(edited),
            "pool": lambda: pool(edited, [(STEM, 2), (PROMPTS[2], 3)], "resid_post", [1, 2]),
            "capture": lambda: capture(edited, PROMPTS, ["resid_mid"]),
        }
        with suppress(NotImplementedError):
            jobs[job]()
        return len(seen)

    assert passes("meta") == passes(tiny.DEVICE) > 2


def test_the_budget_fits_the_gpus_free_memory(monkeypatch):
    model = SimpleNamespace(device=torch.device("cuda"), config=tiny.model().config)
    model.config.vocab_size = 150_000
    for name in ("memory_reserved", "memory_allocated"):
        monkeypatch.setattr(torch.cuda, name, lambda device: 0)
    budgets = []
    for free in (60e9, 2e9, 1e6):
        monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device, free=free: (free, 80e9))
        budgets.append(fitting_budget(model))
    assert budgets[0] == 2048 and 200 < budgets[1] < 2e9 / (2 * 4 * 150_000) and budgets[2] == 64
