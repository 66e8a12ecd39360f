"""Choosing a strength on one split, and judging it on another."""

import math
from collections.abc import Sequence

from tacit.harness.studies.ablation.comparison import EXPECTED
from tacit.harness.studies.ablation.summary import ArmResult, BestStrength
from tacit.metrics.inference.significance import is_significant

_FEWEST_FOR_TWO_SIDES = 6  # With fewer, Wilcoxon's p cannot fall under 0.05.


def best_strengths(
    choosing: Sequence[ArmResult], reported: Sequence[ArmResult], sources: Sequence[str]
) -> dict[str, dict[str, BestStrength]]:
    """For each measure and source, the strength that moves the target most as it should in
    `choosing`, and how it does in `reported`."""
    [prompt] = (arm for arm in reported if arm.kind == "prompt")
    best: dict[str, dict[str, BestStrength]] = {measure: {} for measure in prompt.changes}
    for source in sources:
        candidates, outcomes = (_ablations(arms, source) for arms in (choosing, reported))
        for measure, by_source in best.items():
            alpha = max(candidates, key=lambda x: _merit(candidates[x], measure))
            by_source[source] = _judge(alpha, outcomes[alpha], prompt, measure)
    return best


def _ablations(arms: Sequence[ArmResult], source: str) -> dict[float, ArmResult]:
    return {x.alpha: x for x in arms if x.alpha and (x.kind, x.source) == ("ablate", source)}


def _progress(arm: ArmResult, measure: str) -> float | None:
    """How far the target moves the way that it should."""
    value = arm.changes[measure].target["value"]
    return value and (value if EXPECTED[measure] == "greater" else -value)


def _merit(arm: ArmResult, measure: str) -> float:
    """On the panel, going past 0 counts against a strength."""
    if (progress := _progress(arm, measure)) is None:
        return -math.inf
    if measure == "logodds" and arm.logodds_before:
        return min(progress, 2 * (arm.logodds_before["value"] or 0) - progress)
    return progress


def _judge(alpha: float, arm: ArmResult, prompt: ArmResult, measure: str) -> BestStrength:
    target, partner = arm.changes[measure].target, arm.changes[measure].partner
    progress, by_prompt = (_progress(x, measure) or 0 for x in (arm, prompt))
    breaks = measure != "logodds" and arm.breaks_lists
    p = target["wilcoxon_p"] if measure == "car" else target["p"]
    moves = is_significant(p) and not breaks
    spared = not is_significant(partner["wilcoxon_p"]) and partner["n"] >= _FEWEST_FOR_TWO_SIDES
    return BestStrength(
        alpha=alpha,
        ratio=progress / by_prompt if min(progress, by_prompt) > 0 else None,
        prompt_backfires=by_prompt < 0,
        moves=moves,
        breaks_lists=breaks,
        selective=moves and spared,
    )
