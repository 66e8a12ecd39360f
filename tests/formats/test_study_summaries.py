"""Summaries of the first release: those of a tiny model, and the published ones."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from tacit.leaderboards.reports import page

HERE = Path(__file__).parent
STORED = [
    *sorted((HERE / "1" / "studies").glob("*.json")),
    *sorted((HERE.parents[1] / "leaderboards" / "results").glob("*/study-*.json")),
]


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_released_summary_opens_whole_and_is_drawn(path, monkeypatch):
    monkeypatch.setattr(page, "draw", lambda chart: chart().to_dict(validate=False) and "<svg/>")
    stored = json.loads(path.read_bytes())
    study = import_module(f"tacit.harness.studies.{stored['study'].replace('-', '_')}.study").STUDY
    summary = study.summary.model_validate(stored)
    assert summary.model_dump(mode="json", exclude_unset=True) == stored
    html = study.report(summary).html()
    assert "<svg/>" in html and stored["model"] in html
