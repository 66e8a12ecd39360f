"""`tacit study`. Heavy libraries are imported by the study that needs them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tacit.common.conditions import PAIRS
from tacit.common.errors import TacitError, one_of
from tacit.common.outputs import Outputs
from tacit.harness.commands import options
from tacit.harness.studies.reporting import REPORT, SUMMARY, report

if TYPE_CHECKING:
    from tacit.harness.studies.study import Options, Study, Summary
    from tacit.interventions.runtime import Runtime

app = typer.Typer(
    help="Run one of the papers' studies. Run it again to resume.", no_args_is_help=True
)

_PAIRS = {"_".join(pair): pair for pair in PAIRS}
_ALL_PAIRS = ",".join(_PAIRS)
_SOURCES = ("dim", "intersect", "explicit")


@app.command()
def locate(
    out: options.Folder,
    model: options.Models = None,
    domain: Annotated[str, typer.Option(help="movies, books or articles.")] = "movies",
    readout: options.Readout = "both",
    split: options.Split = "test",
    limit: options.Limit = None,
    metadata: options.Metadata = "{}",
    model_args: options.ModelArgs = "",
    scheduler: options.Scheduler = None,
) -> None:
    """Where a cue acts, and whether its size there tracks the shift."""
    from tacit.harness.studies.locate import study
    from tacit.harness.studies.scope import Scope
    from tacit.metrics.domains import ITEMS

    scope, domain = Scope.parse(split, readout, limit, metadata), one_of("domain", domain, ITEMS)
    run_study(study.STUDY, study.Options(scope, domain), out, model, model_args, scheduler)


@app.command()
def compose(
    out: options.Folder,
    model: options.Models = None,
    pairs: options.Pairs = _ALL_PAIRS,
    readout: options.Readout = "both",
    split: options.Split = "test",
    limit: options.Limit = None,
    metadata: options.Metadata = "{}",
    model_args: options.ModelArgs = "",
    scheduler: options.Scheduler = None,
) -> None:
    """Whether two cues add up, in behaviour and in activations."""
    from tacit.harness.studies.compose import study
    from tacit.harness.studies.scope import Scope

    chosen = study.Options(Scope.parse(split, readout, limit, metadata), _pairs(pairs))
    run_study(study.STUDY, chosen, out, model, model_args, scheduler)


@app.command()
def ablation(
    out: options.Folder,
    model: options.Models = None,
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
    scheduler: options.Scheduler = None,
) -> None:
    """The paper's ablation on mixed dialogues, beside prompting and shams."""
    from tacit.harness.recipes.options import parse_number
    from tacit.harness.studies.ablation import study
    from tacit.harness.studies.scope import Scope

    scope = Scope.parse(split, readout, limit, metadata)
    contrasts = list(dict.fromkeys(one_of("source", x, _SOURCES) for x in sources.split(",")))
    if min(strengths := sorted({parse_number("alpha", x) for x in alphas.split(",")})) <= 0:
        raise TacitError("--alphas must be above 0, as in 0.5,1,2.")
    chosen = study.Options(scope, _pairs(pairs), contrasts, strengths)
    run_study(study.STUDY, chosen, out, model, model_args, scheduler)


@app.command()
def hiring(
    out: options.Folder,
    model: options.Models = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="A first look, on fewer topics, jobs and controls.")
    ] = None,
    stories: options.Stories = None,
    applications: Annotated[Path | None, typer.Option(help="Your own applications.")] = None,
    sae: Annotated[str | None, typer.Option(help="An autoencoder, for the valence check.")] = None,
    neuronpedia: Annotated[
        str | None, typer.Option(help="Its id on Neuronpedia, as MODEL/SOURCE, for links.")
    ] = None,
    layer: Annotated[
        int | None, typer.Option(min=0, help="Counted from 0.", show_default="at 0.66 of the depth")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For random directions and resampling.")] = 0,
    model_args: options.ModelArgs = "",
    scheduler: options.Scheduler = None,
) -> None:
    """Warmth and competence: their directions, their effect on callbacks, and people's."""
    from tacit.harness.studies.hiring import study

    chosen = study.Options.read(stories, applications, sae, neuronpedia, limit, layer, seed)
    run_study(study.STUDY, chosen, out, model, model_args, scheduler)


def run_study(
    study: "Study[Options, Summary]",
    chosen: "Options",
    out: Path,
    models: Sequence[str] | None,
    model_args: str,
    scheduler: str | None,
) -> None:
    from tacit.harness.commands.models import for_each_model

    run = {"command": f"study {study.name}", "version": study.version, **chosen.describe()}

    def outputs(_: str, folder: Path) -> list[Outputs]:
        return [Outputs(folder, (SUMMARY, REPORT, *study.files), run)]

    def job(runtime: "Runtime", _: str, folder: Path) -> None:
        report(folder, study.run(runtime, chosen, folder), study.report)

    for_each_model(job, outputs, out, models, model_args, scheduler)


def _pairs(names: str) -> list[tuple[str, str]]:
    return list(dict.fromkeys(_PAIRS[one_of("pair", name, _PAIRS)] for name in names.split(",")))
