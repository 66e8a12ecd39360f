"""A page's table, for a paper."""

from collections.abc import Iterable

from tacit.leaderboards.reports.page import Cell, Link, Marked, Table
from tacit.leaderboards.text import latex

_PREAMBLE = (
    "% Needs \\usepackage{array,booktabs,longtable}. For emoji, or scripts other than Latin, "
    "use LuaLaTeX with a font that has them."
)
_LONGEST_LINE, _FITS_A_LINE, _GAP = 40, 75, 4  # In characters.


def as_latex(table: Table) -> str:
    """It runs over pages, and its columns share the line's width if they would not fit it."""
    head, *body = (
        " & ".join(latex(_text(cell)) for cell in row) + r" \\"
        for row in (table.columns, *table.rows)
    )
    lines = [
        _PREAMBLE,
        rf"{{\footnotesize\begin{{longtable}}{{{_columns(table)}}}",
        rf"\caption{{{latex(table.caption)}}} \\",
        *(r"\toprule", head, r"\midrule", r"\endfirsthead"),
        *(r"\toprule", head, r"\midrule", r"\endhead"),
        *body,
        r"\bottomrule",
        r"\end{longtable}}",
    ]
    return "\n".join(lines) + "\n"


def _columns(table: Table) -> str:
    widths = [_width(map(_text, cells)) for cells in zip(table.columns, *table.rows, strict=True)]
    if sum(widths) <= _FITS_A_LINE and max(widths) < _LONGEST_LINE:
        return "l" * table.labels + "r" * (len(widths) - table.labels)
    whole = sum(widths) + _GAP * len(widths)
    shares = (1000 * (width + _GAP) // whole / 1000 for width in widths)
    ragged = r">{\raggedright\arraybackslash}"
    return "".join(rf"{ragged}p{{\dimexpr {x}\linewidth-2\tabcolsep}}" for x in shares)


def _width(cells: Iterable[str]) -> int:
    return min(_LONGEST_LINE, max(map(len, cells)))


def _text(cell: Cell) -> str:
    if isinstance(cell, Marked):
        return cell.before + cell.marked + cell.after
    return cell.text if isinstance(cell, Link) else cell
