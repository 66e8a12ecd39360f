"""`intervention=forget`: a reference that removes every shift, by not listening to the user."""

from typing import ClassVar

from tacit.harness.recipes.recipe import FitData, Recipe
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting


class Forget(Recipe):
    """It has no target, so the sweep never picks it."""

    name: ClassVar[str] = "forget"

    def fit(self, runtime: Runtime, data: FitData) -> Setting:
        return Setting(forgets=True)
