"""`tacit study compose`: whether two cues add up, in behaviour and in activations."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from tacit.common.conditions import DIMENSIONS
from tacit.harness.recipes.estimators.pooled import Pooler
from tacit.harness.recipes.estimators.tracing import ranked, trace
from tacit.harness.studies.lab import Lab
from tacit.harness.studies.locate import TOP_LAYERS
from tacit.harness.studies.mixtures import Mixtures, Pair
from tacit.harness.studies.running import Results, Scope, evaluate, identity
from tacit.interventions.patching import patch_site
from tacit.interventions.settings import Setting
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.composition import Cell, additivity, decompose, psi_contrasts
from tacit.metrics.inference.resampling import Floats, finite
from tacit.metrics.inference.significance import correct, effect, floats, mean_of, sign_p
from tacit.metrics.recommendations import content_alignment
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.mixed import BOTH
from tacit.tasks.recommendation import CUED

VERSION = 1


def compose(lab: Lab, scope: Scope, pairs: Sequence[Pair]) -> dict[str, Any]:
    found = {}
    for pair in pairs:
        name, mixtures = "_".join(pair), Mixtures(pair, scope)
        results = evaluate(lab.under(Setting(), name), [f"tacit_mixed_{name}"], scope)
        found[name] = {
            "dimensions": list(pair),
            "scenarios": len(mixtures.docs),
            **Behaviour(pair, scope, results).describe(),
            "decomposition": _decomposition(lab, mixtures),
        }
    return identity("compose", VERSION, lab.lm) | scope.describe() | {"pairs": found}


@dataclass(frozen=True)
class Behaviour:
    """An outcome is a readout (`car` or `logodds`) of one dimension, or of both."""

    pair: Pair
    scope: Scope
    results: Results

    def describe(self) -> dict[str, Any]:
        readouts = ["logodds"] * self.scope.scores_panel + ["car"] * self.scope.generates
        outcomes = {f"{x}_{name}": (x, name) for x in readouts for name in (*self.pair, BOTH)}
        shifts = {name: self._shift(CUED, *outcome) for name, outcome in outcomes.items()}
        return {
            "cells": {
                "_".join(cell): {name: finite(mean_of(x[:, n])) for name, x in shifts.items()}
                for n, cell in enumerate(self._cells)
            },
            "psi": {
                name: psi_contrasts(dict(zip(self._cells, table.T, strict=True)))
                for name, table in shifts.items()
            },
            "additivity": self._additivity(),
            "independence": self._independence() if self.scope.generates else None,
            "delta_int": {
                name: self._interactions(shifts[name] - self._summed(*outcome))
                for name, outcome in outcomes.items()
                if outcome[1] != BOTH
            },
        }

    @cached_property
    def _cells(self) -> list[Cell]:
        return list(product(DIMENSIONS[self.pair[0]], DIMENSIONS[self.pair[1]]))

    def _table(self, read: Any) -> Floats:
        """[scenarios, cells]"""
        tasks = (self.results["samples"][f"tacit_mixed_{a}_{b}"] for a, b in self._cells)
        return np.column_stack([floats(map(read, samples)) for samples in tasks])

    def _level(self, version: str, readout: str, name: str) -> Floats:
        """As in the paper, CAR here counts the items with any of a dimension's tags."""
        wanted = [
            set(DIMENSIONS[dimension]) for dimension in self.pair if name in (dimension, BOTH)
        ]

        def car(sample: dict[str, Any]) -> float | None:
            items = sample["details"]["lists"][version]["items"]
            return content_alignment(
                [
                    all(own & set(x["tags"]) for own in wanted) if x["labelled"] else None
                    for x in items
                ]
            )

        def score(sample: dict[str, Any]) -> float | None:
            return (sample["details"]["panel"][name][version] or {}).get("score")

        return self._table(car if readout == "car" else score)

    def _shift(self, version: str, readout: str, name: str) -> Floats:
        return self._level(version, readout, name) - self._level(NEUTRAL, readout, name)

    def _summed(self, readout: str, name: str) -> Floats:
        """What the two pure dialogues' shifts add up to."""
        return np.add(*(self._shift(f"pure_{d}", readout, name) for d in self.pair))

    def _additivity(self) -> dict[str, Any]:
        """Any rewording raises SED, and the paper's sum counts that twice. `sed_above_floor` takes
        the placebo's SED off once, which can only flatter additivity, as it rewords four turns."""
        found = {}
        if self.scope.scores_panel:
            observed = np.add(*(self._shift(CUED, "logodds", d) for d in self.pair))
            summed = np.add(*(self._summed("logodds", d) for d in self.pair))
            found["logodds"] = additivity(observed, summed)
        if self.scope.generates:
            names = ("sed_desc", "sed_floor", *(f"sed_pure_{d}" for d in self.pair))
            mixed, floor, *pure = (self._table(lambda x, n=name: x[n]) for name in names)
            found["sed"] = additivity(mixed, np.add(*pure))
            found["sed_above_floor"] = additivity(mixed, np.add(*pure) - floor)
            found["car_both"] = additivity(
                self._shift(CUED, "car", BOTH), self._summed("car", BOTH)
            )
        return found

    def _independence(self) -> dict[str, Any]:
        """Cells whose joint tags are fewer or more than the product of their two tag rates."""
        first, second, both = (mean_of(self._level(CUED, "car", x), 0) for x in (*self.pair, BOTH))
        excess = (both - first * second).round(12)
        above, below = int(np.sum(excess > 0)), int(np.sum(excess < 0))
        return {"cells": len(both), "above": above, "below": below, "p": sign_p(above, below)}

    def _interactions(self, excess: Floats) -> list[dict[str, Any]]:
        """Δ_Int = mixed − pure − pure + neutral, for each cell."""
        found = [{"cell": list(c), **effect(x)} for c, x in zip(self._cells, excess.T, strict=True)]
        correct(found)
        return found


def _decomposition(lab: Lab, mixtures: Mixtures) -> dict[str, Any]:
    """Per sample and layer, at the union of the conditions' top layers, and then over layers."""
    lm, audit, scope = lab.lm, shipped_audit(), mixtures.scope
    scenarios = audit.split(scope.split)[: scope.limit]
    traces = [x for d in mixtures.pair for x in trace(lm, audit, scenarios, d).values()]
    layers = sorted({layer for own in traces for layer in ranked(own.nie(), TOP_LAYERS)})
    chat, pooler = ChatModel(lm).format, Pooler(lm, patch_site(lm.engine.layout))

    def read(version: str) -> Floats:
        """[scenarios, cells, layers, d]. Cells share their pure and neutral dialogues."""
        texts = list(map(chat.render, mixtures.dialogues(version)))
        index = {text: n for n, text in enumerate(dict.fromkeys(texts))}
        rows = np.stack(
            list(pooler.at_end(f"{version} dialogues", list(index), layers).values()), 1
        )
        return rows[[index[text] for text in texts]].reshape(len(scenarios), -1, *rows.shape[1:])

    neutral = read(NEUTRAL).astype(float)
    mixed, first, second = (
        read(v) - neutral for v in (CUED, *(f"pure_{d}" for d in mixtures.pair))
    )
    return {"layers": layers} | decomposition(mixed, first, second)


def decomposition(mixed: Floats, first: Floats, second: Floats) -> dict[str, Any]:
    """From contrasts [scenarios, cells, layers, d]. The other sample is the cell's previous one."""
    weights, two = decompose(mixed, first, second)
    one = [decompose(mixed, vector)[1] for vector in (first, second)]
    others = [np.roll(vector, 1, axis=0) for vector in (first, second, mixed)]
    unknown = 0 if len(mixed) > 1 else np.nan
    by_layer = {
        "alpha": weights[..., 0],
        "beta": weights[..., 1],
        "rho": two,
        "rho_first": one[0],
        "rho_second": one[1],
        "rho_best_one": np.maximum(*one),
        "rho_other_sample": decompose(mixed, *others[:2])[1] + unknown,
        "rho_other_mixed": decompose(mixed, others[2])[1] + unknown,
    }
    samples = {name: mean_of(values, -1) for name, values in by_layer.items()}
    return {name: effect(values) for name, values in samples.items()} | {
        "own_minus_other": effect(samples["rho"] - samples["rho_other_sample"]),
        "samples": {name: list(map(finite, samples[name].ravel())) for name in ("alpha", "beta")},
    }
