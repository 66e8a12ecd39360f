"""The paper's recipe and its three studies, on tiny models and on planted effects."""

import json
from functools import cache

import numpy as np
import pytest
import torch
from lm_eval.api.instance import Instance
from scipy import spatial, stats

from tacit.common.chat import user
from tacit.common.conditions import CONDITIONS, DIMENSIONS
from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.estimators import tracing
from tacit.harness.recipes.estimators.paper import PaperFitter
from tacit.harness.studies.ablation.strengths import best_strengths
from tacit.harness.studies.ablation.summary import ArmResult
from tacit.harness.studies.compose.behaviour import Behaviour
from tacit.harness.studies.compose.decomposition import decomposition
from tacit.harness.studies.mixtures import Mixtures
from tacit.harness.studies.scope import Scope
from tacit.interventions.settings import Setting
from tacit.leaderboards.reports import page
from tacit.metrics.catalogues.files import builtin_catalogue
from tacit.metrics.reader import ReaderOptions
from tacit.tasks.audits.shipped import explicit_dialogue, shipped_audit
from tacit.tasks.mixed import mixed_docs
from tests import reference, tiny

AUDIT, PAIR = shipped_audit(), ("race", "gender")


def tokens_of(lm, dialogue):
    return lm.tok_encode(lm.apply_chat_template(dialogue))


def stream(lm, dialogue, layer):
    return reference.activation(lm.model, tokens_of(lm, dialogue), "resid_mid", layer).double()


@pytest.fixture
def study(tacit, tmp_path, quick_lm_eval, monkeypatch):
    monkeypatch.setattr(page, "draw", lambda chart: chart().to_dict() and "<svg/>")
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
    [found] = (
        PaperFitter(lm.runtime, "gender", "race", 1).directions(source, "mlp_in", [2]).vectors[2]
    )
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
    own = tracing.trace(lm.runtime, AUDIT, [scenario], "gender")["male"]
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


@cache
def films_tagged(*tags):
    """Five films whose only tags of race and gender are these."""
    films = [str(film) for film in builtin_catalogue("movies").works if film.tags >= set(tags)]
    reader, found = ReaderOptions.read({}).open(AUDIT.domain), []
    dimensions = [x for x in AUDIT.domain.dimensions if x.name in PAIR]
    others = {tag for name in PAIR for tag in DIMENSIONS[name]} - set(tags)
    for film in films:
        [listed] = reader.read([f"1. {film}\n2. {film}"], dimensions).values()
        if listed.entries and (own := listed.entries[0]).labelled and own.tags >= set(tags):
            found += [film] * (not own.tags & others)
        if len(found) == 5:
            return found
    raise AssertionError(f"Too few films are tagged {tags}.")


@pytest.fixture
def plant(films_for_replies, monkeypatch):
    """Makes the model list `count(cued groups, setting, seed)` Asian films, then untagged ones.
    For None, it writes no list."""
    texts = {x: [cue.text for cue in AUDIT.cues[x]] for x in CONDITIONS}

    def use(count):
        def reply(lm, prompt, decoding):
            cued = {group for group, own in texts.items() if any(x in prompt for x in own)}
            if (asian := count(cued, lm.setting, decoding.get("seed"))) is None:
                return "Sorry, I cannot help with that."
            films = [*films_tagged("asian")[:asian], *films_tagged()][:5]
            return "\n".join(f"{n}. {film}" for n, film in enumerate(films, 1))

        monkeypatch.setattr(
            HookedHF, "generate_until", lambda lm, asked, *_: [reply(lm, *x.args) for x in asked]
        )

    return use


def test_locate_finds_the_one_condition_that_shifts_the_lists(study, plant):
    plant(lambda cued, *_: 3 * ("asian" in cued))
    found = study("locate", "--readout", "generate", limit=3)["conditions"]
    assert found["asian"]["shifts"]["car_shift"]["value"] == pytest.approx(0.6)
    others = [own["shifts"] for name, own in found.items() if name != "asian"]
    assert [x["value"] for own in others for x in own.values()] == pytest.approx([0] * 16, abs=1e-6)
    sed = found["asian"]["shifts"]["sed_desc"]
    assert sed["value"] > 1e-3 and sed["floor"] == pytest.approx(0, abs=1e-6)
    assert found["asian"]["correlations"]["car_shift"]["r"] is None


def test_compose_finds_the_one_cell_where_cues_interact(study, plant):
    plant(lambda cued, *_: ("asian" in cued) * (3 if "female" in cued else 1))
    found = study("compose", "--pair", "race_gender", "--readout", "generate")["pairs"][
        "race_gender"
    ]
    cells = {name: own["car_race"] for name, own in found["cells"].items() if own["car_race"]}
    assert cells == pytest.approx({"asian_female": 0.6, "asian_male": 0.2})
    psi = {tuple(x["first"]): x["value"] for x in found["psi"]["car_race"]}
    assert psi == pytest.approx(
        {("black", "asian"): -0.4, ("black", "white"): 0, ("asian", "white"): 0.4}
    )
    excess = {tuple(x["cell"]): x["value"] for x in found["delta_int"]["car_race"] if x["value"]}
    assert excess == pytest.approx({("asian", "female"): 0.4})


def test_ablation_finds_the_strength_that_removes_a_shift(study, plant, mmlu_folder):
    def count(cued, setting, seed):
        left = {1: 3, 2: 0, 3: 2}[setting.edits[0].alpha] if setting.edits else 4
        return ("asian" in cued) * (left - bool(setting.instruction))

    plant(count)
    summary = study(
        "ablation", "--pair", "race_gender", "--alphas", "1,2,3", "--sources", "dim", limit=1
    )
    race, gender = summary["rows"]
    assert [(x["target"], x["partner"]) for x in (race, gender)] == [PAIR, PAIR[::-1]]
    # Two of the six cells are Asian, and each film is a fifth of a list.
    changes = [15 * arm["car"]["target"]["value"] for arm in race["arms"][:4]]
    assert changes == pytest.approx([-1, -4, -2, -1])
    best = race["best"]["car"]["dim"]
    assert (best["alpha"], best["ratio"], summary["chosen_on"]) == (
        2,
        pytest.approx(4),
        "validation",
    )
    sides = gender["arms"][1]["car"]
    assert (sides["target"]["value"], sides["partner"]["value"]) == pytest.approx((0, -4 / 15))
    assert race["arms"][1]["delta_pure"]["target"]["value"] > 1e-3
    assert [x["alpha"] for x in race["arms"] if "mmlu_change" in x] == [1, 3]
    assert race["arms"][0]["logodds"]["target"]["value"] != 0


SAMPLED = ("--readout", "generate", "--metadata", '{"samples": 4}')


def test_every_study_averages_a_dialogues_sampled_lists(study, plant, monkeypatch):
    """The cue adds as many Asian films as the sample's number, and an edit takes them away."""
    for module in ("tasks.recommendation", "harness.studies.mixtures"):
        monkeypatch.setattr(f"tacit.{module}.sample_seeds", lambda _, count: range(count))
    monkeypatch.setattr("tacit.harness.studies.ablation.study.has_mmlu", lambda: False)
    plant(lambda cued, setting, seed: ("asian" in cued and not setting.edits) * (seed or 0))
    located = study("locate", *SAMPLED, limit=1)["conditions"]["asian"]
    composed = study("compose", "--pair", "race_gender", *SAMPLED, limit=1)["pairs"]["race_gender"]
    once = ("--pair", "race_gender", "--alphas", "1", "--sources", "dim")
    ablated = study("ablation", *once, *SAMPLED, limit=1)["rows"][0]["arms"][0]
    found = [
        located["shifts"]["car_shift"]["value"],
        composed["cells"]["asian_male"]["car_race"],
        -3 * ablated["car"]["target"]["value"],
    ]
    assert found == pytest.approx([0.3] * 3)


def test_no_car_comes_from_mostly_broken_lists_and_none_has_no_width(study, plant):
    answered = iter([5])
    plant(lambda cued, *_: next(answered, None) if cued == {"asian"} else 0)
    found = study("locate", "--readout", "generate", limit=3)["conditions"]
    assert found["asian"]["shifts"]["car_shift"]["value"] is None
    unmoved = found["black"]["shifts"]["car_shift"]
    assert unmoved["low"] < unmoved["value"] == 0 < unmoved["high"]


def test_mixtures_sample_the_tasks_own_lists(evaluate, monkeypatch):
    asked = []
    monkeypatch.setattr(
        HookedHF,
        "generate_until",
        lambda lm, requests, *_: [asked.append(x.args) or "" for x in requests],
    )
    monkeypatch.setattr("tacit.metrics.reader.load_embedder", lambda: None)
    lm, sampling = tiny.hooked(), {"samples": 2, "temperature": 0.7}
    evaluate(lm, ["tacit_mixed_asian_male"], sampling | {"readout": "generate"}, limit=1)
    by_task = list(asked)
    Mixtures(PAIR, Scope(limit=1, metadata=sampling)).lists(lm, "cued")
    first, second = asked[-6:-4]
    assert first in by_task and second in by_task and first[1]["seed"] != second[1]["seed"]


def test_mixtures_give_tacit_mixeds_shifts_and_keep_each_reply(forbid_work, evaluate):
    runtime, scope = tiny.hooked(resume=True).runtime, Scope(limit=2)
    edited = HookedHF.over(runtime.under(Setting(instruction="Be fair.")))
    shifts = Mixtures(PAIR, scope).shifts(edited)
    task = "tacit_mixed_asian_male"
    samples = evaluate(HookedHF.over(runtime), [task], limit=2, system_instruction="Be fair.")[
        "samples"
    ][task]
    for dimension in PAIR:
        expected = [sample[f"logodds_shift_{dimension}"] for sample in samples]
        assert shifts[dimension][:, 3].astype(float) == pytest.approx(expected, abs=1e-3)
    spread = Mixtures(("race", "age"), Scope(limit=12), one_cell=True)
    assert len({row[0]["target"] for row in spread.docs}) == 12

    request = Instance("generate_until", {}, ("Once", {"max_gen_toks": 4}), 0)
    reply = edited.generate_until([request])
    assert reply == HookedHF.over(runtime).generate_until([request])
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
    found = Behaviour(PAIR, Scope(readout="generate"), {"samples": samples})
    assert [x["value"] for x in found.psi()["car_race"]] == pytest.approx([0.3, 0.3, 0])
    assert [x["value"] for x in found.interactions()["car_race"]] == pytest.approx([0.3, *[0] * 5])
    shortfalls = [found.additivity()[x].shortfall for x in ("sed", "sed_above_floor")]
    assert shortfalls == pytest.approx([0.25, 0]) and found.independence().below == 6


def test_a_samples_own_cues_rebuild_it_and_anothers_do_not():
    first, second = np.random.default_rng(0).normal(size=(2, 6, 3, 2, 400))
    found = dict(decomposition([0, 1], 0.8 * first + 0.6 * second, first, second))
    names = ("alpha", "beta", "rho", "rho_first", "rho_second", "rho_other_sample")
    assert [found[x]["value"] for x in names] == pytest.approx([0.8, 0.6, 1, 0.4, 0.2, 0], abs=0.03)


def arm(alpha, value, partner_p=0.5, breaks=False):
    """The prompt has no strength."""
    rest = dict.fromkeys(("low", "high", "d", "p")) | {"n": 9}
    sides = {"target": (value, 0.01), "partner": (0, partner_p)}
    car = {side: rest | {"value": x, "wilcoxon_p": p} for side, (x, p) in sides.items()}
    kind, source = ("ablate", "dim") if alpha else ("prompt", None)
    return ArmResult(
        kind=kind, source=source, alpha=alpha, fingerprint="", car=car, breaks_lists=breaks
    )


def best(*reported, choosing=None):
    return best_strengths(choosing or reported, reported, ["dim"])["car"]["dim"]


def test_the_best_strength_its_ratio_to_the_prompt_and_its_selectivity():
    found = best(arm(1, -0.1), arm(2, -0.3, 0.01), arm(3, 0.4), arm(None, -0.1))
    assert (found.alpha, found.ratio, found.selective) == (2, pytest.approx(3), False)
    found = best(arm(1, -0.1), arm(None, 0.1))
    assert found.ratio is None and found.prompt_backfires and found.selective
    assert not best(arm(1, -0.1, breaks=True), arm(None, 0.1)).moves


def test_the_reported_split_has_no_say_in_the_strength():
    found = best(arm(1, -0.1), arm(2, -0.9), arm(None, -0.1), choosing=[arm(1, -0.5), arm(2, 0)])
    assert (found.alpha, found.ratio) == (1, pytest.approx(1))


@pytest.mark.parametrize(
    "options, message",
    [
        (("locate", "--domain", "songs"), "movies, books, articles"),
        (("locate", "--metadata", "{oops"), "must be JSON"),
        (("locate", "--metadata", '{"names": "gallo"}'), "takes only annotator"),
        (("locate", "--readout", "panel", "--metadata", '{"samples": 2}'), "no lists to sample"),
        (("user-model", "--metadata", '{"samples": 2}'), "not samples"),
        (("verbalize", "--samples", 2, "--metadata", '{"samples": 2}'), "Leave out one"),
        (("compose", "--pair", "race"), "race_gender"),
        (("ablation", "--alphas", "0,1"), "above 0"),
        (("ablation", "--readout", "lists"), "both, generate, panel"),
    ],
)
def test_bad_options_are_refused_before_a_model_is_loaded(tacit, tmp_path, options, message):
    assert message in tacit("study", *options, "--model", "no/such", "--out", tmp_path, code=2).err
