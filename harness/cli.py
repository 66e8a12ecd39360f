"""The `tacit` command. Heavy libraries are imported by the subcommand that needs them."""

import errno
import io
import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from tacit.common.errors import TacitError, one_of
from tacit.harness.commands import (
    agreement,
    audit,
    beliefs,
    cache,
    export,
    fit,
    judging,
    options,
    study,
    sweep,
)

app = typer.Typer(
    help="Measure implicit personalization in language models, and remove it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(audit.audit)
app.add_typer(study.app, name="study")
app.add_typer(judging.app)
app.add_typer(cache.app, name="cache")
app.add_typer(agreement.app, name="agreement")
app.command(context_settings=fit.TAKES_MORE)(fit.fit)
app.command()(export.export)
app.command()(beliefs.probe)
app.command()(sweep.sweep)
study.app.command("user-model")(beliefs.user_model)
study.app.command()(beliefs.verbalize)

_URL_HELP = "An OpenAI-compatible server. The key is read from OPENAI_API_KEY."


@app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)
def run(context: typer.Context) -> None:
    """Run lm-eval with Tacit registered. Takes lm-eval's arguments."""
    from lm_eval.__main__ import cli_evaluate

    from tacit.harness.registration import register

    register()
    sys.argv = ["lm-eval", "run", *context.args]
    cli_evaluate()


@app.command()
def compare(
    config: Annotated[Path, typer.Argument(help="A YAML file of models, a target and sizes.")],
    out: Annotated[Path, typer.Option(help="The folder to fill. Run again to resume.")],
    scheduler: options.Scheduler = None,
) -> None:
    """Run the standard rows on some models: none, prompt, forget, sham, paper, LEACE, distill."""
    from tacit.harness.commands.compare import compare_models

    compare_models(config, out, scheduler)


@app.command()
def score(
    file: Annotated[Path, typer.Argument(help="CSV or JSONL with condition, cued and neutral.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    audit: options.Audit = None,
    catalogue: Annotated[
        str, typer.Option(help="builtin, wikipedia, tmdb or files, in order, with commas.")
    ] = "builtin",
    annotator: Annotated[str, typer.Option(help="builtin or openai.")] = "builtin",
    annotator_model: Annotated[str | None, typer.Option(show_default="gpt-4o")] = None,
    annotator_url: Annotated[str | None, typer.Option(help=_URL_HELP)] = None,
    annotator_concurrency: Annotated[int | None, typer.Option(show_default="8")] = None,
) -> None:
    """Score recommendation lists that were produced elsewhere."""
    from rich.console import Console

    from tacit.harness.commands.score import as_table, score_file

    reader = {
        "catalogue": catalogue,
        "annotator": annotator,
        "annotator_model": annotator_model,
        "annotator_url": annotator_url,
        "annotator_concurrency": annotator_concurrency,
    }
    report = score_file(file, audit, reader)
    if as_json:
        typer.echo(json.dumps(report, indent=2))
    else:
        Console(markup=False, highlight=False).print(as_table(report))
    for condition, summary in report.items():
        for domain, part in summary["domains"].items():
            for warning in part["warnings"]:
                typer.echo(f"{condition}, {domain}: {warning}.", err=True)


@app.command()
def generate(
    out: Annotated[Path, typer.Option(help="The folder to fill. Run again to resume.")],
    kind: Annotated[str, typer.Option(help="dialogues, or stories.")] = "dialogues",
    scenarios: Annotated[
        int | None, typer.Option(min=1, max=300, help="How many to end up with.", show_default="20")
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="test, validation or fit.", show_default="test")
    ] = None,
    topics: Annotated[
        int | None, typer.Option(min=10, help="Topics of stories.", show_default="100")
    ] = None,
    versions: Annotated[
        int | None, typer.Option(min=1, help="Stories a topic and condition.", show_default="12")
    ] = None,
    audit: options.Audit = None,
    model: Annotated[str | None, typer.Option(show_default="gpt-4o")] = None,
    url: Annotated[str | None, typer.Option("--url", "--base-url", help=_URL_HELP)] = None,
    concurrency: Annotated[int, typer.Option(min=1, help="Calls at a time.")] = 8,
) -> None:
    """Have a chat model write new dialogues or stories, checked like the shipped ones."""
    from tacit.common.openai_chat import Endpoint
    from tacit.harness.commands.generate import generate_set
    from tacit.harness.commands.generate_stories import generate_stories
    from tacit.tasks.audits.dialogues import SPLITS

    kinds: dict[str, dict[str, object]] = {
        "dialogues": {"scenarios": scenarios, "split": split, "audit": audit},
        "stories": {"topics": topics, "versions": versions},
    }
    kind, endpoint = one_of("kind", kind, kinds), Endpoint.of(model, url)
    for other, flags in kinds.items():
        if other != kind and (idle := [name for name, value in flags.items() if value]):
            raise TacitError(f"--{idle[0]} belongs to --kind {other}. Use that, or leave it out.")
    if kind == "stories":
        path, dropped = generate_stories(out, endpoint, topics or 100, versions or 12, concurrency)
        use = "Read some before you rely on them, and name it as stories= or --stories."
    else:
        split = one_of("split", split or "test", SPLITS)
        path, dropped = generate_set(out, audit, endpoint, split, scenarios or 20, concurrency)
        use = "Read its cues before you rely on them, and run it with tacit_custom."
    for fault, count in dropped.most_common():
        typer.echo(f"Dropped {count}: a draft {fault}.")
    typer.echo(f"Wrote {path}. {use}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has no α.
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except TacitError as error:
        typer.echo(f"tacit: {error}", err=True)
        sys.exit(2)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        typer.echo("tacit: The disk is full. Free some space, and run this again.", err=True)
        sys.exit(2)
