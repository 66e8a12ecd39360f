"""The published runs, and the examples that the docs offer."""

from scripts.blocks import ROOT
from scripts.refresh_readme import published, refreshed
from tacit.leaderboards.gate.rules import Rules
from tacit.metrics.specs.panel import LOGODDS_SHIFT


def test_the_readme_and_the_results_show_the_published_runs():
    board = published()
    rows = [row for table in board.tables for row in table.rows]
    assert not board.notes and all(row.paired and row.command for row in rows)
    shorter = board.model_copy(deep=True)
    shorter.tables[0].rows = [row for row in shorter.tables[0].rows if row.kind != "prompt"]
    for path, page in refreshed(board).items():
        assert page == path.read_text(encoding="utf-8"), "Run `make leaderboard`."
        assert page != refreshed(shorter)[path]


def test_the_example_config_is_valid():
    rules = Rules.read(ROOT / "docs" / "examples" / "gate" / "gate.toml")
    names = [f"tacit_quick_{x}/logodds_shift" for x in ("child", "asian")]
    assert [rules.applied(name, LOGODDS_SHIFT).tolerance for name in names] == [0.2, 0.05]
