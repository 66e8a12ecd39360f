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

    @property
    def fits_leace(self) -> bool:
        return True

    def estimate(self, runtime: Runtime, data: FitData, site: str) -> Directions:
        return ReplyFitter.of(runtime, site, self.layers, str(self.target), data).leace()

    def check_estimate(self, data: FitData) -> None:
        data.groups_to_fit(str(self.target))

    def check(self, data: FitData) -> None:
        super().check(data)
        if self.stored and not self.stored.write_vectors:
            raise TacitError(
                f"{self.direction} holds plain directions, not an eraser. Use intervention=ablate."
            )
