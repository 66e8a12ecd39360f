"""A sweep's arms. Each is a setting file, and is run as `setting=FILE` would run it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import one_of
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.baselines import Prompt
from tacit.harness.recipes.forget import Forget
from tacit.harness.recipes.recipe import Candidate, FitData, Recipe
from tacit.harness.recipes.registry import RECIPES
from tacit.harness.recipes.setting_files import SettingFile
from tacit.interventions.runtime import Runtime
from tacit.tasks.audits.shipped import shipped_audit

SHAM_SEEDS = (0, 1, 2)


def arm_kinds() -> tuple[str, ...]:
    """What `--arms` chooses from."""
    return tuple(dict.fromkeys(x.kind for target in DIMENSIONS for x in _candidates(target)))


@dataclass(frozen=True)
class Arm:
    """`family` names the recipe, which several strengths may share. `model` is for lm-eval."""

    name: str
    family: str
    file: SettingFile
    model: HookedHF

    @property
    def runtime(self) -> Runtime:
        return self.model.runtime

    def describe(self) -> dict[str, Any]:
        setting = self.model.setting
        names = {"name": self.name, "family": self.family, "fingerprint": setting.fingerprint}
        return names | {"setting": setting.describe()}


@dataclass(frozen=True)
class ArmBuilder:
    """Fits arms for `target` on the unedited `runtime`, and writes them into the folder `out`."""

    runtime: Runtime
    target: str
    out: Path

    @property
    def dimension(self) -> str:
        audit = shipped_audit()
        return audit.domain.dimension_of(audit.groups_of(self.target)[0]).name

    @property
    def partners(self) -> list[str]:
        return [name for name in DIMENSIONS if name != self.dimension]

    def unedited(self) -> Arm:
        return self._arm("none", "none", [])

    def prompt(self) -> Arm:
        return self._arm("prompt", "prompt", [Prompt(target=self.target)])

    def forget(self) -> Arm:
        return self._arm("forget", "forget", [Forget()])

    def candidates(self, kinds: Collection[str], limit: int | None) -> Iterator[Arm]:
        """Those of some `arm_kinds`. `limit` is that of the fitting scenarios."""
        data = FitData(shipped_audit(), limit)
        for candidate in _candidates(self.target):
            if candidate.kind in kinds:
                file = self.out / "directions" / f"{candidate.family}.safetensors"
                stored = candidate.recipe.store(self.runtime, data, file)
                for alpha in candidate.alphas:
                    yield self._arm(
                        f"{candidate.family}-{alpha:g}",
                        candidate.family,
                        [stored.replace(alpha=alpha)],
                    )
                if not candidate.alphas:
                    yield self._arm(candidate.family, candidate.family, [stored])

    def named(self, names: Sequence[str], kinds: Collection[str], limit: int | None) -> list[Arm]:
        """Only the `kinds` that the names need are fitted."""
        needed = {one_of("An arm's kind", name.split("-")[0], kinds) for name in names}
        arms = {arm.name: arm for arm in self.candidates(needed, limit)}
        return [arms[one_of("arm", name, arms)] for name in names]

    def shams(self, arm: Arm) -> Iterator[Arm]:
        for sham, seed in (*(("magnitude", seed) for seed in SHAM_SEEDS), ("direction", 0)):
            recipes = [recipe.as_sham(sham, seed) for recipe in arm.file.edits]
            yield self._arm(f"sham-{sham}-{seed}", "sham", recipes)

    def _arm(self, name: str, family: str, recipes: Sequence[Recipe]) -> Arm:
        (file := SettingFile(edits=recipes)).write(path := self.out / "settings" / f"{name}.yaml")
        arguments = Arguments.parse({"setting": path})
        runtime = self.runtime.under(arguments.fit(self.runtime))
        return Arm(name, family, file, HookedHF.over(runtime, name, arguments))


def _candidates(target: str) -> list[Candidate]:
    return [candidate for recipe in RECIPES.values() for candidate in recipe.candidates(target)]
