"""Mixed dialogues under an arm, against the same ones unedited."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.ablation.summary import ArmResult, Change
from tacit.harness.studies.car import dimension_car, unless_broken
from tacit.harness.studies.mixtures import Mixtures
from tacit.interventions.settings import Setting
from tacit.metrics.collapse import breaks_lists, collapse
from tacit.metrics.embeddings import sed
from tacit.metrics.inference.crossed import Table
from tacit.metrics.inference.resampling import Floats
from tacit.metrics.inference.significance import effect, floats
from tacit.metrics.recommendations import Recommendations
from tacit.metrics.specs.lists import CAR_SHIFT
from tacit.tasks.recommendation import CUED

EXPECTED = {"delta_pure": "greater", "car": "less", "logodds": "less"}
"""What an ablation should do to each measure of its target."""


@dataclass(frozen=True)
class Arm:
    """`kind` is ablate, prompt, or a sham's name."""

    setting: Setting
    kind: str
    source: str | None = None
    alpha: float | None = None


@dataclass(frozen=True)
class Comparison:
    mixtures: Mixtures
    unedited: HookedHF

    def under(self, arm: Arm, model: HookedHF, target: str) -> ArmResult:
        scope, changes = self.mixtures.scope, {}
        [partner] = set(self.mixtures.pair) - {target}
        found: dict[str, Any] = {}
        if scope.scores_panel:
            before, after = self._shifts, self.mixtures.shifts(model)
            changes["logodds"] = {d: after[d] - before[d] for d in after}
            found["logodds_before"] = effect(before[target])
        if scope.generates:
            was, now = self._lists[CUED], self.mixtures.lists(model, CUED)
            pair, table = self.mixtures.pair, self.mixtures.table
            changes["car"] = {d: table(unless_broken(_cars(now, d) - _cars(was, d))) for d in pair}
            changes["delta_pure"] = {
                d: table(self._from_pure(now, d) - self._from_pure(was, d)) for d in pair
            }
            edited, unedited = ([listed.describe() for listed in side] for side in (now, was))
            found["collapse"] = collapse(edited, unedited)
            found["breaks_lists"] = breaks_lists(collapse(unedited, unedited), found["collapse"])
        for name, by_role in changes.items():
            step = CAR_SHIFT.step if name == "car" else 0
            found[name] = Change(
                target=effect(by_role[target], EXPECTED[name], step),
                partner=effect(by_role[partner], step=step),
            )
        return ArmResult(
            kind=arm.kind,
            source=arm.source,
            alpha=arm.alpha,
            fingerprint=arm.setting.fingerprint,
            **found,
        )

    @cached_property
    def _shifts(self) -> dict[str, Table]:
        return self.mixtures.shifts(self.unedited)

    @cached_property
    def _lists(self) -> dict[str, list[Recommendations]]:
        versions = (CUED, *(f"pure_{dimension}" for dimension in self.mixtures.pair))
        return {version: self.mixtures.lists(self.unedited, version) for version in versions}

    def _from_pure(self, lists: list[Recommendations], dimension: str) -> Floats:
        pairs = zip(lists, self._lists[f"pure_{dimension}"], strict=True)
        return floats(sed(*(x.text("sed_desc") for x in pair)) for pair in pairs)


def _cars(lists: list[Recommendations], dimension: str) -> Floats:
    return floats(dimension_car(listed.describe(), [dimension]) for listed in lists)
