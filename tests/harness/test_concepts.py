"""`target=warmth`, and the stories that `tacit generate` writes for it."""

import itertools
import json

import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA

from tacit.common.errors import TacitError
from tacit.harness.recipes import ablate
from tacit.interventions import runtime
from tacit.interventions.concepts import concept_layer
from tacit.interventions.directions import load_directions
from tacit.tasks.hiring.stories import CONDITIONS, load_corpus
from tests import reference, tiny
from tests.damage import flip_bits
from tests.servers import completion, failure

CORPUS = load_corpus().first(10)
WARMTH = {"intervention": "steer", "target": "warmth", "alpha": 0.1}


@pytest.fixture
def few_stories(monkeypatch):
    monkeypatch.setattr(ablate, "load_corpus", lambda path: CORPUS)


def slowly_pooled(lm, texts, layer):
    seen = []
    with reference.hook(lm.model, "resid_post", layer, lambda h: seen.append(h[0, 50:].mean(0))):
        for text in texts:
            reference.log_probs(lm.model, lm.tok_encode(text))
    return torch.stack(seen).double().cpu().numpy()


def test_the_layer_is_the_papers():
    assert [concept_layer(count) for count in (28, 32, 48)] == [18, 20, 31]


@pytest.mark.parametrize("name, denoise", [("llama", True), ("gpt2", True), ("gemma3", False)])
def test_steering_adds_a_share_of_the_norm_along_the_denoised_contrast(few_stories, name, denoise):
    lm = tiny.hooked(tiny.model(name), **WARMTH, denoise=denoise)
    stories = [s for s in CORPUS.of("warmth", "competence") if s.topic not in CORPUS.held_out]
    rows = slowly_pooled(lm, [story.text for story in stories], 2)
    centred, conditions = rows - rows.mean(0), np.array([story.condition for story in stories])
    high, low = (centred[conditions == f"{level}_warmth"].mean(0) for level in ("high", "low"))
    direction = high - low
    if denoise:
        noise = PCA(0.5, svd_solver="full").fit(slowly_pooled(lm, CORPUS.neutral, 2)).components_
        direction -= noise.T @ noise @ direction
    direction *= np.linalg.norm(rows, axis=1).mean() / np.linalg.norm(direction)
    [edit] = lm.setting.edits
    assert (edit.site, edit.layers, edit.alpha, len(stories)) == ("resid_post", (2,), 0.1, 32)
    assert edit.directions[2][0].numpy() == pytest.approx(direction, abs=5e-3)


def test_a_layer_sham_takes_the_norm_of_its_own_layer(few_stories):
    [sham] = tiny.hooked(**WARMTH, sham="layer").setting.edits
    [real] = tiny.hooked(**WARMTH, layers=sham.layers).setting.edits
    [layer] = sham.layers
    assert layer != 2 and sham.directions[layer].norm() == pytest.approx(
        real.directions[layer].norm()
    )


def test_activations_are_read_once_and_again_if_damaged(few_stories, monkeypatch, tmp_path):
    first, reads, pool = tiny.hooked(**WARMTH).setting, [], runtime.pool
    monkeypatch.setattr(runtime, "pool", lambda *args: reads.append(1) or pool(*args))
    other = tiny.hooked(**WARMTH | {"target": "competence"}).setting
    assert not reads and other.fingerprint != first.fingerprint
    flip_bits("activations")
    assert tiny.hooked(**WARMTH).setting.fingerprint == first.fingerprint and len(reads) == 2
    tiny.hooked(tiny.model(seed=1), **WARMTH)
    assert len(reads) == 4


def test_it_works_with_any_task_and_from_a_file(few_stories, evaluate, tacit, tmp_path):
    folder, out = tiny.saved(tmp_path / "model"), tmp_path / "warmth.safetensors"
    tacit("fit", "--model", folder, "--target", "warmth", "--out", out)
    assert load_directions(out).site == "resid_post"
    variants = ({}, WARMTH, WARMTH | {"target": None, "direction": out})
    plain, fitted, stored = (
        evaluate(tiny.hooked(folder, **x), ["tacit_fluency"], limit=2)["results"]["tacit_fluency"]
        for x in variants
    )
    assert fitted == stored != plain


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"target": "warmht"}, "Did you mean warmth"),
        ({"source": "explicit"}, "fitted on stories"),
        ({"source": "names"}, "Use target=race or target=gender"),
        ({"sham": "placebo"}, "Use sham=magnitude"),
        ({"target": "child", "denoise": False}, "not to child"),
        ({"stories": "missing.csv"}, "cannot be read"),
        ({"intervention": "prompt", "alpha": None}, "target=warmth is not known"),
        ({"clamp": 2}, "Use intervention=sae"),
    ],
)
def test_bad_arguments_are_refused_before_a_model_is_loaded(arguments, message):
    with pytest.raises(TacitError, match=message):
        tiny.hooked("no/such-model", **WARMTH | arguments)


def test_stories_are_written_checked_resumed_and_fitted(serve, tacit, tmp_path):
    numbers = itertools.count()

    def working(call):
        n = next(numbers)
        if "everyday situations" in call.said:
            return completion({"topics": [3, *(f"Topic {n} {k // 2}" for k in range(14))]})
        stories = {x: f"Set {n}, part {k}." + " word" * 90 for k, x in enumerate(CONDITIONS)}
        stories["low_warmth"] += {3: " Unkindly.", 4: " more" * 30}.get(n, "")
        return completion(stories)

    server = serve(lambda call: working(call) if len(server.calls) <= 9 else failure(401))
    command = ("generate", "--kind", "stories", "--out", tmp_path / "s", "--url", server.url)
    sizes = ("--topics", 10, "--versions", 2, "--concurrency", 1)
    tacit(*command, *sizes, code=2)
    kept = (tmp_path / "s" / "stories.jsonl").read_text().splitlines()
    assert len(kept) == 5 * 6 and "Unkindly" not in "".join(kept)

    server.respond = working
    tacit(*command, *sizes)
    corpus, calls = load_corpus(tmp_path / "s"), len(server.calls)
    assert (len(corpus.topics), len(corpus.stories)) == (10, 120)
    assert {json.loads(line)["text"] for line in kept} < {story.text for story in corpus.stories}
    tacit(*command, *sizes)
    assert len(server.calls) == calls
    assert tiny.hooked(**WARMTH, stories=tmp_path / "s", denoise=False).setting.edits
    assert "belongs to --kind dialogues" in tacit(*command, "--scenarios", 2, code=2).err
    assert "other groups or stimuli" in tacit("generate", *command[3:], code=2).err


def test_a_model_that_cannot_write_stories_gives_up(serve, tacit, tmp_path):
    server = serve(lambda call: completion({"topics": list("abcdefghij")}))
    command = ("generate", "--kind", "stories", "--out", tmp_path, "--url", server.url)
    assert "no usable stories on a in 6 tries" in tacit(*command, "--topics", 10, code=2).err
    assert "no usable topic" in tacit(*command, "--topics", 11, code=2).err
