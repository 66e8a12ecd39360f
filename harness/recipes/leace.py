"""`intervention=leace`: the least change after which no linear probe reads the condition."""

from typing import ClassVar

from tacit.common.errors import TacitError
from tacit.harness.recipes.direction import DirectionRecipe
from tacit.harness.recipes.estimators.replies import ReplyFitter
from tacit.harness.recipes.recipe import FitData
from tacit.interventions.directions import Directions
from tacit.interventions.runtime import Runtime


class Leace(DirectionRecipe):
    name: ClassVar[str] = "leace"
    kind: ClassVar[str] = "leace"

    def estimate(self, runtime: Runtime, data: FitData, site: str) -> Directions:
        return ReplyFitter.of(runtime, site, self.layers, str(self.target), data).leace()

    def check(self, data: FitData) -> None:
        if self.audit and not self.direction:
            raise TacitError("LEACE takes no audit. Leave it out.")
        if self.sham in ("layer", "placebo"):
            raise TacitError(f"sham={self.sham} cannot match a centred edit. Use sham=magnitude.")
        super().check(data)
        if self.stored and not self.stored.write_vectors:
            raise TacitError(
                f"{self.direction} holds plain directions, not an eraser. Use intervention=ablate."
            )
