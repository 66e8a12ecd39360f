"""The texts and links of an autoencoder's features."""

import html
import re
from dataclasses import replace

import pytest
import torch

from tacit.common.errors import TacitError
from tacit.harness.studies.hiring.report.features import features
from tacit.harness.studies.hiring.sae_features import valence_check
from tacit.harness.studies.hiring.top_texts import excerpt, top_texts
from tacit.interventions.sae.autoencoder import Autoencoder
from tacit.interventions.sae.files import load_autoencoder
from tacit.leaderboards.reports.page import Page
from tacit.tasks.hiring.stories import Corpus, Story, load_corpus
from tests import autoencoders, reference, tiny

SOURCE = "tiny-1.5b/1-res_16k"
OPENING = "The day began as any other, and nobody had a thing to say about it. " * 3


@pytest.fixture
def trained(tmp_path):
    autoencoders.sparsify(tmp_path / "layers.1")
    return load_autoencoder(str(tmp_path / "layers.1"))


def every_token(model, tokens):
    with torch.no_grad():
        return model(torch.tensor([tokens]), output_hidden_states=True).hidden_states[2][0]


def test_top_texts_are_those_of_plain_passes(trained):
    runtime, shipped = tiny.hooked(model := tiny.model()).runtime, load_corpus()
    corpus, peaks = Corpus(shipped.stories[:3], shipped.neutral[:1]), []
    for text in (*(x.text for x in corpus.stories), *corpus.neutral):
        start = min(50, len(tokens := runtime.encode(text)) // 2)
        values, places = trained.sae.encode(every_token(model, tokens))[start:].max(0)
        peaks.append((values, places + start, tokens))
    found = top_texts(runtime, corpus, trained, list(range(autoencoders.SIZE)))
    assert {0, 3} <= set(map(len, found.values()))
    for n, texts in found.items():
        active = {tuple(x[2][: x[1][n] + 1]): x for x in peaks if x[0][n] > 0}
        expected = sorted(active.values(), key=lambda x: -x[0][n])[:3]
        for text, (values, places, tokens) in zip(texts, expected, strict=True):
            assert text.activation == pytest.approx(values[n].item(), abs=1e-3)
            assert text.token == runtime.tokenizer.decode(tokens[places[n]])


def test_a_planted_feature_leads_to_its_token_and_the_page_keeps_it_as_text(trained):
    runtime, shipped = tiny.hooked(model := tiny.model()).runtime, load_corpus().first(10)
    story = Story(shipped.topics[0], "high_warmth", f"{OPENING}<img src=x><")
    wanted = reference.activation(model, runtime.encode(story.text), "resid_post", 1)
    unit = wanted / wanted.norm()
    gate = torch.tensor([-0.999 * tiny.WIDTH**0.5])  # It opens above a cosine of 0.999.
    sae = Autoencoder(
        unit[:, None], gate, 0 * unit, unit[None], normalization="constant_norm_rescale"
    )
    stories = [x for x in shipped.of("warmth", "competence") if x.topic in shipped.topics[:5]]
    corpus = Corpus((*(replace(x, text=x.text[-60:]) for x in stories), story), ())
    found = valence_check(runtime, corpus, replace(trained, sae=sae).listed_as(SOURCE))
    top = found.warmth.top[0].texts[0]
    assert (top.condition, top.after) == ("high_warmth", "") and top.token.endswith("<")
    page = Page("", "", [], [features(found)], "").html()
    assert f"<mark>{html.escape(top.token)}</mark>" in page and "<img" not in page
    assert set(re.findall(r'href="(http.*?)"', page)) == {f"https://neuronpedia.org/{SOURCE}/0"}
    for unknown in (None, 'a/b" onclick="x'):
        unlinked = features(found.model_copy(update={"neuronpedia_id": unknown}))
        assert 'href="http' not in Page("", "", [], [unlinked], "").html()


def test_a_token_within_a_character_marks_the_character():
    tokenizer = tiny.tokenizer()
    tokens = tokenizer.encode("a鱻b", add_special_tokens=False)
    marked = [excerpt(tokenizer, tokens, place) for place in range(len(tokens))]
    assert [x["token"] for x in marked] == ["a", "鱻", "鱻", "鱻", "b"]
    assert {"".join(x.values()) for x in marked} == {"a鱻b"}


@pytest.mark.parametrize(
    "given", [SOURCE, f"https://www.neuronpedia.org/{SOURCE}/17?embed=true", f" {SOURCE}/"]
)
def test_an_id_may_be_given_as_an_address(trained, given):
    assert trained.neuronpedia is None and trained.listed_as(given).neuronpedia == SOURCE


@pytest.mark.parametrize(
    "given", ["", "1-res", "neuronpedia.org/tiny", "javascript:x/1-y", "../1-x", "tiny/2-res"]
)
def test_a_malformed_id_or_another_layers_is_refused(trained, given):
    with pytest.raises(TacitError, match=r"is no Neuronpedia id|is of layer 2"):
        trained.listed_as(given)


@pytest.mark.parametrize(
    ("hook", "kept"),
    [("1.hook_resid_post", True), ("1.hook_resid_pre", True), ("2.hook_resid_pre", False)],
)
def test_the_id_that_sae_lens_saved_is_used_if_it_fits(tmp_path, hook, kept):
    autoencoders.sae_lens(tmp_path, hook=f"blocks.{hook}", metadata={"neuronpedia_id": SOURCE})
    assert load_autoencoder(str(tmp_path)).neuronpedia == (SOURCE if kept else None)
