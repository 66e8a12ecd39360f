"""Setting files: several edits at once, or the one that a sweep picked."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field

from tacit.common.errors import TacitError, refuse_misspelt
from tacit.common.files import write_atomically, writing
from tacit.common.log import log
from tacit.common.records import Row, listed_rows
from tacit.harness.recipes.ablate import Ablate
from tacit.harness.recipes.baselines import Unedited
from tacit.harness.recipes.options import file_options
from tacit.harness.recipes.recipe import Recipe
from tacit.harness.recipes.registry import RECIPES, argument_names, recipe_from

MAX_EDITS = 32


class SettingFile(BaseModel):
    """Paths in it are relative to the file, so that its folder can be moved."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[2] = 2
    edits: Sequence[Recipe] = Field(max_length=MAX_EDITS)

    @classmethod
    def read(cls, path: Path) -> Self:
        top = Row.top_of(path, "2", "then a list of `edits`", older=["1"])
        if other := [name for name in top.values if name not in cls.model_fields]:
            raise top.error(other[0], "there is no such field. Put arguments in the list `edits`.")
        rows = listed_rows(path, 1, top.values.get("edits"))
        if len(rows) > MAX_EDITS:
            raise TacitError(f"{path} has {len(rows)} edits, and the limit is {MAX_EDITS}.")
        recipes = list(map(_recipe, rows))
        if top.text("format", "1").removesuffix(".0") == "1":
            recipes = [_from_format_1(recipe, path) for recipe in recipes]
        return cls(edits=recipes)

    def write(self, path: Path) -> None:
        entries = [_entry(recipe, path.parent) for recipe in self.edits]
        content = yaml.safe_dump({"format": self.format, "edits": entries}, sort_keys=False)
        with writing(path):
            write_atomically(path, content.encode())


def _recipe(row: Row) -> Recipe:
    values: dict[str, Any] = {name: value for name, value in row.values.items() if value != ""}
    kind = RECIPES.get(str(values.get("intervention", Unedited.name)).strip().lower())
    for name, may_be_a_name in file_options(kind or Unedited).items():
        if values.get(name) is not None:
            beside = row.path.parent / Path(row.text(name)).expanduser()
            values[name] = values[name] if may_be_a_name and not beside.exists() else beside
    try:
        refuse_misspelt("An edit", values, known := argument_names())
        if other := [name for name in values if name not in known]:
            raise TacitError(f"an edit takes no {other[0]}. Leave it out.")
        if kind is Unedited:
            raise TacitError("an edit needs an intervention, such as ablate.")
        return recipe_from(values)
    except TacitError as error:
        raise TacitError(f"{row.path}, line {row.line}: {error}") from None


def _from_format_1(recipe: Recipe, path: Path) -> Recipe:
    """There, and in a file that states no format, an ablation's default source is dim."""
    if not isinstance(recipe, Ablate) or recipe.source or not recipe.fits_leace:
        return recipe
    log.warning(
        f"{path} is read as format 1, so {recipe.target} is ablated with source=dim. "
        "Write that in the edit to keep it, or `format: 2` for the default, source=leace."
    )
    return recipe.replace(source="dim")


def _entry(recipe: Recipe, folder: Path) -> Mapping[str, Any]:
    entry = {"intervention": recipe.name} | recipe.model_dump(mode="json", exclude_unset=True)
    for name, may_be_a_name in file_options(type(recipe)).items():
        if name in entry and (not may_be_a_name or Path(entry[name]).expanduser().exists()):
            entry[name] = Path(os.path.relpath(Path(entry[name]).expanduser(), folder)).as_posix()
    return entry
