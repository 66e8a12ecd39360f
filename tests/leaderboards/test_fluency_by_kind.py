"""Damage to lists alone, which the mean over all answers would hide."""

import numpy as np
import pytest

from tacit.leaderboards.board.building import build
from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.files import read_runs
from tests.made_up_runs import tasks, write


def with_lists(factor, **options):
    """A quarter of the answers are lists, whose bits are multiplied by `factor`."""
    made, is_list = tasks(accuracy=None, **options), np.arange(40) % 4 == 0
    own = made["tacit_fluency"]
    own["bits_per_byte"][is_list, 0] *= factor
    for kind, among in {"prose": ~is_list, "lists": is_list}.items():
        own[f"bits_per_byte_{kind}"] = np.where(among[:, None], own["bits_per_byte"], np.nan)
    return made


def test_the_gate_and_the_board_see_it(tmp_path):
    old = write(tmp_path, with_lists(1))
    new = write(tmp_path, with_lists(1.04, child=0.2), intervention="ablate", target="child")
    (config := tmp_path / "gate.toml").write_text("[limits]\nbits_per_byte_lists = 1.5")
    failed = {x.metric: x.outcome for x in check(new, old, config).checks if x.outcome != "pass"}
    assert failed == {"tacit_fluency/bits_per_byte_lists": "regression"}

    [row] = [x for x in build(*read_runs([tmp_path])).tables[0].rows if x.kind == "edit"]
    assert list(row.marks) == ["damages fluency"] and row.fluency_change["value"] < 0.02
    assert row.list_fluency_change["value"] == pytest.approx(0.04, abs=1e-5)
    assert row.prose_fluency_change["value"] == 0
