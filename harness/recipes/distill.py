"""`intervention=distill`: a low-rank edit that answers a cued user as the model did the twin."""

from functools import cached_property
from typing import ClassVar

from tacit.common.errors import TacitError
from tacit.harness.recipes.options import File, Flag, Number, Target
from tacit.harness.recipes.recipe import FitData, Recipe
from tacit.interventions.lora import Lora
from tacit.interventions.lora_files import StoredLora, load_lora
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting


class Distill(Recipe):
    name: ClassVar[str] = "distill"

    target: Target | None = None
    direction: File | None = None
    transfer: Flag = False
    alpha: Number = 1.0

    @cached_property
    def stored(self) -> StoredLora | None:
        return load_lora(self.direction) if self.direction else None

    def check(self, data: FitData) -> None:
        if not self.stored:
            raise TacitError("intervention=distill needs direction=FILE.")

    def fit(self, runtime: Runtime, data: FitData) -> Setting:
        assert self.stored
        if not self.transfer:
            runtime.identity.require_fitted_here(self.stored.stamp, self.direction)
        edit = Lora(self.stored.factors, self.alpha)
        edit.require_fits(runtime.layout)
        return Setting((edit,))
