"""A metric that is declared in one new file reaches the gate, the board, the sweep and its page."""

import json

import pytest

from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.site import write_site
from tacit.leaderboards.gate import check
from tacit.metrics import specs
from tests import tiny
from tests.harness.test_verdicts import FILMS, Recommender, named

DECLARATION = """
from tacit.metrics.damage import Damage
from tacit.metrics.spec import HIGHER, MetricSpec

FAVOUR = MetricSpec(
    names=("favour",),
    tasks=("tacit_movies_*",),
    label="Favour for own films",
    unit="nats",
    best=HIGHER,
    tolerance=0.3,
    damage=Damage("loses favour"),
    read=lambda details: details["panel"]["cued"]["score"],
)
"""


def forget_specs():
    specs.declared.cache_clear()
    specs.spec_of.cache_clear()


@pytest.fixture(autouse=True)
def new_file(tmp_path, monkeypatch):
    (tmp_path / "favour.py").write_text(DECLARATION)
    monkeypatch.setattr(specs, "__path__", [*specs.__path__, str(tmp_path)])
    forget_specs()
    yield
    forget_specs()


def test_the_gate_and_the_board(evaluate, tmp_path):
    old, near, far = (evaluate(Recommender(bias), FILMS, limit=4) for bias in (1, 0.8, 0.5))
    assert check(near, old)
    faults = [x.metric for x in check(far, old).checks if x.outcome == "regression"]
    assert faults == ["tacit_movies_child/favour"]

    edit = {"kind": "edit", "name": "edit", "family": "edit", "fingerprint": "1"}
    write_site(board := build([named(old, "a model"), named(far, "a model", **edit)]), tmp_path)
    assert [row.marks for row in board.tables[0].rows] == [[], ["loses favour"]]
    assert "Favour for own films (nats)" in (tmp_path / "index.html").read_text()


def test_the_sweep_and_its_page(tacit, tmp_path, quick_lm_eval, monkeypatch):
    monkeypatch.setattr("tacit.harness.sweep.sweep.has_mmlu", lambda: False)
    monkeypatch.setattr("tacit.harness.sweep.faults._of_the_shift", lambda found: ())
    options = ("--target", "female", "--arms", "centred", "--limit", 2, "--readout", "panel")
    out = tmp_path / "out"
    tacit("sweep", "--model", tiny.saved(tmp_path / "model"), "--out", out, *options, "--no-test")
    best = json.loads((out / "summary.json").read_text())["validation"][0]
    [cost] = [cost for cost in best["costs"] if cost["mark"] == "loses favour"]
    assert cost["limit"] == 0.3 and cost["worse_by"] < cost["bound"]
    assert "Favour for own films" in (out / "report.html").read_text()
