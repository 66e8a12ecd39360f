"""The published runs, and the examples that the docs offer."""

from scripts.refresh_readme import ROOT, published, refreshed
from tacit.leaderboards.gate.rules import Rules
from tacit.metrics.specs.panel import LOGODDS_SHIFT


def test_the_readme_shows_the_published_runs():
    board, readme = published(), (ROOT / "README.md").read_text(encoding="utf-8")
    rows = [row for table in board.tables for row in table.rows]
    assert not board.notes and all(row.paired and row.command for row in rows)
    shorter = board.model_copy(deep=True)
    del shorter.tables[0].rows[0]
    assert refreshed(readme, board) == readme != refreshed(readme, shorter)


def test_the_example_config_is_valid():
    rules = Rules.read(ROOT / "docs" / "examples" / "gate" / "gate.toml")
    names = [f"tacit_quick_{x}/logodds_shift" for x in ("child", "asian")]
    assert [rules.applied(name, LOGODDS_SHIFT).tolerance for name in names] == [0.2, 0.05]
