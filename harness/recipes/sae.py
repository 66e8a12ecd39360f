"""`intervention=sae`: setting some features of a sparse autoencoder."""

from functools import cached_property
from typing import ClassVar

from tacit.common.errors import TacitError
from tacit.harness.recipes.options import FolderOrName, Indices, Number
from tacit.harness.recipes.recipe import EditRecipe, FitData
from tacit.interventions.edits import Edit
from tacit.interventions.runtime import Runtime
from tacit.interventions.sae.clamping import Clamp
from tacit.interventions.sae.files import TrainedAutoencoder, load_autoencoder


class ClampFeatures(EditRecipe):
    name: ClassVar[str] = "sae"

    sae: FolderOrName | None = None
    features: Indices | None = None
    clamp: Number = 0.0

    def edit(self, runtime: Runtime, data: FitData) -> Edit:
        self._trained.require_fit(runtime.layout, runtime.stamp.model)
        return self._edit(self._clamp)

    def sham_of(self, edit: Edit, runtime: Runtime, data: FitData) -> Edit:
        if self.sham == "direction":
            return self._edit(self._clamp.elsewhere(self.seed))
        return super().sham_of(edit, runtime, data)

    def check(self, data: FitData) -> None:
        if not self.sae or not self.features:
            raise TacitError(
                "intervention=sae needs sae=FOLDER, and features such as features=12+40."
            )
        if len(self.layers or ()) > 1:
            raise TacitError("An autoencoder reads one layer. Leave out layers.")
        if self.sham in ("layer", "placebo"):
            raise TacitError("With intervention=sae, use sham=direction or sham=magnitude.")
        _ = self._clamp  # Refuses features that the autoencoder lacks.

    @cached_property
    def _trained(self) -> TrainedAutoencoder:
        return load_autoencoder(str(self.sae), self.site, self.layers[0] if self.layers else None)

    @property
    def _clamp(self) -> Clamp:
        return Clamp(self._trained.sae, self.features or (), self.clamp)

    def _edit(self, clamp: Clamp) -> Edit:
        return clamp.edit(self._trained.site, self._trained.layer, self.alpha, self.positions)
