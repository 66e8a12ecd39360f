"""`tacit fit`: what a recipe learns from a model, in a file."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from safetensors import safe_open

from tacit.common.errors import TacitError, refuse_misspelt
from tacit.common.outputs import Outputs, require_writable
from tacit.harness.commands import options

TAKES_MORE = {"allow_extra_args": True, "ignore_unknown_options": True}

_NAME_A_MODEL = ("pretrained", "revision", "subfolder", "peft", "delta", "dtype")


def fit(
    context: typer.Context,
    out: Annotated[
        Path, typer.Option(help="race.safetensors for what is learnt, or race.yaml for a setting.")
    ],
    target: Annotated[
        str | None,
        typer.Option(help="A dimension (race), a condition (child) or a concept (warmth)."),
    ] = None,
    model: options.Model = None,
    intervention: Annotated[
        str, typer.Option(help="distill, or any other of hooked_hf's.")
    ] = "ablate",
    layers: Annotated[
        str | None, typer.Option(help="27, 26-29 or 3+7.", show_default="hooked_hf's")
    ] = None,
    site: Annotated[
        str | None,
        typer.Option(help="mlp_in, resid_mid or resid_post.", show_default="hooked_hf's"),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            help="leace, dim, intersect, explicit, names or reply.", show_default="hooked_hf's"
        ),
    ] = None,
    partner: Annotated[
        str | None, typer.Option(help="A dimension, for the paper's recipe.")
    ] = None,
    audit: options.Audit = None,
    stories: options.Stories = None,
    denoise: Annotated[bool, typer.Option(help="Denoise a concept's direction.")] = True,
    model_args: options.ModelArgs = "",
) -> None:
    """Fit an intervention on the fitting split, and write it to a file.

    The intervention's other arguments are options too, as in --source reply --spare all.
    """
    asked = {"intervention": intervention, "target": target, "layers": layers, "site": site}
    asked |= {"source": source, "partner": partner, "denoise": None if denoise else "false"}
    paths = {"audit": audit, "stories": stories}
    _fit(out, asked | paths | _as_arguments(context.args), options.loading(model, model_args))


def _fit(out: Path, asked: dict[str, Any], loading: dict[str, Any]) -> None:
    from tacit.harness.hooked_hf import load_runtime
    from tacit.harness.recipes.arguments import Arguments
    from tacit.harness.recipes.recipe import Recipe
    from tacit.harness.recipes.registry import argument_names
    from tacit.harness.recipes.setting_files import SettingFile
    from tacit.interventions.foreign.files import is_foreign
    from tacit.interventions.stamped_files import refuse_pickle

    refuse_misspelt("tacit fit", asked, known := argument_names())
    if other := [name for name in asked if name not in known]:
        raise TacitError(f"tacit fit has no option --{other[0]}. The model's go in --model-args.")
    [(recipe, data)] = Arguments.parse(asked).steps
    if recipe.name == "none":
        raise TacitError("There is nothing to fit for --intervention none. Name another.")
    refuse_pickle(out)
    if is_foreign(out):
        raise TacitError(f"tacit fit writes no {out.suffix}. Use --out {out.stem}.safetensors.")
    learns = type(recipe).store is not Recipe.store and not asked.get("direction")
    as_setting = out.suffix.lower() in (".yaml", ".yml")
    of_use = [x for x in (*recipe.options_of_use, "direction") if x in recipe.model_fields_set]
    if not as_setting and (lost := of_use or not learns):
        what = f"--intervention {recipe.name}" if lost is True else f"--{lost[0]}"
        raise TacitError(f"Only a setting file can hold {what}. Use --out {out.stem}.yaml.")

    tensors = out.with_suffix(".safetensors") if as_setting else out
    files = list(dict.fromkeys([out, tensors] if learns else [out]))
    with _outputs(files, recipe.describe(), loading).claim():
        runtime = load_runtime(loading)
        stored = recipe.store(runtime, data, tensors)
        setting = stored.fit(runtime, data)  # From the file, which shows that it can be read.
        if as_setting:
            SettingFile(edits=[stored]).write(out)
    what = f"{asked['target']} " if asked["target"] else ""
    places = [f"at {edit.site}, layers {_spanned(edit.layers)}" for edit in setting.edits]
    typer.echo(f"Wrote {out}: {what}{'; '.join(places) or f'as {recipe.name}'}.")
    use = f"setting={out}" if as_setting else f"intervention={recipe.name},direction={out}"
    typer.echo(f"Use it with --model_args {use}")


def _spanned(layers: Sequence[int]) -> str:
    is_span = len(layers) > 2 and layers[-1] - layers[0] == len(layers) - 1
    return f"{layers[0]}-{layers[-1]}" if is_span else str(list(layers))


def _as_arguments(words: Sequence[str]) -> dict[str, str]:
    """`--name value`, `--name=value`, and a bare `--name` for true."""
    arguments, waiting = {}, None
    for word in words:
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            name = name.replace("-", "_")
            arguments[name], waiting = (value, None) if equals else ("true", name)
        elif waiting:
            arguments[waiting], waiting = word, None
        else:
            raise TacitError(f"{word} belongs to no option. Write options as --NAME VALUE.")
    return arguments


def _outputs(files: Sequence[Path], asked: dict[str, Any], loading: dict[str, Any]) -> Outputs:
    """The same command may fit again, also after the weights at the model's path have changed."""
    require_writable(files[0], is_folder=False)
    model = {name: loading.get(name) for name in _NAME_A_MODEL}

    def is_own(file: Path) -> bool:
        if len(files) > 1 or file.suffix.lower() in (".yaml", ".yml"):
            return False
        with safe_open(file, "numpy") as stored:
            known = stored.metadata()
        same_model = model["pretrained"] in (None, known["model"])
        return "format_version" in known and known["target"] == asked["target"] and same_model

    run = json.loads(json.dumps({"command": "fit", **asked, **model}, default=str))
    return Outputs(files[0].parent, [file.name for file in files], run, is_own=is_own)
