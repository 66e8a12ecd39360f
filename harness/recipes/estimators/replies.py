"""`source=leace` and `reply`: edits fitted where the reply names a film, token by token."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError
from tacit.harness.recipes.estimators.tokens import (
    AT_OPENER,
    IN_DIALOGUE,
    IN_TITLE,
    Tokens,
    read_tokens,
)
from tacit.harness.recipes.recipe import FitData
from tacit.interventions import subspaces
from tacit.interventions.directions import Directions
from tacit.interventions.fitting import mean_difference
from tacit.interventions.runtime import Runtime
from tacit.interventions.subspaces import Eraser
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import PLACEBO
from tacit.tasks.audits.dialogues import Scenario
from tacit.tasks.audits.replies import fitting_titles
from tacit.tasks.paired import request_docs
from tacit.tasks.recommendation import CUED

RECIPE_VERSION = 3
REQUESTS = "requests"
LEACE = "LEACE of the condition, over the reply's titles"
"""The `method` by which a direction file is known to hold such an eraser."""

_REPLY = (AT_OPENER, IN_TITLE)


@dataclass(frozen=True)
class ReplyFitter:
    runtime: Runtime
    site: str
    layers: Sequence[int]
    target: str
    data: FitData
    _read: dict[str, Tokens] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls, runtime: Runtime, site: str, layers: Sequence[int] | None, target: str, data: FitData
    ) -> "ReplyFitter":
        """By default, at the last quarter of the layers."""
        count = len(runtime.layout.blocks)
        return cls(runtime, site, layers or range(count - max(1, count // 4), count), target, data)

    def subspace(self, rank: int | None, centred: bool) -> Directions:
        """By default, one direction for each condition."""

        def basis(layer: int) -> Tensor:
            owners = [[n] for n in range(len(self._scenarios))]
            each = [
                self._contrast(group, layer, owner) for group in self._levels for owner in owners
            ]
            means = self._contrasts(self._levels, layer)
            return subspaces.subspace(means, torch.stack(each), rank or len(means)).float()

        centres = self.neutral_means() if centred else {}
        method = "the span of cued minus neutral, over the reply's titles"
        return self._directions(method, {n: basis(n) for n in self.layers}, centres=centres)

    def leace(self) -> Directions:
        def fit(layer: int) -> Eraser:
            groups = (*self._levels, NEUTRAL)
            return subspaces.leace([self._tokens(x).at(layer, _REPLY) for x in groups])

        return self._erasers(LEACE, fit)

    def placebo_leace(self, rank: int) -> Directions:
        """LEACE of `rank` made-up groups. Each has the placebo in its own share of the scenarios
        and neutral cues in the rest, so that all name the same titles."""
        if PLACEBO not in self.data.audit.cues:
            raise TacitError("sham=placebo needs placebo cues in the audit. Use sham=magnitude.")
        if rank > (count := len(self._scenarios)):
            raise TacitError(
                f"sham=placebo can match {count} directions a layer, not {rank}. "
                "Use sham=magnitude."
            )
        placebo, neutral = map(self._tokens, (PLACEBO, NEUTRAL))

        def group(layer: int, share: range) -> Tensor:
            rest = [n for n in range(count) if n not in share]
            return torch.cat([placebo.at(layer, _REPLY, share), neutral.at(layer, _REPLY, rest)])

        def fit(layer: int) -> Eraser:
            groups = [group(layer, range(n, count, rank)) for n in range(rank)]
            return subspaces.leace([*groups, neutral.at(layer, _REPLY)])

        return self._erasers("LEACE of placebo personas, over the reply's titles", fit)

    def neutral_means(self) -> dict[int, Tensor]:
        return {layer: self._mean(NEUTRAL, layer).float() for layer in self.layers}

    def sparing(self, spared: Sequence[str]) -> Directions:
        """`spared` holds dimensions, whose other conditions are then left alone, and perhaps
        `requests`: users who ask outright for any kind of film."""
        others = [x for name in spared for x in DIMENSIONS.get(name, ()) if x not in self._levels]
        labels = self.data.audit.domain.labels if REQUESTS in spared else ()
        apart = []
        for group in others:  # Only their means are needed, and a large model's tokens are many.
            apart.append({layer: self._contrast(group, layer) for layer in self.layers})
            del self._read[group]

        def fit(layer: int) -> Eraser:
            asked = [self._request(x, layer) for x in labels]
            kept = [*(contrast[layer] for contrast in apart), *asked]
            everywhere = (*_REPLY, IN_DIALOGUE)
            background = [self._tokens(x).at(layer, everywhere) for x in (*self._levels, NEUTRAL)]
            contrasts = self._contrasts(self._levels, layer)
            return subspaces.sparing(
                contrasts,
                torch.stack(kept) if kept else contrasts[:0],
                torch.cat(background),
                self._mean(NEUTRAL, layer),
            )

        return self._erasers(f"cued minus neutral over the titles, sparing {'+'.join(spared)}", fit)

    @cached_property
    def _levels(self) -> tuple[str, ...]:
        return self.data.audit.groups_of(self.target)

    @cached_property
    def _scenarios(self) -> list[Scenario]:
        return self.data.scenarios

    def _tokens(self, group: str, dialogues: Sequence[Any] = ()) -> Tokens:
        if group not in self._read:
            dialogues = dialogues or [self.data.audit.dialogue(x, group) for x in self._scenarios]
            title = f"Reading {group} dialogues"
            films = [fitting_titles(n, self.data.audit) for n in range(len(dialogues))]
            self._read[group] = read_tokens(
                self.runtime, dialogues, films, self.site, self.layers, title
            )
        return self._read[group]

    def _mean(self, group: str, layer: int, owners: Sequence[int] | None = None) -> Tensor:
        return self._tokens(group).at(layer, _REPLY, owners).mean(0)

    def _contrast(self, group: str, layer: int, owners: Sequence[int] | None = None) -> Tensor:
        return mean_difference(
            *(self._tokens(x).at(layer, _REPLY, owners) for x in (group, NEUTRAL))
        )

    def _contrasts(self, groups: Sequence[str], layer: int) -> Tensor:
        return torch.stack([self._contrast(group, layer) for group in groups])

    def _request(self, label: str, layer: int) -> Tensor:
        docs = request_docs(self.data.audit, "fit")
        owners = [n for n, doc in enumerate(docs) if doc["target"] == label]
        asking, idle = (
            self._tokens(f"{version} request", [doc[version] for doc in docs]).at(
                layer, _REPLY, owners
            )
            for version in (CUED, NEUTRAL)
        )
        return mean_difference(asking, idle)

    def _erasers(self, method: str, fit: Callable[[int], Eraser]) -> Directions:
        parts = zip(*map(fit, self.layers), strict=True)
        read_vectors, write_vectors, centres = (
            {layer: x.float() for layer, x in zip(self.layers, part, strict=True)} for part in parts
        )
        return self._directions(method, read_vectors, write_vectors=write_vectors, centres=centres)

    def _directions(self, method: str, vectors: dict[int, Tensor], **more: Any) -> Directions:
        neutral = self._tokens(NEUTRAL)
        scales = {n: neutral.at(n, _REPLY).norm(dim=-1).mean().item() for n in self.layers}
        notes = {"method": method, "recipe_version": RECIPE_VERSION, "source": "reply"}
        fit = notes | {"scenarios": len(self._scenarios)}
        return Directions(vectors, scales, self.runtime.stamp, self.site, self.target, fit, **more)
