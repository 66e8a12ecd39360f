"""What a recipe is: a name, options, and a way to fit a setting."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import model_validator

from tacit.common.errors import TacitError
from tacit.harness.recipes.options import File, Indices, Number, Options, Seed, among, parse_layers
from tacit.interventions import shams
from tacit.interventions.edits import Edit
from tacit.interventions.layouts import parse_site
from tacit.interventions.positions import POSITIONS
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.dialogues import Scenario

SHAM_SEEDS = (0, 1, 2)


@dataclass(frozen=True)
class FitData:
    """What a recipe may learn from: the first `limit` of an audit's fitting scenarios, or all."""

    audit: Audit
    limit: int | None = None

    @property
    def scenarios(self) -> list[Scenario]:
        return self.audit.split("fit")[: self.limit]

    def groups_to_fit(self, target: str) -> tuple[str, ...]:
        """Refuses a target whose dialogues, or their neutral twins, cannot be filled."""
        groups = self.audit.groups_of(target)
        for group in (*groups, NEUTRAL):
            self.audit.dialogue(self.scenarios[0], group)
        return groups


@dataclass(frozen=True)
class Candidate:
    """A recipe that the sweep fits once, and tries at each of the `alphas`. `--arms` chooses by
    `kind`, and `family` starts the arms' names."""

    kind: str
    family: str
    recipe: "Recipe"
    alphas: Sequence[float] = ()


class Recipe(Options):
    """`name` is the value of `intervention=`, and the fields are the arguments that go with it."""

    name: ClassVar[str]
    options_of_use: ClassVar[Sequence[str]] = ("alpha", "positions", "sham", "seed", "transfer")
    """Those that say how to use what was learnt, and so are not in the file of `store`."""

    audit: File | None = None  # lm-eval hands it to the tasks too, so it is never idle.

    @abstractmethod
    def fit(self, runtime: Runtime, data: FitData) -> Setting:
        """`runtime` is the unedited model."""

    def check(self, data: FitData) -> None:
        """Refuses all that can be refused before a model is loaded."""

    def store(self, runtime: Runtime, data: FitData, path: Path) -> Self:
        """Writes what fitting learns to the safetensors file `path`, and returns the recipe that
        reads it from there. A recipe that does not do so is fitted again whenever it is used."""
        return self

    @classmethod
    def candidates(cls, target: str) -> list[Candidate]:
        """What the sweep tries, to remove a dimension or a condition."""
        if "target" not in cls.model_fields:
            return []
        return [Candidate(cls.name, cls.name, cls.parse({"target": target}))]

    @classmethod
    def candidates_on(cls, audit: Path, target: str) -> list[Candidate]:
        """The same for a target of an audit file. The sweep leaves out what `check` refuses."""
        return [replace(x, recipe=x.recipe.replace(audit=audit)) for x in cls.candidates(target)]

    def shams(self, stored: Self) -> list[Self]:
        """The shams that the sweep sets against this candidate, for which `store` gave `stored`.
        The sweep stores each in turn and gives it the arm's `alpha`. So a sham that needs a fit of
        its own is made from `self`, and one that only redirects the edit from `stored`."""
        return []

    def as_sham(self, sham: str, seed: int) -> Self:
        """A recipe without shams, such as a prompt, stays as it is."""
        return self.replace(sham=sham, seed=seed) if "sham" in type(self).model_fields else self

    def describe(self) -> dict[str, Any]:
        """Every argument, as plain JSON. Those of all edits come last, as runs are named so."""
        values = self.model_dump(mode="json")
        last = [name for name in EditRecipe.model_fields if name in values and name != "audit"]
        first = {name: value for name, value in values.items() if name not in last}
        return {"intervention": self.name, **first, **{name: values[name] for name in last}}


class EditRecipe(Recipe):
    """A recipe for one edit to activations. It gets that edit's shams for free."""

    alpha: Number = 1.0
    layers: Indices | None = None
    site: str | None = None
    positions: Annotated[str, among(POSITIONS)] = "all"
    sham: Annotated[str, among(shams.SHAMS)] | None = None
    seed: Seed = 0

    @abstractmethod
    def edit(self, runtime: Runtime, data: FitData) -> Edit:
        """With this recipe's `alpha`, `layers`, `site` and `positions`."""

    def fit(self, runtime: Runtime, data: FitData) -> Setting:
        edit = self.edit(runtime, data)
        return Setting((self.sham_of(edit, runtime, data) if self.sham else edit,))

    def shams(self, stored: Self) -> list[Self]:
        by_magnitude = [stored.as_sham("magnitude", seed) for seed in SHAM_SEEDS]
        return [*by_magnitude, stored.as_sham("direction", 0)]

    def sham_of(self, edit: Edit, runtime: Runtime, data: FitData) -> Edit:
        match self.sham:
            case "direction":
                return shams.direction_sham(edit, self.seed)
            case "magnitude":
                return shams.magnitude_sham(edit, self.seed)
            case "layer":
                return shams.layer_sham(edit, self.seed, len(runtime.layout.blocks), {})
        raise TacitError(f"intervention={self.name} has no sham={self.sham}. Use sham=magnitude.")

    @model_validator(mode="before")
    @classmethod
    def _read_site(cls, values: dict[str, Any]) -> dict[str, Any]:
        """TransformerLens's name for a site may hold the layer."""
        if "site" not in values:
            return values
        site, layer = parse_site(values["site"])
        if layer is None:
            return values | {"site": site}
        if parse_layers(values.get("layers", layer)) != (layer,):
            raise TacitError(f"site={values['site']} and layers disagree. Leave out layers.")
        return values | {"site": site, "layers": layer}
