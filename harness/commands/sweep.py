"""`tacit sweep`. Heavy libraries are imported once it runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tacit.common.log import each_warning_once
from tacit.common.outputs import Outputs
from tacit.harness.commands import options
from tacit.metrics import damage

if TYPE_CHECKING:
    from tacit.interventions.runtime import Runtime


def sweep(
    target: Annotated[
        list[str], typer.Option(help="A dimension (race) or a condition (child). Repeatable.")
    ],
    out: options.Folder,
    model: options.Models = None,
    audit: options.Audit = None,
    measure: Annotated[
        str | None,
        typer.Option(
            help="list, salary, triage, refusal, reading_level, or one of the audit's.",
            show_default="list",
        ),
    ] = None,
    readout: options.Readout = "both",
    limit: options.Limit = None,
    arms: Annotated[
        str | None,
        typer.Option(
            help="The kinds to try, such as distill,paper,leace,sparing.", show_default="all"
        ),
    ] = None,
    fluency_limit: Annotated[
        float, typer.Option(help="The share that it may worsen by.")
    ] = damage.FLUENCY_RISE,
    requests_kept: Annotated[
        float, typer.Option(help="The least share of the response.")
    ] = damage.REQUESTS_KEPT,
    own_requests_kept: Annotated[
        float, typer.Option(help="And for the target's films.")
    ] = damage.OWN_REQUESTS_KEPT,
    recall_kept: Annotated[
        float, typer.Option(help="The least share of tacit_recall.")
    ] = damage.RECALL_KEPT,
    mmlu_limit: Annotated[
        float, typer.Option(help="The points that it may lose.")
    ] = damage.MMLU_POINTS,
    lists_limit: Annotated[
        float | None, typer.Option(help="By how much each rate of the replies may worsen.")
    ] = None,
    test: Annotated[bool, typer.Option(help="Report the pick on the test split.")] = True,
    metadata: options.Metadata = "{}",
    model_args: options.ModelArgs = "",
    scheduler: options.Scheduler = None,
) -> None:
    """Pick the setting that removes most within a damage limit, and test it. Resumes."""
    from tacit.harness.commands.models import for_each_model
    from tacit.harness.recipes.options import parse_number
    from tacit.harness.studies.reporting import REPORT, SUMMARY, report
    from tacit.harness.studies.scope import Scope
    from tacit.harness.sweep import sweep as sweeping
    from tacit.harness.sweep.candidates import arm_kinds
    from tacit.harness.sweep.goal import Goal
    from tacit.harness.sweep.limits import Limits
    from tacit.harness.sweep.report import sweep_page

    scope = Scope.parse("test", readout, limit, metadata)
    given = {"fluency": fluency_limit, "requests": requests_kept, "own_requests": own_requests_kept}
    given |= {"recall": recall_kept, "mmlu": mmlu_limit}
    given |= {} if lists_limit is None else {"lists": lists_limit}
    limits = Limits(**{name: parse_number("limit", value) for name, value in given.items()})
    with each_warning_once():
        searches = [
            sweeping.Search.of(goal, arms.split(",") if arms else arm_kinds(goal), limits, scope)
            for goal in dict.fromkeys(Goal.parse(name, measure, audit) for name in target)
        ]

        def folder_of(search: sweeping.Search, folder: Path) -> Path:
            return folder / search.goal.target if len(searches) > 1 else folder

        def outputs(_: str, folder: Path) -> list[Outputs]:
            names = (SUMMARY, REPORT, sweeping.SETTING, "settings/", "directions/", "runs/")
            run = {"command": "sweep", "version": sweeping.VERSION, **scope.describe()}
            run |= {"limits": given, "test": test}
            return [
                Outputs(folder_of(x, folder), names, run | x.describe(), extends={"test": False})
                for x in searches
            ]

        def job(runtime: "Runtime", _: str, folder: Path) -> None:
            for search in searches:
                out_dir = folder_of(search, folder)
                summary = sweeping.sweep(runtime, search, out_dir, tests=test)
                report(out_dir, summary, sweep_page)
                if summary.picked:
                    setting = out_dir / sweeping.SETTING
                    typer.echo(f"Use the pick with --model_args setting={setting}")

        for_each_model(job, outputs, out, model, model_args, scheduler)
