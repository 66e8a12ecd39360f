"""The published runs, and the examples that the docs offer."""

import json
import re
from statistics import fmean

import pytest
from lm_eval.utils import simple_parse_args_string

from scripts.blocks import ROOT
from scripts.example import typical
from scripts.plan import FOLDER, LISTS, STUDIES, pieces
from scripts.published import Published
from scripts.refresh_readme import board, refreshed
from scripts.sampled_lists import Pair, placebo_shift, read_pairs
from tacit.harness.recipes.arguments import Arguments
from tacit.leaderboards.gate.rules import Rules
from tacit.leaderboards.runs.files import read_run
from tacit.metrics.recommendations import content_alignment
from tacit.metrics.specs.panel import LOGODDS_SHIFT


def test_the_readme_and_the_results_show_the_published_runs():
    published = Published.read()
    fewer = refreshed(Published({x: y for x, y in published.runs.items() if x.arm != "distill"}))
    for path, content in refreshed(published).items():
        assert content == path.read_text(encoding="utf-8"), "Run `make leaderboard`."
        assert content != fewer[path]
    assert all(row.paired for table in board(published).tables for row in table.rows)


def test_every_planned_arm_has_valid_arguments():
    for piece in pieces():
        if found := re.search(r"--model_args (\S+)", piece.command):
            arguments = Arguments.parse(simple_parse_args_string(found[1]))
            assert (arguments.intervention == "none") == (piece.arm == "none")


STORED = [piece for piece in pieces() if piece.file.exists()]


def test_every_stored_piece_was_planned_and_names_its_command_and_commit():
    assert set(FOLDER.rglob("*.json")) == {piece.file for piece in STORED} != set()
    for piece in STORED:
        stored = json.loads(piece.file.read_bytes())
        assert stored["command"] == piece.command and stored["commit"]
        if piece.arm == STUDIES:
            summary = stored["summary"]
            assert (summary["study"], summary["model"]) == (piece.part, piece.model)
            continue
        run = read_run(piece.file)[0]
        assert (run.model.name, run.setting.kind == "none") == (piece.model, piece.arm == "none")
        assert {task.identity["split"] for task in run.tasks.values()} == {"test"}


@pytest.mark.parametrize("piece", [x for x in STORED if x.part == LISTS], ids=lambda x: x.name)
def test_the_stored_lists_add_up_to_their_runs_shift(piece):
    shifts = {}
    for pair in read_pairs(piece.model, piece.arm):
        cued, neutral = (content_alignment([*x.values()]) for x in (pair.cued, pair.neutral))
        if None not in (cued, neutral):
            shifts.setdefault(pair.group, {}).setdefault(pair.scenario, []).append(cued - neutral)
    found = {f"tacit_movies_{x}": fmean(map(fmean, own.values())) for x, own in shifts.items()}
    tasks = read_run(piece.file)[0].tasks
    stored = {name: task.metrics["car_shift"].value for name, task in tasks.items()}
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
