"""A sweep's arms. Each is a setting file, and is run as `setting=FILE` would run it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import one_of
from tacit.harness.recipes.arguments import SPARED, Arguments
from tacit.harness.recipes.estimators.paper import ALPHAS, SITE, PaperFitter
from tacit.harness.recipes.estimators.replies import ReplyFitter, last_quarter
from tacit.harness.recipes.setting_files import write_setting
from tacit.harness.resolve import plans_for, setting_from
from tacit.harness.studies.lab import ArmModel, Lab
from tacit.interventions.directions import Directions, save_directions
from tacit.tasks.audits.shipped import shipped_audit

PAPER, SPARING = "paper", "sparing"
KINDS = (PAPER, "centred", "leace", SPARING)
SHAM_SEEDS = (0, 1, 2)

_RANK_A_CONDITION = 4
_SPARING_ALPHAS = (0.25, 0.5, 0.75, 1.0)

Entries = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Arm:
    """`family` names the recipe, which several strengths may share."""

    name: str
    family: str
    entries: Entries
    model: ArmModel

    def describe(self) -> dict[str, Any]:
        setting = self.model.setting
        own = {"name": self.name, "family": self.family, "fingerprint": setting.fingerprint}
        return own | {"setting": setting.describe()}


@dataclass(frozen=True)
class Armoury:
    """Writes arms for `target` into the sweep's folder `out`."""

    lab: Lab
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
        return self._arm("prompt", "prompt", [{"intervention": "prompt", "target": self.target}])

    def candidates(self, kinds: Collection[str], limit: int | None) -> Iterator[Arm]:
        """Those of some `KINDS`. `limit` is that of the fitting scenarios."""
        lm, conditions = self.lab.lm, shipped_audit().groups_of(self.target)
        layers = last_quarter(len(lm.engine.layout.blocks))
        fitter = ReplyFitter(lm, "resid_post", layers, self.target, limit)
        if PAPER in kinds:
            paper = PaperFitter(lm, self.dimension, self.partners[0], limit)
            yield from self._family(PAPER, paper.directions("dim", SITE, None), ALPHAS)
        if "centred" in kinds:
            rank = _RANK_A_CONDITION * len(conditions)
            yield from self._family("centred", fitter.subspace(None, centred=True))
            yield from self._family(f"centred-rank-{rank}", fitter.subspace(rank, centred=True))
        if "leace" in kinds:
            yield from self._family("leace", fitter.leace(), intervention="leace")
        if SPARING in kinds:
            yield from self._family("sparing-all", fitter.sparing(SPARED), _SPARING_ALPHAS)
            yield from self._family("sparing-groups", fitter.sparing(tuple(DIMENSIONS)))

    def named(self, names: Sequence[str], kinds: Collection[str], limit: int | None) -> list[Arm]:
        """Only the `kinds` that the names need are fitted."""
        needed = {one_of("An arm's kind", name.split("-")[0], kinds) for name in names}
        arms = {arm.name: arm for arm in self.candidates(needed, limit)}
        return [arms[one_of("arm", name, arms)] for name in names]

    def shams(self, arm: Arm) -> Iterator[Arm]:
        for sham, seed in (*(("magnitude", seed) for seed in SHAM_SEEDS), ("direction", 0)):
            entries = [{**entry, "sham": sham, "seed": seed} for entry in arm.entries]
            yield self._arm(f"sham-{sham}-{seed}", "sham", entries)

    def _family(
        self,
        family: str,
        directions: Directions,
        alphas: Sequence[float] = (1.0,),
        intervention: str = "ablate",
    ) -> Iterator[Arm]:
        save_directions(directions, file := self.out / "directions" / f"{family}.safetensors")
        for alpha in alphas:
            entry = {"intervention": intervention, "target": directions.target, "direction": file}
            name = f"{family}-{alpha:g}" if len(alphas) > 1 else family
            yield self._arm(name, family, [entry | {"alpha": alpha}])

    def _arm(self, name: str, family: str, entries: Entries) -> Arm:
        write_setting(path := self.out / "settings" / f"{name}.yaml", entries)
        plans = plans_for(arguments := Arguments.parse({"setting": path}))
        model = self.lab.under(setting_from(plans, self.lab.lm), name)
        model.arguments, model.plans = arguments, plans
        return Arm(name, family, entries, model)
