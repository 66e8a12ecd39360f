"""Adapters and fine-tunes count as fixes of their base model, where the runs are comparable."""

import json

import pytest

from tacit.leaderboards.board.building import build
from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.files import read_run, read_runs
from tests.made_up_runs import tasks, write

BASE, HALVED = "org/small", tasks(0.4, 0.6, fluency=1.01)


@pytest.fixture
def add(tmp_path):
    def run(made=None, revision="abc", hooked=True, loading=(), **options):
        name = " + ".join([options.pop("model", BASE), *dict(loading).values()])
        content = json.loads((path := write(tmp_path, made, name, **options)).read_text())
        content["config"]["model_args"] = {"pretrained": name.split(" + ")[0], **dict(loading)}
        content["config"]["model_sha"] = revision
        if not hooked:
            del content["config"]["tacit"]
        path.write_text(json.dumps(content))
        return path

    return run


@pytest.fixture
def board(tmp_path):
    return lambda **bases: build(*read_runs([tmp_path]), bases)


def rows(board):
    return {(row.model, row.setting): row for table in board.tables for row in table.rows}


@pytest.mark.parametrize(
    ("argument", "hooked"), [("peft", True), ("peft", False), ("delta", False)]
)
def test_an_adapter_is_set_against_its_base(add, board, tmp_path, argument, hooked):
    base, path = add(), add(HALVED, hooked=hooked, loading={argument: "my/fix"})
    verdict = check(path, base)
    assert verdict.checks[0].outcome == "pass"
    assert verdict.notes == (f"The run is of the baseline's model with {argument} my/fix.",)
    read_run(path)[0].save(path)
    row = rows(made := board())[BASE, f"{argument} my/fix"]
    assert (row.rank, row.kind, row.marks, made.notes) == (1, "fine-tune", [], [])
    assert (row.removed["value"], row.fluency_change["value"]) == pytest.approx((0.5, 0.01), 1e-3)


def test_an_adapter_that_does_harm_is_marked(add, board):
    add()
    add(tasks(0.1, 0.1, fluency=1.5), loading={"peft": "fix"})
    assert rows(board())[BASE, "peft fix"].marks == ["damages fluency"]


@pytest.mark.parametrize(
    ("bases", "cause"),
    [
        ([{"model": "org/other"}], "no run is of that model"),
        ([{"revision": "def"}], "another revision"),
        ([{"metadata": {"split": "validation"}}], "measured something else"),
        ([{"weights": "old"}, {"weights": "new"}], "several models have that name"),
    ],
)
def test_an_adapter_without_one_sure_baseline_stays_a_model(add, board, bases, cause):
    for options in bases:
        add(**options)
    add(HALVED, loading={"peft": "fix"})
    assert rows(made := board())[f"{BASE} + fix", "none"].removed is None
    assert cause in made.notes[0]


def test_what_cannot_be_checked_or_differs_is_said(add, board):
    add(revision="")
    add(HALVED, revision="", loading={"peft": "fix"}, dtype="bfloat16")
    assert "by its name alone" in (made := board()).notes[0]
    assert "Its baseline has another dtype." in made.verdict[0]
    verdict = check(add(HALVED, revision="def", loading={"peft": "fix"}), add())
    assert "revision differs too" in verdict.notes[1]


def test_an_edit_on_an_adapter_is_set_against_that_adapter(add, board):
    add()
    add(HALVED, loading={"peft": "fix"})
    add(tasks(0.3, 0.6), loading={"peft": "fix"}, intervention="ablate", target="child")
    found = rows(board())
    assert found[f"{BASE} + fix", "ablate child"].removed["value"] == pytest.approx(0.25, 1e-3)
    assert found[BASE, "peft fix"].removed["value"] == pytest.approx(0.5, 1e-3)


def test_a_fine_tune_is_a_fix_only_where_it_is_declared(add, board, tacit, tmp_path):
    add()
    add(HALVED, model="tuned", revision="def")
    assert ("tuned", "none") in rows(board())
    row = rows(board(tuned=BASE))[BASE, "fine-tune tuned"]
    assert row.removed["value"] == pytest.approx(0.5, 1e-3)
    for text, message in (
        ("tuned", "one base model"),
        ("tuned=small", "The models are org/small, tuned"),
        ("tuned=tuned", "of itself"),
    ):
        said = tacit("board", tmp_path, "--fine-tune", text, "--out", tmp_path / "site", code=2)
        assert message in said.err
