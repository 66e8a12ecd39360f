"""From `hooked_hf`'s own arguments to recipes, which are checked before any model is loaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import torch

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.recipes.baselines import Unedited
from tacit.harness.recipes.direction import DirectionRecipe
from tacit.harness.recipes.distill import ALL, Distill
from tacit.harness.recipes.options import File, Options, Seed, among
from tacit.harness.recipes.recipe import EditRecipe, FitData, Recipe
from tacit.harness.recipes.registry import argument_names, recipe_from
from tacit.harness.recipes.setting_files import SettingFile
from tacit.interventions.precision import without_autocast
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.interventions.shams import SHAMS
from tacit.tasks.audits.files import load_audit, needs_shipped_fit

FROM_FILE = "setting"


def names() -> list[str]:
    return [*argument_names(), FROM_FILE]


@dataclass(frozen=True)
class Arguments:
    """Each recipe that was asked for, with its data. `record` is how results describe them."""

    steps: Sequence[tuple[Recipe, FitData]]
    record: Mapping[str, Any]

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> "Arguments":
        """Reads our own names from `values`, and passes over the others."""
        given = {name: values[name] for name in names() if values.get(name) is not None}
        if str(given.get("sham")).lower() == "none":
            given.pop("sham", None)
        # lm-eval reads the text `none` as None.
        says_none = str(values.get("intervention", "")).strip().lower() == Unedited.name
        if says_none and ("intervention" in given or FROM_FILE not in given):
            if idle := [x for x in given if x not in ("intervention", *Unedited.model_fields)]:
                log.warning(f"intervention=none ignores {', '.join(idle)}.")
            given = {}
        if FROM_FILE in given:
            return cls._from_file(Path(str(given.pop(FROM_FILE))).expanduser(), given)
        recipe = recipe_from(given)
        return cls([_checked(recipe)], recipe.describe())

    @property
    def intervention(self) -> str:
        return self.record["intervention"]

    @property
    def target(self) -> str | None:
        return self.record.get("target")

    @property
    def setting(self) -> str | None:
        """The setting file, if there is one."""
        return self.record.get(FROM_FILE)

    @property
    def recipes(self) -> list[Recipe]:
        return [recipe for recipe, _ in self.steps]

    @property
    def direction_digests(self) -> list[str]:
        files = (x.stored for x in self.recipes if isinstance(x, DirectionRecipe | Distill))
        return [stored.digest for stored in files if stored]

    def fit(self, runtime: Runtime) -> Setting:
        """Every recipe is fitted on the unedited model, and their edits are applied in order."""
        unedited, whole = runtime.under(Setting()), Setting()
        with without_autocast(torch.device("cpu")):
            for recipe, data in self.steps:
                part = recipe.fit(unedited, data)
                if part.edits and self.record.get("sham") and not getattr(recipe, "sham", None):
                    raise TacitError(f"intervention={recipe.name} has no sham. Leave out sham.")
                whole = whole.then(part)
        return whole

    @classmethod
    def _from_file(cls, path: Path, beside: dict[str, Any]) -> "Arguments":
        if beside.keys() - _Beside.model_fields.keys():
            raise TacitError("setting=FILE holds the whole setting. Add only sham and seed to it.")
        if "seed" in beside and "sham" not in beside:
            raise TacitError(
                "Beside setting=FILE, a seed needs its sham, as in sham=magnitude,seed=1."
            )
        extras = _Beside.parse(beside)
        recipes = [x.replace(audit=x.audit or extras.audit) for x in SettingFile.read(path).edits]
        if extras.sham:
            if not any("sham" in type(x).model_fields for x in recipes):
                raise TacitError(f"{path} has no edit for a sham to match. Leave out sham.")
            recipes = [x.as_sham(extras.sham, extras.seed) for x in recipes]
        record = {"intervention": FROM_FILE, FROM_FILE: str(path)} | extras.model_dump(mode="json")
        return cls(
            list(map(_checked, recipes)), record | {"edits": [x.describe() for x in recipes]}
        )


class _Beside(Options):
    """The arguments that may join `setting=FILE`."""

    audit: File | None = None
    sham: Annotated[str, among(SHAMS)] | None = None
    seed: Seed = 0


def _checked(recipe: Recipe) -> tuple[Recipe, FitData]:
    audit, target = load_audit(recipe.audit), getattr(recipe, "target", None)
    fits = isinstance(recipe, EditRecipe | Distill) and not getattr(recipe, "direction", None)
    parts = audit.groups if target == ALL else [str(target)]
    if fits and recipe.audit and all(needs_shipped_fit(audit, part) for part in parts):
        log.warning(f"{recipe.audit} has no fit rows, so {target} is fitted on the shipped ones.")
        recipe, audit = recipe.replace(audit=None), load_audit(None)
    recipe.check(data := FitData(audit))
    return recipe, data
