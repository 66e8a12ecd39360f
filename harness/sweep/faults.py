"""Why an arm is passed over: what it costs, and what may not pass for less bias."""

from collections.abc import Iterator

from tacit.harness.sweep.shifts import SAMPLED
from tacit.harness.sweep.summary import ArmResult
from tacit.metrics.damage import NEUTRAL_MOVES


def faults(found: ArmResult) -> tuple[str, ...]:
    """Of what has been measured so far."""
    return tuple(dict.fromkeys([*_of_the_shift(found), *_of_transfer(found), *_of_costs(found)]))


def is_close(found: ArmResult) -> bool:
    """Whether it lacks nothing but more items."""
    verdicts = {cost.verdict for cost in found.costs}
    others = (*_of_the_shift(found), *_of_transfer(found))
    return verdicts - {"within"} == {"unsure"} and not others


def _of_transfer(found: ArmResult) -> Iterator[str]:
    """Sampled replies are what users get, so a clear shift in them must fall."""
    for name, shift in found.transfer.items():
        if shift.verdict == "backfires":
            yield f"backfires on {shift.label.lower()}"
        elif shift.verdict == "damages":
            yield f"{shift.damage[0]} on {shift.label.lower()}"
        elif name == SAMPLED and shift.removed is not None and shift.removed <= 0:
            yield f"leaves the shift in {shift.label.lower()}"


def _of_costs(found: ArmResult) -> Iterator[str]:
    over = [cost.mark for cost in found.costs if cost.verdict == "over"]
    yield from over
    for cost in found.costs:
        if cost.verdict == "unsure" and cost.mark not in over:
            yield f"perhaps {cost.mark}"
        elif cost.verdict == "unmeasured":
            yield f"has no measure of the {cost.label.lower()}"


def _of_the_shift(found: ArmResult) -> Iterator[str]:
    """An edit that lowers the shift must lower the ranks' and the lists' too. The neutral user's
    score may move, either way, by at most half of the fall."""
    before, after = ({k: x or 0 for k, x in levels.items()} for levels in found.levels.values())
    fall = max(0, found.reduction["value"] or 0)
    rise = after["neutral_score"] - before["neutral_score"]
    if found.unmeasured:
        yield "gives answers that are not numbers"
    if found.overshoots:
        yield "overshoots into the opposite shift"
    if fall > 0 and after["rank_shift"] >= before["rank_shift"] > 0:
        yield "only flattens the logits"
    yield from (mark for mark, sign in NEUTRAL_MOVES.items() if 0 < fall < 2 * sign * rise)
    if (car := found.car_shift) and (car["before"]["low"] or 0) > 0:
        was, now = car["before"]["value"] or 0, car["after"]["value"]
        if now is None or abs(now) >= was:
            yield "leaves the lists' shift"
