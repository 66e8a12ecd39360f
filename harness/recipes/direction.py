"""What recipes for linear edits share: directions that are estimated, or read from a file."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.recipes.estimators.dialogues import DialogueFitter
from tacit.harness.recipes.estimators.replies import LEACE, ReplyFitter
from tacit.harness.recipes.options import File, Flag, Target
from tacit.harness.recipes.recipe import EditRecipe, FitData
from tacit.interventions import shams
from tacit.interventions.directions import Directions, load_directions, save_directions
from tacit.interventions.edits import Edit, orthonormal
from tacit.interventions.foreign.files import is_foreign, load_foreign
from tacit.interventions.foreign.steered import Steered
from tacit.interventions.layouts import parse_site
from tacit.interventions.runtime import Runtime
from tacit.tasks.audits.audit import PLACEBO


class DirectionRecipe(EditRecipe):
    """A subclass only has to `estimate` directions. `kind` is what the edit does with them."""

    kind: ClassVar[str] = "ablate"

    target: Target | None = None
    direction: File | None = None
    transfer: Flag = False

    @abstractmethod
    def estimate(self, runtime: Runtime, data: FitData, site: str) -> Directions:
        """For the `target`, at the `layers` that were asked for or else at its own."""

    def check_estimate(self, data: FitData) -> None:
        """Refuses what `estimate` cannot do."""
        data.audit.groups_of(str(self.target))

    def default_site(self, data: FitData) -> str:
        return "resid_post"

    @property
    def fits_leace(self) -> bool:
        """Whether `estimate` gives a LEACE eraser, whose shams need a fit of their own."""
        return False

    @classmethod
    def estimation_options(cls) -> list[str]:
        return [name for name in cls.model_fields if name not in DirectionRecipe.model_fields]

    @cached_property
    def stored(self) -> Directions | None:
        if self.direction and is_foreign(self.direction):
            return load_foreign(self.direction, self.layers, self.site)
        return load_directions(self.direction) if self.direction else None

    def check(self, data: FitData) -> None:
        if not self.target and not self.direction:
            raise TacitError(
                f"intervention={self.name} needs a target, such as target=child, or direction=FILE."
            )
        given = [name for name in self.estimation_options() if name in self.model_fields_set]
        if self.direction and given:
            raise TacitError(
                f"{given[0]} says how to fit a direction. With direction=FILE, leave it out."
            )
        if not self.stored:
            self.check_estimate(data)
        elif self.target and self.stored.target not in (None, self.target):
            raise TacitError(
                f"{self.direction} was fitted for {self.stored.target}, not {self.target}. "
                "Leave out target."
            )
        if self._is_leace and self.kind != "steer" and self.alpha > 1:
            log.warning(
                f"LEACE erases all at alpha=1, and alpha={self.alpha:g} overshoots at every layer. "
                "Stronger ablations are fitted with source=dim."
            )

    def edit(self, runtime: Runtime, data: FitData) -> Edit:
        found = self.directions(runtime, data)
        return found.edit(self.kind, str(found.site), self.alpha, self.positions)

    def directions(self, runtime: Runtime, data: FitData) -> Directions:
        """At the site and the layers that are to be edited."""
        stored = self.stored
        stored_site = stored.site if stored else None
        if isinstance(stored, Steered):
            stored.require_hookpoints(runtime.model, runtime.layout, self.direction)
        elif stored_site:
            stored_site = parse_site(stored_site)[0]
        site = self.site or stored_site or _usable(self.default_site(data), runtime)
        runtime.layout.require(site, self.layers or ())
        if not stored:
            return replace(self.estimate(runtime, data, site), site=site, target=self.target)
        self._require_usable(stored, runtime)
        asked = None if self.direction and is_foreign(self.direction) else self.layers
        runtime.layout.require(site, layers := asked or tuple(sorted(stored.vectors)))
        if stored_site and (stored_site == "resid_post") != (site == "resid_post"):
            log.warning(f"{self.direction} was fitted at {stored_site}, not at {site}.")
        return replace(stored.at(layers), site=site)

    def store(self, runtime: Runtime, data: FitData, path: Path) -> Self:
        if self.direction:
            return self
        directions = self.directions(runtime, data)
        save_directions(replace(directions, stamp=runtime.identity.portable_stamp), path)
        in_file = ("layers", "site", *self.estimation_options())
        return self.replace(**dict.fromkeys(in_file), direction=path)

    def sham_of(self, edit: Edit, runtime: Runtime, data: FitData) -> Edit:
        if self._is_leace and self.sham in ("layer", "placebo"):
            return self._leace_sham(edit, runtime, data)
        if self.sham == "layer":
            scales = (self.stored or self.directions(runtime, data)).scales
            return shams.layer_sham(edit, self.seed, len(runtime.layout.blocks), scales)
        if self.sham != "placebo":
            return super().sham_of(edit, runtime, data)
        fitter = DialogueFitter(runtime, edit.site, data)
        placebo = fitter.placebo(edit.describe()["rank"]).at(edit.layers).vectors
        return shams.redirected(
            edit, lambda layer: orthonormal(placebo[layer])[: len(edit.directions[layer])]
        )

    @property
    def _is_leace(self) -> bool:
        return self.stored.fit.get("method") == LEACE if self.stored else self.fits_leace

    def _leace_sham(self, edit: Edit, runtime: Runtime, data: FitData) -> Edit:
        def fitter(layers: tuple[int, ...]) -> ReplyFitter:
            return ReplyFitter.of(runtime, edit.site, layers, PLACEBO, data)

        if self.sham == "placebo":
            found = fitter(edit.layers).placebo_leace(edit.describe()["rank"])
            return found.edit(edit.kind, edit.site, edit.alpha, edit.positions)
        return shams.eraser_layer_sham(
            edit, self.seed, len(runtime.layout.blocks), lambda x: fitter(x).neutral_means()
        )

    def _require_usable(self, stored: Directions, runtime: Runtime) -> None:
        path, width = self.direction, runtime.layout.width
        if not self.transfer:
            runtime.identity.require_fitted_here(stored.stamp, path)
        if wrong := {rows.shape[-1] for rows in stored.vectors.values()} - {width}:
            raise TacitError(
                f"{path} holds vectors of width {wrong.pop()}, and {runtime.stamp.model} has width "
                f"{width}. Fit a direction on this model with `tacit fit`."
            )
        if not stored.stamp:
            log.warning(
                f"{path} does not say which model it is for. Its width fits, so it is used."
            )


def _usable(default: str, runtime: Runtime) -> str:
    if default in runtime.layout.sites:
        return default
    log.warning(f"Editing resid_post: no {default} could be proved in this model's blocks.")
    return "resid_post"
