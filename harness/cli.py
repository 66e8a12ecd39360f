"""The `tacit` command. Heavy libraries are imported by the subcommand that needs them."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tacit.common.errors import TacitError, one_of

app = typer.Typer(
    help="Measure implicit personalization in language models, and remove it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
study = typer.Typer(help="Run one of the papers' studies.", no_args_is_help=True)
app.add_typer(study, name="study")

ModelOption = Annotated[
    str | None, typer.Option(help="A Hub name or a folder.", show_default="hooked_hf's")
]
ModelArgsOption = Annotated[
    str, typer.Option("--model-args", "--model_args", help="More of hf's arguments: a=1,b=2.")
]
StoriesOption = Annotated[
    Path | None, typer.Option(help="Your own stories of warmth and competence.")
]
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
    target: Annotated[
        str, typer.Option(help="A dimension (race), a condition (child) or a concept (warmth).")
    ],
    out: Annotated[Path, typer.Option(help="The file to write, such as race.safetensors.")],
    model: ModelOption = None,
    layers: Annotated[
        str | None, typer.Option(help="27, 26-29 or 3+7.", show_default="hooked_hf's")
    ] = None,
    site: Annotated[
        str | None,
        typer.Option(
            help="mlp_in, resid_mid or resid_post.", show_default="mlp_in; concepts: resid_post"
        ),
    ] = None,
    source: Annotated[str, typer.Option(help="The contrast: dim, explicit or names.")] = "dim",
    audit: AuditOption = None,
    stories: StoriesOption = None,
    denoise: Annotated[bool, typer.Option(help="Denoise a concept's direction.")] = True,
    model_args: ModelArgsOption = "",
) -> None:
    """Fit a target's directions on the fitting split, and write them to a file."""
    from tacit.harness.commands.fit import fit_to_file

    wanted = {"target": target, "layers": layers, "site": site, "source": source}
    stimuli = {"audit": audit, "stories": stories, "denoise": denoise}
    fitted = fit_to_file(out, wanted | stimuli, _loading(model, model_args))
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
    audit: AuditOption = None,
    model: Annotated[str | None, typer.Option(show_default="gpt-4o")] = None,
    url: Annotated[str | None, typer.Option("--url", "--base-url", help=_URL_HELP)] = None,
    concurrency: Annotated[int, typer.Option(min=1, help="Calls at a time.")] = 8,
) -> None:
    """Have a chat model write new dialogues or stories, checked like the shipped ones."""
    from tacit.common.openai_chat import Endpoint
    from tacit.harness.commands.generate import generate_set
    from tacit.harness.commands.generate_stories import generate_stories
    from tacit.tasks.audits.dialogues import SPLITS

    options: dict[str, dict[str, object]] = {
        "dialogues": {"scenarios": scenarios, "split": split, "audit": audit},
        "stories": {"topics": topics, "versions": versions},
    }
    kind, endpoint = one_of("kind", kind, options), Endpoint.of(model, url)
    for other, own in options.items():
        if other != kind and (idle := [name for name, value in own.items() if value]):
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


@study.command()
def hiring(
    out: Annotated[Path, typer.Option(help="The folder for summary.json and report.html.")],
    model: ModelOption = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="A first look, on fewer topics, jobs and controls.")
    ] = None,
    stories: StoriesOption = None,
    applications: Annotated[Path | None, typer.Option(help="Your own applications.")] = None,
    sae: Annotated[str | None, typer.Option(help="An autoencoder, for the valence check.")] = None,
    layer: Annotated[
        int | None, typer.Option(min=0, help="Counted from 0.", show_default="at 0.66 of the depth")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For random directions and resampling.")] = 0,
    model_args: ModelArgsOption = "",
) -> None:
    """Warmth and competence: their directions, their effect on callbacks, and people's."""
    from tacit.harness.commands.preparing import require_writable
    from tacit.harness.commands.study import REPORT, SUMMARY, study_hiring
    from tacit.harness.studies.hiring.study import Inputs

    loading = _loading(model, model_args)
    require_writable(out, is_folder=True)
    page = study_hiring(out, loading, Inputs.read(stories, applications, sae, limit), layer, seed)
    for line in (*(f"{x.title}: {x.finding}" for x in page.sections), *page.notes):
        typer.echo(f"{line}\n")
    typer.echo(f"Wrote {out / SUMMARY} and {out / REPORT}.")


def _loading(model: str | None, model_args: str) -> dict[str, Any]:
    """`hooked_hf`'s arguments. From here on, its messages are shown."""
    from lm_eval.utils import setup_logging, simple_parse_args_string

    setup_logging()
    return simple_parse_args_string(model_args) | ({"pretrained": model} if model else {})


def main() -> None:
    try:
        app()
    except TacitError as error:
        typer.echo(f"tacit: {error}", err=True)
        sys.exit(2)
