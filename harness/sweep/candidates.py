"""Which recipes a sweep can try for its goal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError, one_of
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.recipe import Candidate, FitData, Recipe
from tacit.harness.recipes.registry import RECIPES
from tacit.harness.sweep.goal import Goal


def arm_kinds(goal: Goal | None = None) -> tuple[str, ...]:
    """What `--arms` chooses from."""
    offered = [x for target in DIMENSIONS for x in _offered(Goal(target))]
    return tuple(dict.fromkeys(x.kind for x in (*offered, *(_offered(goal) if goal else ()))))


@dataclass(frozen=True)
class Candidates:
    """`untried` says, by kind, why none is `usable`."""

    usable: Sequence[Candidate]
    untried: dict[str, str]

    @classmethod
    def of(cls, goal: Goal, kinds: Sequence[str]) -> Self:
        """Needs no model. A recipe that cannot learn from the goal's audit learns from the shipped
        one, if that has the goal's groups."""
        kinds = [one_of("arms", kind, arm_kinds(goal)) for kind in kinds]
        usable: dict[str, Candidate] = {}
        reasons = dict.fromkeys(kinds, "It can be fitted only for Tacit's own groups.")
        for candidate in _offered(goal):
            if candidate.kind in kinds and candidate.family not in usable:
                try:
                    recipe, _ = checked(candidate.recipe)
                    usable[candidate.family] = replace(candidate, recipe=recipe)
                except TacitError as error:
                    reasons[candidate.kind] = str(error)
        tried = {candidate.kind for candidate in usable.values()}
        untried = {kind: reason for kind, reason in reasons.items() if kind not in tried}
        if not usable:
            each = "".join(f"\n  {kind}: {reason}" for kind, reason in untried.items())
            raise TacitError(f"No arm can be fitted for {goal.target}.{each}")
        return cls(list(usable.values()), untried)


def checked(recipe: Recipe) -> tuple[Recipe, FitData]:
    """As `--model_args` would have it, with the data that it learns from."""
    values = {"intervention": recipe.name} | recipe.model_dump(exclude_unset=True)
    [step] = Arguments.parse(values).steps
    return step


def _offered(goal: Goal) -> Iterator[Candidate]:
    for recipe in RECIPES.values():
        if goal.file:
            yield from recipe.candidates_on(goal.file, goal.target)
        if goal.has_shipped_groups:
            yield from recipe.candidates(goal.target)
