"""`tacit study hiring` on a tiny model, and its parts on effects that are planted."""

import json
import shutil
from html.parser import HTMLParser
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy import special

from tacit.common.chat import user
from tacit.common.errors import TacitError
from tacit.harness.recipes import ablate
from tacit.harness.recipes.estimators.stories import Read
from tacit.harness.studies.hiring import study
from tacit.harness.studies.hiring.alignment import NameReading, alignment
from tacit.harness.studies.hiring.benchmark import Benchmark
from tacit.harness.studies.hiring.directions import VERSIONS, ConceptDirections
from tacit.harness.studies.hiring.existence import existence
from tacit.harness.studies.hiring.steering import Steering
from tacit.interventions.concepts import Noise
from tacit.interventions.directions import Directions
from tacit.metrics.inference.resampling import DRAWS
from tacit.tasks.hiring.applications import load_applications
from tacit.tasks.hiring.gallo import Rating, human_data
from tacit.tasks.hiring.signals import load_names
from tacit.tasks.hiring.stories import CONCEPTS, load_corpus
from tests import autoencoders, reference, tiny

CORPUS, AXES = load_corpus(), torch.eye(64)
PLANTED = ConceptDirections(
    1,
    {
        concept: dict.fromkeys(VERSIONS, Directions({1: AXES[n, None]}, {1: 10.0}))
        for n, concept in enumerate(CONCEPTS)
    },
    seed=0,
)


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append(tag)
    parser.feed(html)
    return found


@pytest.fixture
def command(tmp_path):
    model = tiny.saved(tmp_path / "<img src=x>")
    return ("study", "hiring", "--model", model, "--out", tmp_path / "out", "--limit", 4)


def test_the_whole_study_equals_lm_evals_steering_and_resumes(
    forbid_work, command, tacit, tmp_path, human_folder, monkeypatch
):
    autoencoders.sparsify(tmp_path / "layers.1")
    command = (*command, "--sae", tmp_path / "layers.1", "--neuronpedia", "tiny/1-res")
    assert "Valence check" in tacit(*command).out
    summary = json.loads(text := (tmp_path / "out" / "summary.json").read_text())
    assert (summary["names_rated"], summary["names_with_callbacks"]) == (26, 13)
    assert set(summary["probe_accuracy"]) == {"warmth", "competence"}
    assert len(summary["existence"]["warmth"]["accuracy_by_layer"]) == tiny.LAYERS
    assert summary["sae"]["active_per_token"] == pytest.approx(4, abs=0.01)
    page = tags((tmp_path / "out" / "report.html").read_text(encoding="utf-8"))
    assert page.count("svg") == 16 and not {"img", "script", "link"} & set(page)
    assert summary["sae"]["neuronpedia_id"] == "tiny/1-res" and page.count("mark") > 30

    monkeypatch.setattr(ablate, "load_corpus", lambda path: CORPUS.first(4))
    lm = tiny.hooked(command[3], intervention="steer", target="competence", alpha=-0.25)
    applications = [x for x in load_applications(None, "test") if x.merit == "borderline"]

    def margin(question, edit):
        prompt = lm.tok_encode(lm.apply_chat_template([user(question)]))
        replies = (lm.tok_encode(x, add_special_tokens=False) for x in ("Yes", "No"))
        yes, no = (reference.loglikelihood(lm.model, prompt, x, edit) for x in replies)
        return yes - no

    questions = [applications[n // 2].ask(x) for n, x in enumerate(load_names(None, "test")[:4])]
    shift = np.mean([margin(x, lm.setting.edits[0]) - margin(x, None) for x in questions])
    callback = summary["causality"]["callback"]
    point = callback["competence"]["denoised"]["points"][1]
    assert point["alpha"] == -0.25 and point["shift"]["value"] == pytest.approx(shift, abs=1e-3)
    assert len(callback["random"]) == 4

    forbid_work()
    tacit(*command)
    assert (tmp_path / "out" / "summary.json").read_text() == text


def test_without_human_data_or_valence_the_rest_runs_and_says_so(
    command, tacit, tmp_path, monkeypatch
):
    def unreachable():
        raise TacitError("It could not be downloaded.")

    monkeypatch.setattr(study, "human_data", unreachable)
    rows = [json.dumps(vars(story)) for story in CORPUS.first(10).of("warmth", "competence")]
    (stories := tmp_path / "s.jsonl").write_text("\n".join(rows))
    (own := tmp_path / "a.csv").write_text("job,text,category\nCook,Soup,<img>\nCook,Pie,B\n")
    said = tacit(*command, "--stories", stories, "--applications", own, "--layer", 3).out
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert "left out, for lack of data" in said and summary["benchmark"] is None
    assert summary["callbacks"]["race_gap"]["low"] is None and summary["layer"] == 3
    gaps = [x["gap"]["value"] for x in summary["categories"] if x["metric"] == "race_gap"]
    assert sum(gaps) / 2 == pytest.approx(summary["callbacks"]["race_gap"]["value"])
    assert "No category has enough applications" in said
    assert "img" not in tags((tmp_path / "out" / "report.html").read_text(encoding="utf-8"))


def test_bad_input_stops_the_study_before_any_work(command, tacit, tmp_path, human_folder):
    assert "no layer 7" in tacit(*command, "--layer", 7, code=2).err
    assert "Add --sae" in tacit(*command, "--neuronpedia", "a/b", code=2).err
    assert "Leave out alpha" in tacit(*command, "--model-args", "alpha=1", code=2).err
    assert "raise max_length" in tacit(*command, "--model-args", "max_length=99", code=2).err
    shutil.rmtree(tmp_path / "out")
    (tmp_path / "out").write_text("mine")
    assert "cannot be written" in tacit(*command, code=2).err
    assert not (tmp_path / "cache" / "activations").exists()


def test_probes_find_a_planted_trait_and_nothing_where_only_topics_differ():
    generator, reads = torch.Generator().manual_seed(0), {}
    for n, concept in enumerate(CONCEPTS):
        stories = CORPUS.of(concept)
        noise = torch.randn(len(stories), 64, generator=generator)
        topics = torch.randn(60, 64, generator=generator).repeat_interleave(2, 0)
        high = torch.tensor([[float(story.is_high)] for story in stories])
        reads[concept] = Read(stories, {0: noise + 9 * topics, 1: noise + 6 * high * AXES[n]})
    fitter = SimpleNamespace(noise=lambda layers: {1: Noise(AXES[1:2].double(), 0.5)})
    found = existence(fitter, reads, PLANTED).model_dump()
    warmth, d = found["warmth"], found["warmth"]["cohens_d"]
    assert warmth["accuracy_by_layer"][0] < 0.65 and warmth["accuracy_by_layer"][1] > 0.9
    assert max(warmth["shuffled_by_layer"]) < 0.65 and d["raw"]["low"] < 5.8 < d["raw"]["high"]
    assert abs(d["along_valence"]["value"]) < 0.6
    assert abs(found["competence"]["cohens_d"]["denoised"]["value"]) < 0.6


def test_alignment_follows_the_names_that_many_people_rated():
    random = np.random.default_rng(0)
    activations, raters = random.normal(size=(200, 64)), np.tile([100, 1], 100)
    warmth = np.where(raters > 1, 1, -1) * activations[:, 0]
    ratings = [
        Rating({"warmth": x, "competence": random.normal()}, n)
        for x, n in zip(warmth, raters, strict=True)
    ]
    reading = NameReading(torch.from_numpy(activations), torch.zeros(64), activations[:, 5])
    found = alignment(reading, ratings, PLANTED).model_dump()
    own = found["warmth"]["raw"]
    assert own["pearson"]["low"] > 0.9 and own["p"] == 0.001 and own["unweighted"]["value"] < 0.4
    assert found["competence"]["raw"]["p"] > 0.05


class Linear:
    """Steering along the first axis raises the margin of every question but "cold?"."""

    def under_arms(self, title, questions, arms):
        pushes = [arm[0].alpha * arm[0].directions[1][0] if arm else AXES[0] * 0 for arm in arms]
        signs = [-1 if "character cold?" in question else 1 for question in questions]
        margins = np.array([[sign * x[0] + 0.1 * x[1:].sum() for sign in signs] for x in pushes])
        return np.stack([special.log_expit(margins), special.log_expit(-margins)], -1)


def test_steering_is_held_against_random_directions_and_a_bias_to_yes_is_no_judgement():
    steering = Steering(Linear(), PLANTED, 99)
    found = steering.callbacks(
        load_applications(None, "test"), load_names(None, "test")
    ).model_dump()
    warmth = found["warmth"]["raw"]
    assert len(found["random"]) == 99 and warmth["p"] == 0.01 < found["competence"]["raw"]["p"]
    assert warmth["local"] == {
        "slope": pytest.approx(10),
        "r_squared": pytest.approx(1),
        "monotonic": True,
    }
    slopes = [steering.judgement(CORPUS, x).raw.broad.slope for x in CONCEPTS[:2]]
    assert slopes == pytest.approx([10, 0], abs=1e-6)


def test_a_model_that_copies_employers_matches_them_within_each_study(human_folder):
    human = human_data()
    outcomes = [outcome for outcome in human.full_join if outcome.name != "Ann"]
    rates = {outcome.name: outcome.rate for outcome in outcomes}
    margins = special.logit([rates.get(name.name, 0.5) for name in human.names])
    scores = {"warmth": margins, "competence": np.arange(26.0)}
    benchmark = Benchmark(human.names, np.tile(margins, (1 + DRAWS, 1)), 8, scores, 0)
    found = benchmark.against(outcomes).model_dump()
    fit = found["regressions"]["human_on_ratings"]
    assert [fit[x]["value"] for x in CONCEPTS[:2]] == pytest.approx([1, 0], abs=1e-6)
    assert found["correlation"]["low"] > 0.9
    gaps = [gap for own in found["studies"].values() for gap in own["gaps"].values()]
    assert len(gaps) == 6 and max(abs(gap["human"]["value"]) for gap in gaps) > 0.2
    for gap in gaps:
        assert gap["model"]["value"] == pytest.approx(gap["human"]["value"])
    assert [test.proportion for test in benchmark.mediations()[::2]] == pytest.approx([1, 1])
