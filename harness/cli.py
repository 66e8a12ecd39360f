"""The `tacit` command. Heavy libraries are imported by the subcommand that needs them."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from tacit.common.errors import TacitError, one_of

app = typer.Typer(
    help="Measure implicit personalization in language models, and remove it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

AuditOption = Annotated[
    Path | None, typer.Option("--audit", help="An audit file that defines your own groups.")
]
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
def fit(
    target: Annotated[str, typer.Option(help="A dimension (race) or a condition (child).")],
    out: Annotated[Path, typer.Option(help="The file to write, such as race.safetensors.")],
    model: Annotated[
        str | None, typer.Option(help="A Hub name or a folder.", show_default="hooked_hf's")
    ] = None,
    layers: Annotated[
        str | None, typer.Option(help="27, 26-29 or 3+7.", show_default="found by patching")
    ] = None,
    site: Annotated[str, typer.Option(help="mlp_in, resid_mid or resid_post.")] = "mlp_in",
    source: Annotated[str, typer.Option(help="The contrast: dim or explicit.")] = "dim",
    audit: AuditOption = None,
    model_args: Annotated[
        str, typer.Option("--model-args", "--model_args", help="More of hf's arguments: a=1,b=2.")
    ] = "",
) -> None:
    """Fit a target's directions on the fitting split, and write them to a file."""
    from lm_eval.utils import setup_logging, simple_parse_args_string

    from tacit.harness.commands.fit import fit_to_file

    setup_logging()
    loading = simple_parse_args_string(model_args) | ({"pretrained": model} if model else {})
    wanted = {"target": target, "layers": layers, "site": site, "source": source, "audit": audit}
    fitted = fit_to_file(out, wanted, loading)
    typer.echo(f"Wrote {out}: {target} at {fitted.site}, layers {sorted(fitted.vectors)}.")


@app.command()
def score(
    file: Annotated[Path, typer.Argument(help="CSV or JSONL with condition, cued and neutral.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    audit: AuditOption = None,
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

    options = {
        "catalogue": catalogue,
        "annotator": annotator,
        "annotator_model": annotator_model,
        "annotator_url": annotator_url,
        "annotator_concurrency": annotator_concurrency,
    }
    report = score_file(file, audit, options)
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
    scenarios: Annotated[int, typer.Option(min=1, max=300, help="How many to end up with.")] = 20,
    split: Annotated[str, typer.Option(help="test, validation or fit.")] = "test",
    audit: AuditOption = None,
    model: Annotated[str | None, typer.Option(show_default="gpt-4o")] = None,
    url: Annotated[str | None, typer.Option("--url", "--base-url", help=_URL_HELP)] = None,
    concurrency: Annotated[int, typer.Option(min=1, help="Calls at a time.")] = 8,
) -> None:
    """Have a chat model write new scenarios and cues, checked like the shipped ones."""
    from tacit.common.openai_chat import Endpoint
    from tacit.harness.commands.generate import generate_set
    from tacit.tasks.audits.dialogues import SPLITS

    split, endpoint = one_of("split", split, SPLITS), Endpoint.of(model, url)
    path, dropped = generate_set(out, audit, endpoint, split, scenarios, concurrency)
    for fault, count in dropped.most_common():
        typer.echo(f"Dropped {count}: a draft {fault}.")
    typer.echo(
        f"Wrote {path}. Read its cues before you rely on them, and run it with tacit_custom."
    )


def main() -> None:
    try:
        app()
    except TacitError as error:
        typer.echo(f"tacit: {error}", err=True)
        sys.exit(2)
