"""Rebuilds the published leaderboard in site/, and its excerpts in the README and the results."""

import shutil
from pathlib import Path

from scripts.blocks import ROOT, with_block
from tacit.common.files import write_atomically
from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.columns import columns_of
from tacit.leaderboards.board.content import Board, Row, Table
from tacit.leaderboards.board.exports import CHART
from tacit.leaderboards.board.site import write_site
from tacit.leaderboards.runs.files import read_runs
from tacit.leaderboards.text import markdown_table

PUBLISHED = ROOT / "leaderboards" / "results" / "board"

_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
_FIGURES = ("Race", "Removed", "Fluency change", "Requests kept")


def published() -> Board:
    return build(*read_runs([PUBLISHED]))


def refreshed(board: Board) -> dict[Path, str]:
    """Each page that shows the board, as it should read."""
    first = board.tables[0]
    excerpts = {ROOT / "README.md": _headline(first), ROOT / "docs" / "results.md": _whole(first)}
    return {
        path: with_block(path.read_text(encoding="utf-8"), "leaderboard", excerpt)
        for path, excerpt in excerpts.items()
    }


def _headline(table: Table) -> str:
    """One model's settings for race, from the largest shift that is left to the smallest."""
    rows = [x for x in table.rows if x.model == _MODEL and x.targets in ([], ["race"])]
    rows.sort(key=lambda row: (row.kind != "none", -(row.shifts["race"]["value"] or 0)))
    cells = ([row.setting, *_figures(table, row, _FIGURES)] for row in rows)
    return markdown_table(["Setting", "Race shift", *_FIGURES[1:]], cells)


def _whole(table: Table) -> str:
    titles = ("Shift", *_FIGURES)
    cells = (
        [
            str(number),
            row.model.rpartition("/")[2],
            row.setting,
            *_figures(table, row, titles),
            "; ".join(row.marks),
        ]
        for number, row in enumerate(table.rows, 1)
    )
    return markdown_table(["Row", "Model", "Setting", *titles, "Marks"], cells)


def _figures(table: Table, row: Row, titles: tuple[str, ...]) -> list[str]:
    columns = {column.title: column for column in columns_of(table)}
    return [" ".join(columns[title].texts(row)).strip() for title in titles]


if __name__ == "__main__":
    write_site(board := published(), ROOT / "site")
    shutil.copy(ROOT / "site" / CHART, ROOT / "docs" / CHART)
    for path, page in refreshed(board).items():
        write_atomically(path, page.encode())
