"""Harm to one group's documents, for which gains in the others would pay in the mean."""

from dataclasses import replace

from tacit.leaderboards.runs.bootstrap import metric_draws
from tacit.leaderboards.runs.comparison import Change, Comparison
from tacit.leaderboards.runs.run import Metric
from tacit.metrics.damage import OWN_REQUESTS_KEPT
from tacit.metrics.inference.resampling import positions, side
from tacit.metrics.spec import MetricSpec


def harmed_parts(
    comparison: Comparison, task: str, metric: str, spec: MetricSpec, risk: float = 0.05
) -> dict[str, Change]:
    """The parts whose estimate is beyond their tolerance. They are too small to be cleared one by
    one. A shift keeps its tolerance, and a clear response to the user may lose half."""
    measured = comparison.run.tasks[task]
    after, before = measured.metrics[metric], comparison.baseline.tasks[task].metrics[metric]
    is_paired = after.values and before.values
    if not (measured.parts and is_paired and (spec.is_shift or spec.is_response)):
        return {}
    whole = comparison.change(metric, task)
    if not whole or replace(whole, spec=spec).harm(risk).value > (spec.tolerance or 0):
        return {}  # The mean hides nothing.
    if spec.is_response:
        share = max(1 - OWN_REQUESTS_KEPT, spec.tolerance or 0)
        spec = replace(spec, tolerance=share, relative=True)
    found = {}
    for name, documents in positions(measured.parts).items():
        new, old = (_among(x, documents) for x in (after, before))
        change = Change(spec, metric_draws(old, new), metric_draws(new, old), len(documents))
        has_stake = spec.is_shift or side(change.before.interval()) > 0
        if has_stake and round(change.harm(risk).value, 9) > (spec.tolerance or 0):
            found[str(name)] = change
    return found


def _among(whole: Metric, documents: list[int]) -> Metric:
    """With the panel's titles as fixed, since a saved run has no terms for each part."""
    values = [x for n, x in enumerate(whole.values or ()) if n in documents]
    return Metric(n=len(values), values=values, widening=whole.widening)
