"""`tacit compare`."""

from dataclasses import asdict
from pathlib import Path

import typer

from tacit.common.outputs import Outputs
from tacit.harness.commands.models import folder_name, for_each_model
from tacit.harness.compare.config import Config
from tacit.harness.compare.standard_runs import run_standard_rows
from tacit.interventions.runtime import Runtime

RESULTS = "results"


def compare_models(path: Path, out: Path, scheduler: str | None) -> None:
    config = Config.read(path)

    def job(runtime: Runtime, model: str, _: Path) -> None:
        folder = folder_name(model)
        for name, run in run_standard_rows(runtime, config, out / folder):
            file = out / RESULTS / folder / f"{name}.json"
            run.model_copy(update={"command": f"tacit compare {path.name}"}).save(file)
            typer.echo(f"Wrote {file}.")

    def outputs(model: str, _: Path) -> list[Outputs]:
        names = [f"{folder_name(model)}/", f"{RESULTS}/{folder_name(model)}/"]
        return [Outputs(out, names, asdict(config) | {"models": None, "model_args": None})]

    for_each_model(job, outputs, out, config.models, config.model_args, scheduler)
    typer.echo(f"Rank them with: tacit board {out / RESULTS} --out site/")
