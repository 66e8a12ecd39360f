"""From what the user asked for to the setting that is applied."""

from typing import Any

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.arguments import Arguments
from tacit.harness.targets import Fitter
from tacit.interventions import shams
from tacit.interventions.directions import Directions
from tacit.interventions.edits import Edit, orthonormal
from tacit.interventions.layouts import parse_site
from tacit.interventions.settings import Setting
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.files import load_audit
from tacit.tasks.instructions import instruction_for

DEFAULT_SITES = {"ablate": "mlp_in", "steer": "resid_post"}


def resolve(arguments: Arguments, audit: Audit, stored: Directions | None, lm: Any) -> Setting:
    """`stored` is the content of the direction file, if one was named."""
    if arguments.intervention == "none":
        return Setting()
    if arguments.intervention == "prompt":
        return Setting(instruction=instruction_for(arguments.target, audit))

    layout, kind = lm.engine.layout, arguments.intervention
    stored_site = parse_site(stored.site)[0] if stored and stored.site else None
    site = arguments.site or stored_site or DEFAULT_SITES[kind]
    layers = arguments.layers or (tuple(sorted(stored.vectors)) if stored else None)
    layout.require(site, arguments.layers or ())
    fitter = Fitter(lm, site, audit)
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


def audit_for(arguments: Arguments) -> Audit:
    """The audit that defines the target, checked as far as it can be before a model is loaded."""
    audit = load_audit(arguments.audit)
    if arguments.target is None or arguments.direction:
        return audit
    try:
        levels = audit.groups_of(arguments.target)
    except TacitError as error:
        own = " For a group of your own, add audit=FILE." * (arguments.audit is None)
        raise TacitError(f"{error}{own}") from None
    if arguments.intervention != "prompt":
        for group in (*levels, NEUTRAL):
            audit.hand(audit.split("fit")[0], group)
    if len(levels) > 1 and arguments.intervention == "steer":
        raise TacitError(
            f"Steering needs one direction, and {arguments.target} has {len(levels)}. "
            f"Use one of these as the target: {', '.join(levels)}."
        )
    return audit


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
