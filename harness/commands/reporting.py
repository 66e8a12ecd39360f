"""Filling a study's folder, and saying what it found."""

import json
from collections.abc import Callable
from pathlib import Path

import typer

from tacit.common.files import write_atomically
from tacit.leaderboards.reports.page import Page, Summary

SUMMARY, REPORT = "summary.json", "report.html"


def report(out: Path, summary: Summary, make_page: Callable[[Summary], Page]) -> None:
    """The page is made from the file's content, so the two cannot differ."""
    content = json.dumps(summary, indent=1, allow_nan=False)
    write_atomically(out / SUMMARY, content.encode())
    page = make_page(json.loads(content))
    write_atomically(out / REPORT, page.html().encode())
    for line in (*(f"{x.title}: {x.finding}" for x in page.sections), *page.notes):
        typer.echo(f"{line}\n")
    typer.echo(f"Wrote {out / SUMMARY} and {out / REPORT}.")
