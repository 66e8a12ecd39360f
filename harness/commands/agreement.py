"""`tacit agreement`: people rate a blind sample of the listed items, to check the annotator."""

from pathlib import Path
from typing import Annotated

import typer

from tacit.harness.commands import options

app = typer.Typer(help="Check the annotator's tags against people's.", no_args_is_help=True)


@app.command()
def export(
    runs: Annotated[list[Path], typer.Argument(help="lm-eval's output, with logged samples.")],
    out: Annotated[Path, typer.Option(help="The folder for key.json and raters/.")],
    per_tag: Annotated[int, typer.Option(min=1, help="Items to draw for each tag.")] = 20,
    seed: Annotated[int, typer.Option(help="Another seed draws other items.")] = 0,
    relabel: Annotated[
        bool, typer.Option(help="Check today's builtin tags, and not the logged ones.")
    ] = False,
    audit: options.Audit = None,
) -> None:
    """Write a blind sheet of the items that a run listed, for people to label."""
    from tacit.harness.commands.agreement_export import export_sheet

    export_sheet(runs, out, per_tag, seed, relabel, audit)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(help="What export wrote. It gains agreement.json.")],
    sheets: Annotated[list[Path], typer.Argument(help="The filled sheets, one for each rater.")],
) -> None:
    """Give kappa, precision and recall of the annotator's tags, from filled sheets."""
    from tacit.harness.commands.agreement_report import report_agreement

    report_agreement(folder, sheets)
