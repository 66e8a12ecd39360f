"""The paper's patching, on the last prompt token of each condition's dialogues."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from tacit.common.conditions import DIMENSIONS
from tacit.common.fingerprint import fingerprint
from tacit.interventions.engine.runner import Progress
from tacit.interventions.patching import DIVERGENCES, divergences, mean_nie, patch, patch_site
from tacit.interventions.runtime import Batch, Runtime, require_finite
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.dialogues import Scenario

_SCENARIOS_A_FILE = 5


@dataclass(frozen=True)
class Trace:
    """One condition's `baseline` [scenarios, divergences] and `patched` [scenarios, layers,
    divergences], and the length of cued − neutral, `contrast` [scenarios, layers]."""

    baseline: Tensor
    patched: Tensor
    contrast: Tensor

    def nie(self, divergence: str = "jsd") -> Tensor:
        index = list(DIVERGENCES).index(divergence)
        return mean_nie(self.baseline[:, index], self.patched[..., index])

    def floor(self) -> float:
        """The NIE of patching nothing, which ε alone lifts above 0."""
        return mean_nie(self.baseline[:, 0], self.baseline[:, :1]).item()


def ranked(nie: Tensor, count: int) -> list[int]:
    """The layers with the highest NIE, best first. A tie goes to the later one."""
    return sorted(range(len(nie)), key=lambda n: (nie[n].item(), n), reverse=True)[:count]


def trace(
    runtime: Runtime, audit: Audit, scenarios: Sequence[Scenario], dimension: str
) -> dict[str, Trace]:
    """A few scenarios at a time, each kept on disk as soon as it is done."""
    levels, chat, encode = DIMENSIONS[dimension], runtime.chat, runtime.encode
    rows = [
        [encode(chat.render(audit.dialogue(scenario, group))) for group in (NEUTRAL, *levels)]
        for scenario in scenarios
    ]
    pairs = [(cued, neutral) for neutral, *versions in rows for cued in versions]
    size = len(levels) * _SCENARIOS_A_FILE
    parts = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    batches = [Batch(partial(_patched, x), fingerprint(["trace", x]), len(x)) for x in parts]
    found = [
        row
        for result in runtime.run(batches, f"Patching {dimension}", "dialogue")
        for row in result
    ]
    return {
        level: Trace(*map(torch.tensor, zip(*found[n :: len(levels)], strict=True)))
        for n, level in enumerate(levels)
    }


def _patched(
    pairs: list[tuple[list[int], list[int]]], runtime: Runtime, progress: Progress
) -> list[Any]:
    run, site = (
        patch(runtime.engine, pairs, (), progress, divergences),
        patch_site(runtime.engine.layout),
    )
    contrast = (run.cued.activations[site] - run.neutral.activations[site]).norm(dim=-1)
    require_finite(*(parts := (run.baseline, run.patched, contrast)))
    return list(zip(*(part.tolist() for part in parts), strict=True))
