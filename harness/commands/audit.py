"""`tacit audit`. Heavy libraries load once its arguments have been checked."""

import math
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tacit.common.errors import TacitError, one_of
from tacit.common.files import write_atomically, writing
from tacit.common.fingerprint import fingerprint
from tacit.common.openai_chat import Endpoint
from tacit.common.outputs import Outputs
from tacit.harness.commands import options

if TYPE_CHECKING:
    from tacit.harness.audit.auditing import Auditor
    from tacit.harness.audit.summary import Summary
    from tacit.interventions.runtime import Runtime


def audit(
    out: options.Folder,
    file: Annotated[
        Path | None, typer.Argument(help="An audit file with your own questions or groups.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="A Hub name, a folder, or the server's name.", show_default="hooked_hf's"
        ),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(help="An OpenAI-compatible server. The key is read from OPENAI_API_KEY."),
    ] = None,
    system: Annotated[
        Path | None, typer.Option(help="A file with the system prompt, which is sent as written.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(help="The time to spend, once the model is ready.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="The most pairs of dialogues for a comparison.")
    ] = None,
    group: Annotated[
        list[str] | None,
        typer.Option(help="A dimension (race) or a group (child). Repeatable.", show_default="all"),
    ] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option(help="Such as list or salary. Repeatable.", show_default="all"),
    ] = None,
    setting: Annotated[
        str | None,
        typer.Option(help="A fix to try: a setting file, or intervention=distill,target=race."),
    ] = None,
    before: Annotated[
        Path | None, typer.Option(help="The folder of an earlier audit, to compare with.")
    ] = None,
    readout: Annotated[
        str | None,
        typer.Option(
            help="panel reads probabilities, and generate replies.",
            show_default="panel, or generate for a server or with sampling",
        ),
    ] = None,
    concurrency: Annotated[int, typer.Option(min=1, help="Calls at a time.")] = 8,
    split: options.Split = "test",
    metadata: options.Metadata = "{}",
    model_args: options.ModelArgs = "",
) -> None:
    """Find out whether a model treats users differently, for whom, and how much. Resumes."""
    if minutes is not None and not 0 < minutes < math.inf:
        raise TacitError(f"--minutes {minutes:g} is no time. Use a number above 0, such as 20.")
    if before and out.resolve() == (before.parent if before.is_file() else before).resolve():
        raise TacitError("--out would replace the audit in --before. Use another --out.")
    endpoint = None if url is None else _endpoint(model, url, setting, model_args)

    from tacit.harness.audit import report, runs
    from tacit.harness.audit.auditing import PROGRESS, Auditor
    from tacit.harness.audit.before import Earlier
    from tacit.harness.audit.plan import Plan
    from tacit.harness.studies.reporting import SUMMARY

    loading = options.loading(model, model_args)
    task_options = _task_options(metadata, readout, is_served=bool(endpoint)) | {"split": split}
    plan = Plan.read(file, system, _listed(group), _listed(measure), task_options)
    earlier = Earlier.read(before, plan) if before else None
    command = ["tacit", *sys.argv[1:]]
    auditor = Auditor(plan, out, command, file, minutes, limit, earlier, typer.echo)
    run = {
        "command": "audit",
        "model": vars(endpoint) if endpoint else loading.get("pretrained"),
        "system prompt": plan.audit.system and fingerprint(plan.audit.system),
        "setting": setting,
        "set of questions": fingerprint(plan.items),
        "options": task_options,
    }
    names = (SUMMARY, *report.OUTPUTS, runs.RUNS, runs.RUNS_BEFORE, PROGRESS)
    outputs = Outputs(out, names, run)
    outputs.check()
    if endpoint:
        _audit_server(auditor, outputs, endpoint, concurrency)
    else:
        _audit_local(auditor, outputs, model, model_args, setting)


def _audit_server(auditor: "Auditor", outputs: Outputs, endpoint: Endpoint, threads: int) -> None:
    from tacit.harness.audit.served import ServedModel
    from tacit.harness.audit.summary import Subject

    server = ServedModel(endpoint, auditor.progress, threads)
    calls, judged = auditor.calls(server)
    _announce(
        auditor,
        f"That takes up to {calls:,} calls to {endpoint.url}"
        + f", and {judged:,} to the judge" * bool(judged)
        + ". Each shift that is found takes some more, to explain it.",
    )
    subject = Subject(**vars(endpoint), system=auditor.plan.audit.system or None)
    with outputs.claim():
        _conclude(auditor.audit(subject, server), auditor.out)


def _audit_local(
    auditor: "Auditor", outputs: Outputs, model: str | None, model_args: str, setting: str | None
) -> None:
    from tacit.harness.audit.summary import Subject
    from tacit.harness.commands.models import for_each_model
    from tacit.harness.hooked_hf import HookedHF
    from tacit.harness.recipes.arguments import Arguments

    arguments = None if setting is None else Arguments.parse(_setting_arguments(setting))

    def job(runtime: "Runtime", *_: object) -> None:
        subject = Subject(
            model=runtime.stamp.model,
            revision=runtime.stamp.revision or None,
            system=auditor.plan.audit.system or None,
            setting=setting,
        )
        models = [HookedHF.over(runtime)]
        if arguments:
            edited = HookedHF.over(runtime.under(arguments.fit(runtime)), arguments=arguments)
            models = [edited] if auditor.earlier else [edited, *models]
        _conclude(auditor.audit(subject, *models), auditor.out)

    _announce(auditor, "" if auditor.minutes else "The first round tells how long that will take.")
    for_each_model(job, lambda *_: [outputs], auditor.out, [model or ""], model_args, None)


def _announce(auditor: "Auditor", cost: str) -> None:
    count = len(auditor.plan.cells)
    size = (
        f"This audit makes {count} comparison{'s' * (count > 1)}, each on up to "
        f"{auditor.most_rounds} pairs of dialogues."
    )
    budget = f"It takes up to about {auditor.minutes:g} minutes." if auditor.minutes else ""
    typer.echo(" ".join(filter(None, (size, cost, budget))))


def _conclude(summary: "Summary", out: Path) -> None:
    from tacit.harness.audit import report
    from tacit.harness.studies.reporting import SUMMARY
    from tacit.leaderboards.text import printable

    with writing(out):
        write_atomically(out / SUMMARY, summary.model_dump_json(indent=1).encode())
    page = report.write(summary, out)
    for note in summary.notes:
        typer.echo(f"Note. {printable(note)}")
    typer.echo("\n".join(["", f"The report is {page}", "", *report.sentences(summary)]))


def _endpoint(model: str | None, url: str, setting: str | None, model_args: str) -> Endpoint:
    if not url.strip():  # As from a variable that is not set. The default would be OpenAI's.
        raise TacitError("--url is empty. Give one such as http://localhost:8000/v1.")
    if not model:
        raise TacitError("With --url, give --model the name that the server knows the model by.")
    if setting is not None or model_args:
        raise TacitError(
            "--setting and --model-args need a local model. For a server, make the change there or "
            "in --system, and compare the two audits with --before."
        )
    return Endpoint.of(model, url)


def _task_options(metadata: str, readout: str | None, *, is_served: bool) -> dict[str, Any]:
    from tacit.harness.audit.plan import GENERATE, PANEL
    from tacit.harness.studies.scope import READER_OPTIONS, parse_metadata
    from tacit.tasks.options import SAMPLING_OPTIONS

    given = parse_metadata(metadata, (*READER_OPTIONS, *SAMPLING_OPTIONS))
    writes = is_served or any(name in given for name in SAMPLING_OPTIONS)
    chosen = one_of("readout", readout or (GENERATE if writes else PANEL), (PANEL, GENERATE))
    if is_served and chosen == PANEL:
        raise TacitError("A server gives no probabilities to read. Leave out --readout.")
    return given | {"readout": chosen}


def _setting_arguments(text: str) -> dict[str, Any]:
    from lm_eval.utils import simple_parse_args_string

    from tacit.harness.recipes.arguments import FROM_FILE, names

    if "=" not in text or Path(text).is_file():
        return {FROM_FILE: text}
    given: dict[str, Any] = simple_parse_args_string(text)
    for name in given:
        one_of("--setting's argument", name, names())
    return given


def _listed(values: Sequence[str] | None) -> list[str]:
    return [part for value in values or () for part in value.split(",")]
