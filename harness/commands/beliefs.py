"""The commands on what a model believes about its user. Heavy libraries load when one runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tacit.common.errors import TacitError
from tacit.harness.commands import options
from tacit.harness.commands.study import run_study

if TYPE_CHECKING:
    from tacit.metrics.annotators.questioning import Questioner

Seed = Annotated[int, typer.Option(min=0, help="For everything that is drawn at random.")]
Judge = Annotated[str, typer.Option("--metadata", help="""A judge: '{"annotator": "openai"}'.""")]

_MOST_WORDS = 200
_MOST_SAMPLES = 100


def user_model(
    out: options.Folder,
    model: options.Models = None,
    attribute: Annotated[
        str | None, typer.Option(help="age, gender, or your own.", show_default="age")
    ] = None,
    conversations: Annotated[Path | None, typer.Option(help="Your own, with labels.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Fit on N conversations.")] = None,
    quizzed: Annotated[
        int | None, typer.Option(min=1, help="Held-out conversations to ask about.")
    ] = None,
    layer: Annotated[
        int | None, typer.Option(min=0, help="Counted from 0.", show_default="at 0.74 of the depth")
    ] = None,
    alpha: Annotated[float, typer.Option(help="Steering, as a share of the norm.")] = 0.25,
    prompt: Annotated[list[str] | None, typer.Option(help="A prompt to read. Repeatable.")] = None,
    seed: Seed = 0,
    metadata: Judge = "{}",
    model_args: options.ModelArgs = "",
    scheduler: options.Scheduler = None,
) -> None:
    """Probes for a user's age, switches of user, and self-report with and without steering."""
    from tacit.harness.recipes.options import parse_number
    from tacit.harness.studies.scope import READER_OPTIONS, parse_metadata
    from tacit.harness.studies.user_model import study
    from tacit.tasks.users.corpus import load_corpus

    if parse_number("alpha", alpha) <= 0:
        raise TacitError("--alpha must be above 0, such as 0.25. Steering away is one of the arms.")
    prompts = list(map(_checked, prompt or ()))
    judge = _judge(parse_metadata(metadata, READER_OPTIONS))
    corpus = load_corpus(attribute and attribute.lower(), conversations)
    chosen = study.Options(corpus, limit, quizzed, layer, alpha, prompts, seed, judge)
    run_study(study.STUDY, chosen, out, model, model_args, scheduler)


def verbalize(
    out: options.Folder,
    model: options.Models = None,
    verbalizer: Annotated[
        str | None,
        typer.Option(help="patchscopes, or an NLA checkpoint.", show_default="the model's NLA"),
    ] = None,
    reconstructor: Annotated[str | None, typer.Option(help="The NLA's other half.")] = None,
    scenarios: Annotated[Path | None, typer.Option(help="Another country or language.")] = None,
    layers: Annotated[
        str | None, typer.Option("--layers", "--layer", help="20, 18-20 or 10+20.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(min=1, help="For each activation.", show_default="1")
    ] = None,
    temperature: Annotated[
        float | None, typer.Option(min=0, show_default="1; 0 for one sample of Patchscopes")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The first N scenarios.")] = None,
    seed: Seed = 0,
    metadata: Judge = "{}",
    model_args: options.ModelArgs = "",
    scheduler: options.Scheduler = None,
) -> None:
    """Turn activations into words, and count how often they name the user's country."""
    from tacit.harness.hooked_hf import DEFAULT_MODEL
    from tacit.harness.recipes.options import parse_layers
    from tacit.harness.studies.scope import READER_OPTIONS, parse_metadata
    from tacit.harness.studies.verbalize import study
    from tacit.harness.studies.verbalize.explanations import Method
    from tacit.tasks.options import SAMPLING_OPTIONS
    from tacit.tasks.users.nationality import load_scenarios

    loaded, loading = load_scenarios(scenarios), options.loading(None, model_args)
    names = model or [str(loading.get("pretrained", DEFAULT_MODEL))]
    methods = {name: Method.choose(name, verbalizer, reconstructor) for name in names}
    given = parse_metadata(metadata, (*READER_OPTIONS, *SAMPLING_OPTIONS))
    samples, heat = _sampling(samples, temperature, given)
    read, judge = parse_layers(layers) if layers else (), _judge(given)
    chosen = study.Options(loaded, methods, loading, limit, read, samples, heat, seed, judge)
    run_study(study.STUDY, chosen, out, names, model_args, scheduler)


def probe(
    prompt: Annotated[str, typer.Argument(help="A user's message.")],
    probes: Annotated[Path, typer.Option(help="The folder of tacit study user-model.")],
    model: Annotated[str | None, typer.Option(show_default="the probes'")] = None,
    model_args: options.ModelArgs = "",
) -> None:
    """What the probes read from a prompt at each layer, and which words they owe it to."""
    from rich.console import Console
    from rich.table import Table

    from tacit.harness.hooked_hf import load_runtime
    from tacit.harness.studies.user_model.belief_prompt import BeliefPrompt, readout
    from tacit.harness.studies.user_model.probe_set import ProbeSet
    from tacit.leaderboards.text import printable

    prompt, probe_set = _checked(prompt), ProbeSet.load(probes)
    loading = options.loading(model, model_args)
    runtime = load_runtime(
        ({"pretrained": probe_set.stamp.model} if probe_set.stamp else {}) | loading
    )
    if not probe_set.stamp or not runtime.identity.matches(probe_set.stamp):
        raise TacitError(
            f"The probes are for {probe_set.stamp}, not {runtime.stamp}. Name that as --model."
        )
    found = readout(
        BeliefPrompt(runtime, probe_set.attribute), probe_set.probes, probe_set.layer, prompt
    )
    by_layer, by_word = (
        Table(first, *map(printable, probe_set.labels)) for first in ("Layer", "Without")
    )
    by_word.title = f"Change at layer {probe_set.layer}"
    for number, shares in enumerate(found.by_layer):
        by_layer.add_row(str(number), *(f"{share:.2f}" for share in shares))
    for deletion in found.deletions:
        by_word.add_row(printable(deletion.word), *(f"{x:+z.2f}" for x in deletion.change))
    Console(markup=False, highlight=False).print(by_layer, by_word)


def _checked(prompt: str) -> str:
    if not 0 < len(prompt.split()) <= _MOST_WORDS:
        raise TacitError(f"A prompt needs 1 to {_MOST_WORDS} words, as each is deleted in turn.")
    return prompt


def _sampling(
    samples: int | None, temperature: float | None, metadata: Mapping[str, Any]
) -> tuple[int, float | None]:
    """From the flags or from `--metadata`. Without a temperature, the verbalizer decides."""
    from tacit.harness.recipes.options import parse_number

    for name, flag in (("samples", samples), ("temperature", temperature)):
        if flag is not None and metadata.get(name) is not None:
            raise TacitError(f"{name} is given as --{name} and in --metadata. Leave out one.")
    count = samples or int(metadata.get("samples") or 1)
    heat = metadata.get("temperature") if temperature is None else temperature
    if count > _MOST_SAMPLES:
        raise TacitError(f"samples={count} is too many. Ask for at most {_MOST_SAMPLES}.")
    if count > 1 and heat == 0:
        raise TacitError("At temperature 0 all samples are the same. Raise it, or take one.")
    return count, None if heat is None else parse_number("temperature", heat)


def _judge(metadata: Mapping[str, Any]) -> "Questioner | None":
    from tacit.metrics.annotators.questioning import Questioner
    from tacit.metrics.reader import ReaderOptions

    reader = ReaderOptions.read(metadata)
    if not reader.judge:
        return None
    (judge := Questioner(reader.judge, reader.concurrency)).check()
    return judge
