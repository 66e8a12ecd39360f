"""`tacit board`, `tacit check` and `tacit baseline`, none of which loads torch."""

from pathlib import Path
from typing import Annotated

import typer

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically, writing
from tacit.harness.commands import destinations
from tacit.leaderboards.text import listing

app = typer.Typer()

_RUN = "lm-eval's output folder or results file, or a compact file."


@app.command()
def board(
    runs: Annotated[list[Path], typer.Argument(help="Files and folders with runs in them.")],
    out: Annotated[Path, typer.Option(help="The folder for index.html and leaderboard.*.")],
    fine_tune: Annotated[
        list[str] | None,
        typer.Option(
            help="TUNED=BASE: judge one model as a fix of another. Repeat it for several."
        ),
    ] = None,
) -> None:
    """Rank runs by the shift that they leave, as a page, Markdown, JSON and CSV."""
    from tacit.leaderboards.board.building import build
    from tacit.leaderboards.board.site import PAGE, write_site
    from tacit.leaderboards.runs.files import read_runs

    bases = {tuned: base for tuned, _, base in (x.rpartition("=") for x in fine_tune or ())}
    if len(bases) < len(set(fine_tune or ())) or not all([*bases, *bases.values()]):
        raise TacitError("Give each --fine-tune one base model, as in my/tuned=org/base.")
    found, problems = read_runs(runs)
    for problem in problems:
        typer.echo(problem, err=True)
    if not (ours := [run for run in found if any(x.startswith("tacit_") for x in run.tasks)]):
        raise TacitError(
            f"No run of Tacit's tasks is in {', '.join(map(str, runs))}. Give lm_eval "
            "--output_path and --log_samples, and name that folder."
        )
    made = build(ours, problems, bases)
    with destinations.board_site(out).claim(), writing(out):
        write_site(made, out)
    for note in made.notes[len(problems) :]:
        typer.echo(note)
    for table in made.tables:
        best = (x for x in table.rows if (x.overall_rank if table.models > 1 else x.rank) == 1)
        first = [f"{x.model} ({x.setting})" for x in best]
        typer.echo(f"{table.title}. First of {len(table.rows)}: {listing(first) or 'none'}.")
        if table.differs:
            typer.echo(f"  Ranked apart, as it differs in {'; '.join(table.differs)}.")
        for note in table.notes:
            typer.echo(f"  {note}")
    for paragraph in (*made.verdict, f"Wrote {out / PAGE}."):
        typer.echo(f"\n{paragraph}")


@app.command()
def check(
    run: Annotated[Path, typer.Argument(help=_RUN)],
    baseline: Annotated[Path, typer.Option(help="The run that it must be no worse than.")],
    config: Annotated[Path | None, typer.Option(help="Tolerances and limits, in TOML.")] = None,
    junit: Annotated[Path | None, typer.Option(help="A file for JUnit XML.")] = None,
    markdown: Annotated[Path | None, typer.Option(help="A file for a summary.")] = None,
) -> None:
    """Exit with 0 for a pass, 1 for a regression, and 2 if the runs cannot be compared."""
    from tacit.leaderboards import gate
    from tacit.leaderboards.gate.verdict import UNSETTLED

    def report(verdict: gate.Verdict) -> None:
        for path, text in ((junit, verdict.junit), (markdown, verdict.markdown)):
            if path:
                with writing(path):
                    write_atomically(path, text().encode())

    destinations.require_verdict_files(junit, markdown)
    try:
        verdict = gate.check(run, baseline, config)
    except Exception as error:
        # A crash would exit with 1, and leave an earlier verdict's files to stand for this one.
        cause = str(error) if isinstance(error, TacitError) else f"The gate failed: {error!r}"
        report(gate.Verdict([gate.Check("input", UNSETTLED, cause)]))
        raise TacitError(cause) from error
    report(verdict)
    typer.echo(str(verdict))
    raise typer.Exit(verdict.exit_code)


@app.command("baseline")
def save_baseline(
    run: Annotated[Path, typer.Argument(help=_RUN)],
    out: Annotated[Path, typer.Option(help="The file to write, such as baseline.json.")],
    command: Annotated[str, typer.Option(help="What made the run, to keep with it.")] = "",
) -> None:
    """Save a run as one compact file, which check and board read."""
    from tacit.leaderboards.runs.files import read_run

    found, problems = read_run(run)
    if problems:
        raise TacitError(f"{problems[0]} Run it again, or delete those samples.")
    if out.resolve() == Path(found.source).resolve():
        raise TacitError(f"--out {out} would replace the run itself. Name another file.")
    destinations.require_baseline_file(out)
    with writing(out):
        found.model_copy(update={"command": command or found.command}).save(out)
    if not found.is_paired:
        typer.echo(
            "The run has no samples, so few checks will settle. Use --log_samples.", err=True
        )
    typer.echo(f"Wrote {out}: {found.model.name}, {found.setting.name}, {len(found.tasks)} tasks.")
