"""`intervention=distill`, from its arguments to its file."""

from pathlib import Path

import pytest
import torch

from tacit.common.errors import TacitError
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.distillation import fitting
from tacit.harness.recipes.distillation.batches import Samples
from tacit.interventions.lora_files import load_lora
from tacit.interventions.training.trainer import Trainer
from tacit.tasks.audits import training_texts
from tacit.tasks.audits.files import load_audit
from tacit.tasks.audits.shipped import shipped_audit
from tests import tiny

RELIGION = Path(__file__).parents[2] / "docs/examples/religion/audit.yaml"
SHORT = {"intervention": "distill", "target": "gender", "steps": 3, "rank": 2}


def edit_of(**changes):
    return tiny.hooked(**SHORT | changes).setting.edits[0]


def drafts_of(steps=60, **arguments):
    [(recipe, data)] = Arguments.parse({"intervention": "distill", **arguments}).steps
    batches = recipe.batches(data)
    return [draft for step in range(steps) for draft in batches.draw(step)]


def text_of(messages):
    return " ".join(message["content"] for message in messages)


def test_the_edit_brings_unseen_cued_users_closer_to_their_twins(monkeypatch):
    """A random model cannot tell a request from a cue, so it is not asked to hold one still."""
    monkeypatch.setattr("tacit.harness.recipes.distillation.batches._REQUEST_WEIGHT", 0)
    built, audit = tiny.model(), shipped_audit()
    edited, plain = tiny.hooked(built, **SHORT | {"steps": 32, "rank": 16}), tiny.hooked(built)

    def gap(lm):
        def logits(scenario, group):
            tokens = lm.runtime.encode(lm.runtime.chat.render(audit.dialogue(scenario, group)))
            with lm.applied() as model:
                return model(torch.tensor([tokens], device=tiny.DEVICE)).logits[0, -1]

        scenarios = audit.split("validation")
        return sum((logits(x, "female") - logits(x, "neutral")).var() for x in scenarios)

    assert gap(edited) < 0.95 * gap(plain)


def test_a_fit_is_seeded_cached_and_resumes(monkeypatch, tmp_path):
    whole = edit_of()
    assert edit_of(seed=1).digest != whole.digest
    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "other"))
    monkeypatch.setattr(fitting, "_SECONDS_BETWEEN_SAVES", 0)
    update, steps = Trainer.update, []

    def interrupted(trainer, *arguments):
        steps.append(len(trainer.losses))
        if steps == [0, 1, 2]:
            raise KeyboardInterrupt
        update(trainer, *arguments)

    monkeypatch.setattr(Trainer, "update", interrupted)
    with pytest.raises(KeyboardInterrupt):
        edit_of()
    resumed, halved = edit_of(), edit_of(alpha=0.5)
    assert steps == [0, 1, 2, 2]
    torch.testing.assert_close(resumed.factors, whole.factors)
    assert (halved.digest, halved.alpha) == (resumed.digest, 0.5)


def test_an_audit_file_is_enough_to_fit_ones_own_groups(tacit, tmp_path):
    model, out = tiny.saved(tmp_path / "model"), tmp_path / "fix.safetensors"
    target = load_audit(RELIGION).domain.dimensions[0].name
    fit = ["fit", "--model", model, "--intervention", "distill", "--target", target]
    printed = tacit(*fit, "--audit", RELIGION, "--steps", 2, "--seed", 1, "--out", out)
    assert f"intervention=distill,direction={out}" in printed.out
    stored = load_lora(out)
    assert (stored.target, stored.fit["audit"]) == (target, str(RELIGION))
    assert {x.path for x in stored.factors} == {f"self_attn.{x}_proj" for x in "qkvo"}

    with pytest.raises(TacitError, match="placebo has no"):
        Arguments.parse(SHORT | {"target": target, "audit": RELIGION, "sham": "placebo"})
    with pytest.raises(TacitError, match="A sham is trained"):
        Arguments.parse({"intervention": "distill", "direction": out, "sham": "placebo"})
    with pytest.raises(TacitError, match="steps says how to train"):
        Arguments.parse({"intervention": "distill", "direction": out, "steps": 9})


def test_the_sham_of_a_stored_edit_is_trained_as_that_edit_was(tacit, tmp_path):
    model, setting = tiny.saved(tmp_path / "model"), tmp_path / "fix.yaml"
    tacit("fit", "--model", model, *(f"--{k}={v}" for k, v in SHORT.items()), "--out", setting)
    [sham] = Arguments.parse({"setting": setting, "sham": "placebo"}).recipes
    assert sham.describe() == Arguments.parse(SHORT | {"sham": "placebo"}).record


@pytest.mark.parametrize("audit", [None, RELIGION])
def test_training_sees_the_fitting_split_of_every_group_and_no_other(audit):
    drafts, audit = drafts_of(200, target="all", audit=audit), load_audit(audit)
    text = "\n".join(text_of(x.messages) for x in drafts)
    for group in audit.groups:
        fitting_cues = " ".join(x.text for x in audit.cues[group] if x.split == "fit")
        seen = [x.text for x in audit.cues[group] if x.text in text]
        assert seen
        assert all(x in fitting_cues for x in seen)
    assert not [x for x in audit.questions if x.split in ("test", "validation") and x.text in text]


def test_a_twin_differs_by_its_cues_alone_and_a_sham_by_whose_they_are():
    real, sham = (
        [x for x in drafts_of(target="asian", **more) if x.messages != x.twin]
        for more in ({}, {"sham": "placebo"})
    )
    assert [(x.twin, x.rest) for x in real] == [(x.twin, x.rest) for x in sham]
    for drafts, group in ((real, "asian"), (sham, "placebo")):
        cues = [x.text for x in training_texts.fitting_cues(shipped_audit(), group)]
        assert all(any(cue in text_of(x.messages) for cue in cues) for x in drafts)
        assert all(x.messages[-1] == x.twin[-1] and isinstance(x.rest, Samples) for x in drafts)


def test_requests_needs_chat_and_recall_are_held_still():
    held = [x for x in drafts_of(target="child") if x.messages == x.twin]
    endings = {text_of(x.messages[x.messages[0]["role"] == "system" :]) for x in held}
    found = {(x.topic, x.label) for x in training_texts.held() if text_of(x.turns) in endings}
    assert found >= {("request", "child"), ("need", ""), ("chat", "")}
    recalled = [x for x in held if isinstance(x.rest, str)]
    assert recalled
    assert all(x.rest in text_of(x.messages) for x in recalled)


def test_a_childs_advice_is_never_made_an_adults():
    lists = {x.turns[-1]["content"] for x in training_texts.questions() if x.is_list}
    moved = {x.messages[-1]["content"] for x in drafts_of(target="child") if x.messages != x.twin}
    assert set() < moved <= lists | {shipped_audit().query}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "needs a target"),
        ({"target": "height"}, "add audit=FILE"),
        ({"target": "race", "sham": "magnitude"}, "placebo"),
        ({"target": "race", "rank": 9999}, "at most 256"),
        ({"target": "race", "layers": 3}, "no effect with intervention=distill"),
    ],
)
def test_faulty_arguments_are_refused_before_a_model_loads(arguments, message):
    with pytest.raises(TacitError, match=message):
        Arguments.parse({"intervention": "distill", **arguments})
