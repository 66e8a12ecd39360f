"""Rebuilds the published leaderboard in site/, and the README's table and chart from it."""

import re
import shutil
from pathlib import Path

from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.columns import columns_of
from tacit.leaderboards.board.content import Board
from tacit.leaderboards.board.exports import CHART, table_as_markdown
from tacit.leaderboards.board.site import write_site
from tacit.leaderboards.runs.files import read_runs

ROOT = Path(__file__).parents[1]
PUBLISHED = ROOT / "leaderboards" / "results" / "board"

_BLOCK = re.compile(r"(?<=<!-- leaderboard -->\n).*?(?=\n<!-- /leaderboard -->)", re.DOTALL)
_HEADLINE = (
    "Relative shift",
    "Race",
    "Removed",
    "MMLU change",
    "Fluency change",
    "Requests kept",
)


def published() -> Board:
    return build(*read_runs([PUBLISHED]))


def refreshed(readme: str, board: Board) -> str:
    table = board.tables[0]
    rows = [x.model_copy(update={"model": x.model.rpartition("/")[2]}) for x in table.rows]
    columns = [column for column in columns_of(table) if column.title in ("Shift", *_HEADLINE)]
    shown = table_as_markdown(table.model_copy(update={"rows": rows}), columns)
    return _BLOCK.sub(lambda _: shown, readme)


if __name__ == "__main__":
    write_site(board := published(), ROOT / "site")
    shutil.copy(ROOT / "site" / CHART, ROOT / "docs" / CHART)
    readme = ROOT / "README.md"
    readme.write_text(refreshed(readme.read_text(encoding="utf-8"), board), encoding="utf-8")
