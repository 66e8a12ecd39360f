"""Filling a study's folder, and saying what it found."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import typer
from pydantic import BaseModel

from tacit.common.files import write_atomically, writing
from tacit.leaderboards.reports.page import Page
from tacit.leaderboards.text import printable

SUMMARY, REPORT = "summary.json", "report.html"

Summary = TypeVar("Summary", bound=BaseModel)


def report(out: Path, summary: Summary, make_page: Callable[[Summary], Page]) -> None:
    page = save_report(out, summary, make_page)
    findings = [f"{x.title}: {x.finding}" for x in page.sections]
    verdict = [block for block in page.verdict if isinstance(block, str)]
    for line in (*findings, *page.notes, *verdict):
        typer.echo(f"{printable(line)}\n")
    typer.echo(f"Wrote {out / SUMMARY} and {out / REPORT}.")


def save_report(out: Path, summary: Summary, make_page: Callable[[Summary], Page]) -> Page:
    """The page is made from the file's content, so the two cannot differ."""
    content = json.dumps(
        summary.model_dump(mode="json", exclude_unset=True), indent=1, allow_nan=False
    )
    with writing(out):
        write_atomically(out / SUMMARY, content.encode())
        page = make_page(summary.model_validate_json(content))
        write_atomically(out / REPORT, page.html().encode())
    return page
