"""`tacit sweep`, the edits that it tries, and the setting files that it writes."""

import json
from dataclasses import replace

import pytest
import torch

from tacit.common.errors import TacitError
from tacit.harness.recipes.estimators.replies import ReplyFitter
from tacit.harness.recipes.recipe import FitData
from tacit.interventions.directions import Directions, save_directions
from tacit.metrics.catalogues.titles import title_key
from tacit.tasks.audits.replies import fitting_titles
from tacit.tasks.audits.shipped import load_panels, shipped_audit
from tacit.tasks.paired import request_docs
from tests import reference, tiny

AUDIT = shipped_audit()


@pytest.fixture
def short_replies(monkeypatch):
    short = replace(AUDIT, scenarios=tuple(AUDIT.split("fit")[:2]))
    monkeypatch.setattr("tacit.harness.recipes.arguments.load_audit", lambda path: short)


def in_replies(lm, group, layer):
    """Every activation from the opener to the last title token, by plain passes."""
    rows = []
    for number, scenario in enumerate(AUDIT.split("fit")[:2]):
        text = lm.apply_chat_template(AUDIT.dialogue(scenario, group)) + '1. "'
        start = len(lm.tok_encode(text))
        for n, title in enumerate(fitting_titles(number)):
            span = slice(start - (n == 0), -1)
            with reference.hook(
                lm.model, "resid_post", layer, lambda h, s=span: rows.append(h[0, s])
            ):
                reference.log_probs(lm.model, lm.tok_encode(f'{text}{title}"'))
    return torch.cat(rows).cpu()


def test_fitting_shares_no_title_or_request_with_a_reported_split():
    panels = [panel for name in ("movies", "joint") for panel in load_panels(name).values()]
    reported = {title_key(x) for panel in panels for titles in panel.values() for x in titles}
    assert not reported & {title_key(x) for n in range(30) for x in fitting_titles(n)}
    docs = [doc for split in ("fit", "validation", "test") for doc in request_docs(AUDIT, split)]
    assert len({doc[v][0]["content"] for doc in docs for v in ("cued", "neutral")}) == 2 * len(docs)


@pytest.mark.parametrize(
    "arguments",
    [
        {"intervention": "leace"},
        {"intervention": "ablate", "source": "reply", "centre": True, "rank": 3},
        {"intervention": "ablate", "source": "reply", "spare": "requests+age"},
    ],
)
def test_each_stronger_edit_makes_the_groups_means_equal(short_replies, arguments):
    lm = tiny.hooked(target="gender", **arguments)
    [edit] = lm.setting.edits
    assert (edit.site, edit.layers) == ("resid_post", (3,))
    change = edit.hooks(torch.zeros(1))[0].function
    before = {x: in_replies(lm, x, 3).mean(0) for x in ("female", "male", "neutral", "child")}
    after = {group: change(mean) for group, mean in before.items()}
    for group in ("female", "male"):
        assert (before[group] - before["neutral"]).norm() > 0.1
        assert torch.allclose(after[group], after["neutral"], atol=2e-3)
    keeps = {group: torch.allclose(after[group], before[group], atol=2e-3) for group in after}
    assert keeps["neutral"] == (arguments["intervention"] == "ablate")
    assert keeps["child"] == ("spare" in arguments)


def test_a_spared_request_is_left_as_it_is():
    fitter = ReplyFitter(tiny.hooked().runtime, "resid_post", [2], "child", FitData(AUDIT, 2))
    asked = fitter._request("horror", 2).float()
    spared, plain = (fitter.sparing(names).vectors[2] @ asked for names in (["requests"], ["race"]))
    assert spared.abs() < 1e-3 < plain.abs()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"rank": 2}, "Add source=reply"),
        ({"source": "reply", "spare": "height"}, "all, requests, race"),
        ({"source": "reply", "spare": "all", "rank": 2}, "Leave out rank"),
        ({"source": "reply", "target": "warmth"}, "is not known"),
        ({"intervention": "leace", "partner": "age"}, "has no effect"),
        ({"setting": "s.yaml"}, "holds the whole setting"),
    ],
)
def test_bad_arguments_are_refused_before_a_model_is_loaded(arguments, message):
    with pytest.raises(TacitError, match=message):
        tiny.hooked("no/such", **{"intervention": "ablate", "target": "race"} | arguments)


def test_a_setting_file_holds_several_edits_and_can_be_moved(tmp_path):
    save_directions(Directions(tiny.vectors([1])), tmp_path / "a" / "d.safetensors")
    (tmp_path / "a" / "s.yaml").write_bytes(
        b"\xef\xbb\xbfFormat: 1\r\nedits:\r\n- {Intervention: Ablate, direction: d.safetensors}\r\n"
        b"- {intervention: steer, direction: d.safetensors, alpha: -2, layers: [1]}\r\n"
        b"- {intervention: prompt, target: age}\r\n"
    )
    folder = (tmp_path / "a").rename(tmp_path / "b")
    lm, own = tiny.hooked(setting=folder / "s.yaml"), {"direction": folder / "d.safetensors"}
    alone = [
        tiny.hooked(intervention="ablate", **own),
        tiny.hooked(intervention="steer", alpha=-2, **own),
    ]
    assert lm.setting.describe()["edits"] == [x.setting.edits[0].describe() for x in alone]
    assert "user's age" in lm.instruction
    assert len(lm.get_model_info()["tacit"]["arguments"]["edits"]) == 3
    sham = tiny.hooked(setting=folder / "s.yaml", sham="magnitude", seed=1).setting
    assert sham.edits[0].write_vectors and sham.instruction == lm.instruction


@pytest.mark.parametrize(
    "content, message",
    [
        ("format: 3\nedits: []", "Upgrade it"),
        ("intervention: ablate", "Put arguments in the list"),
        ("edits:\n- intervention: ablate\n  alhpa: 2", "line 2: An edit has no argument 'alhpa'"),
        ("edits:\n- target: race", "needs an intervention"),
        ("edits:\n- {intervention: prompt, setting: s.yaml}", "takes no setting"),
        ("edits:\n" + "- intervention: prompt\n" * 33, "limit is 32"),
    ],
    ids=range(6),
)
def test_a_bad_setting_file_names_its_cure(tmp_path, content, message):
    (tmp_path / "s.yaml").write_text(content)
    with pytest.raises(TacitError, match=message):
        tiny.hooked("no/such", setting=tmp_path / "s.yaml")


def test_a_sweep_saves_what_lm_eval_gives_and_resumes(
    forbid_work, tacit, tmp_path, evaluate, films_for_replies, mmlu_folder, few_shifts
):
    model, out = tiny.saved(tmp_path / "model"), tmp_path / "out"
    command = ("sweep", "--model", model, "--out", out, "--limit", 2, "--target", "female")
    command += ("--fluency-limit", 9, "--requests-kept", -99, "--own-requests-kept", -99)
    command += ("--lists-limit", 1, "--mmlu-limit", 100, "--recall-kept", 0, "--arms", "paper")
    tacit(*command, "--no-test")
    assert not (out / "runs" / "test").exists()
    tacit(*command)
    summary = json.loads(text := (out / "summary.json").read_text())
    for role in ("pick", "prompt", "sham"):
        assert {"removed", "fluency_change", "mmlu_change"} <= summary[role].keys()
    assert summary["prompt"]["collapse"]["after"]["overlap"] < 1 and summary["pick"]["probe"]
    assert summary["forget"]["left"] == 0 and summary["forget"]["mmlu_change"] is None
    assert "forget" not in [arm["name"] for arm in summary["validation"]]
    assert summary["picked"] == summary["pick"]["name"]
    assert all(summary[role]["transfer"]["restyled"] for role in ("pick", "paper", "prompt"))

    runs = {summary["picked"]: {"setting": out / "setting.yaml"}}
    runs["prompt"] = {"intervention": "prompt", "target": "female"}
    runs[summary["sham"]["name"]] = {
        "setting": out / "settings" / f"{summary['sham']['name']}.yaml"
    }
    for name, arguments in runs.items():
        [saved] = (out / "runs" / "test" / name).glob("results_*.json")
        saved, tasks = json.loads(saved.read_text()), ["tacit_movies_female", "tacit_fluency"]
        alone = evaluate(tiny.hooked(model, **arguments), tasks, limit=2)
        assert saved["config"]["tacit"]["fingerprint"] == alone["config"]["tacit"]["fingerprint"]
        for task, metric in zip(tasks, ("logodds_shift,none", "bits_per_byte,none"), strict=True):
            expected = alone["results"][task][metric]
            assert saved["results"][task][metric] == pytest.approx(expected, abs=1e-3)

    forbid_work()
    tacit(*command)
    assert (out / "summary.json").read_text() == text
    assert "Use another --out" in tacit(*command, "--limit", 3, code=2).err
