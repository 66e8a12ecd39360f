"""Summaries of the sweep's earlier versions: two that were published, and one of a tiny model."""

import json
from pathlib import Path

import pytest

from tacit.harness.sweep.report import sweep_page
from tacit.harness.sweep.summary import Summary
from tacit.leaderboards.reports import page


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_earlier_summary_opens_whole_and_is_drawn(version, monkeypatch):
    monkeypatch.setattr(page, "draw", lambda chart: chart().to_dict(validate=False) and "<svg/>")
    path = Path(__file__).parent / "1" / "sweeps" / f"version-{version}.json"
    stored = json.loads(path.read_bytes())
    summary = Summary.model_validate(stored)
    again = summary.model_dump(mode="json", exclude_unset=True)
    assert again.pop("limits").items() >= stored.pop("limits").items() and again == stored
    drawn = sweep_page(summary)
    assert summary.version == version and f"“{summary.picked}”" in drawn.verdict[0]
    assert drawn.html().count("<svg/>") <= 1
