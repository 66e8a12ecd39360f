"""What is to be exported, and all that can be refused before a model is loaded."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from transformers import AutoConfig

from tacit.common.errors import TacitError
from tacit.harness.adapter.loading import QUANTIZATION
from tacit.harness.hooked_hf import DEFAULT_MODEL
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.baselines import Prompt
from tacit.harness.recipes.direction import DirectionRecipe
from tacit.harness.recipes.forget import Forget
from tacit.harness.recipes.recipe import FitData, Recipe
from tacit.harness.recipes.sae import ClampFeatures
from tacit.interventions.directions import Directions
from tacit.interventions.export.formats import GGUF, MERGED, Form, refuse
from tacit.interventions.export.gguf_files import family_of, require_gguf
from tacit.interventions.foreign.files import is_foreign
from tacit.interventions.layouts import parse_site
from tacit.interventions.lora_files import StoredLora, holds_lora, load_lora
from tacit.interventions.stamped_files import read_tensors
from tacit.tasks.audits.files import load_audit
from tacit.tasks.hiring.stories import CONCEPTS

_OF_SOURCE = ("revision", "subfolder", "trust_remote_code", "token", "cache_dir")


def read_setting(path: Path, given: Mapping[str, object]) -> Arguments:
    """`path` is a setting file, or a file from `tacit fit` that is `given` its arguments."""
    given = {name: value for name, value in given.items() if value is not None}
    if not path.is_file():
        raise TacitError(f"There is no file at {path}. Name one from `tacit fit` or `tacit sweep`.")
    if path.suffix.lower() in (".yaml", ".yml"):
        if idle := [name for name in given if name != "audit"]:
            raise TacitError(f"{path} holds the whole setting. Leave out --{idle[0]}.")
        return Arguments.parse({"setting": path, **given})
    if not is_foreign(path) and holds_lora(read_tensors(path)[0]):
        given = {"intervention": "distill", "sham": load_lora(path).fit.get("sham"), **given}
    elif "intervention" not in given:
        raise TacitError(
            f"{path} is no distilled edit. For directions, add --intervention steer or ablate."
        )
    return Arguments.parse({"direction": path, **given})


def require_exportable(arguments: Arguments, format: str) -> None:
    """What only the fitted edits or the model's structure show is refused later, by `fold`."""
    if all(recipe.name == "none" for recipe in arguments.recipes):
        raise TacitError(
            "This setting has no edit, as when a sweep finds none within its limits. "
            "`tacit fit --intervention distill` writes one that can be exported."
        )
    for recipe, data in arguments.steps:
        match recipe:
            case Prompt():
                refuse("A prompt is text for your system message, and changes no weights.")
            case Forget():
                refuse("Forgetting leaves out the earlier messages, and changes no weights.")
            case ClampFeatures():
                Form("sae", "").require_held_by(format)
            case DirectionRecipe():
                _form(recipe, data).require_held_by(format)


def groups_of(arguments: Arguments, audit: Path | None, split: str) -> dict[str, Path | None]:
    """The groups that a setting is for, each with the audit file that defines it, if any."""
    groups: dict[str, Path | None] = {}
    for recipe in arguments.recipes:
        file = audit or recipe.audit or _fitted_audit(recipe)
        (own := load_audit(file)).split(split)
        target = target_of(recipe)
        if target and target not in (*own.targets, "all", *CONCEPTS):
            raise TacitError(
                f"The card measures the edit on {target}, which {file or 'Tacit'} does not "
                "define. Name the audit file that does with --audit."
            )
        groups |= dict.fromkeys(own.targets.get(str(target), own.groups), file)
    return groups


def target_of(recipe: Recipe) -> str | None:
    return getattr(recipe, "target", None) or getattr(_stored(recipe), "target", None)


def fitted_model(arguments: Arguments) -> dict[str, Any]:
    """`pretrained`, if the setting's files name a model."""
    stamps = (stored.stamp for stored in map(_stored, arguments.recipes) if stored)
    return next(({"pretrained": stamp.model} for stamp in stamps if stamp), {})


def require_usable_model(loading: Mapping[str, Any], format: str) -> None:
    if on_top := [name for name in ("peft", "delta") if loading.get(name)]:
        raise TacitError(
            f"The export would work only together with the model in {on_top[0]}=. "
            "Merge that into its base model first, and name the result in --model."
        )
    if loading.get("backend") == "transformer_lens":
        raise TacitError("An export is for transformers' own modules. Leave out backend.")
    if format == GGUF:
        require_gguf()
    config = None
    with suppress(OSError, ValueError):  # Loading the model will name the cause.
        config = AutoConfig.from_pretrained(model_name(loading), **source_of(loading))
    if config and format == GGUF:
        family_of(config.get_text_config().model_type)
    quantization = [getattr(config, "quantization_config", None), *map(loading.get, QUANTIZATION)]
    if format == MERGED and any(quantization):
        refuse(
            "Merging into quantized weights would round the edit away.",
            "Use --format peft, or load the model unquantized.",
        )


def model_name(loading: Mapping[str, Any]) -> str:
    return str(loading.get("pretrained", DEFAULT_MODEL))


def source_of(loading: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that say where a model's files are."""
    return {name: loading[name] for name in _OF_SOURCE if name in loading}


def _stored(recipe: Recipe) -> Directions | StoredLora | None:
    return getattr(recipe, "stored", None)


def _fitted_audit(recipe: Recipe) -> Path | None:
    if not (stored := _stored(recipe)) or not (named := stored.fit.get("audit")):
        return None
    if not (path := Path(str(named))).is_file():
        raise TacitError(f"The edit was fitted on {path}, which is gone. Name it with --audit.")
    return path


def _form(recipe: DirectionRecipe, data: FitData) -> Form:
    stored = recipe.stored
    site = recipe.site or (stored and stored.site) or recipe.default_site(data)
    with suppress(TacitError):  # Other tools' files also name sites that no argument does.
        site = parse_site(site)[0]
    is_centred = recipe.fits_leace or getattr(recipe, "centre", False)
    is_centred = bool(stored.centres) if stored else is_centred
    return Form(recipe.kind, site, recipe.positions, is_centred)
