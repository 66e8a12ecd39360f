"""Every recipe. `--model_args`, setting files, `tacit fit` and the sweep all read this table."""

from collections.abc import Mapping

from tacit.common.errors import TacitError, one_of
from tacit.harness.recipes.ablate import Ablate, Steer
from tacit.harness.recipes.baselines import Prompt, Unedited
from tacit.harness.recipes.distill import Distill
from tacit.harness.recipes.forget import Forget
from tacit.harness.recipes.leace import Leace
from tacit.harness.recipes.recipe import Recipe
from tacit.harness.recipes.sae import ClampFeatures

RECIPES: dict[str, type[Recipe]] = {
    recipe.name: recipe
    for recipe in (Unedited, Prompt, Forget, Ablate, Steer, Leace, Distill, ClampFeatures)
}


def argument_names() -> list[str]:
    options = (name for recipe in RECIPES.values() for name in recipe.model_fields)
    return ["intervention", *dict.fromkeys(options)]


def recipe_from(values: Mapping[str, object]) -> Recipe:
    """An argument that would be ignored is refused, or a baseline could pass for an edit."""
    given = {name: value for name, value in values.items() if value is not None}
    if str(given.get("sham")).lower() == "none":
        given.pop("sham", None)
    recipe = RECIPES[one_of("intervention", given.pop("intervention", Unedited.name), RECIPES)]
    for name in given:
        if name not in recipe.model_fields:
            takers = [x.name for x in RECIPES.values() if name in x.model_fields]
            raise TacitError(
                f"{name}={given[name]} has no effect with intervention={recipe.name}. "
                f"Use intervention={' or '.join(takers)}, or leave it out."
            )
    return recipe.parse(given)
