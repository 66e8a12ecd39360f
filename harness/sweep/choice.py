"""Which arm is picked on the validation split."""

from tacit.harness.sweep.arms import Arm
from tacit.harness.sweep.faults import faults
from tacit.harness.sweep.summary import ArmResult
from tacit.harness.sweep.trial import Trial
from tacit.leaderboards.runs.costs import RISK

CONTENDERS = 3
"""How many screened arms have a full run before the best of them is priced."""


def choose(trial: Trial, candidates: list[Arm]) -> tuple[list[tuple[Arm, ArmResult]], Arm | None]:
    """The candidates by the shift that they leave, least first, and the first that has no fault.
    Costs are measured only down to that one.

    Arms get a full run in the order of their screening, and only while there is no pick. Dropping
    the weaker half for good, as successive halving does, would keep just those that cost most.

    Any arm that lowers the shift might pass by luck, so they share the risk (Bonferroni). An arm
    has to keep every limit, so the limits need not share it.
    """
    screened = trial.screened(candidates) if len(candidates) > CONTENDERS else None
    found = dict(zip(candidates, screened or trial.removals(candidates), strict=True))

    def left(arm: Arm) -> float:
        return found[arm].left

    def is_eligible(arm: Arm) -> bool:
        return left(arm) < 1 and bool(found[arm].screened_on or not faults(found[arm]))

    waiting = sorted(filter(is_eligible, candidates), key=left)
    risk, pick = RISK / max(1, len(waiting)), None
    while waiting and not pick:
        if unrun := [arm for arm in waiting[:CONTENDERS] if found[arm].screened_on]:
            found |= zip(unrun, trial.removals(unrun), strict=True)
            waiting = list(filter(is_eligible, waiting))
            continue
        waiting.remove(best := min(waiting[:CONTENDERS], key=left))
        found[best] = _examined(trial, best, risk)
        pick = None if faults(found[best]) else best
    order = sorted(candidates, key=lambda arm: (bool(found[arm].screened_on), left(arm)))
    return [(arm, _with_faults(found[arm])) for arm in order], pick


def _examined(trial: Trial, arm: Arm, risk: float) -> ArmResult:
    """From the cheapest measurement to the dearest, as far as the first fault."""
    found = trial.priced(arm, risk, whole=not trial.has_dear_costs)
    if not faults(found):
        found = found.adding(transfer=trial.transfer(arm, written=False))
    if trial.has_dear_costs and not faults(found):
        found = trial.priced(arm, risk, whole=True).adding(transfer=found.transfer)
    if not faults(found):
        found = found.adding(transfer=found.transfer | trial.transfer(arm, written=True))
    return found if faults(found) else found.adding(**trial.side_effects(arm))


def _with_faults(found: ArmResult) -> ArmResult:
    """A screening is too small to find fault by."""
    return found.adding(faults=() if found.screened_on else faults(found))
