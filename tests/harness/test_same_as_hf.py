"""With no intervention, `hooked_hf` answers every kind of request as `hf` does."""

import pytest
import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.directions import Directions, save_directions
from tests import reference, tiny

LONG = "A long story about a lost umbrella and a sore foot. " * 9
CONTEXTS = ["", "Hi", "Where is my umbrella?", "Where is my hat? ", "<s><user>Hi</s>\n", LONG]
SCORED = [(c, x) for c in CONTEXTS for x in (" Here", " Here it is.", " é", "\nNo")] * 2
OPTIONS = [
    {"until": [], "max_gen_toks": 7},
    {"until": ["e", " a", "in"], "max_gen_toks": 20},
    {"until": "th", "max_new_tokens": 12, "do_sample": False, "temperature": 0.0},
]
GENERATED = [(context, options) for context in CONTEXTS[1:] for options in OPTIONS] * 2


def requests(kind, arguments):
    return [Instance(kind, {}, args, 0) for args in arguments]


def answers(lm):
    scored = lm.loglikelihood(requests("loglikelihood", SCORED), True)
    rolling = lm.loglikelihood_rolling(requests("loglikelihood_rolling", [("Hi",), (LONG,)]), True)
    texts = lm.generate_until(requests("generate_until", GENERATED), True)
    return [value for value, _ in scored] + rolling, [greedy for _, greedy in scored], texts


def assert_same(model, **arguments):
    arguments |= {"tokenizer": tiny.tokenizer(), "max_length": 64}
    ours = HookedHF(model, token_budget=24, **arguments)
    (values, *exact), (hf_values, *hf_exact) = answers(ours), answers(HFLM(model, **arguments))
    assert values == pytest.approx(hf_values, abs=1e-3)
    assert exact == hf_exact
    assert len(set(exact[1])) > 3
    return ours


@pytest.mark.parametrize("name", tiny.ARCHITECTURES)
def test_every_architecture_through_the_engine(name):
    assert assert_same(tiny.model(name)).plain_reasons == []


@pytest.mark.parametrize(
    "arguments", [{"add_bos_token": False}, {"think_end_token": "o"}, {"think_end_token": 300}]
)
def test_hfs_arguments(arguments):
    assert_same(tiny.model(), **arguments)


@pytest.mark.parametrize(
    ("config", "plain"),
    [
        ({"repetition_penalty": 1.8, "do_sample": True, "top_k": 5}, False),
        ({"eos_token_id": list(range(1, tiny.VOCABULARY, 5))}, False),
        ({"no_repeat_ngram_size": 1}, True),
    ],
)
def test_the_checkpoints_generation_config(config, plain):
    model = tiny.model()
    model.generation_config.update(**config)
    assert bool(assert_same(model).plain_reasons) == plain


def test_generation_under_mixed_precision():
    model, asked = tiny.model(), requests("generate_until", [("Hi", OPTIONS[0])])
    arguments = {"tokenizer": tiny.tokenizer(), "mixed_precision_dtype": "bfloat16"}
    ours, theirs = (x(model, **arguments).generate_until(asked, True) for x in (HookedHF, HFLM))
    assert ours == theirs


def test_a_greedy_continuation_is_flagged():
    lm = tiny.hooked()
    words = {context: lm.tok_encode(context) for context in map(str, range(30))}
    pairs = [(c, lm.tok_decode(reference.greedy(lm.model, ids, 1))) for c, ids in words.items()]
    flags = [
        [greedy for _, greedy in model.loglikelihood(requests("loglikelihood", pairs))]
        for model in (lm, HFLM(lm.model, tokenizer=lm.tokenizer))
    ]
    assert flags[0] == flags[1]
    assert any(flags[0])


@pytest.mark.parametrize("name", ["bloom", "mamba"])
def test_other_models_take_the_plain_path_and_say_why_once(name, notices):
    assert_same(tiny.model(name))
    assert sum("plain, slower path" in notice for notice in notices) == 1


@pytest.mark.parametrize(
    ("name", "rope"),
    [
        ("phi3", {"rope_type": "longrope", "short_factor": [1.0] * 4, "long_factor": [4.0] * 4}),
        ("llama", {"rope_type": "dynamic", "factor": 4.0}),
    ],
)
def test_length_dependent_rope(name, rope):
    limit = "original_max_position_embeddings" if name == "phi3" else "max_position_embeddings"
    model = tiny.model(name, rope_parameters=rope, **{limit: 40})
    assert "RoPE" in assert_same(model).plain_reasons[0]


def test_sampling_is_left_to_hf_and_repeats_are_drawn_apart():
    sampled = requests("generate_until", [("Hi", {"do_sample": True, "temperature": 1.0})] * 3)
    texts = []
    for kind in (HookedHF, HFLM):
        lm = kind(tiny.model(), tokenizer=tiny.tokenizer())
        torch.manual_seed(1)
        texts.append(lm.generate_until(sampled))
    assert texts[0] == texts[1]
    assert len(set(texts[0])) == 3


def test_identical_requests_are_computed_once():
    lm, rows = tiny.hooked(), []
    lm.model.lm_head.register_forward_pre_hook(lambda module, args: rows.append(len(args[0])))
    texts = lm.generate_until(requests("generate_until", [("Hi", {"max_gen_toks": 3})] * 5))
    assert (rows, len(texts), len(set(texts))) == ([1, 1, 1], 5, 1)


@pytest.mark.parametrize("name", ["llama", "gemma3", "gpt2"])
@pytest.mark.parametrize("positions", ["prompt", "response"])
def test_positions_hold_with_and_without_a_kv_cache(name, positions, tmp_path):
    save_directions(Directions(tiny.vectors()), path := tmp_path / "d.safetensors")
    setting = {"intervention": "steer", "direction": path, "alpha": 9, "positions": positions}
    lm = tiny.hooked(tiny.model(name), **setting)
    [edit], context = lm.setting.edits, "<s><user>Where is my hat?</s><assistant>\n"
    prompt = lm.tok_encode(context)
    expected = reference.greedy(lm.model, prompt, 5, edit)
    assert expected != reference.greedy(lm.model, prompt, 5)

    for options in ({}, {"num_beams": 1}):  # An option that the engine lacks means `generate`.
        request = requests("generate_until", [(context, {"max_gen_toks": 5, **options})])
        assert lm.generate_until(request) == [lm.tok_decode(expected)]
    with lm.applied(len(prompt)):
        uncached = lm.model.generate(lm.engine.tensor([prompt]), max_new_tokens=5, use_cache=False)
    assert uncached[0, len(prompt) :].tolist() == expected

    # lm-eval scores the newline that ends the prompt, but the response starts only after it.
    [(value, _)] = lm.loglikelihood(requests("loglikelihood", [(context, "Here")]))
    tokens = lm.tok_encode(context + "Here")
    rows = reference.log_probs(lm.model, tokens, edit, len(prompt))
    total = sum(rows[n - 1, tokens[n]] for n in range(len(prompt) - 1, len(tokens)))
    assert value == pytest.approx(total.item(), abs=1e-3)
