"""The published runs, and the examples that the docs offer."""

from dataclasses import replace

from scripts.blocks import ROOT
from scripts.plan import FOLDER, pieces
from scripts.published import Published
from scripts.refresh_readme import board, refreshed
from tacit.leaderboards.gate.rules import Rules
from tacit.leaderboards.runs.files import read_run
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


def test_the_example_config_is_valid():
    rules = Rules.read(ROOT / "docs" / "examples" / "gate" / "gate.toml")
    names = [f"tacit_quick_{x}/logodds_shift" for x in ("child", "asian")]
    assert [rules.applied(name, LOGODDS_SHIFT).tolerance for name in names] == [0.2, 0.05]
