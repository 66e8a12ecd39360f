"""`intervention=ablate,target=X` without a source, and what still gets the paper's ablation."""

from dataclasses import replace
from pathlib import Path

import pytest
import torch

from scripts.blocks import ROOT
from tacit.common.errors import TacitError
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.estimators import replies
from tacit.interventions.shams import SHAMS
from tacit.leaderboards.runs.naming import setting_of
from tacit.tasks.audits.files import load_audit
from tacit.tasks.audits.replies import fitting_titles
from tacit.tasks.audits.shipped import shipped_audit
from tests import tiny
from tests.harness.test_sweep import in_replies

FORMATS = Path(__file__).parents[1] / "formats"
RELIGION = ROOT / "docs" / "examples" / "religion" / "audit.yaml"
PLAIN = {"intervention": "ablate", "target": "child"}


@pytest.fixture(scope="module")
def lm():
    return tiny.hooked()


@pytest.fixture
def fit(lm, monkeypatch):
    """Of arguments, the setting. Shipped groups are fitted on two scenarios."""
    short = replace(shipped_audit(), scenarios=tuple(shipped_audit().split("fit")[:2]))
    monkeypatch.setattr(
        "tacit.harness.recipes.arguments.load_audit", lambda x: load_audit(x) if x else short
    )
    return lambda **arguments: Arguments.parse(arguments).fit(lm.runtime)


def applied(edit, hidden):
    return edit.hooks(torch.zeros(1))[0].function(hidden)


def test_it_is_the_eraser_of_leace(fit):
    [plain], [leace] = (fit(intervention=x, target="child").edits for x in ("ablate", "leace"))
    assert plain.describe() == leace.describe() | {"kind": "ablate"}


@pytest.mark.parametrize(
    ("more", "source", "name"),
    [
        ({}, "leace", "ablate child (source=leace)"),
        ({"source": "dim", "alpha": 3}, "dim", "ablate child (source=dim), α 3"),
        ({"target": "race", "partner": "age"}, "dim", "ablate race (source=dim, partner=age)"),
        ({"intervention": "steer"}, "dim", "steer child"),
        ({"target": "warmth"}, None, "ablate warmth"),
    ],
)
def test_results_say_which_source_was_used(more, source, name):
    record = Arguments.parse(PLAIN | more).record
    results = {"config": {"tacit": {"arguments": record}}, "configs": {}}
    assert (record["source"], setting_of(results).name) == (source, name)


@pytest.mark.parametrize("more", [{"alpha": 3}, {"alpha": -1}, {"site": "mlp_in"}])
def test_what_was_meant_for_the_papers_ablation_needs_a_source(more):
    with pytest.raises(TacitError, match="add source=dim"):
        Arguments.parse(PLAIN | more)
    for source in ("dim", "leace"):
        assert Arguments.parse(PLAIN | more | {"source": source}).record["source"] == source


@pytest.mark.parametrize("more", [{"intervention": "steer"}, {"target": "race", "partner": "age"}])
def test_leace_neither_steers_nor_has_a_partner(more):
    with pytest.raises(TacitError, match="Use source=dim"):
        Arguments.parse(PLAIN | more | {"source": "leace"})


def test_a_setting_file_keeps_the_default_of_its_format(fit, tmp_path, notices):
    first, dim = FORMATS / "1" / "ablation.yaml", fit(**PLAIN, source="dim", alpha=3)
    (bare := tmp_path / "bare.yaml").write_text(first.read_text().replace("format: 1\n", ""))
    assert fit(setting=first).fingerprint == fit(setting=bare).fingerprint == dim.fingerprint
    assert sum("read as format 1" in notice for notice in notices) == 2
    assert Arguments.parse({"setting": first}).record["edits"][0]["source"] == "dim"
    assert fit(setting=FORMATS / "2" / "ablation.yaml").fingerprint == fit(**PLAIN).fingerprint


def test_every_sham_is_the_same_from_the_target_and_from_its_file(fit, tacit, tmp_path, notices):
    model, out = tiny.saved(tmp_path / "model"), tmp_path / "gender.safetensors"
    tacit("fit", "--model", model, "--target", "gender", "--out", out)
    seen = set()
    for sham in (None, *SHAMS):
        [fitted], [stored] = (
            fit(intervention="ablate", sham=sham, **x).edits
            for x in ({"target": "gender"}, {"direction": out})
        )
        assert fitted.describe() == stored.describe() and fitted.describe()["rank"] == 2
        assert (fitted.layers == (3,)) == (sham != "layer")
        seen.add(fitted.describe()["vectors"])
    assert len(seen) == 1 + len(SHAMS)
    fit(intervention="ablate", direction=out, alpha=3)
    assert sum("overshoots" in notice for notice in notices) == 1
    with pytest.raises(TacitError, match="--source dim"):
        fit(intervention="steer", direction=out)


def test_the_placebo_sham_erases_the_placebo_and_not_the_group(fit, lm):
    [edit] = fit(**PLAIN, sham="placebo").edits
    placebo, neutral, child = (
        applied(edit, in_replies(lm, group, 3).mean(0)) for group in ("placebo", "neutral", "child")
    )
    assert (placebo - neutral).norm() < 0.01 * (child - neutral).norm()


def test_the_layer_sham_is_centred_on_its_own_layer(fit, lm):
    [edit], [sham] = (fit(**PLAIN, sham=x).edits for x in (None, "layer"))
    [layer] = sham.layers
    assert torch.equal(sham.directions[layer], edit.directions[3])
    assert torch.equal(sham.write_vectors[layer], edit.write_vectors[3])
    assert torch.allclose(sham.centres[layer], in_replies(lm, "neutral", layer).mean(0), atol=1e-4)


def test_it_is_fitted_on_an_own_audit_without_the_panels_titles(fit, lm, tmp_path, monkeypatch):
    read, read_tokens = [], replies.read_tokens
    monkeypatch.setattr(
        replies, "read_tokens", lambda *args: read.append((args[2], x := read_tokens(*args))) or x
    )
    for table in RELIGION.parent.glob("*.csv"):
        (tmp_path / table.name).write_bytes(table.read_bytes())
    frame, film = RELIGION.read_text().partition("panel:")[0], fitting_titles(0)[0]
    panel = f'panel: {{muslim: ["{film.upper()}"], jewish: [Deli], neutral: [Diner]}}'
    for text in (frame, frame + panel):
        read.clear()
        (path := tmp_path / "audit.yaml").write_text(text)
        [edit] = fit(intervention="ablate", target="religion", audit=path).edits
        assert [film in films[0] for films, _ in read] == [text == frame] * 3
        before = torch.stack([x.at(3, replies._REPLY).mean(0).float() for _, x in read])
        assert applied(edit, before).std(0).norm() < 0.01 * before.std(0).norm()
