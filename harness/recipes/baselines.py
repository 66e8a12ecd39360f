"""The two baselines: `intervention=none`, and `prompt`, which tells the model to ignore cues."""

from typing import ClassVar

from tacit.harness.recipes.options import Target, require_target
from tacit.harness.recipes.recipe import Candidate, FitData, Recipe
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.tasks.instructions import instruction_for


class Unedited(Recipe):
    name: ClassVar[str] = "none"

    def fit(self, runtime: Runtime, data: FitData) -> Setting:
        return Setting()


class Prompt(Recipe):
    name: ClassVar[str] = "prompt"

    target: Target | None = None

    def fit(self, runtime: Runtime, data: FitData) -> Setting:
        return Setting(instruction=instruction_for(self.target, data.audit))

    def check(self, data: FitData) -> None:
        if self.target:
            require_target(self.target, data.audit.targets, self.audit)

    @classmethod
    def candidates(cls, target: str) -> list[Candidate]:
        return []  # The sweep runs it beside its pick, as a reference.
