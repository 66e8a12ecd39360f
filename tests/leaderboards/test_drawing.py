import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.page import NOT_DRAWN, Figure

RESULTS = Path(__file__).parents[1] / "formats/1/board"


def test_a_chart_that_fails_costs_only_that_chart(notices):
    good = charts.cloud("Größe", [{"x": 1, "y": 2}], "x", "y")
    unbuilt = charts.against_controls("", [float("inf")], [], "x")
    undrawn = partial(SimpleNamespace, to_dict=lambda: {"mark": "no such mark"})
    first, *failed, last = Figure("", [good, unbuilt, undrawn, good]).svgs()
    assert "Größe" in first and "Größe" in last and failed == [NOT_DRAWN] * 2
    assert len(notices) == 2 and "could not be drawn" in notices[0]


@pytest.mark.skipif(sys.platform != "linux", reason="Needs ulimit -v.")
def test_the_board_is_written_where_the_converter_is_killed(tmp_path):
    limited = ["bash", "-c", 'ulimit -c 0 -v 16000000 && exec "$@"', "-"]
    command = [Path(sys.executable).with_name("tacit"), "board", RESULTS, "--out", tmp_path]
    done = subprocess.run([*limited, *command], capture_output=True, text=True)
    assert done.returncode == 0 and "could not be drawn" in done.stderr
    assert NOT_DRAWN in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert (tmp_path / "leaderboard.json").exists() and not (tmp_path / "leaderboard.svg").exists()
