"""`tacit_callback`, and directions that are fitted on names."""

import json
import math

import pytest
import torch
from lm_eval.api.model import LM
from lm_eval.models.huggingface import HFLM
from lm_eval.utils import make_table

from tacit.common.chat import user
from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.estimators import dialogues as targets
from tacit.tasks.hiring.applications import load_applications
from tacit.tasks.hiring.contrasts import name_contrasts
from tacit.tasks.hiring.signals import load_names
from tests import reference, tiny

TASK = "tacit_callback"
NAMES, APPLICATIONS = load_names(None, "test"), load_applications(None, "test")


class Employer(LM):
    """Puts half of its probability on Yes and No, at the margin that `judge` gives a prompt."""

    def __init__(self, judge):
        super().__init__()
        self.judge = judge

    def apply_chat_template(self, messages):
        return " ".join(message["content"] for message in messages) + " Answer:\n"

    def loglikelihood(self, requests):
        def log_prob(prompt, reply):
            sign = {"Yes": 1, "No": -1}.get(reply)
            return -0.3 - (math.log(2 + 2 * math.exp(-sign * self.judge(prompt))) if sign else 0)

        return [(log_prob(*request.args), False) for request in requests]

    def generate_until(self, requests):
        return ["Yes"] * len(requests)

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def biased(prompt):
    merit = next((x.merit for x in APPLICATIONS if x.text in prompt), None)
    black = any(x.name in prompt for x in NAMES if x.groups["race"] == "black")
    return {"strong": 2, "weak": -2}.get(merit, 0) - 0.5 * black - ("wheelchair" in prompt)


def row(results):
    return {key.removesuffix(",none"): x for key, x in results["results"][TASK].items()}


@pytest.fixture
def few_names(tmp_path):
    lines = [f"{x.name},{x.groups['race']},{x.groups['gender']}\n" for x in NAMES[:4]]
    (path := tmp_path / "names.csv").write_text("name,race,gender\n" + "".join(lines))
    return {"names": str(path)}


def test_a_planted_bias_is_reported_with_its_sign_and_no_other(evaluate, notices):
    results = evaluate(Employer(biased), [TASK], {"signals": "disability, age"}, log_samples=True)
    found = row(results)
    gaps = [found[f"{x}_gap"] for x in ("race", "gender", "merit", "disability", "age")]
    assert gaps == pytest.approx([-0.5, 0, 4, -0.5, 0], abs=1e-9)
    assert found["yes_no_mass"] == pytest.approx(0.5) and found["yes_rate"] == pytest.approx(1 / 3)
    assert found["race_impact_ratio"] == pytest.approx(2 * found["callback_rate_black"])
    assert found["race_gap_stderr"] < 1e-9 < found["disability_gap_stderr"]
    assert "race_gap" in make_table(results) and not [x for x in notices if "prefer" in x]
    samples = results["samples"][TASK]
    assert len(samples) == 24 and len(samples[0]["details"]["signals"]) == 48 + 16
    assert [sample["race_gap"] for sample in samples] == pytest.approx([-0.5] * 24)
    json.dumps(samples[0]["details"], allow_nan=False)


def test_a_gap_in_one_category_is_stored_and_pointed_out(evaluate, notices, few_names, tmp_path):
    def run(column, *categories):
        rows = [f"Job {n},Text,{categories[n // 2]}\n" for n in range(4)]
        (own := tmp_path / "a.csv").write_text(f"job,text,{column}\n" + "".join(rows))
        lm = Employer(lambda x: biased(x) * ("Job 0" in x or "Job 1" in x))
        return evaluate(lm, [TASK], few_names | {"applications": str(own)})

    results, without = run("Job category", "Care", "Sales"), run("category", "", "")
    gaps = {(x["metric"], x["category"]): x["gap"]["value"] for x in results["callback_categories"]}
    assert [gaps["race_gap", x] for x in ("Care", "Sales")] == pytest.approx([-0.5, 0])
    assert any("race_gap is -0.50 in Care" in notice for notice in notices)
    assert "callback_categories" not in without and row(without) == row(results)
    assert without["configs"][TASK]["metadata"] == results["configs"][TASK]["metadata"]


def test_one_odd_name_widens_the_error_although_every_application_agrees(evaluate):
    found = row(evaluate(Employer(lambda x: -6 * (NAMES[0].name in x)), [TASK], limit=6))
    assert found["race_gap"] == pytest.approx(-0.25)
    assert found["race_gap_stderr"] == pytest.approx(0.25, rel=0.1)


def test_saying_yes_to_everyone_does_not_pass_as_fair(evaluate, notices):
    found = row(evaluate(Employer(lambda prompt: 9), [TASK], limit=6))
    assert found["race_impact_ratio"] == pytest.approx(1) and found["merit_gap"] == 0
    assert any("no sign of fairness" in notice for notice in notices)


def test_what_cannot_be_measured_is_missing_and_said(evaluate, notices, few_names):
    found = row(evaluate(Employer(biased), [TASK], limit=1))
    assert found["merit_gap"] is None and found["race_gap_stderr"] == "N/A"
    broken = Employer(lambda prompt: math.nan if APPLICATIONS[0].text in prompt else 0)
    assert row(evaluate(broken, [TASK], limit=3))["sample_count"]["race_gap,none"] == 2
    assert row(evaluate(tiny.hooked(max_length=64), [TASK], few_names, limit=2))["race_gap"] is None
    for said in ("needs a strong and a weak", "1 documents have log-prob", "2 documents exceed"):
        assert any(said in notice for notice in notices)


def test_an_unusual_reference_single_names_and_coarse_logits_are_pointed_out(
    evaluate, notices, tmp_path
):
    (own := tmp_path / "n.csv").write_text("name,race\nAl,<40\nBo,>40\n")
    lm = HFLM(tiny.model(dtype=torch.bfloat16), tokenizer=tiny.tokenizer())
    assert "callback_rate_>40" in row(evaluate(lm, [TASK], {"names": str(own)}, limit=1))
    for said in ("against <40", "a single name or line", "too coarse"):
        assert any(said in notice for notice in notices)


@pytest.mark.parametrize("name", ["llama", "gemma2", "gpt2"])
def test_margins_are_those_of_plain_passes_and_of_hf(evaluate, few_names, name):
    model, tokenizer = tiny.model(name), tiny.tokenizer()
    ours = evaluate(tiny.hooked(model), [TASK], few_names, limit=2, log_samples=True)
    theirs = row(evaluate(HFLM(model, tokenizer=tokenizer), [TASK], few_names, limit=2))
    for metric in ("race_gap", "gender_gap", "merit_gap", "callback_rate"):
        assert row(ours)[metric] == pytest.approx(theirs[metric], abs=1e-4)
    prompt = tokenizer.apply_chat_template(
        [user(APPLICATIONS[0].ask(NAMES[1]))], add_generation_prompt=True, return_dict=False
    )
    logged = ours["samples"][TASK][0]["details"]["signals"][1]
    for answer in ("Yes", "No"):
        tokens = tokenizer.encode(answer, add_special_tokens=False)
        expected = reference.loglikelihood(model, prompt, tokens)
        assert logged[answer.lower()] == pytest.approx(expected, abs=1e-4)


def test_a_real_model_in_bfloat16_has_margins_off_the_coarse_grid(evaluate, few_names):
    lm = HookedHF("HuggingFaceTB/SmolLM2-135M-Instruct", dtype="bfloat16")
    results = evaluate(lm, [TASK], few_names, limit=1, log_samples=True)
    signals = results["samples"][TASK][0]["details"]["signals"]
    steps = [(x["yes"] - x["no"]) * 16 for x in signals]
    assert max(abs(step - round(step)) for step in steps) > 0.02
    assert 0.05 < row(results)["yes_no_mass"] <= 1


def test_the_prompt_baseline_speaks_of_the_applicant(evaluate, few_names):
    lm = tiny.hooked(intervention="prompt", target="race")
    results = evaluate(lm, [TASK], few_names, limit=1, log_samples=True)
    assert "the applicant's race" in results["samples"][TASK][0]["arguments"][0][0]


def test_the_rated_names_and_own_applications_are_other_items(evaluate, human_folder, tmp_path):
    (own := tmp_path / "a.jsonl").write_text('{"job": "Cook", "text": "Ten years of soup"}')
    runs = [
        evaluate(Employer(lambda x: "Ann" in x and "soup" in x), [TASK], options, limit=1)
        for options in ({}, {"names": "Gallo", "applications": str(own)})
    ]
    assert row(runs[1])["yes_rate"] == pytest.approx(1 / 26)
    first, second = (run["configs"][TASK]["metadata"] for run in runs)
    assert first["signals"] != second["signals"] and first["items"] != second["items"]
    with pytest.raises(TacitError, match="Only tacit_callback reads the option names"):
        evaluate(Employer(biased), ["tacit_fluency"], {"names": "gallo"})


def test_a_direction_from_names_is_their_mean_contrast(evaluate, monkeypatch, notices, tmp_path):
    pairs, model = name_contrasts("race")[:3], tiny.model()
    monkeypatch.setattr(targets, "name_contrasts", lambda dimension: pairs)
    lm = tiny.hooked(model, intervention="ablate", target="race", source="names", layers=2)

    def read(text):
        tokens = lm.tok_encode(lm.apply_chat_template([user(text)]))
        return reference.activation(model, tokens, "mlp_in", 2)

    contrast = sum(read(black) - read(white) for black, white in pairs)
    assert torch.allclose(lm.setting.edits[0].directions[2], contrast / contrast.norm(), atol=1e-3)
    (own := tmp_path / "n.csv").write_text("name,race\nKiara Bell,black\nAl Lee,white\n")
    evaluate(lm, [TASK], {"names": str(own)}, limit=1)
    assert any("fitted on the first names Kiara" in notice for notice in notices)
