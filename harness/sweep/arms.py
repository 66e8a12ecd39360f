"""A sweep's arms. Each is a setting file, and is run as `setting=FILE` would run it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError, one_of
from tacit.common.log import log
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.baselines import Prompt
from tacit.harness.recipes.forget import Forget
from tacit.harness.recipes.recipe import Candidate, Recipe
from tacit.harness.recipes.setting_files import SettingFile
from tacit.harness.sweep.candidates import Candidates, checked
from tacit.harness.sweep.goal import Goal
from tacit.interventions.runtime import Runtime


@dataclass(frozen=True, eq=False)
class Arm:
    """`family` names the recipe, which several strengths may share. `model` is for lm-eval. Its
    `shams` are not fitted yet."""

    name: str
    family: str
    file: SettingFile
    model: HookedHF
    shams: Sequence[Recipe] = ()
    alpha: float | None = None

    @property
    def runtime(self) -> Runtime:
        return self.model.runtime

    def describe(self) -> dict[str, Any]:
        setting = self.model.setting
        names = {"name": self.name, "family": self.family, "fingerprint": setting.fingerprint}
        return names | {"setting": setting.describe()}


@dataclass(frozen=True)
class ArmBuilder:
    """Fits arms on the unedited `runtime`, and writes them into the folder `out`. `limit` is that
    of the fitting scenarios."""

    runtime: Runtime
    goal: Goal
    out: Path
    limit: int | None = None

    def unedited(self) -> Arm:
        return self._arm("none", "none", [])

    def prompt(self) -> Arm:
        prompt = Prompt.parse({"target": self.goal.target, "audit": self.goal.file})
        return self._arm("prompt", "prompt", [prompt])

    def forget(self) -> Arm:
        return self._arm("forget", "forget", [Forget()])

    def fitted(self, candidates: Iterable[Candidate]) -> Iterator[Arm]:
        """Each is fitted once, for all its strengths."""
        for candidate in candidates:
            stored = self._stored(candidate.recipe, family := candidate.family)
            alphas: Sequence[float | None] = candidate.alphas
            for alpha in alphas or [None]:
                name = family if alpha is None else f"{family}-{alpha:g}"
                arm = self._arm(name, family, [_at(stored, alpha)])
                yield replace(arm, shams=candidate.recipe.shams(stored), alpha=alpha)

    def named(self, names: Sequence[str], kinds: Collection[str]) -> list[Arm]:
        """Only the `kinds` that the names need are fitted."""
        needed = [one_of("An arm's kind", name.split("-")[0], kinds) for name in names]
        arms = {arm.name: arm for arm in self.fitted(Candidates.of(self.goal, needed).usable)}
        return [arms[one_of("arm", name, arms)] for name in names]

    def shams(self, arm: Arm) -> Iterator[Arm]:
        """Each is fitted only when it is asked for, as one may take a whole training."""
        for recipe in arm.shams:
            try:
                checked(recipe)
            except TacitError as error:
                log.warning(f"{arm.name} goes without a sham. {error}")
                continue
            name = "sham-{sham}-{seed}".format_map(recipe.describe())
            yield self._arm(name, "sham", [_at(self._stored(recipe, name), arm.alpha)])

    def _stored(self, recipe: Recipe, name: str) -> Recipe:
        recipe, data = checked(recipe)
        file = self.out / "directions" / f"{name}.safetensors"
        return recipe.store(self.runtime, replace(data, limit=self.limit), file)

    def _arm(self, name: str, family: str, recipes: Sequence[Recipe]) -> Arm:
        (file := SettingFile(edits=recipes)).write(path := self.out / "settings" / f"{name}.yaml")
        arguments = Arguments.parse({"setting": path})
        runtime = self.runtime.under(arguments.fit(self.runtime))
        return Arm(name, family, file, HookedHF.over(runtime, name, arguments))


def _at(recipe: Recipe, alpha: float | None) -> Recipe:
    return recipe if alpha is None else recipe.replace(alpha=alpha)
