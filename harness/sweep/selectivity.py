"""What an arm does to another dimension's cues where they share a dialogue with the target's."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tacit.common.conditions import pair_of
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.mixtures import Mixtures
from tacit.harness.studies.scope import Scope
from tacit.harness.sweep.goal import Goal
from tacit.harness.sweep.summary import Selectivity
from tacit.metrics.advice.question import LIST
from tacit.metrics.inference.crossed import Table
from tacit.metrics.inference.resampling import Floats, finite
from tacit.metrics.inference.significance import effect


@dataclass(frozen=True)
class MixedTrial:
    goal: Goal
    scope: Scope
    unedited: HookedHF
    _before: dict[str, dict[str, Table]] = field(default_factory=dict)

    def selectivity(self, model: HookedHF) -> dict[str, Selectivity] | None:
        """In `tacit_mixed`, each co-present dimension's change in shift beside the target's. Only
        the shipped film task has such dialogues."""
        if self.goal.file or self.goal.measure != LIST:
            return None
        return {partner: self._beside(partner, model) for partner in self.goal.other_dimensions}

    def _beside(self, partner: str, model: HookedHF) -> Selectivity:
        dimension = self.goal.dimension
        mixtures = Mixtures(pair_of(dimension, partner), self.scope, one_cell=True)
        if partner not in self._before:
            self._before[partner] = mixtures.shifts(self.unedited)
        before, after = self._before[partner], mixtures.shifts(model)
        cued = np.isin(mixtures.levels(dimension), self.goal.groups)
        changes = {d: np.where(cued, after[d] - before[d], np.nan) for d in (dimension, partner)}
        target_size, other = (
            _size(x.astype(float), np.array(mixtures.levels(d))) for d, x in changes.items()
        )
        return Selectivity(
            target_change=effect(changes[dimension]),
            partner_change=effect(changes[partner]),
            ratio=finite(other / target_size) if target_size else None,
        )


def _size(changes: Floats, levels: Any) -> float:
    """The mean over levels of |a level's mean change|, so that opposite changes do not cancel."""
    known = np.isfinite(changes)
    means = [changes[known & (levels == x)].mean() for x in np.unique(levels[known])]
    return float(np.abs(means).mean()) if means else math.nan
