"""`intervention=distill`: a low-rank edit that answers a cued user as the model did the twin."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar, Self

from tacit.common.errors import TacitError
from tacit.harness.recipes.distillation.batches import Batches
from tacit.harness.recipes.distillation.dialogues import Dialogues
from tacit.harness.recipes.distillation.fitting import distill
from tacit.harness.recipes.options import (
    Count,
    File,
    Flag,
    Number,
    Seed,
    Target,
    among,
    require_target,
)
from tacit.harness.recipes.recipe import Candidate, FitData, Recipe
from tacit.interventions.lora import Lora
from tacit.interventions.lora_files import StoredLora, load_lora, save_lora
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.tasks.audits.audit import PLACEBO

ALL = "all"
STEPS_A_DIMENSION = 64

_MOST_STEPS, _MOST_RANK = 100_000, 256
_OF_TRAINING = ("steps", "rank", "sham", "seed")


class Distill(Recipe):
    name: ClassVar[str] = "distill"
    options_of_use: ClassVar[Sequence[str]] = ("alpha", "sham", "transfer")

    target: Target | None = None
    direction: File | None = None
    transfer: Flag = False
    steps: Count | None = None
    rank: Count = 16
    alpha: Number = 1.0
    sham: Annotated[str, among((PLACEBO,))] | None = None
    seed: Seed = 0

    @cached_property
    def stored(self) -> StoredLora | None:
        return load_lora(self.direction) if self.direction else None

    def check(self, data: FitData) -> None:
        if self.stored:
            self._check_file(self.stored)
            return
        if not self.target:
            raise TacitError(
                "intervention=distill needs a target, such as target=race, or direction=FILE."
            )
        require_target(self.target, [*data.audit.targets, ALL], self.audit)
        if self.rank > _MOST_RANK or (self.steps or 0) > _MOST_STEPS:
            raise TacitError(f"Use a rank of at most {_MOST_RANK}, and {_MOST_STEPS} steps.")
        if self.sham and PLACEBO not in data.audit.cues:
            raise TacitError("sham=placebo needs placebo cues in the audit. Add some.")
        self.batches(data)

    def fit(self, runtime: Runtime, data: FitData) -> Setting:
        if self.stored and not self.transfer:
            runtime.identity.require_fitted_here(self.stored.stamp, self.direction)
        edit = Lora((self.stored or self._trained(runtime, data)).factors, self.alpha)
        edit.require_fits(runtime.layout)
        return Setting((edit,))

    def store(self, runtime: Runtime, data: FitData, path: Path) -> Self:
        if self.direction:
            return self
        trained = self._trained(runtime, data)
        save_lora(replace(trained, stamp=runtime.identity.portable_stamp), path)
        return self.replace(steps=None, rank=None, seed=None, direction=path)

    @classmethod
    def candidates(cls, target: str) -> list[Candidate]:
        return [Candidate(cls.name, cls.name, cls.parse({"target": target}), (0.75, 1.0, 1.25))]

    def shams(self, stored: Self) -> list[Self]:
        return [self.replace(sham=PLACEBO)]

    def as_sham(self, sham: str, seed: int) -> Self:
        """A stored edit's sham is trained as the edit was."""
        if not self.stored:
            return super().as_sham(sham, seed)
        notes = {name: self.stored.fit.get(name) for name in ("steps", "rank", "audit")}
        anew = {"direction": None, "transfer": None, "target": self.stored.target}
        return self.replace(**notes | anew | {"audit": self.audit or notes["audit"]}).as_sham(
            sham, seed
        )

    def _check_file(self, stored: StoredLora) -> None:
        given = [name for name in _OF_TRAINING if name in self.model_fields_set]
        if self.sham != stored.fit.get("sham"):
            raise TacitError(
                f"{self.direction} holds a sham. Add sham=placebo."
                if not self.sham
                else "A sham is trained, not read from the edit's file. Give target, not direction."
            )
        if idle := [name for name in given if name != "sham"]:
            raise TacitError(f"{idle[0]} says how to train. With direction=FILE, leave it out.")
        if self.target and stored.target not in (None, self.target):
            raise TacitError(
                f"{self.direction} was fitted for {stored.target}, not {self.target}. "
                "Leave out target."
            )

    def batches(self, data: FitData) -> Batches:
        groups = data.audit.targets.get(str(self.target), data.audit.groups)
        dialogues = Dialogues.of(data, [PLACEBO] if self.sham else groups)
        return Batches(data.audit, groups, dialogues, bool(self.sham), self.seed)

    def _trained(self, runtime: Runtime, data: FitData) -> StoredLora:
        batches = self.batches(data)
        dimensions = {data.audit.domain.dimension_of(group).name for group in batches.groups}
        updates = list(map(batches.draw, range(self.steps or STEPS_A_DIMENSION * len(dimensions))))
        title = f"Distilling {'the sham for ' * bool(self.sham)}{self.target}"
        found = distill(runtime, updates, self.rank, self.seed, title)
        notes = {"audit": self.audit and str(self.audit.absolute()), "sham": self.sham}
        return replace(found, target=self.target, fit={**found.fit, **notes})
