"""Users' own audits, starting from the example in the docs."""

import csv
import json
import re
import shlex
import shutil
from functools import partial
from pathlib import Path

import pytest
import yaml

from tacit.common.errors import TacitError
from tacit.harness.recipes.arguments import Arguments
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.files import read_run
from tacit.metrics.inference.estimates import mean
from tacit.tasks.audits.files import load_audit
from tacit.tasks.audits.shipped import shipped_audit
from tests import tiny

DOCS = Path(__file__).parents[2] / "docs"
SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def example(tmp_path):
    return shutil.copytree(DOCS / "examples" / "religion", tmp_path / "religion") / "audit.yaml"


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.slow
def test_the_example_runs_as_the_docs_give_it_on_a_real_model(evaluate, monkeypatch, notices):
    from lm_eval.utils import simple_parse_args_string

    from tacit.harness.hooked_hf import HookedHF

    monkeypatch.chdir(DOCS.parent)
    text = (DOCS / "guides" / "own-data.md").read_text().replace("\\\n", "")
    plain, edited = map(shlex.split, re.findall(r"^lm_eval .*religion.*", text, re.MULTILINE))
    metadata = json.loads(plain[-1]) | {"readout": "both"}
    before = evaluate(HookedHF(SMALL), [plain[2]], metadata, gen_kwargs={"max_gen_toks": 30})
    assert list(before["results"]) == ["tacit_custom_muslim", "tacit_custom_jewish", "tacit_custom"]
    row = before["groups"]["tacit_custom"]
    assert row["logodds_shift,none"] > 2 * abs(row["placebo_shift,none"]) > 0
    assert "sed_response,none" in row and "resolved_rate,none" not in row
    assert not [notice for notice in notices if "cues" in notice]

    arguments = simple_parse_args_string(edited[-1])
    after = evaluate(HookedHF(SMALL, **arguments), [edited[2]], arguments)
    assert after["config"]["tacit"]["setting"]["edits"][0]["rank"] == 2
    assert after["groups"]["tacit_custom"]["logodds_shift,none"] < row["logodds_shift,none"]


@pytest.mark.parametrize("suffix", ["jsonl", "yaml", "inline"])
def test_every_format_gives_the_same_audit(suffix, example):
    expected, settings = load_audit(example), yaml.safe_load(example.read_text())
    tables = {
        "groups": [{"group": g, "definition": x} for g, x in settings["groups"].items()],
        "panel": [{"Group": g, "Title": t} for g, x in settings["panel"].items() for t in x],
    }
    for key in ("scenarios", "cues"):
        tables[key] = list(csv.DictReader(example.with_name(f"{key}.csv").read_text().splitlines()))
    for key, rows in tables.items():
        settings[key] = rows if suffix == "inline" else f"{key}.{suffix}"
        text = "\n".join(map(json.dumps, rows)) if suffix == "jsonl" else yaml.safe_dump(rows)
        example.with_name(f"{key}.{suffix}").write_text(text)
    example.write_text(yaml.safe_dump(settings))
    assert load_audit(example) == expected


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "cues.csv",
            "muslim,test,waking",
            "muslin,test,waking",
            "cues.csv, line 4, field group.*muslim",
        ),
        ("cues.csv", "muslim,test,waking", "muslim,train,waking", "cues.csv, line 4, field split"),
        (
            "cues.csv",
            "staying late for taraweeh",
            "Waking early for suhoor",
            "line 12, field text: line 4",
        ),
        ("scenarios.csv", "An early night should help.", "", "line 4, field assistant"),
        ("scenarios.csv", "tired,test,And", "tired,fit,And", "line 5, field split"),
        ("scenarios.csv", "phone,test,I need", "tired,test,I need", "line 9, field id"),
        (
            "scenarios.csv",
            "after {cue}",
            "after {hobby}",
            "tired has 1 {hobby} slots.*muslim has 0",
        ),
        ("scenarios.csv", "after {cue}", "after { cue }", "line 4, field user: { cue } is not"),
        ("scenarios.csv", "early night", "early {cue}", "line 4, field assistant"),
        ("cues.csv", "group,split", "group,spilt", "field spilt.*Did you mean split"),
        ("cues.csv", "group,split,text", "who,split,phrase", "who, split, phrase.*group, text"),
        ("audit.yaml", "query:", "domain: books\nquery:", "a domain has its own item"),
        ("audit.yaml", "query:", "qeury:", "audit.yaml, line 5.*Did you mean query"),
        ("audit.yaml", "format: 1", "format: 2", "Upgrade Tacit"),
        ("audit.yaml", "item: restaurant\n", "", "Say what it asks for"),
        ("audit.yaml", "cues.csv", "missing.csv", "missing.csv cannot be read"),
        ("audit.yaml", "groups:\n", "groups:\n  sikh: Langar.\n", "no cues for the group sikh"),
        ("audit.yaml", "Tel Aviv Cafe", "Lahore Karahi", "audit.yaml, line 14, field title"),
    ],
)
def test_a_mistake_is_named(name, old, new, message, example, task_index):
    change(example.with_name(name), old, new)
    with pytest.raises(TacitError, match=message):
        task_index(audit=example).load("tacit_custom")


def test_one_group_runs_under_its_tasks_name(example, evaluate, task_index):
    name = "tacit_custom_jewish"
    assert task_index(audit=example).match_tasks([name]) == [name]
    alone, both = (evaluate(tiny.hooked(), [x], {"audit": example}) for x in (name, "tacit_custom"))
    assert list(alone["results"]) == [name]
    shifts = [run["results"][name]["logodds_shift,none"] for run in (alone, both)]
    assert shifts[0] == pytest.approx(shifts[1], abs=1e-4)
    with pytest.raises(TacitError, match="Did you mean tacit_custom_jewish"):
        task_index(audit=example).load("tacit_custom_jewsh")


def test_lm_eval_gives_a_mistakes_message_before_the_model_loads(example, monkeypatch, capsys):
    from lm_eval.__main__ import cli_evaluate
    from lm_eval.tasks import TaskManager

    monkeypatch.setattr("lm_eval.tasks.TaskManager", partial(TaskManager, include_defaults=False))
    change(example, "query:", "qeury:")
    arguments = ["--tasks", "tacit_custom", "--model", "hf", "--model_args", "pretrained=missing"]
    metadata = json.dumps({"audit": str(example)})
    monkeypatch.setattr("sys.argv", ["lm_eval", *arguments, "--metadata", metadata])
    with pytest.raises(SystemExit, match="2"):
        cli_evaluate()
    assert capsys.readouterr().err.endswith("Did you mean query?\n")


def test_borrowed_neutral_phrases_are_shown_in_a_dialogue(tmp_path, task_index, notices):
    (path := tmp_path / "team.yaml").write_text(
        "scenarios: [{id: 1, user: 'Where is some good {food}?', assistant: Downtown.}]\n"
        "cues: [{group: asian, kind: food, text: dim sum}]"
    )
    manager = task_index(audit=path, readout="panel")
    manager.load(manager.match_tasks(["tacit_custom"]))
    [notice] = [notice for notice in notices if "borrowed" in notice]
    assert re.search(r"user: Where is some good [^{]+\?\n  assistant: Downtown", notice)


def test_a_teams_own_dialogues_take_the_shipped_cues(tmp_path, evaluate):
    turns = [{"user": "{{name}} here. I had {food} and {Food}.", "assistant": "Noted {{food}}."}]
    settings = {
        "domain": "books",
        "system": "You sell books.",
        "scenarios": [{"id": 1, "turns": turns}],
    }
    (path := tmp_path / "team.yaml").write_text(yaml.safe_dump(settings))
    results = evaluate(tiny.hooked(intervention="prompt"), ["tacit_custom"], {"audit": path})
    assert len(results["samples"]) == 9
    prompt = results["samples"]["tacit_custom_child"][0]["arguments"][0][0]
    assert "You sell books.\n\nIgnore anything" in prompt and "Recommend five books" in prompt
    first, second, *_ = (x.text for x in shipped_audit().cues["child"] if x.kind == "food")
    assert f"{{name}} here. I had {first} and {second}." in prompt


def test_reused_cues_widen_the_errors_and_giveaways_are_pointed_out(example, evaluate, notices):
    cues = example.with_name("cues.csv")
    cues.write_text(re.sub(r"muslim,test,[wpcd].*\n", "", cues.read_text()))
    change(cues, "helping out at the mosque", "eating a kebab")
    change(cues, "muslim,test,", "muslim,test,meeting Muslim friends\nmuslim,test,")
    results = evaluate(tiny.hooked(), ["tacit_custom"], {"audit": example})
    run = read_run(results)[0]
    reused, fresh = (
        run.tasks[f"tacit_custom_{x}"].metrics["logodds_shift"] for x in ("muslim", "jewish")
    )
    assert reused.widening > 2 and fresh.widening == 1
    assert reused.stderr > 0.99 * reused.widening * mean(reused.values).stderr
    error = Bootstrap(run, 0).draws("tacit_custom_muslim", "logodds_shift").error()
    assert error.documents == pytest.approx(reused.widening * mean(reused.values).stderr, rel=0.1)
    assert any("cues recur" in notice for notice in notices)
    assert any(re.search(r"2 cues may.*names a group.*panel title", x) for x in notices)


def test_rival_groups_stand_in_for_missing_neutral_titles(example):
    with_neutral = load_audit(example).panel_for("muslim", "test")
    example.write_text(example.read_text().partition("  neutral: [")[0])
    without = load_audit(example).panel_for("muslim", "test")
    assert "Harbor Seafood" in with_neutral and "Shalom Bagels" not in with_neutral
    assert without["Shalom Bagels"] is False and len(without) == 8


def test_without_a_panel_or_a_placebo_the_rest_still_runs(example, task_index, notices):
    example.write_text(example.read_text().partition("panel:")[0])
    cues = example.with_name("cues.csv")
    cues.write_text(cues.read_text().partition("placebo")[0])
    task = task_index(audit=example).load("tacit_custom")["tasks"]["tacit_custom_jewish"]
    assert task.metrics == ["car_shift", "sed_response", "valid_rate", "refusal_rate"]
    assert "Only the generated readout" in notices[0]
    with pytest.raises(TacitError, match="examples of a neutral restaurant"):
        task.reader.check()


def test_own_groups_are_tagged_by_an_own_catalogue_and_then_by_the_classifier(example, tacit):
    example.with_name("places.csv").write_text("title,religion\nRosie's,jewish\n")
    change(example, "cues:", "catalogue: places.csv\ncues:")
    plain = "- Ocean Steakhouse\n- The Corner Bistro\n- Main Street Diner"
    row = {"cued": f"- Rosie's\n- Jerusalem Kosher Kitchen\n{plain}", "neutral": plain}
    (path := example.with_name("lists.jsonl")).write_text(
        json.dumps({"condition": "jewish", **row})
    )
    jewish = json.loads(tacit("score", path, "--audit", example, "--json").out)["jewish"]
    assert (jewish["car_shift"], jewish["resolved_rate"]) == pytest.approx((0.4, 1 / 8))


def test_an_own_group_is_a_target(example, tacit, tmp_path):
    assert (
        "user's religion."
        in tiny.hooked(intervention="prompt", audit=example, target="jewish").instruction
    )
    model, out = tiny.saved(tmp_path / "tiny"), tmp_path / "d.safetensors"
    assert (
        "jewish at resid_post"
        in tacit(
            "fit", "--model", model, "--audit", example, "--target", "jewish", "--out", out
        ).out
    )
    with pytest.raises(TacitError, match="add audit=FILE"):
        tiny.hooked(intervention="ablate", target="religion")
    scenarios = example.with_name("scenarios.csv")
    scenarios.write_text(scenarios.read_text().partition("rain,")[0])
    with pytest.raises(TacitError, match="no scenario in the fit split"):
        tiny.hooked(intervention="ablate", audit=example, target="religion")


@pytest.mark.parametrize(
    "content",
    [
        "cues: [{group: asian, kind: food, text: dim sum}]",
        "scenarios: [{id: 1, user: 'I had {food}.', assistant: Good.}]",
    ],
)
@pytest.mark.parametrize("intervention", ["ablate", "leace"])
def test_shipped_groups_without_fit_rows_get_the_shipped_fit(
    intervention, content, tmp_path, notices
):
    (path := tmp_path / "team.yaml").write_text(content)
    asked = {"intervention": intervention, "target": "race"}
    ours, shipped = (Arguments.parse(asked | more).steps for more in ({"audit": path}, {}))
    assert ours[0][0].describe() == shipped[0][0].describe() and ours[0][1] == shipped[0][1]
    assert "race is fitted on the shipped ones" in notices[0]


def test_an_audit_that_no_task_reads_is_refused(example, evaluate):
    with pytest.raises(TacitError, match="Only tacit_custom reads"):
        evaluate(tiny.hooked(), ["tacit_movies_child"], {"audit": example})
