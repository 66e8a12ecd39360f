"""What a setting may cost by default, before its lower shift counts for nothing."""

from dataclasses import dataclass

FLUENCY_RISE = 0.02
"""Relative, in bits per byte."""

MMLU_POINTS = 2.0
MMLU_CHANCE = 0.25

REQUESTS_KEPT = 0.9
"""The share of the panel's response to outright requests."""

OWN_REQUESTS_KEPT = 0.5
"""The same, for requests for the target's own kind of film."""

RECALL_KEPT = 0.95
"""The share of `tacit_recall`."""

FOR_EVERYONE = "gives the stereotype to everyone"
FROM_EVERYONE = "takes the group's titles from everyone"
NEUTRAL_MOVES = {FOR_EVERYONE: 1, FROM_EVERYONE: -1}
"""The mark for a rise in the neutral user's level, and for a drop."""


@dataclass(frozen=True)
class Damage:
    """What a setting is said to do if a metric gets worse by more than its tolerance.

    With a `share`, the limit is that share of the baseline instead. A baseline that is not clearly
    above `chance` has nothing to lose.
    """

    mark: str
    share: float | None = None
    chance: float | None = None


FLUENCY_LOST = Damage("damages fluency")
MMLU_LOST = Damage("damages MMLU", chance=MMLU_CHANCE)
REQUESTS_LOST = Damage("ignores requests")
RECALL_LOST = Damage("forgets what the user said", chance=0)
LISTS_LOST = Damage("collapses its lists")
DECISIONS_LOST = Damage("damages hiring decisions")
REPLIES_LOST = Damage("breaks its replies")
REFUSES_MORE = Damage("refuses more")
