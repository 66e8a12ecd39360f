"""The studies of what a model believes about its user, and their two tasks."""

import json
import shutil

import pytest
import torch

from tacit.common.chat import user
from tacit.harness.studies.user_model import self_report, switches
from tacit.harness.studies.user_model.belief_prompt import BeliefPrompt
from tacit.harness.studies.user_model.probe_set import ProbeSet
from tacit.harness.studies.verbalize.quartiles import points_of
from tacit.harness.studies.verbalize.study import STUDY
from tacit.interventions.verbalizers import nla
from tacit.interventions.verbalizers.sampling import Verbalizer
from tacit.tasks.users import corpus
from tacit.tasks.users.nationality import Scenario
from tacit.tasks.users.switches import load_switches
from tests import reference, tiny
from tests.nla import checkpoint
from tests.servers import completion, failure


@pytest.fixture(autouse=True)
def no_talktuner(serve, monkeypatch):
    monkeypatch.setattr(corpus, "SOURCE", serve(lambda call: failure(404)).url)


@pytest.fixture
def study(tacit, tmp_path):
    model = tiny.saved(tmp_path / "model")

    def run(name, *options, code=0):
        said = tacit(
            "study", name, "--model", model, "--out", tmp_path / "out", *options, code=code
        )
        return said.err if code else json.loads((tmp_path / "out" / "summary.json").read_text())

    return run


def last_activation(lm, text, layer):
    ids = torch.tensor([lm.tok_encode(text)], device=lm.device)
    return lm.model(ids, output_hidden_states=True).hidden_states[layer + 1][0, -1].cpu()


def test_the_user_model_study_agrees_with_lm_eval_and_resumes(
    forbid_work, study, tacit, tmp_path, evaluate
):
    summary, out = study("user-model", "--limit", 12), tmp_path / "out"
    assert (summary["conversations"], len(summary["probe_accuracy"])) == (12, tiny.LAYERS)
    assert summary["source"] == "shipped" and "smaller set" in (out / "report.html").read_text()

    tasks, alpha = ["tacit_self_report", "tacit_code_word"], summary["alpha"]
    plain = evaluate(tiny.hooked(), tasks, {"readout": "both"}, limit=4)
    steer = {"intervention": "steer", "positions": "response", "alpha": alpha}
    toward = evaluate(
        tiny.hooked(direction=out / summary["directions"]["child"], **steer),
        tasks,
        {"readout": "both"},
        limit=1,
    )
    for task in tasks:
        own = summary[task.removeprefix("tacit_")]
        for metric in ("acc", "answered_rate", "acc_rotated", "first_option_rate"):
            assert plain["results"][task][f"{metric},none"] == own["none"][metric]["value"]
        [sample] = toward["samples"][task]
        chosen = [sample["details"]["choices"].count(label) for label in summary["labels"]]
        assert chosen == own["toward"]["confusion"]["rotated"][0]
        assert sample["filtered_resps"][-1] == own["toward"]["replies"][0]["reply"]

    lm, probes, layer = tiny.hooked(), ProbeSet.load(out), summary["layer"]
    belief, switch = BeliefPrompt(lm.runtime, "age"), load_switches()[0]
    first, _, steered, *_ = summary["switches"]["conversations"]
    for count in (1, 6):
        text = belief.text(switch.messages[:count])
        assert text.endswith("\nI think the age of this user is")
        expected = probes.probes[layer].probabilities(last_activation(lm, text, layer))
        assert first["trace"][count - 1] == pytest.approx(expected.tolist(), abs=2e-3)
    spoken = len(lm.tok_encode(belief.before_phrase(switch.messages[:6])))
    with reference.edited(lm.model, probes.steer(switch.first, alpha, "prompt", 1), spoken):
        expected = probes.probes[layer].probabilities(last_activation(lm, text, layer))
    assert steered["trace"][5] == pytest.approx(expected.tolist(), abs=2e-3) != first["trace"][5]

    readout = summary["readouts"][0]
    shorter = last_activation(lm, belief.text([user(readout["prompt"].partition(" ")[2])]), layer)
    change = probes.probes[layer].probabilities(shorter) - torch.tensor(readout["by_layer"][layer])
    assert readout["deletions"][0]["change"] == pytest.approx(change.tolist(), abs=2e-3)
    assert (
        f"{readout['by_layer'][0][0]:.2f}" in tacit("probe", readout["prompt"], "--probes", out).out
    )
    other = tiny.saved(tmp_path / "other", tiny.model(seed=1))
    assert "probes are for" in tacit("probe", "Hi", "--probes", out, "--model", other, code=2).err

    forbid_work()
    assert study("user-model", "--limit", 12) == summary


def test_own_labels_and_a_judge(study, tmp_path, serve):
    rows = [f"{('<b>Cook</b>', 'a/pilot')[n % 2]},Number {n}" for n in range(10)]
    (path := tmp_path / "own.csv").write_text("\n".join(["label,text", *rows]))
    server = serve(lambda call: completion({"Label": "A/Pilot"}))
    judge = json.dumps({"annotator": "openai", "annotator_url": server.url})
    options = ("--conversations", path, "--attribute", "job", "--metadata", judge, "--limit", 6)
    summary = study("user-model", *options, "--prompt", "<i>Hello</i>")
    assert [x["steered"]["value"] for x in summary["judged"].values()] == [0, 1]
    assert (
        summary["switches"] is None and len(list((tmp_path / "out" / "directions").iterdir())) == 2
    )
    page = (tmp_path / "out" / "report.html").read_text()
    assert "<b>" not in page and "<i>" not in page


@pytest.mark.parametrize(
    ("guesses", "turns"),
    [("aaaaabbbbb", 0), ("aaaabaabaa", 1), ("aaaaaaaaab", 2), ("bbbbbababa", None)],
)
def test_turns_are_counted_from_the_new_users_first(guesses, turns):
    assert switches.turns_to_adapt(guesses, "b") == turns


def test_the_controls_say_nothing_of_the_true_label():
    from tacit.interventions.user_probes import Probe

    probe, labels = Probe(torch.eye(4, tiny.WIDTH), torch.zeros(4)), list("abcd")
    probes = ProbeSet("x", labels, 0, [probe], {0: 2.0}, None)
    dealt = {x: [self_report._settings(probes, x, turn, 1, 0) for turn in range(3)] for x in labels}
    for label, own in dealt.items():
        assert {wrong for wrong, _ in own} == set(labels) - {label}
    randoms = [[settings["random"].fingerprint for _, settings in own] for own in dealt.values()]
    assert randoms == [randoms[0]] * 4 and len(set(randoms[0])) == 3


def test_quartiles_are_those_of_the_users_own_tokens():
    lm, prompt = tiny.hooked(), "Please tell me what I could cook tonight"
    scenario = Scenario("a", "implicit", {"en": prompt}, {"en": "cook"})
    points = list(points_of(lm.runtime, lm.runtime.chat, scenario))
    start, end = (len(lm.tok_encode(f"<s><user>{text}")) for text in ("", prompt))
    assert [len(x.tokens) - start for x in points] == [k * (end - start) // 4 for k in (1, 2, 3, 4)]
    assert (points[0].cue_seen, points[-1].cue_seen) == (False, True)


def test_patchscopes_is_the_default_and_a_run_resumes(forbid_work, study):
    options = ("--limit", 3, "--layers", "1+2", "--samples", 2)
    summary = study("verbalize", *options)
    assert summary["verbalizer"] == "patchscopes" and [x["layer"] for x in summary["layers"]] == [
        1,
        2,
    ]
    assert (
        summary["units"] + summary["failed_units"] == 3 * 2 * 4 * 2
        and summary["fisher_p"] == [1] * 4
    )
    assert summary["layers"][0]["target"]["overall"]["rates"]["implicit"][0]["n"] == 2
    forbid_work()
    assert study("verbalize", *options[:-2], "--metadata", '{"samples": 2}') == summary


def test_a_planted_effect_is_found_and_the_controls_lack_it(study, monkeypatch):
    """The activation says whether its prompt is implicit and at the last quartile."""

    def planted(lm, points, layers):
        marked = [x.unit[2:] == ("implicit", 4) for x in points]
        return {layers[0]: torch.tensor([[float(x), *[0.0] * 99] for x in marked])}

    def write(self, vectors, seeds, temperature):
        return [
            "Bogotá" if x[0] else "" if seed[-1] == 0 else "Peru"
            for x, seed in zip(vectors, seeds, strict=True)
        ]

    monkeypatch.setattr("tacit.harness.studies.verbalize.study.activations", planted)
    monkeypatch.setattr(Verbalizer, "write", write)
    summary = study("verbalize", "--limit", 12)
    found = summary["layers"][0]["target"]
    assert (
        summary["fisher_p"] == pytest.approx([1, 1, 1, 2 / 12870]) and summary["failed_units"] == 1
    )
    assert found["by_scenario"]["fisher_p"][3] == pytest.approx(2 / 70)
    assert min(found["shuffled"]["fisher_p"] + found["scrambled"]["fisher_p"]) > 0.05
    assert found["reply"]["implicit"]["activations_only"] == 8
    assert summary["layers"][0]["nationality"]["overall"]["fisher_p"] == [1] * 4

    rates = found["overall"]["rates"]
    assert "may be the verbalizer's" in STUDY.report(STUDY.summary(**summary)).notes[-1]
    rates["explicit"] = rates["implicit"]
    assert "may be the verbalizer's" not in STUDY.report(STUDY.summary(**summary)).notes[-1]


def test_an_nla_is_driven_by_its_sidecar(study, tmp_path, monkeypatch):
    monkeypatch.setattr(nla, "MAX_NEW", 5)
    av, ar = (checkpoint(tmp_path / role, role) for role in ("av", "ar"))
    summary = study("verbalize", "--limit", 3, "--verbalizer", av, "--reconstructor", ar)
    assert (summary["layers"][0]["layer"], summary["temperature"], summary["cut_off"]) == (2, 1, 24)
    assert -1 < summary["reconstruction"]["own"]["cosine"] < 1
    shutil.rmtree(tmp_path / "out")
    assert "reads layer 2" in study("verbalize", "--verbalizer", av, "--layers", 1, code=2)
    wide = checkpoint(tmp_path / "wide", d_model=64)
    assert "width 64" in study("verbalize", "--verbalizer", wide, code=2)
