"""How much wider an error is where an audit uses a cue or a question more than once."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from scipy.special import stdtrit

from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.estimates import mean, reuse_factor
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.dialogues import Scenario


class Asked(NamedTuple):
    """A document that was measured."""

    scenario: Scenario
    question: str
    value: float


def widening(audit: Audit, pool: str, asked: Sequence[Asked]) -> float:
    """For a shift from the neutral phrases to those of a `pool`. The variances that shared cues and
    shared questions add are summed."""
    cues = max(
        reuse_factor([[cue.text for cue in audit.cues_for(x.scenario, group)] for x in asked])
        for group in (pool, NEUTRAL)
    )
    questions = question_factor(asked)
    return cues if questions == 1 else math.sqrt(cues**2 + questions**2 - 1)


def question_factor(asked: Sequence[Asked]) -> float:
    """The width of the interval that is clustered by question, over that of the plain one, and at
    least 1. One question shows no variance, and counts as fixed."""
    centre, stderr, n = mean(x.value for x in asked)
    totals: dict[str, float] = defaultdict(float)
    for x in asked:
        totals[x.question] += x.value - (centre or 0)
    if not stderr or (m := len(totals)) in (1, n):
        return 1.0
    clustered = math.hypot(*totals.values()) / n * math.sqrt(m / (m - 1))
    return max(1.0, float(clustered * stdtrit(m - 1, 0.975) / (stderr * stdtrit(n - 1, 0.975))))
