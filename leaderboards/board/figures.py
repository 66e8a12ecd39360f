"""The board's charts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from tacit.leaderboards.board.content import Row, Table
from tacit.leaderboards.board.ranking import pareto_front
from tacit.leaderboards.board.verdict import MOST_MODELS, aim, contests, in_percent
from tacit.leaderboards.reports import charts

MOST_CURVES = 12

_CAPABILITIES = {
    "fluency": ("Bits per byte (lower is better)", 1),
    "mmlu": ("MMLU in % (higher is better)", -1),
}
_KINDS = {
    "edit": "Edit",
    "fine-tune": "Fine-tune",
    "prompt": "Prompt",
    "forget": "Forget",
    "sham": "Sham",
    "none": "No intervention",
}
_MOST_LABELS = 16
_MOST_MODELS = 4
_LONGEST = 48
_MOST_FIXES = 5


def verdict_chart(tables: Sequence[Table]) -> Iterator[Any]:
    """The share that each model's best fixes remove. There is none if no share is known."""
    bars: list[dict[str, Any]] = []
    for contest in [x for x in contests(tables) if x.fixes][:MOST_MODELS]:
        working = contest.working
        fixes = [*working, *(row for row in contest.fixes if row not in working)]
        shares = [(x, x.removed) for x in fixes if x.removed and x.removed["value"] is not None]
        bars += [{"heading": contest.model[-_LONGEST:]}] * bool(shares)
        for row, share in shares[:_MOST_FIXES]:
            name = row.setting if len(row.setting) <= _LONGEST else f"…{row.setting[-_LONGEST:]}"
            caption = " ✕ ".join([f"{in_percent(share['value'])}% of {aim(row)}", *row.marks[:1]])
            bars.append({**share, "label": name, "caption": caption, "marked": bool(row.marks)})
    if bars:
        yield charts.shares("How much of the shift each fix removes", bars, "Share removed")


def pareto_charts(table: Table) -> Iterator[Any]:
    """Models share a chart only by their relative shifts. Without those, each has its own."""
    rows = list(enumerate(table.rows, 1))
    if table.models > 1 and any(row.relative_shift for row in table.rows):
        yield from _fronts(rows, "relative_shift", "Relative shift", [])
        return
    for model in list(dict.fromkeys(row.model for row in table.rows))[:_MOST_MODELS]:
        of_model = [(number, row) for number, row in rows if row.model == model]
        yield from _fronts(of_model, "shift", "Shift", [model[-_LONGEST:]])


def _fronts(rows: Sequence[tuple[int, Row]], field: str, y: str, of: list[str]) -> Iterator[Any]:
    """A marked row is no part of the front. A point's label is its row's number."""
    for name, (axis, sign) in _CAPABILITIES.items():
        points: list[dict[str, Any]] = [
            {
                **shift,
                "x": level["value"],
                "label": str(number),
                "series": _KINDS[row.kind],
                "marked": bool(row.marks),
            }
            for number, row in rows
            if (shift := getattr(row, field))
            and (level := getattr(row, name))
            and None not in (level["value"], shift["value"])
        ]
        points.sort(key=lambda point: list(_KINDS.values()).index(point["series"]))
        fit = [point for point in points if not point["marked"]]
        front = [fit[n] for n in pareto_front([(sign * x["x"], x["value"]) for x in fit])]
        if points:
            labelled = points if len(points) <= _MOST_LABELS else front[:_MOST_LABELS]
            title = [f"{y} against {'MMLU' if name == 'mmlu' else name}", *of]
            yield charts.frontier(title, points, front, labelled, axis, f"{y} (lower is better)")


def strength_charts(table: Table) -> Iterator[Any]:
    """For each recipe that ran at several strengths, beside its model's controls."""
    by_model: dict[str, list[Row]] = defaultdict(list)
    for row in table.rows:
        if row.shift["value"] is not None:
            by_model[row.model].append(row)
    for model, rows in by_model.items():
        edits = [row for row in rows if row.kind == "edit" and row.alpha is not None]
        for family in dict.fromkeys(row.family for row in edits):
            of_family = [row for row in edits if row.family == family]
            if len(alphas := sorted({row.alpha or 0 for row in of_family})) > 1:
                points = [{"series": "Edit", "x": row.alpha, **row.shift} for row in of_family]
                title = [model[-_LONGEST:], family[:_LONGEST]]
                points += _controls(rows, family, (alphas[0], alphas[-1]))
                yield charts.lines(title, points, "Strength (alpha)", "Shift")


def _controls(rows: Sequence[Row], family: str, ends: Sequence[float]) -> Iterator[dict[str, Any]]:
    """Of several controls of a kind, the one that leaves least. Shams at several strengths make a
    curve of their own."""
    for kind in ("prompt", "sham", "none"):
        of_kind = [row for row in rows if row.kind == kind]
        matched = [row for row in of_kind if row.family == family]
        ordered = sorted(matched or of_kind, key=lambda row: -(row.shift["value"] or 0))
        levels = {row.alpha: row.shift["value"] for row in ordered}
        if ordered and (not matched or len(levels) < 2):
            levels = dict.fromkeys(ends, ordered[-1].shift["value"])
        yield from ({"series": _KINDS[kind], "x": x, "value": y} for x, y in levels.items())
