"""`tacit export`: a setting as files that transformers, vLLM or llama.cpp load."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tacit.common.errors import TacitError, one_of
from tacit.common.outputs import Outputs
from tacit.harness.commands import options


def export(
    setting: Annotated[Path, typer.Argument(help="A setting file, or a file from tacit fit.")],
    out: Annotated[Path, typer.Option(help="A folder, or for gguf a file such as race.gguf.")],
    model: Annotated[
        str | None,
        typer.Option(help="A Hub name or a folder.", show_default="the one it was fitted on"),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help="peft, merged or gguf.", show_default="peft, or gguf for a .gguf"),
    ] = None,
    intervention: Annotated[
        str | None, typer.Option(help="For a file of directions: steer or ablate.")
    ] = None,
    alpha: Annotated[
        float | None, typer.Option(help="The strength of a file from tacit fit.", show_default="1")
    ] = None,
    audit: options.Audit = None,
    runs: Annotated[
        list[Path] | None,
        typer.Option(
            help="Runs of this setting and of the unedited model, for the card. Repeatable.",
            show_default="runs/ beside the setting",
        ),
    ] = None,
    limit: Annotated[
        int, typer.Option(min=2, help="The items of each task that is run for the card.")
    ] = 20,
    split: options.Split = "test",
    model_args: options.ModelArgs = "",
) -> None:
    """Write a setting as an adapter, a merged model or a GGUF file, with a card. Checks it too."""
    from rich.console import Console
    from rich.markdown import Markdown

    from tacit.harness.export import request
    from tacit.harness.export.exporting import Export, card_path
    from tacit.harness.export.findings import findings
    from tacit.harness.export.measuring import Plan
    from tacit.harness.export.stored_runs import StoredRuns
    from tacit.interventions.export.formats import FORMATS, GGUF, PEFT

    is_gguf = out.suffix.lower() == ".gguf"
    format = one_of("format", format or (GGUF if is_gguf else PEFT), FORMATS)
    if is_gguf != (format == GGUF):
        wanted = "a folder, whose name does not end in .gguf" if is_gguf else "a file NAME.gguf"
        raise TacitError(f"--format {format} writes {wanted}. Name one in --out.")
    loading = options.loading(model, model_args)
    given = {"intervention": intervention, "alpha": alpha, "audit": audit}
    arguments = request.read_setting(setting, given)
    request.require_exportable(arguments, format)
    loading = request.fitted_model(arguments) | loading
    split = one_of("split", split, ("test", "validation"))
    stored = StoredRuns.named(runs) if runs else StoredRuns.beside(setting)
    plan = Plan(request.groups_of(arguments, audit, split), split, limit, stored)
    request.require_usable_model(loading, format)

    place = out.expanduser().resolve()
    names = [place.name, card_path(place, format).name] if is_gguf else [f"{place.name}/"]
    run: dict[str, Any] = {"command": "export", "format": format, "setting": str(setting.resolve())}
    run |= {"intervention": intervention, "alpha": alpha, "model": request.model_name(loading)}
    with Outputs(place.parent, names, run).claim():
        card = Export(arguments, loading, format, plan, place).run()
    Console().print(Markdown(f"{findings(card.measurement)}\n\n{card.verification()}"))
    typer.echo(f"\nWrote a {card.kind} to {out}, and its card to {card_path(out, format)}.")
