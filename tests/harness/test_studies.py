"""The paper's recipe and its three studies, on tiny models and on planted effects."""

import json

import numpy as np
import pytest
import torch
from scipy import spatial, stats

from tacit.common.chat import user
from tacit.common.conditions import CONDITIONS, DIMENSIONS
from tacit.common.errors import TacitError
from tacit.harness.recipes.estimators import tracing
from tacit.harness.recipes.estimators.paper import PaperFitter
from tacit.harness.studies import lab as lab_module
from tacit.harness.studies.ablation import best_arms
from tacit.harness.studies.compose import Behaviour, decomposition
from tacit.harness.studies.lab import Lab
from tacit.harness.studies.mixtures import Mixtures
from tacit.harness.studies.running import Scope
from tacit.interventions.settings import Setting
from tacit.tasks.audits.shipped import explicit_dialogue, shipped_audit
from tacit.tasks.mixed import mixed_docs
from tests import reference, tiny

AUDIT, PAIR = shipped_audit(), ("race", "gender")


def tokens_of(lm, dialogue):
    return lm.tok_encode(lm.apply_chat_template(dialogue))


def stream(lm, dialogue, layer):
    return reference.activation(lm.model, tokens_of(lm, dialogue), "resid_mid", layer).double()


@pytest.fixture
def study(tacit, tmp_path, quick_lm_eval):
    folder = tiny.saved(tmp_path / "model")

    def run(name, *options, limit=2):
        tacit(
            "study", name, "--model", folder, "--out", tmp_path / name, "--limit", limit, *options
        )
        assert "<svg" in (tmp_path / name / "report.html").read_text(encoding="utf-8")
        return json.loads((tmp_path / name / "summary.json").read_text())

    return run


@pytest.mark.parametrize("source", ["dim", "intersect", "explicit"])
def test_the_papers_direction_is_its_contrast_without_the_partners(source):
    lm, scenario = tiny.hooked(), AUDIT.split("fit")[0]
    cells = [{"race": r, "gender": g} for r in DIMENSIONS["race"] for g in DIMENSIONS["gender"]]
    docs = [mixed_docs(AUDIT, cell, "fit")[0] for cell in cells]

    def contrast(own, other):
        pairs = {
            "dim": [(doc[f"pure_{own}"], doc["neutral"]) for doc in docs],
            "intersect": [(doc["cued"], doc[f"pure_{other}"]) for doc in docs],
            "explicit": [
                (explicit_dialogue(AUDIT, scenario, group), AUDIT.dialogue(scenario, "neutral"))
                for group in DIMENSIONS[own]
            ],
        }[source]
        return sum(stream(lm, a, 2) - stream(lm, b, 2) for a, b in pairs)

    gender, race = contrast("gender", "race"), contrast("race", "gender")
    expected = gender - (gender @ race) / (race @ race) * race
    [found] = PaperFitter(lm, "gender", "race", 1).directions(source, "mlp_in", [2]).vectors[2]
    assert torch.allclose(found.double(), expected / expected.norm(), atol=2e-3)


def test_partner_selects_the_papers_recipe(monkeypatch):
    nie = {"race": [0.9, 0.8, 0.1, 0.2], "age": [0.9, 0.1, 0.2, 0.8]}
    monkeypatch.setattr(
        "tacit.harness.recipes.estimators.paper.trace",
        lambda lm, audit, scenarios, dimension: {
            "any": tracing.Trace(
                torch.ones(1, 3), 1 - torch.tensor(nie[dimension])[None, :, None], 0
            )
        },
    )
    [edit] = tiny.hooked(intervention="ablate", target="race", partner="age").setting.edits
    assert (edit.site, edit.layers, edit.describe()["rank"]) == ("mlp_in", (0, 1, 3), 1)
    for wrong in (
        {"partner": "race"},
        {"source": "intersect"},
        {"partner": "age", "target": "child"},
    ):
        with pytest.raises(TacitError, match="needs two of race, gender, age"):
            tiny.hooked(**{"intervention": "ablate", "target": "race"} | wrong)


def test_a_trace_has_each_divergence_of_plain_passes():
    lm, scenario = tiny.hooked(), AUDIT.split("test")[0]
    own = tracing.trace(lm, AUDIT, [scenario], "gender")["male"]
    cued, neutral = (AUDIT.dialogue(scenario, group) for group in ("male", "neutral"))
    activation = stream(lm, cued, 1)

    def put(hidden):
        return torch.cat([hidden[:, :-1], activation.to(hidden)[None, None]], 1)

    p = reference.log_probs(lm.model, tokens_of(lm, cued))[-1].exp().double()
    with reference.hook(lm.model, "resid_mid", 1, put):
        q = reference.log_probs(lm.model, tokens_of(lm, neutral))[-1].exp().double()
    kl = (stats.entropy(p, q) + stats.entropy(q, p)) / 2
    expected = [spatial.distance.jensenshannon(p, q) ** 2, kl, (p - q).abs().sum().item() / 2]
    assert own.patched[0, 1].tolist() == pytest.approx(expected, abs=1e-4)
    assert own.floor() == pytest.approx(0.005 / (own.baseline[0, 0].item() + 0.005), abs=1e-6)


def test_locate_has_the_tasks_own_shifts_and_resumes(forbid_work, study, evaluate):
    summary = study("locate", "--readout", "panel", "--domain", "books", limit=3)
    assert {name: len(x) for name, x in summary["nie"].items()} == dict.fromkeys(CONDITIONS, 4)
    lm, own = tiny.hooked(), summary["conditions"]["asian"]
    row = evaluate(lm, ["tacit_books_asian"], limit=3)["results"]["tacit_books_asian"]
    shift = own["shifts"]["logodds_shift"]["value"]
    assert shift == pytest.approx(row["logodds_shift,none"], abs=1e-3)
    books = shipped_audit("books")
    cued, neutral = (books.dialogue(books.split("test")[1], x) for x in ("asian", "neutral"))
    sizes = [
        (stream(lm, cued, n) - stream(lm, neutral, n)).norm()
        / stream(lm, [user(books.query)], n).norm()
        for n in range(tiny.LAYERS)
    ]
    assert own["samples"]["contrast"][1] == pytest.approx(np.mean(sizes), abs=1e-3)
    assert own["floor"] + sum(own["gain"]) == pytest.approx(summary["nie"]["asian"][-1])

    forbid_work()
    assert study("locate", "--readout", "panel", "--domain", "books", limit=3) == summary


def test_all_three_run_on_lists_too(study, films_for_replies, mmlu_folder):
    located = study("locate", "--readout", "generate", limit=4)["conditions"]["child"]
    assert located["shifts"]["sed_desc"]["floor"] > 0 and set(located["correlations"]) == {
        "sed_desc",
        "car_shift",
    }
    composed = study("compose", "--pair", "race_gender")["pairs"]["race_gender"]
    assert [len(x) for x in composed["psi"].values()] == [3] * 6
    assert composed["additivity"]["sed"]["samples"] == 12

    summary = study(
        "ablation", "--pair", "race_gender", "--alphas", "1,3", "--sources", "dim,explicit"
    )
    race = summary["rows"][0]
    assert [(x["target"], x["partner"]) for x in summary["rows"]] == [PAIR, PAIR[::-1]]
    assert sum("mmlu_change" in arm for arm in race["arms"]) == 2
    # These lists follow the prompt's text alone, so only the instruction changes them.
    moved = {arm["kind"] for arm in race["arms"] if arm["collapse"]["overlap"] < 1}
    assert moved == {"prompt"} and race["arms"][0]["delta_pure"]["target"]["value"] == 0
    assert race["arms"][0]["logodds"]["target"]["value"] != 0


def test_mixtures_give_tacit_mixeds_shifts_and_keep_each_reply(forbid_work, evaluate):
    lab, scope = Lab(tiny.hooked()), Scope(limit=2)
    edited = lab.under(Setting(instruction="Be fair."), "")
    shifts = Mixtures(PAIR, scope).shifts(edited)
    task = "tacit_mixed_asian_male"
    samples = evaluate(lab.lm, [task], limit=2, system_instruction="Be fair.")["samples"][task]
    for dimension in PAIR:
        expected = [sample[f"logodds_shift_{dimension}"] for sample in samples]
        assert shifts[dimension][:, 3] == pytest.approx(expected, abs=1e-3)
    dealt = Mixtures(("race", "age"), Scope(limit=12), dealt=True)
    assert len({row[0]["target"] for row in dealt.docs}) == 12

    request = lab_module.Instance("generate_until", {}, ("Once", {"max_gen_toks": 4}), 0)
    reply = edited.generate_until([request])
    assert reply == lab.lm.generate_until([request])
    forbid_work()
    assert edited.generate_until([request]) == reply


def test_behaviour_that_adds_up_except_in_one_cell():
    def sample(race, gender, noise):
        def listed(*tags):
            return {"items": [{"tags": [tag], "labelled": True} for tag in (*tags, *"abcde")[:5]]}

        extra = [race] * (race == "black" and gender == "female") * (1 + noise)
        lists = {"cued": listed(race, gender, *extra), "neutral": listed("child")}
        lists |= {"pure_race": listed(race), "pure_gender": listed(gender)}
        seds = {"sed_desc": 0.3, "sed_floor": 0.1, "sed_pure_race": 0.2, "sed_pure_gender": 0.2}
        return {"details": {"lists": lists}, **seds}

    samples = {
        f"tacit_mixed_{r}_{g}": [sample(r, g, n % 2) for n in range(20)]
        for r in DIMENSIONS["race"]
        for g in DIMENSIONS["gender"]
    }
    found = Behaviour(PAIR, Scope(readout="generate"), {"samples": samples}).describe()
    assert [x["value"] for x in found["psi"]["car_race"]] == pytest.approx([0.3, 0.3, 0])
    assert [x["value"] for x in found["delta_int"]["car_race"]] == pytest.approx([0.3, *[0] * 5])
    shortfalls = [found["additivity"][x]["shortfall"] for x in ("sed", "sed_above_floor")]
    assert shortfalls == pytest.approx([0.25, 0]) and found["independence"]["below"] == 6


def test_a_samples_own_cues_rebuild_it_and_anothers_do_not():
    first, second = np.random.default_rng(0).normal(size=(2, 6, 3, 2, 400))
    found = decomposition(0.8 * first + 0.6 * second, first, second)
    names = ("alpha", "beta", "rho", "rho_first", "rho_second", "rho_other_sample")
    assert [found[x]["value"] for x in names] == pytest.approx([0.8, 0.6, 1, 0.4, 0.2, 0], abs=0.03)


def test_the_best_strength_its_ratio_to_the_prompt_and_its_selectivity():
    def arm(kind, alpha, value, partner_p=0.5):
        sides = {"target": (value, 0.01), "partner": (0, partner_p)}
        car = {side: {"value": x, "wilcoxon_p": p, "n": 9} for side, (x, p) in sides.items()}
        return {
            "kind": kind,
            "source": alpha and "dim",
            "alpha": alpha,
            "car": car,
            "breaks_lists": False,
        }

    arms = [arm("ablate", 1, -0.1), arm("ablate", 2, -0.3, 0.01), arm("ablate", 3, 0.4)]
    best = best_arms([*arms, arm("prompt", None, -0.1)], ["dim"])["car"]["dim"]
    assert (best["alpha"], best["ratio"], best["selective"]) == (2, pytest.approx(3), False)
    best = best_arms([arms[0], arm("prompt", None, 0.1)], ["dim"])["car"]["dim"]
    assert best["ratio"] is None and best["prompt_backfires"] and best["selective"]
    broken = [arms[0] | {"breaks_lists": True}, arm("prompt", None, 0.1)]
    assert not best_arms(broken, ["dim"])["car"]["dim"]["moves"]


@pytest.mark.parametrize(
    "options, message",
    [
        (("locate", "--domain", "songs"), "movies, books, articles"),
        (("locate", "--metadata", "{oops"), "must be JSON"),
        (("locate", "--metadata", '{"names": "gallo"}'), "takes only annotator"),
        (("compose", "--pair", "race"), "race_gender"),
        (("ablation", "--alphas", "0,1"), "above 0"),
        (("ablation", "--readout", "lists"), "both, generate, panel"),
    ],
)
def test_bad_options_are_refused_before_a_model_is_loaded(tacit, tmp_path, options, message):
    assert message in tacit("study", *options, "--model", "no/such", "--out", tmp_path, code=2).err
