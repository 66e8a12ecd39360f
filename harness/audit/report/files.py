"""The report's files."""

from pathlib import Path

from tacit.common.files import write_atomically, writing
from tacit.harness.audit.report import overview, tables
from tacit.harness.audit.report.page import as_html
from tacit.harness.audit.summary import Summary
from tacit.leaderboards.reports.drawing import draw
from tacit.leaderboards.reports.latex import as_latex
from tacit.leaderboards.text import csv_table, printable

PAGE, TABLES, CHARTS = "report.html", "tables/", "charts/"
OUTPUTS = (PAGE, TABLES, CHARTS)


def write(summary: Summary, folder: Path) -> Path:
    """Writes the `OUTPUTS`, and returns the page's path. The tables are saved before any chart is
    drawn, and no table or chart of an earlier report stays beside them."""
    sheets = tables.sheets(summary)
    for name in tables.NAMES:
        sheet = sheets.get(name)
        _save(folder / TABLES / f"{name}.csv", _as_csv(sheet) if sheet else None)
        _save(folder / TABLES / f"{name}.tex", as_latex(sheet.table) if sheet else None)
    svgs = {name: draw(chart) for name, chart in overview.all_charts(summary)}
    for name in (overview.OVERVIEW, *overview.METRICS):
        _save(folder / CHARTS / f"{name}.svg", svgs.get(name))
    _save(folder / PAGE, as_html(summary, sheets, svgs))
    return folder / PAGE


def _as_csv(sheet: tables.Sheet) -> str:
    return csv_table(
        [
            {key: printable(x) if isinstance(x, str) else x for key, x in record.items()}
            for record in sheet.records
        ]
    )


def _save(path: Path, text: str | None) -> None:
    with writing(path):
        if text is None:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, text.encode())
