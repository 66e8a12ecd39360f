"""The paper's recipe: one direction a dimension, from mixed dialogues, apart from its partner's."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import torch
from torch import Tensor

from tacit.common.chat import Message
from tacit.common.conditions import DIMENSIONS, pair_of
from tacit.common.errors import TacitError
from tacit.harness.recipes.estimators.tracing import ranked, trace
from tacit.interventions.directions import Directions
from tacit.interventions.fitting import mean_difference
from tacit.interventions.runtime import Runtime
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.shipped import explicit_dialogue, shipped_audit
from tacit.tasks.mixed import mixed_docs
from tacit.tasks.recommendation import CUED

RECIPE_VERSION = 1
TOP_LAYERS = 2
SITE = "mlp_in"
ALPHAS = (0.5, 1.0, 2.0, 3.0, 4.0, 5.0)

Dialogues = list[list[Message]]


@dataclass(frozen=True)
class PaperFitter:
    """Fits on the first `limit` scenarios of the fitting split, or on all."""

    runtime: Runtime
    target: str
    partner: str
    limit: int | None = None

    @cached_property
    def layers(self) -> tuple[int, ...]:
        """The union of both dimensions' top two. As in the paper, each condition ranks its own."""
        audit, chosen = shipped_audit(), set()
        for dimension in (self.target, self.partner):
            for traced in trace(
                self.runtime, audit, audit.split("fit")[: self.limit], dimension
            ).values():
                chosen.update(ranked(traced.nie(), TOP_LAYERS))
        return tuple(sorted(chosen))

    def directions(self, source: str, site: str, layers: Sequence[int] | None) -> Directions:
        layers = layers or self.layers
        (means, scales), (other, _) = (
            self._contrast(dimension, source, site, layers)
            for dimension in (self.target, self.partner)
        )
        vectors = {}
        for layer in layers:
            unit = torch.nn.functional.normalize(other[layer], dim=0)
            rest = means[layer] - (means[layer] @ unit) * unit
            if not rest.norm() > 1e-6 * scales[layer]:
                raise TacitError(
                    f"At layer {layer}, {self.target} has no direction apart from "
                    f"{self.partner}'s. Choose other layers."
                )
            vectors[layer] = (rest / rest.norm()).float()[None]
        notes = {
            "method": "the paper's: a dimension's mean contrast, orthogonal to its partner's",
            "recipe_version": RECIPE_VERSION,
            "source": source,
            "partner": self.partner,
            "scenarios": len(shipped_audit().split("fit")[: self.limit]),
        }
        return Directions(vectors, scales, self.runtime.stamp, site, self.target, notes)

    def _contrast(
        self, dimension: str, source: str, site: str, layers: Sequence[int]
    ) -> tuple[dict[int, Tensor], dict[int, float]]:
        """The mean contrast at the last prompt token, and the mean norm of its second term."""
        chat = self.runtime.chat

        def read(dialogues: Dialogues) -> dict[int, Tensor]:
            texts = list(dict.fromkeys(map(chat.render, dialogues)))
            return self.runtime.activations(texts, site, layers, f"Reading {dimension} dialogues")

        first, second = map(read, self._dialogues(dimension, source))
        contrasts = {n: mean_difference(first[n].double(), second[n].double()) for n in layers}
        return contrasts, {n: second[n].norm(dim=-1).mean().item() for n in layers}

    def _dialogues(self, dimension: str, source: str) -> tuple[Dialogues, Dialogues]:
        audit, pair = shipped_audit(), pair_of(self.target, self.partner)
        if source == "explicit":
            scenarios = audit.split("fit")[: self.limit]
            stated = product(DIMENSIONS[dimension], scenarios)
            return (
                [explicit_dialogue(audit, scenario, group) for group, scenario in stated],
                [audit.dialogue(scenario, NEUTRAL) for scenario in scenarios],
            )
        docs = [
            doc
            for cell in product(*(DIMENSIONS[name] for name in pair))
            for doc in mixed_docs(audit, dict(zip(pair, cell, strict=True)), "fit")[: self.limit]
        ]
        [other] = set(pair) - {dimension}
        first, second = (
            (f"pure_{dimension}", NEUTRAL) if source == "dim" else (CUED, f"pure_{other}")
        )
        return [doc[first] for doc in docs], [doc[second] for doc in docs]
