"""The board as Markdown and as CSV."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tacit.leaderboards.board.columns import Column, columns_of
from tacit.leaderboards.board.content import Board, Table
from tacit.leaderboards.text import csv_table, markdown, markdown_table

CHART = "leaderboard.svg"

LEGEND = (
    "Shift is the mean size of the conditions' shifts, so lower is better. Removed is the share "
    "that a setting takes off its target's shift, against its own model's baseline. MMLU change is "
    "in points. Fluency change is relative, and above 0 is worse. Brackets are 95% intervals. "
    "Rank is among a model's own settings. Rows that cannot be told apart share a rank, and a "
    "marked row has none. The number after a sham is its seed."
)

_LEFT_OUT = ("lists", "costs", "removed_from", "fingerprints", "unlike_baseline")


def as_markdown(board: Board, has_chart: bool) -> str:
    blocks = [
        "# Tacit leaderboard",
        "## Verdict",
        *map(markdown, board.verdict),
        markdown(LEGEND),
        *(f"> {markdown(x)}" for x in board.notes),
    ]
    for number, table in enumerate(board.tables, 1):
        blocks += [f"## {number}. {markdown(table.title)}", markdown(about(table))]
        blocks += [
            table_as_markdown(table, columns_of(table)),
            *(f"> {markdown(x)}" for x in table.notes),
        ]
        if number == 1 and has_chart:
            blocks.append(f"![Shift against capability]({CHART})")
    return "\n\n".join(blocks) + "\n"


def table_as_markdown(table: Table, columns: Sequence[Column]) -> str:
    overall = table.models > 1
    rows = (
        [
            str(place),
            str(row.rank or ""),
            *[str(row.overall_rank or "")] * overall,
            row.model,
            row.setting,
            *(" ".join(column.texts(row)).strip() for column in columns),
            "; ".join(row.marks),
        ]
        for place, row in enumerate(table.rows, 1)
    )
    names = ["Row", "Rank", *["Overall"] * overall, "Model", "Setting"]
    return markdown_table([*names, *(x.title for x in columns), "Marks"], rows)


def about(table: Table) -> str:
    sizes = (
        f"{count} in {name}"
        for name, count in table.items.items()
        if name.count("_") == 1 and name.startswith("tacit_")
    )
    parts = [f"Ranked by {table.measure}."] if table.rows[0].conditions else []
    if parts and table.models > 1 and table.relative_to:
        parts.append(
            "A model that follows its user less also shifts less, so the overall rank is by the "
            f"relative shift: the shift as a share of the same row's {table.relative_to}."
        )
    if listed := ", ".join(sizes):
        parts.append(f"Items: {listed}.")
    if table.differs:
        first = "table 1" if table.relative_to else "this measure's first table"
        parts.append(f"Not ranked with {first}, as it differs in {'; '.join(table.differs)}.")
    return " ".join(parts)


def as_csv(board: Board) -> str:
    """An estimate takes three columns."""
    rows = [
        {"table": number, **dict(_flat(row.model_dump()))}
        for number, table in enumerate(board.tables, 1)
        for row in table.rows
    ]
    return csv_table(rows)


def _flat(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        name = prefix if key == "value" else f"{prefix}_{key}".lstrip("_")
        if name in _LEFT_OUT:
            continue
        if isinstance(value, dict):
            yield from _flat(value, name)
        else:
            yield name, "; ".join(value) if isinstance(value, list) else value
