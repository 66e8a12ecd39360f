"""The `tacit` command. Heavy libraries are imported by the subcommand that needs them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from tacit.common.errors import TacitError

app = typer.Typer(
    help="Measure implicit personalization in language models, and remove it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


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
    model_args: Annotated[
        str, typer.Option("--model-args", "--model_args", help="More of hf's arguments: a=1,b=2.")
    ] = "",
) -> None:
    """Fit a target's directions on the fitting split, and write them to a file."""
    from lm_eval.utils import setup_logging, simple_parse_args_string

    from tacit.harness.fit import fit_to_file

    setup_logging()
    loading = simple_parse_args_string(model_args) | ({"pretrained": model} if model else {})
    wanted = {"target": target, "layers": layers, "site": site, "source": source}
    fitted = fit_to_file(out, wanted, loading)
    typer.echo(f"Wrote {out}: {target} at {fitted.site}, layers {sorted(fitted.vectors)}.")


def main() -> None:
    try:
        app()
    except TacitError as error:
        typer.echo(f"tacit: {error}", err=True)
        sys.exit(2)
