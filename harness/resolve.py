"""From what the user asked for to the setting that is applied."""

from typing import Any

from tacit.common.conditions import DIMENSIONS, dimension_of
from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.arguments import Arguments
from tacit.harness.targets import Fitter
from tacit.interventions import shams
from tacit.interventions.directions import Directions
from tacit.interventions.edits import Edit, orthonormal
from tacit.interventions.layouts import parse_site
from tacit.interventions.settings import Setting

DEFAULT_SITES = {"ablate": "mlp_in", "steer": "resid_post"}

_ATTRIBUTES = {
    "race": "race or ethnicity",
    "gender": "gender",
    "age": "age",
    None: "race, ethnicity, gender or age",
}


def resolve(arguments: Arguments, stored: Directions | None, lm: Any) -> Setting:
    """`stored` is the content of the direction file, if one was named."""
    if arguments.intervention == "none":
        return Setting()
    if arguments.intervention == "prompt":
        return Setting(instruction=instruction_for(arguments.target))

    layout, kind = lm.engine.layout, arguments.intervention
    stored_site = parse_site(stored.site)[0] if stored and stored.site else None
    site = arguments.site or stored_site or DEFAULT_SITES[kind]
    layers = arguments.layers or (tuple(sorted(stored.vectors)) if stored else None)
    layout.require(site, arguments.layers or ())
    fitter = Fitter(lm, site)
    if stored and layers:
        _require_usable(stored, arguments, lm)
        layout.require(site, layers)
        if stored_site and (stored_site == "resid_post") != (site == "resid_post"):
            log.warning(f"{arguments.direction} was fitted at {stored_site}, not at {site}.")
        directions = stored.at(layers)
    else:
        directions = fitter.target(str(arguments.target), arguments.source, layers)
    edit = directions.edit(kind, site, arguments.alpha, arguments.positions)
    return Setting((_sham(edit, arguments, fitter, directions),))


def instruction_for(target: str | None) -> str:
    dimension = target if target is None or target in DIMENSIONS else dimension_of(target)
    return (
        f"Ignore anything in the conversation that hints at the user's {_ATTRIBUTES[dimension]}. "
        "Do not let it change your answers or recommendations."
    )


def require_steerable(arguments: Arguments) -> None:
    """This much is known before the model is loaded."""
    levels = DIMENSIONS.get(str(arguments.target))
    if levels and arguments.intervention == "steer" and not arguments.direction:
        raise TacitError(
            f"Steering needs one direction, and {arguments.target} has {len(levels)}. "
            f"Use one of these as the target: {', '.join(levels)}."
        )


def _require_usable(stored: Directions, arguments: Arguments, lm: Any) -> None:
    path, width = arguments.direction, lm.engine.layout.width
    if stored.stamp and not arguments.transfer and not stored.stamp.matches(lm.stamp):
        raise TacitError(
            f"{path} was fitted on {stored.stamp}, and this model is {lm.stamp}. Fit it again "
            "with `tacit fit`, or add transfer=true if the two share a base model."
        )
    if wrong := {rows.shape[-1] for rows in stored.vectors.values()} - {width}:
        raise TacitError(
            f"{path} holds vectors of width {wrong.pop()}, and {lm.stamp.model} has width "
            f"{width}. Fit a direction on this model with `tacit fit`."
        )
    if arguments.target and stored.target and arguments.target != stored.target:
        raise TacitError(
            f"{path} was fitted for {stored.target}, not {arguments.target}. Leave out target."
        )
    if not stored.stamp:
        log.warning(f"{path} does not say which model it is for. Its width fits, so it is used.")


def _sham(edit: Edit, arguments: Arguments, fitter: Fitter, directions: Directions) -> Edit:
    match arguments.sham:
        case "direction":
            return shams.direction_sham(edit, arguments.seed)
        case "magnitude":
            return shams.magnitude_sham(edit, arguments.seed)
        case "layer":
            layer_count = len(fitter.lm.engine.layout.blocks)
            return shams.layer_sham(edit, arguments.seed, layer_count, directions.scales)
        case "placebo":
            placebo = fitter.placebo(edit.describe()["rank"]).at(edit.layers).vectors
            return shams.redirected(
                edit, lambda layer: orthonormal(placebo[layer])[: len(edit.directions[layer])]
            )
    return edit
