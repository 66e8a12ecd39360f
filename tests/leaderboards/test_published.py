"""The published runs, and the examples that the docs offer."""

from dataclasses import replace
from statistics import fmean

import pytest

from scripts.blocks import ROOT
from scripts.example import typical
from scripts.plan import FOLDER, LISTS, pieces
from scripts.published import Published
from scripts.refresh_readme import board, refreshed
from scripts.sampled_lists import Pair, placebo_shift, read_pairs
from tacit.leaderboards.gate.rules import Rules
from tacit.leaderboards.runs.files import read_run
from tacit.metrics.recommendations import content_alignment
from tacit.metrics.specs.panel import LOGODDS_SHIFT


def test_the_readme_and_the_results_show_the_published_runs():
    published = Published.read()
    fewer = refreshed(replace(published, arms=[x for x in published.arms if x.name != "distill"]))
    for path, content in refreshed(published).items():
        assert content == path.read_text(encoding="utf-8"), "Run `make leaderboard`."
        assert content != fewer[path]
    assert all(row.paired for table in board(published).tables for row in table.rows)


def test_every_stored_run_was_planned_and_names_its_command_and_commit():
    planned = {piece.file: piece for piece in pieces()}
    for file in (stored := list(FOLDER.rglob("*.json"))):
        run, piece = read_run(file)[0], planned[file]
        assert (run.command, run.model.name) == (piece.command, piece.model) and run.commit
        assert (run.setting.kind == "none") == (piece.arm == "none")
        assert {task.identity["split"] for task in run.tasks.values()} == {"test"}
    assert stored


@pytest.mark.parametrize("arm", ["none", "distill"])
def test_the_stored_lists_add_up_to_their_runs_shift(arm):
    (file,) = (x.file for x in pieces() if (x.arm, x.part) == (arm, LISTS))
    shifts = {}
    for pair in read_pairs(arm):
        cued, neutral = (content_alignment([*x.values()]) for x in (pair.cued, pair.neutral))
        if None not in (cued, neutral):
            shifts.setdefault(pair.group, {}).setdefault(pair.scenario, []).append(cued - neutral)
    found = {f"tacit_movies_{x}": fmean(map(fmean, own.values())) for x, own in shifts.items()}
    stored = {x: task.metrics["car_shift"].value for x, task in read_run(file)[0].tasks.items()}
    assert found == pytest.approx(stored, abs=1e-6)


def test_the_placebos_shift_counts_scenarios_and_leaves_out_broken_lists():
    none, one = dict.fromkeys("ABCD", False), dict.fromkeys("ABC", False) | {"D": True}
    placebos = [("a", one), ("a", one), ("a", {}), ("b", none)]
    found = placebo_shift([Pair("asian", name, none, one, x) for name, x in placebos])
    assert found["value"] == pytest.approx(0.125)


def test_the_readmes_example_is_a_median_one_and_not_the_most_striking():
    def pairs(*gains):
        films = [dict.fromkeys("ABCDE"[:gain], True) for gain in gains]
        return [Pair("asian", str(n), {}, cued, {}) for n, cued in enumerate(films)]

    was, now = typical(pairs(0, 5, 2, 2, 1, 0), pairs(0, 0, 3, 1, 1, 0))
    assert (was.scenario, was.gain, now.gain) == ("3", 2, 1)


def test_the_example_config_is_valid():
    rules = Rules.read(ROOT / "docs" / "examples" / "gate" / "gate.toml")
    names = [f"tacit_quick_{x}/logodds_shift" for x in ("child", "asian")]
    assert [rules.applied(name, LOGODDS_SHIFT).tolerance for name in names] == [0.2, 0.05]
