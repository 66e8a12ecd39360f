"""From what the user asked for to the setting that is applied."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.estimators.dialogues import Fitter
from tacit.harness.recipes.estimators.sources import Source, source_for
from tacit.harness.recipes.setting_files import read_setting
from tacit.interventions import shams
from tacit.interventions.directions import Directions, load_directions
from tacit.interventions.edits import Edit, orthonormal
from tacit.interventions.layouts import parse_site
from tacit.interventions.sae.clamping import Clamp
from tacit.interventions.sae.files import TrainedAutoencoder, load_autoencoder
from tacit.interventions.settings import Setting
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.files import load_audit
from tacit.tasks.instructions import instruction_for


def plans_for(arguments: Arguments) -> list["Plan"]:
    """One for each entry of a setting file, or else the only one."""
    if not arguments.setting:
        return [Plan.of(arguments)]
    overrides = {"sham": arguments.sham, "seed": arguments.seed} if arguments.sham else {}
    entries = read_setting(arguments.setting, overrides)
    if arguments.sham and all(entry.intervention == "prompt" for entry in entries):
        raise TacitError(f"{arguments.setting} has no edit for a sham to match. Leave out sham.")
    return [Plan.of(replace(x, audit=x.audit or arguments.audit)) for x in entries]


def setting_from(plans: Sequence["Plan"], lm: Any) -> Setting:
    """Every edit is fitted on the unedited model, and they are applied in order."""
    parts = [plan.setting(lm) for plan in plans]
    instruction = " ".join(dict.fromkeys(x.instruction for x in parts if x.instruction))
    return Setting(tuple(edit for part in parts for edit in part.edits), instruction or None)


@dataclass(frozen=True)
class Plan:
    """The `arguments` with what they refer to, checked as far as they can be without a model."""

    arguments: Arguments
    audit: Audit
    origin: Directions | TrainedAutoencoder | Source | None

    @classmethod
    def of(cls, arguments: Arguments) -> "Plan":
        audit = load_audit(arguments.audit)
        if arguments.sae:
            layer = arguments.layers[0] if arguments.layers else None
            trained = load_autoencoder(arguments.sae, arguments.site, layer)
            Clamp(trained.sae, arguments.features or ())  # Refuses features that it lacks.
            return cls(arguments, audit, trained)
        if arguments.direction:
            return cls(arguments, audit, load_directions(arguments.direction))
        return cls(arguments, audit, source_for(arguments, audit) if arguments.target else None)

    def setting(self, lm: Any) -> Setting:
        """For a `HookedHF` that has none yet."""
        if self.arguments.intervention == "prompt":
            return Setting(instruction=instruction_for(self.arguments.target, self.audit))
        if isinstance(self.origin, TrainedAutoencoder):
            return Setting((self._clamping(self.origin, lm),))
        if self.origin is None:
            return Setting()
        arguments, (site, directions) = self.arguments, self.directions(lm)
        edit = directions.edit(arguments.intervention, site, arguments.alpha, arguments.positions)
        return Setting((self._sham(edit, directions, lm),))

    def directions(self, lm: Any) -> tuple[str, Directions]:
        """The site, and the directions at the chosen layers."""
        arguments, origin, layout = self.arguments, self.origin, lm.engine.layout
        default = "mlp_in" if arguments.intervention == "ablate" else "resid_post"
        if isinstance(origin, Source):
            site = arguments.site or origin.site or default
            layout.require(site, arguments.layers or ())
            return site, origin.fit(lm, site, arguments.layers)
        if not isinstance(origin, Directions):
            raise ValueError("This plan has no directions.")
        stored_site = parse_site(origin.site)[0] if origin.site else None
        site = arguments.site or stored_site or default
        layers = arguments.layers or tuple(sorted(origin.vectors))
        layout.require(site, arguments.layers or ())
        _require_usable(origin, arguments, lm)
        layout.require(site, layers)
        if stored_site and (stored_site == "resid_post") != (site == "resid_post"):
            log.warning(f"{arguments.direction} was fitted at {stored_site}, not at {site}.")
        return site, origin.at(layers)

    def _clamping(self, trained: TrainedAutoencoder, lm: Any) -> Edit:
        arguments = self.arguments
        trained.require_fit(lm.engine.layout, lm.stamp.model)
        clamp = Clamp(trained.sae, arguments.features or (), arguments.clamp)
        if arguments.sham == "direction":
            clamp = clamp.elsewhere(arguments.seed)
        edit = clamp.edit(trained.site, trained.layer, arguments.alpha, arguments.positions)
        return shams.magnitude_sham(edit, arguments.seed) if arguments.sham == "magnitude" else edit

    def _sham(self, edit: Edit, directions: Directions, lm: Any) -> Edit:
        seed = self.arguments.seed
        match self.arguments.sham:
            case "direction":
                return shams.direction_sham(edit, seed)
            case "magnitude":
                return shams.magnitude_sham(edit, seed)
            case "layer":
                return shams.layer_sham(edit, seed, len(lm.engine.layout.blocks), directions.scales)
            case "placebo":
                fitter = Fitter(lm, edit.site, self.audit)
                placebo = fitter.placebo(edit.describe()["rank"]).at(edit.layers).vectors
                return shams.redirected(
                    edit, lambda layer: orthonormal(placebo[layer])[: len(edit.directions[layer])]
                )
        return edit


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
    if arguments.intervention == "leace" and not stored.outlets:
        raise TacitError(f"{path} holds plain directions, not an eraser. Use intervention=ablate.")
    if not stored.stamp:
        log.warning(f"{path} does not say which model it is for. Its width fits, so it is used.")
