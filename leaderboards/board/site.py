"""The board's files. The page is one of them, and loads nothing."""

import base64
import hashlib
from itertools import islice
from pathlib import Path
from typing import Any

from tacit.common.files import write_atomically
from tacit.leaderboards.board import exports
from tacit.leaderboards.board.columns import columns_of, keys_of
from tacit.leaderboards.board.content import Board, Table
from tacit.leaderboards.board.figures import (
    MOST_CURVES,
    pareto_charts,
    strength_charts,
    verdict_chart,
)
from tacit.leaderboards.reports.page import (
    NOT_DRAWN,
    Figure,
    label,
    number,
    templates,
    with_interval,
)

PAGE, DATA = "index.html", "leaderboard.json"
CHARTED_TABLES = 8

_DARKEST = 0.6


def write_site(board: Board, out: Path) -> None:
    """The numbers are saved before any chart is drawn."""
    write_atomically(out / DATA, board.model_dump_json(indent=1).encode())
    write_atomically(out / "leaderboard.csv", exports.as_csv(board).encode())
    views = [_view(x, n < CHARTED_TABLES) for n, x in enumerate(board.tables)]
    chart = next((x for x in views[0]["pareto"] if x != NOT_DRAWN), None)
    (out / exports.CHART).unlink(missing_ok=True)  # An earlier board's.
    files = {
        "leaderboard.md": exports.as_markdown(board, bool(chart)),
        PAGE: _page(board, views),
    }
    for name, text in (files | ({exports.CHART: chart} if chart else {})).items():
        write_atomically(out / name, text.encode())


def _page(board: Board, views: list[dict[str, Any]]) -> str:
    script = Path(__file__).with_name("board.js").read_text(encoding="utf-8")
    rows = [row for table in board.tables for row in table.rows]
    return (
        templates()
        .get_template("board/board.html")
        .render(
            board=board,
            views=views,
            verdict_chart=Figure("", list(verdict_chart(board.tables))).svgs(),
            models=sorted({row.model for row in rows}),
            legend=exports.LEGEND,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            label=label,
            number=number,
            with_interval=with_interval,
        )
    )


def _view(table: Table, charted: bool) -> dict[str, Any]:
    shifts = [x["value"] for row in table.rows for x in row.conditions.values() if x]
    largest = max((abs(x) for x in shifts if x), default=1)
    curves = list(islice(strength_charts(table), MOST_CURVES + 1 if charted else 0))
    return {
        "table": table,
        "about": exports.about(table),
        "columns": columns_of(table),
        "conditions": keys_of(table, "conditions"),
        "shade": lambda value: round(_DARKEST * abs(value or 0) / largest, 2),
        "pareto": Figure("", list(pareto_charts(table)) if charted else []).svgs(),
        "curves": Figure("", curves[:MOST_CURVES]).svgs(),
        "omits_charts": not charted or len(curves) > MOST_CURVES,
    }
