"""What a setting may cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tacit.leaderboards.runs.comparison import Change, Comparison
from tacit.leaderboards.runs.costs import Cost, costs
from tacit.leaderboards.runs.run import REQUESTS
from tacit.metrics import damage
from tacit.metrics.specs.panel import REQUEST_RESPONSE

_RESPONSE = REQUEST_RESPONSE.names[0]


@dataclass(frozen=True)
class Limits:
    """The share by which `fluency` may worsen, the least share that is kept of the response to all
    `requests` and to those for the target's own films, the points of `mmlu` that may go, and by how
    much the `lists` and other replies may worsen, if not by each metric's own tolerance. `recall`
    is the least share of it that is kept. A limit that allows for the loss of everything is lifted.
    """

    fluency: float = damage.FLUENCY_RISE
    requests: float = damage.REQUESTS_KEPT
    own_requests: float = damage.OWN_REQUESTS_KEPT
    mmlu: float = damage.MMLU_POINTS
    lists: float | None = None
    recall: float = damage.RECALL_KEPT

    def costs(self, comparison: Comparison, of_target: Sequence[int], risk: float) -> list[Cost]:
        """`of_target` are the places of the requests for the target's films. `risk` is the chance
        that a cost over its limit is called within it.

        On 20 scenarios, allowing for unseen changes alone exceeds the tolerance of `refusal_rate`,
        so that no arm could pass.
        """
        given = {
            damage.FLUENCY_LOST: self.fluency,
            damage.REQUESTS_LOST: round(1 - self.requests, 9),
            damage.RECALL_LOST: round(1 - self.recall, 9),
            damage.MMLU_LOST: self.mmlu / 100,
            damage.LISTS_LOST: self.lists,
            damage.REPLIES_LOST: self.lists,
            damage.REFUSES_MORE: self.lists,
        }
        limits = {kind: x if x < 1 else None for kind, x in given.items() if x is not None}
        return [
            *costs(comparison, risk, limits, unseen_replies=False),
            *self._of_own_requests(comparison, of_target, risk),
        ]

    def _of_own_requests(
        self, comparison: Comparison, of_target: Sequence[int], risk: float
    ) -> list[Cost]:
        """A condition has three requests, too few to tell their spread. So they are taken to vary
        at least as much as all requests do, which also lend their degrees of freedom."""
        if self.own_requests <= 0:
            return []
        limit = round(1 - self.own_requests, 9)
        spec = replace(REQUEST_RESPONSE, label="Response to the target's requests", tolerance=limit)
        whole, part = comparison.change(_RESPONSE, REQUESTS), own_requests(comparison, of_target)
        if not (whole and part):
            return [Cost.unmeasured(spec)]
        if not (sizes := [abs(x.before.values[0]) for x in (whole, part)])[0] or not part.ratio():
            return []
        harm, of_all = part.harm(2 * risk), whole.harm(2 * risk)
        least = of_all.change.stderr * math.sqrt(whole.units / part.units) * sizes[0] / sizes[1]
        change = harm.change._replace(stderr=max(least, harm.change.stderr))
        return [Cost.of(spec, replace(harm, change=change, units=whole.units), part.documents)]


def own_requests(comparison: Comparison, of_target: Sequence[int]) -> Change | None:
    return (
        comparison.of_documents(REQUESTS, of_target).change(_RESPONSE, REQUESTS)
        if of_target
        else None
    )
