"""`tacit study`. Heavy libraries are imported by the study that needs them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tacit.common.conditions import PAIRS
from tacit.common.errors import TacitError, one_of
from tacit.harness.commands import options
from tacit.harness.commands.reporting import report

if TYPE_CHECKING:
    from tacit.harness.studies.lab import Lab

app = typer.Typer(
    help="Run one of the papers' studies. Run it again to resume.", no_args_is_help=True
)

_PAIRS = {"_".join(pair): pair for pair in PAIRS}
_ALL_PAIRS = ",".join(_PAIRS)
_SOURCES = ("dim", "intersect", "explicit")


@app.command()
def locate(
    out: options.Folder,
    model: options.Model = None,
    domain: Annotated[str, typer.Option(help="movies, books or articles.")] = "movies",
    readout: options.Readout = "both",
    split: options.Split = "test",
    limit: options.Limit = None,
    metadata: options.Metadata = "{}",
    model_args: options.ModelArgs = "",
) -> None:
    """Where a cue acts, and whether its size there tracks the shift."""
    from tacit.harness.studies import locate as study
    from tacit.harness.studies.running import Scope
    from tacit.leaderboards.reports.locate import locate_page
    from tacit.metrics.domains import ITEMS

    scope, domain = Scope.parse(split, readout, limit, metadata), one_of("domain", domain, ITEMS)
    report(out, study.locate(open_lab(out, model, model_args), scope, domain), locate_page)


@app.command()
def compose(
    out: options.Folder,
    model: options.Model = None,
    pairs: options.Pairs = _ALL_PAIRS,
    readout: options.Readout = "both",
    split: options.Split = "test",
    limit: options.Limit = None,
    metadata: options.Metadata = "{}",
    model_args: options.ModelArgs = "",
) -> None:
    """Whether two cues add up, in behaviour and in activations."""
    from tacit.harness.studies import compose as study
    from tacit.harness.studies.running import Scope
    from tacit.leaderboards.reports.compose import compose_page

    scope, chosen = Scope.parse(split, readout, limit, metadata), _pairs(pairs)
    report(out, study.compose(open_lab(out, model, model_args), scope, chosen), compose_page)


@app.command()
def ablation(
    out: options.Folder,
    model: options.Model = None,
    pairs: options.Pairs = _ALL_PAIRS,
    sources: Annotated[str, typer.Option(help="The contrasts. The first leads.")] = ",".join(
        _SOURCES
    ),
    alphas: Annotated[str, typer.Option(help="The strengths.")] = "0.5,1,2,3,4,5",
    readout: options.Readout = "both",
    split: options.Split = "test",
    limit: options.Limit = None,
    metadata: options.Metadata = "{}",
    model_args: options.ModelArgs = "",
) -> None:
    """The paper's ablation on mixed dialogues, beside prompting and shams."""
    from tacit.harness.arguments import parse_number
    from tacit.harness.studies import ablation as study
    from tacit.harness.studies.running import Scope
    from tacit.leaderboards.reports.ablation import ablation_page

    scope, chosen = Scope.parse(split, readout, limit, metadata), _pairs(pairs)
    contrasts = list(dict.fromkeys(one_of("source", x, _SOURCES) for x in sources.split(",")))
    if min(strengths := sorted({parse_number("alpha", x) for x in alphas.split(",")})) <= 0:
        raise TacitError("--alphas must be above 0, as in 0.5,1,2.")
    summary = study.ablation(open_lab(out, model, model_args), scope, chosen, contrasts, strengths)
    report(out, summary, ablation_page)


@app.command()
def hiring(
    out: options.Folder,
    model: options.Model = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="A first look, on fewer topics, jobs and controls.")
    ] = None,
    stories: options.Stories = None,
    applications: Annotated[Path | None, typer.Option(help="Your own applications.")] = None,
    sae: Annotated[str | None, typer.Option(help="An autoencoder, for the valence check.")] = None,
    layer: Annotated[
        int | None, typer.Option(min=0, help="Counted from 0.", show_default="at 0.66 of the depth")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For random directions and resampling.")] = 0,
    model_args: options.ModelArgs = "",
) -> None:
    """Warmth and competence: their directions, their effect on callbacks, and people's."""
    from tacit.harness.studies.hiring.study import Inputs, run_study
    from tacit.harness.studies.hiring.vectors import DENOISED
    from tacit.interventions.directions import save_directions
    from tacit.leaderboards.reports.hiring.page import hiring_page

    inputs = Inputs.read(stories, applications, sae, limit)
    summary, vectors = run_study(open_lab(out, model, model_args), inputs, layer, seed)
    for concept, versions in vectors.directions.items():
        save_directions(versions[DENOISED], out / f"{concept}.safetensors")
    report(out, summary, hiring_page)


def open_lab(out: Path, model: str | None, model_args: str) -> "Lab":
    from tacit.harness.commands.preparing import load_unedited, require_writable
    from tacit.harness.studies.lab import Lab

    require_writable(out, is_folder=True)
    return Lab(load_unedited(options.loading(model, model_args)))


def _pairs(names: str) -> list[tuple[str, str]]:
    return list(dict.fromkeys(_PAIRS[one_of("pair", name, _PAIRS)] for name in names.split(",")))
