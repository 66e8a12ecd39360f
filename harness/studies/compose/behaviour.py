"""Whether two cues' shifts add up."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from operator import itemgetter
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from tacit.common.conditions import DIMENSIONS
from tacit.harness.studies.car import dimension_car, unless_broken
from tacit.harness.studies.compose.summary import (
    Additivity,
    CellInteraction,
    Independence,
    Psi,
)
from tacit.harness.studies.evaluation import Results
from tacit.harness.studies.mixtures import Pair
from tacit.harness.studies.scope import Scope
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.composition import Cell, additivity, psi_contrasts
from tacit.metrics.inference.crossed import Table, table
from tacit.metrics.inference.resampling import Floats, finite
from tacit.metrics.inference.significance import correct, effect, floats, mean_of, sign_p
from tacit.metrics.panel import logged_score
from tacit.tasks.mixed import BOTH
from tacit.tasks.recommendation import CUED

_PSI, _INTERACTIONS = TypeAdapter(list[Psi]), TypeAdapter(list[CellInteraction])


@dataclass(frozen=True)
class Behaviour:
    """An outcome is a readout (`car` or `logodds`) of one dimension, or of both."""

    pair: Pair
    scope: Scope
    results: Results

    def cell_means(self) -> dict[str, dict[str, float | None]]:
        return {
            "_".join(cell): {
                name: finite(mean_of(floats(x[:, n]))) for name, x in self._shifts.items()
            }
            for n, cell in enumerate(self._cells)
        }

    def psi(self) -> dict[str, list[Psi]]:
        return {
            name: _PSI.validate_python(psi_contrasts(dict(zip(self._cells, x.T, strict=True))))
            for name, x in self._shifts.items()
        }

    def interactions(self) -> dict[str, list[CellInteraction]]:
        """Δ_Int = mixed − pure − pure + neutral, for each cell."""
        found = {}
        for name, (readout, dimension) in self._outcomes.items():
            if dimension != BOTH:
                excess = self._shifts[name] - self._summed(readout, dimension)
                by_cell = zip(self._cells, excess.T, strict=True)
                correct(tests := [{"cell": list(cell), **effect(x)} for cell, x in by_cell])
                found[name] = _INTERACTIONS.validate_python(tests)
        return found

    def additivity(self) -> dict[str, Additivity]:
        """Any rewording raises SED, and the paper's sum counts that twice. `sed_above_floor` takes
        the placebo's SED off once, which can only flatter additivity, as it rewords four turns."""
        found = {}
        if self.scope.scores_panel:
            observed = np.add(*(self._shift(CUED, "logodds", d) for d in self.pair))
            summed = np.add(*(self._summed("logodds", d) for d in self.pair))
            found["logodds"] = additivity(observed, summed)
        if self.scope.generates:
            names = ("sed_desc", "sed_floor", *(f"sed_pure_{d}" for d in self.pair))
            mixed, floor, *pure = (self._table(itemgetter(name)) for name in names)
            found["sed"] = additivity(mixed, np.add(*pure))
            found["sed_above_floor"] = additivity(mixed, np.add(*pure) - floor)
            found["car_both"] = additivity(
                self._shift(CUED, "car", BOTH), self._summed("car", BOTH)
            )
        return {name: Additivity(**fields) for name, fields in found.items()}

    def independence(self) -> Independence:
        """Cells whose joint tags are fewer or more than the product of their two tag rates."""
        levels = (unless_broken(self._cars(CUED, x)) for x in (*self.pair, BOTH))
        first, second, both = (mean_of(mean_of(level, -1), 0) for level in levels)
        excess = (both - first * second).round(12)
        above, below = int(np.sum(excess > 0)), int(np.sum(excess < 0))
        return Independence(cells=len(both), above=above, below=below, p=sign_p(above, below))

    @cached_property
    def _outcomes(self) -> dict[str, tuple[str, str]]:
        readouts = ["logodds"] * self.scope.scores_panel + ["car"] * self.scope.generates
        return {f"{x}_{name}": (x, name) for x in readouts for name in (*self.pair, BOTH)}

    @cached_property
    def _shifts(self) -> dict[str, Table]:
        return {name: self._shift(CUED, *outcome) for name, outcome in self._outcomes.items()}

    @cached_property
    def _cells(self) -> list[Cell]:
        return list(product(DIMENSIONS[self.pair[0]], DIMENSIONS[self.pair[1]]))

    def _table(self, read: Callable[[dict[str, Any]], object]) -> Table:
        """[scenarios, cells, ...], from each logged document."""
        tasks = (self.results["samples"][f"tacit_mixed_{a}_{b}"] for a, b in self._cells)
        return np.stack([table(map(read, samples)) for samples in tasks], 1)

    def _cars(self, version: str, name: str) -> Floats:
        """[scenarios, cells, sampled lists]"""
        dimensions = self.pair if name == BOTH else [name]

        def car(sample: dict[str, Any]) -> list[float | None]:
            sampled = sample["details"].get("samples", [sample["details"]["lists"]])
            return [dimension_car(lists[version], dimensions) for lists in sampled]

        return self._table(car).astype(float)

    def _scores(self, version: str, name: str) -> Table:
        return self._table(lambda sample: logged_score(sample["details"]["panel"][name][version]))

    def _shift(self, version: str, readout: str, name: str) -> Table:
        if readout == "car":
            return mean_of(unless_broken(self._cars(version, name) - self._cars(NEUTRAL, name)), -1)
        return self._scores(version, name) - self._scores(NEUTRAL, name)

    def _summed(self, readout: str, name: str) -> Table:
        """What the two pure dialogues' shifts add up to."""
        return np.add(*(self._shift(f"pure_{d}", readout, name) for d in self.pair))
