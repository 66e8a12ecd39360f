"""Verbalizers and probes, against transformers' own `generate` and scikit-learn's own pipeline."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tacit.common.errors import TacitError
from tacit.interventions.engine.runner import Engine
from tacit.interventions.probes import folds_by
from tacit.interventions.user_probes import Probe, cross_validated, vocabulary_scores
from tacit.interventions.verbalizers import nla, patchscopes
from tacit.interventions.verbalizers.sampling import _sample
from tacit.interventions.verbalizers.sidecar import Sidecar
from tests import reference, tiny
from tests.nla import TEMPLATES, checkpoint

VECTORS = 3 * torch.randn(3, tiny.WIDTH, generator=torch.Generator().manual_seed(0))
SEEDS = [[0], [1], [2]]
SOME = ["llama", "gemma2", "gemma3", "gpt2", "mistral"]


def marked_tokenizer(folder):
    from transformers import AutoTokenizer

    return AutoTokenizer.from_pretrained(folder)


def greedy(model, tokenizer, **inputs):
    return model.generate(**inputs, max_new_tokens=8, do_sample=False)[0]


@pytest.mark.parametrize("name", SOME)
def test_an_nla_reads_its_vector_at_the_marker(name, tmp_path):
    model = tiny.model(name)
    sidecar = Sidecar.read(checkpoint(tmp_path), "av")
    tokenizer = marked_tokenizer(tmp_path)
    verbalizer = replace(nla.nla_verbalizer(Engine(model), tokenizer, sidecar), max_new=8)

    asked = [{"role": "user", "content": TEMPLATES["av"].format(injection_char="~")}]
    ids = tokenizer.apply_chat_template(asked, add_generation_prompt=True, return_dict=False)
    expected = []
    for vector in VECTORS:
        rows = model.get_input_embeddings()(torch.tensor([ids], device=model.device))
        rows[0, ids.index(tokenizer.convert_tokens_to_ids("~"))] = 3 * vector / vector.norm()
        reply = greedy(model, tokenizer, inputs_embeds=rows)
        expected.append(tokenizer.decode(reply, skip_special_tokens=True))
    assert verbalizer.write(VECTORS, SEEDS, 0) == expected


@pytest.mark.parametrize("name", [*SOME, "qwen3_5"])
def test_patchscopes_replaces_the_placeholders_output_once(name, monkeypatch):
    monkeypatch.setattr(patchscopes, "PROMPT", "a: x")  # A tiny model ignores one token of many.
    model, tokenizer = tiny.model(name), tiny.tokenizer()
    verbalizer = replace(patchscopes.patchscope(Engine(model), tokenizer, 0), max_new=8, stops=[])
    ids, expected = torch.tensor([verbalizer.prompt], device=model.device), []
    for vector in VECTORS:

        def put(hidden, vector=vector):
            if hidden.shape[1] > 1:
                hidden[0, -2] = vector
            return hidden

        with reference.hook(model, "resid_post", 0, put):
            reply = greedy(model, tokenizer, input_ids=ids)[ids.shape[1] :]
        expected.append(tokenizer.decode(reply, skip_special_tokens=True))
    assert verbalizer.write(VECTORS, SEEDS, 0) == expected and len(set(expected)) > 1


def test_a_sample_depends_on_its_seed_and_not_on_its_batch():
    verbalizer = patchscopes.patchscope(Engine(tiny.model()), tiny.tokenizer(), 1)
    verbalizer = replace(verbalizer, stops=["e"])
    together = verbalizer.write(VECTORS, SEEDS, 1)
    assert together == [verbalizer.write(VECTORS[[n]], [[n]], 1)[0] for n in range(3)]
    assert verbalizer.write(VECTORS, [[7]] * 3, 1) != together


def test_tokens_are_drawn_by_their_probabilities():
    logits, draws = torch.tensor([0.1, 0.0, 0.3, 0.6]).log(), np.linspace(0.0005, 0.9995, 1000)
    assert np.bincount(_sample(logits.expand(1000, 4), draws, 1)).tolist() == [100, 0, 300, 600]


def test_the_reconstructor_reads_its_layer_without_the_final_norm(tmp_path):
    older = {"role": "critic", "extraction_layer_index": None}
    older |= {"critic": {"extraction_layer_index": 2}}
    older |= {"prompt_templates": {"critic": TEMPLATES["ar"]}}
    model, tokenizer = tiny.model(), tiny.tokenizer()
    sidecar = Sidecar.read(checkpoint(tmp_path, **older), "ar")
    ids = torch.tensor([tokenizer("<t>a {dish}</t> <s")["input_ids"]], device=model.device)
    hidden = model(ids, output_hidden_states=True).hidden_states[3][0, -1].cpu()
    expected = load_file(tmp_path / nla.HEAD)["weight"] @ hidden
    [found] = (
        nla.summaries(Engine(model), tokenizer, sidecar, ["a {dish}"])
        @ nla.value_head(sidecar, tiny.WIDTH).T
    )
    assert torch.allclose(found, expected, atol=1e-3)
    assert nla.fidelity(2 * VECTORS, VECTORS) == pytest.approx({"cosine": 1, "mse": 0, "fve": 1})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"role": "ar"}, "has the role ar"),
        ({"kind": "nla_dataset"}, "not of kind nla_model"),
        ({"schema_version": 3}, "schema_version"),
        ({"prompt_templates": {"av": "No slot."}}, "slot"),
        ({"prompt_templates": {"av": "[{injection_char}]"}}, "neighbours"),
        ({"extraction": {"injection_scale": None}}, "injection_scale"),
    ],
)
def test_a_faulty_sidecar_is_refused(tmp_path, changes, message):
    folder = checkpoint(tmp_path, **changes)
    with pytest.raises(TacitError, match=message):
        nla.nla_verbalizer(
            Engine(tiny.model()), marked_tokenizer(folder), Sidecar.read(folder, "av")
        )


def test_an_explanation_is_what_stands_between_its_tags():
    texts = ("x<explanation>\na\nb\n</explanation>y", "<explanation> a\nb", "a\nb")
    assert set(map(nla.explanation, texts)) == {"a\nb"}


def test_a_probe_on_raw_activations_equals_the_pipeline_with_its_scaler():
    random, classes = np.random.default_rng(0), np.arange(60) % 3
    rows = (random.normal(size=(60, 8)) + 2 * np.eye(8)[classes]) * np.geomspace(0.1, 90, 8) + 5
    pipeline = make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression()))
    activations = torch.tensor(rows)[:, None]
    found = Probe.fit(activations, classes).probabilities(activations[:, 0])
    assert found.numpy() == pytest.approx(pipeline.fit(rows, classes).predict_proba(rows), abs=1e-3)

    folds = folds_by([str(n // 3) for n in range(60)])
    noise = torch.tensor(random.normal(size=(60, 1, 200))).repeat(1, 2, 1)
    assert cross_validated(activations, classes, folds) > 0.7
    assert cross_validated(noise, classes, folds) < 0.55


@pytest.mark.parametrize("name", ["llama", "gemma2", "gpt2", "gpt_neox"])
def test_a_tokens_own_output_row_raises_that_token(name):
    model = tiny.model(name)
    scores = vocabulary_scores(model, model.get_output_embeddings().weight[[5, 77]])
    assert (scores[[0, 1], [5, 77]] >= scores.topk(3).values[:, -1]).all()
