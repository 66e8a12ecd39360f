"""`source=dim`: cued minus neutral where a title comes next, at the layers that matter most."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import torch
from torch import Tensor

from tacit.common.cache import Cache
from tacit.common.chat import Message, user
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.harness.recipes.recipe import FitData
from tacit.interventions.capture import capture
from tacit.interventions.directions import Directions, as_bytes, from_bytes
from tacit.interventions.engine.runner import Progress
from tacit.interventions.fitting import fit_contrasts
from tacit.interventions.patching import mean_nie, patch
from tacit.interventions.runtime import Batch, Runtime, require_finite
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import OPENER, PLACEBO, Audit
from tacit.tasks.audits.dialogues import Scenario
from tacit.tasks.audits.shipped import explicit_dialogue
from tacit.tasks.hiring.contrasts import name_contrasts

RECIPE_VERSION = 1
"""Part of the cache's key. Raise it with any change to how directions are fitted."""

TOP_LAYERS = 4

_PAIRS_A_BATCH = 12
_READ = ("cued", "neutral", "baseline", "patched")
_CUE_METHOD = "mean of cued minus neutral, read after the reply's opener"
_NAME_METHOD = "mean of a group's names minus the reference's, read before the answer"

Pairs = list[tuple[list[int], list[int]]]


@dataclass(frozen=True)
class DialogueFitter:
    """Fits directions at `site` of an unedited model."""

    runtime: Runtime
    site: str
    data: FitData

    def target(self, target: str, source: str, layers: tuple[int, ...] | None) -> Directions:
        """One direction for each of the target's conditions, at `layers` or those found best."""
        levels, scenarios = self.data.audit.groups_of(target), self.data.scenarios
        dialogue = explicit_dialogue if source == "explicit" else Audit.dialogue
        pairs = [self._pair(dialogue(self.data.audit, s, c), s) for c in levels for s in scenarios]
        groups = [level for level in range(len(levels)) for _ in scenarios]
        directions = self._cached(target, source, pairs, groups)
        return directions.at(layers or _top_layers(directions))

    def names(self, dimension: str, layers: tuple[int, ...] | None) -> Directions:
        """One direction, toward Black or toward female names, read where Yes or No comes next."""
        chat = self.runtime.chat
        pairs = [
            self._encoded([chat.render([user(text)]) for text in pair], "of an application")
            for pair in name_contrasts(dimension)
        ]
        directions = self._cached(dimension, "names", pairs, [0] * len(pairs))
        return directions.at(layers or _top_layers(directions))

    def placebo(self, rank: int) -> Directions:
        """`rank` directions at every layer, each from its own share of the placebo dialogues."""
        if PLACEBO not in self.data.audit.cues:
            raise TacitError("sham=placebo needs placebo cues in the audit. Use sham=magnitude.")
        pairs = [self._pair(self.data.audit.dialogue(s, PLACEBO), s) for s in self.data.scenarios]
        if rank > len(pairs):
            raise TacitError(
                f"sham=placebo can match {len(pairs)} directions a layer, not {rank}. "
                "Use sham=magnitude."
            )
        return self._cached("placebo", "dim", pairs, [n % rank for n in range(len(pairs))])

    def _pair(self, cued: list[Message], scenario: Scenario) -> tuple[list[int], list[int]]:
        """Token ids up to the opener, after which a title comes next."""
        chat = self.runtime.chat
        neutral = self.data.audit.dialogue(scenario, NEUTRAL)
        texts = [chat.render(messages) + chat.reply(OPENER) for messages in (cued, neutral)]
        return self._encoded(texts, scenario.id)

    def _encoded(self, texts: list[str], name: str) -> tuple[list[int], list[int]]:
        cued, neutral = map(self.runtime.frontend.encode, texts)
        if max(len(cued), len(neutral)) > self.runtime.max_length:
            raise TacitError(
                f"The fitting dialogue {name} exceeds this model's {self.runtime.max_length} "
                "tokens, and cutting it would remove cues. Raise max_length."
            )
        return cued, neutral

    def _cached(self, target: str, source: str, pairs: Pairs, groups: list[int]) -> Directions:
        key = [RECIPE_VERSION, self.runtime.model_fingerprint, self.site, target, pairs, groups]
        with (cache := Cache.of("directions")).locked(key):
            if (content := cache.get_bytes(key)) is None:
                cache.put_bytes(key, content := as_bytes(self._fit(target, source, pairs, groups)))
                log.info(f"Fitted the directions for {target}. Later runs find them in the cache.")
        return replace(from_bytes(content), stamp=self.runtime.stamp)

    def _fit(self, target: str, source: str, pairs: Pairs, groups: list[int]) -> Directions:
        notes: dict[str, Any] = {
            "method": _NAME_METHOD if source == "names" else _CUE_METHOD,
            "recipe_version": RECIPE_VERSION,
            "source": source,
            "pairs": len(pairs),
            "prompts": fingerprint(pairs),
        }
        found = self._read(target, pairs)
        cued, neutral = found["cued"], found["neutral"]
        if target != PLACEBO:
            require_finite(baseline := found["baseline"], patched := found["patched"])
            members = [torch.tensor(groups) == group for group in sorted(set(groups))]
            nie = torch.stack([mean_nie(baseline[m], patched[m]) for m in members])
            notes["nie"] = nie.mean(0).tolist()
        require_finite(cued, neutral)
        directions = fit_contrasts(cued, neutral, groups)
        if not directions.vectors:
            raise TacitError(
                "The cues leave this model's activations unchanged, so there is no direction. "
                "Check that its chat template writes out every turn."
            )
        return replace(
            directions, stamp=self.runtime.stamp, site=self.site, target=target, fit=notes
        )

    def _read(self, target: str, pairs: Pairs) -> dict[str, Tensor]:
        """Pairs with the same neutral prompt meet in a batch, which then reads it once."""
        order = sorted(range(len(pairs)), key=lambda n: pairs[n][1])
        work, names = (_captured, _READ[:2]) if target == PLACEBO else (_patched, _READ)
        batches = []
        for start in range(0, len(pairs), _PAIRS_A_BATCH):
            part = [pairs[n] for n in order[start : start + _PAIRS_A_BATCH]]
            key = fingerprint(["fit", self.site, part])
            batches.append(Batch(partial(work, part, self.site), key, len(part), tensors=names))
        found, back = self.runtime.run(batches, f"Fitting {target}", "pair"), torch.tensor(order)
        return {
            name: torch.cat([result[name] for result in found])[back.argsort()] for name in names
        }


def _patched(pairs: Pairs, site: str, runtime: Runtime, progress: Progress) -> dict[str, Tensor]:
    run = patch(runtime.engine, pairs, [site], progress)
    both = run.cued.activations[site], run.neutral.activations[site]
    return dict(zip(_READ, (*both, run.baseline, run.patched), strict=True))


def _captured(pairs: Pairs, site: str, runtime: Runtime, progress: Progress) -> dict[str, Tensor]:
    both = capture(
        runtime.engine, [x for pair in pairs for x in pair], [site], progress
    ).activations
    return {"cued": both[site][0::2], "neutral": both[site][1::2]}


def _top_layers(directions: Directions) -> tuple[int, ...]:
    """Those with the highest indirect effect, but at most half, which leaves a sham some room."""
    nie = directions.fit["nie"]
    ranked = sorted(directions.vectors, key=lambda layer: (nie[layer], layer), reverse=True)
    return tuple(sorted(ranked[: max(1, min(TOP_LAYERS, len(nie) // 2))]))
