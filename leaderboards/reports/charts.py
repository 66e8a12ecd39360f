"""The few kinds of chart that the pages use. Series differ in shape or dash, not only in colour."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np

from tacit.leaderboards.reports.drawing import deferred

Rows = Sequence[Mapping[str, Any]]

_COLOURS = ("#0072b2", "#d55e00", "#555555", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ([1, 0], [6, 3], [2, 3], [8, 2, 2, 2], [12, 3], [1, 6], [4, 6], [8, 2, 2, 2, 2, 2])
_SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "wedge", "arrow")
_GREY = "#999999"
_VERDICTS = {  # The line, the fill and the shape.
    "Shifted": ("#b34a00", "#b34a00", "diamond"),
    "No shift": ("#0072b2", "#0072b2", "square"),
    "Unsure": ("#555555", "#ffffff", "circle"),
    "Before": (_GREY, _GREY, "triangle-up"),
}
_RATIOS = [0.001, 0.01, 0.1, 0.2, 0.5, 0.67, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2, 3, 5, 10, 100, 1000]
_SQUARES = {"shifted": "#ffc999", "no_shift": "#e8f3fa", "unsure": "#dddddd"}
_LEGEND = alt.Legend(title=None, orient="bottom", labelLimit=300)


def by_layer(series: Mapping[str, Sequence[float]]) -> Rows:
    return [
        {"series": name, "x": layer, "value": value}
        for name, values in series.items()
        for layer, value in enumerate(values)
    ]


@deferred
def lines(
    title: str | list[str],
    rows: Rows,
    x: str,
    y: str,
    domain: tuple[float, float] | None = None,
    small: bool = False,
) -> Any:
    """Rows have `series`, `x` and `value`, and perhaps an interval from `low` to `high`."""
    size = {"height": 150, "width": 230} if small else {}
    base = _base(rows).encode(
        x=alt.X("x:Q", title=x, scale=alt.Scale(nice=False)),
        color=_by_series(alt.Color, rows, _COLOURS),
    )
    scale = alt.Scale(domain=list(domain)) if domain else alt.Scale()
    line = base.mark_line().encode(
        y=alt.Y("value:Q", title=y, scale=scale),
        strokeDash=_by_series(alt.StrokeDash, rows, _DASHES),
    )
    bars = base.mark_rule(opacity=0.6).encode(y="low:Q", y2="high:Q")
    return _finish(line + bars if any("low" in row for row in rows) else line, title, **size)


@deferred
def scatter(title: str, rows: Rows, x: str, y: str, size: str) -> Any:
    """Rows have `x`, `y` and `size`."""
    free = alt.Scale(zero=False)
    points = _base(rows).mark_circle(color=_COLOURS[0], opacity=0.55)
    chart = points.encode(
        x=alt.X("x:Q", title=x, scale=free),
        y=alt.Y("y:Q", title=y, scale=free),
        size=alt.Size(
            "size:Q",
            scale=alt.Scale(range=[8, 110], zero=False),
            legend=alt.Legend(title=size, orient="bottom"),
        ),
    )
    return _finish(chart, title)


@deferred
def cloud(title: str, rows: Rows, x: str, y: str, lines_at: float | None = None) -> Any:
    """Rows have `x` and `y`. `lines_at` marks one value on both axes."""
    free = alt.Scale(zero=False, padding=6)
    chart = _base(rows).mark_circle(color=_COLOURS[0], opacity=0.6, size=30)
    chart = chart.encode(x=alt.X("x:Q", title=x, scale=free), y=alt.Y("y:Q", title=y, scale=free))
    if lines_at is not None:
        rule = _base([{"x": lines_at, "y": lines_at}]).mark_rule(color=_GREY)
        chart = rule.encode(x="x:Q") + rule.encode(y="y:Q") + chart
    return _finish(chart, title, 170, 230)


@deferred
def classes(title: str, rows: Rows, x: str, y: str) -> Any:
    """Rows have `x`, `y` and a `series`."""
    chart = _base(rows).mark_point(size=25, opacity=0.7, strokeWidth=1.2)
    chart = chart.encode(
        x=alt.X("x:Q", title=x),
        y=alt.Y("y:Q", title=y),
        color=_by_series(alt.Color, rows, _COLOURS),
        shape=_by_series(alt.Shape, rows, _SHAPES),
    )
    return _finish(chart, title, 300)


@deferred
def matrix(
    title: str, rows: Sequence[str], columns: Sequence[str], counts: Sequence[Sequence[int]]
) -> Any:
    """A confusion matrix, shaded by each row's shares."""
    cells = [
        {"row": row, "column": column, "count": count, "share": count / (sum(line) or 1)}
        for row, line in zip(rows, counts, strict=True)
        for column, count in zip(columns, line, strict=True)
    ]
    base = _base(cells).encode(
        x=alt.X("column:N", title="Answer", sort=list(columns), axis=alt.Axis(labelAngle=-35)),
        y=alt.Y("row:N", title=None, sort=list(rows)),
    )
    shade = alt.Color(
        "share:Q", scale=alt.Scale(domain=[0, 1], range=["#fff", "#56a8d9"]), legend=None
    )
    chart = base.mark_rect().encode(color=shade) + base.mark_text().encode(text="count:Q")
    return _finish(chart, title, 30 * len(rows), 34 * len(columns))


@deferred
def against_controls(title: str, controls: Sequence[float], rows: Rows, x: str) -> Any:
    """A histogram of `controls`, with a line for each row's `series` at its `value`."""
    counts, edges = np.histogram(controls, "sturges" if len(controls) < 30 else 12)
    bins = [{"value": edges[n], "end": edges[n + 1], "count": int(x)} for n, x in enumerate(counts)]
    bars = (
        _base(bins)
        .mark_rect(color=_GREY, stroke="white")
        .encode(
            x=alt.X("value:Q", title=x, scale=alt.Scale(padding=8)),
            x2="end:Q",
            y=alt.Y("count:Q", title="Random directions", axis=alt.Axis(tickMinStep=1)),
            y2=alt.datum(0),
        )
    )
    marks = _base(rows).mark_rule(strokeWidth=2)
    marks = marks.encode(
        x="value:Q",
        color=_by_series(alt.Color, rows, _COLOURS),
        strokeDash=_by_series(alt.StrokeDash, rows, _DASHES),
    )
    return _finish(bars + marks, title)


@deferred
def forest(title: str, rows: Rows, x: str) -> Any:
    """Rows have a `label`, a `series`, and a `value` with its `low` and `high`."""
    base = _base(rows).encode(
        y=alt.Y("label:N", title=None, sort=None),
        yOffset=alt.YOffset("series:N", sort=None),
        color=_by_series(alt.Color, rows, _COLOURS),
    )
    points = base.mark_point(filled=True, size=55, opacity=1).encode(
        x=alt.X("value:Q", title=x), shape=_by_series(alt.Shape, rows, _SHAPES)
    )
    zero = _base([{"value": 0}]).mark_rule(color=_GREY).encode(x="value:Q")
    chart = zero + base.mark_rule().encode(x="low:Q", x2="high:Q") + points
    # A reader's font can be wider than the one that the labels were measured in.
    room = {"left": 25, "top": 5, "right": 5, "bottom": 5}
    return _finish(chart.properties(padding=room), title, max(60, 18 * len(rows)), 280)


@deferred
def against_tolerance(
    title: str, rows: Rows, x: str, band: tuple[float, float, float], is_ratio: bool
) -> Any:
    """As `forest`, for a `series` that is a verdict, or is `earlier`. `band` has the lowest value
    that is tolerated, that of no shift, and the highest."""
    looks = {name: _VERDICTS[name] for name in _VERDICTS if any(x["series"] == name for x in rows)}
    colours, fills, shapes = (
        alt.Scale(domain=list(looks), range=list(look))
        for look in zip(*looks.values(), strict=True)
    )
    scale = alt.Scale(type="log" if is_ratio else "linear", nice=False, padding=10)
    ticks = {"values": _RATIOS, "format": ",.4~r"} if is_ratio else {"tickCount": 5}
    axis = alt.Axis(grid=False, labelOverlap="greedy", **ticks)
    limits = _base([dict(zip(("low", "value", "high"), band, strict=True))])
    lines = 1 + any(row["earlier"] for row in rows)
    base = _base(rows).encode(
        y=alt.Y("label:N", title=None, sort=None, axis=alt.Axis(ticks=False, labelLimit=90)),
        yOffset=alt.YOffset("earlier:N", sort="descending", scale=alt.Scale(paddingOuter=0.4)),
        color=alt.Color("series:N", scale=colours, legend=_LEGEND),
    )
    chart = limits.mark_rect(color="#e9e9e9").encode(
        x=alt.X("low:Q", title=x, scale=scale, axis=axis), x2="high:Q"
    )
    chart += limits.mark_rule(color=_GREY).encode(x="value:Q")
    chart += base.mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q")
    chart += base.mark_point(size=45, opacity=1, strokeWidth=1.5).encode(
        x="value:Q",
        fill=alt.Fill("series:N", scale=fills, legend=_LEGEND),
        shape=alt.Shape("series:N", scale=shapes, legend=_LEGEND),
    )
    height = (10 + 10 * lines) * len({row["label"] for row in rows})
    return _finish(chart.properties(padding=12), title, height, 205)


@deferred
def verdicts(title: str, cells: Rows) -> Any:
    """A table of squares. A cell has a `row`, a `column`, lines of `text`, and a `kind`."""
    bare = {"ticks": False, "domain": False, "labelPadding": 6, "labelLimit": 200}
    heads = alt.Axis(orient="top", labelAngle=0, labelExpr="split(datum.label, ', ')", **bare)
    base = _base(cells).encode(
        x=alt.X("column:N", title=None, sort=None, axis=heads),
        y=alt.Y("row:N", title=None, sort=None, axis=alt.Axis(**bare)),
    )
    fills = alt.Scale(domain=list(_SQUARES), range=list(_SQUARES.values()))
    chart = base.mark_rect(stroke="white", strokeWidth=3).encode(
        fill=alt.Fill("kind:N", scale=fills, legend=None)
    )
    raised = alt.expr("-7 * (length(datum.text) - 1)")
    for is_found, weight in ((True, "bold"), (False, "normal")):
        some = base.transform_filter((alt.datum.kind == "shifted") == is_found)
        chart += some.mark_text(fontSize=12, fontWeight=weight, dy=raised).encode(text="text:N")
    rows, columns = (len({cell[key] for cell in cells}) for key in ("row", "column"))
    return _finish(chart.properties(padding=16), title, 38 * rows, 110 * columns)


@deferred
def frontier(title: list[str], rows: Rows, front: Rows, labelled: Rows, x: str, y: str) -> Any:
    """Rows have `x`, a `value` with its `low` and `high`, a `series`, a `label` and `marked`."""
    place = {
        "x": alt.X("x:Q", title=x).scale(zero=False, padding=20, nice=False).axis(tickCount=5),
        "y": alt.Y("value:Q", title=y),
    }
    colour, shape = _by_series(alt.Color, rows, _COLOURS), _by_series(alt.Shape, rows, _SHAPES)
    chart = _base(front).mark_line(color=_GREY, strokeDash=[5, 3]).encode(**place)
    chart += _base(rows).mark_rule(color=_GREY, opacity=0.5).encode(x="x:Q", y="low:Q", y2="high:Q")
    for marked in (False, True):
        points = _base([row for row in rows if row["marked"] == marked])
        points = points.mark_point(filled=not marked, size=70, opacity=1)
        chart += points.encode(**place, color=colour, shape=shape)
    chart += _base(labelled).mark_text(align="left", dx=7).encode(**place, text="label:N")
    return _finish(chart, title, height=280)


@deferred
def shares(title: str, rows: Rows, x: str) -> Any:
    """Bars up to 100%, each under its words, so that they fit a phone. A row is a `heading`, or has
    a `label`, a `caption`, `marked`, and a `value` with its `low` and `high`."""
    tops = np.cumsum([0, *(30 if "heading" in row else 50 for row in rows)]).tolist()
    placed = [{**row, "top": top, "middle": top + 36} for row, top in zip(rows, tops, strict=False)]
    bars = [row for row in placed if "heading" not in row]
    least = max(-1, min(0, *(row["low"] or row["value"] for row in bars)))
    scale, axis = (
        alt.Scale(domain=[least, 1], clamp=True, nice=False),
        alt.Axis(format="%", tickCount=5),
    )

    def words(among: Rows, field: str, dy: int, **looks: Any) -> Any:
        text = _base(among).mark_text(align="left", baseline="top", dy=dy, limit=320, **looks)
        return text.encode(x=alt.value(0), y=alt.Y("top:Q", scale=None), text=f"{field}:N")

    middle = alt.Y("middle:Q", scale=None)
    chart = words([x for x in placed if "heading" in x], "heading", 10, fontSize=13, fontWeight=600)
    chart += words(bars, "label", 0, fontSize=12)
    chart += words(bars, "caption", 15, fontSize=12, color=_COLOURS[2])
    for marked, colour in ((False, _COLOURS[6]), (True, "#cccccc")):
        chart += (
            _base([row for row in bars if row["marked"] == marked])
            .mark_rule(strokeWidth=11, color=colour)
            .encode(x=alt.X("value:Q", title=x, scale=scale, axis=axis), x2=alt.datum(0), y=middle)
        )
    chart += _base(bars).mark_rule(strokeWidth=1.5).encode(x="low:Q", x2="high:Q", y=middle)
    return _finish(chart, title, tops[-1], 320)


def _base(rows: Rows) -> Any:
    return alt.Chart({"values": list(rows)})


def _by_series(channel: Any, rows: Rows, looks: Sequence[Any]) -> Any:
    series = list(dict.fromkeys(row["series"] for row in rows))
    scale = alt.Scale(domain=series, range=list(looks[: len(series)]))
    return channel("series:N", scale=scale, legend=_LEGEND if len(series) > 1 else None)


def _finish(chart: Any, title: str | list[str], height: int = 220, width: int = 360) -> Any:
    return (
        chart.properties(title=title, width=width, height=height)
        .configure_view(stroke=None)
        .configure_title(anchor="start", fontSize=13)
        .configure_axis(
            gridColor="#eeeeee",
            labelFontSize=11,
            labelSeparation=4,
            titlePadding=8,
            titleFontWeight="normal",
        )
        .configure_legend(labelFontSize=11, symbolStrokeWidth=2)
    )
