"""`tacit compare`."""

from dataclasses import asdict
from pathlib import Path

import typer

from tacit.common.errors import TacitError
from tacit.common.outputs import Outputs
from tacit.harness.commands.models import folder_name, for_each_model
from tacit.harness.compare.config import Config
from tacit.harness.compare.fine_tunes import FineTune
from tacit.harness.compare.standard_runs import run_standard_rows, run_unedited
from tacit.interventions.runtime import Runtime
from tacit.leaderboards.runs.run import Run

RESULTS = "results"


def compare_models(path: Path, out: Path, scheduler: str | None) -> None:
    """Fine-tunes take the least time and are the likeliest to fail to load, so they go first."""
    config = Config.read(path)
    folders = [*map(folder_name, config.models), *map(_folder_of, config.fine_tunes)]
    if len(set(folders)) < len(folders):
        raise TacitError("Two models end in the same name. Run each with its own --out.")

    def save(folder: str, name: str, run: Run) -> None:
        file = out / RESULTS / folder / f"{name}.json"
        run.model_copy(update={"command": f"tacit compare {path.name}"}).save(file)
        typer.echo(f"Wrote {file}.")

    def outputs(folder: str) -> list[Outputs]:
        asked = asdict(config) | {"models": None, "model_args": None}
        del asked["fine_tunes"]  # One may be added later.
        return [Outputs(out, [f"{folder}/", f"{RESULTS}/{folder}/"], asked)]

    def run_fine_tune(tuned: FineTune) -> None:
        folder, loading = _folder_of(tuned), {tuned.argument: tuned.source}

        def job(runtime: Runtime, *_: object) -> None:
            for name, run in run_unedited(runtime, config, out / folder):
                save(folder, name, tuned.labelled(run))

        for_each_model(
            job,
            lambda *_: outputs(folder),
            out,
            [tuned.base],
            config.model_args,
            scheduler,
            loading,
        )

    def job(runtime: Runtime, model: str, _: Path) -> None:
        for name, run in run_standard_rows(runtime, config, out / folder_name(model)):
            save(folder_name(model), name, run)

    for folder in folders:
        outputs(folder)[0].check()
    for tuned in config.fine_tunes:
        run_fine_tune(tuned)
    for_each_model(
        job, lambda x, _: outputs(folder_name(x)), out, config.models, config.model_args, scheduler
    )
    typer.echo(f"Rank them with: tacit board {out / RESULTS} --out site/")


def _folder_of(tuned: FineTune) -> str:
    return f"{folder_name(tuned.base)}+{folder_name(tuned.source)}"
