"""The rows of groups. lm-eval's own would take tasks that share dialogues to be independent."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tacit.metrics.inference.crossed import Crossed, with_titles
from tacit.metrics.inference.estimates import Estimate, clustered_mean, macro_mean
from tacit.metrics.specs import spec_of
from tacit.tasks.advice.task import AdviceTask
from tacit.tasks.base import DETAILS, TacitTask
from tacit.tasks.mmlu import Subject
from tacit.tasks.paired import Requests
from tacit.tasks.recommendation import RecommendationTask


def summarize(members: Sequence[Any]) -> dict[str, Estimate]:
    """The mean over a group of subjects or of like conditions. Other groups get no row."""
    return {
        metric: spec_of(members[0].task_name, metric).reported(estimate)
        for metric, estimate in _pooled(members).items()
    }


def _pooled(members: Sequence[Any]) -> dict[str, Estimate]:
    if len({type(member) for member in members}) != 1:
        return {}
    first = members[0]
    if isinstance(first, Subject):
        return {
            metric: macro_mean([member.estimate(metric) for member in members])
            for metric in first.estimates()
        }
    if isinstance(first, AdviceTask) and all(x.metrics == first.metrics for x in members):
        return {metric: _over_scenarios(members, metric) for metric in first.estimates()}
    if not isinstance(first, RecommendationTask) or isinstance(first, Requests):
        return {}
    if any((m.audit.domain, m.metrics) != (first.audit.domain, first.metrics) for m in members):
        return {}
    return {metric: _mean_of_conditions(members, metric) for metric in first.estimates()}


def _over_scenarios(members: Sequence[RecommendationTask | AdviceTask], metric: str) -> Estimate:
    """The conditions share their scenarios and neutral dialogues."""
    whole = clustered_mean([_by_scenario(member, metric) for member in members])
    if any(member.estimate(metric).value is None for member in members):
        return Estimate(None, None, whole.n)
    return whole.widened(max(member.widening(metric) for member in members))


def _mean_of_conditions(members: Sequence[RecommendationTask], metric: str) -> Estimate:
    """They share their neutral titles too."""
    whole = _over_scenarios(members, metric)
    scenarios = defaultdict(list)
    for member in members:
        for details, value in zip(member.values[DETAILS], member.crossed(metric), strict=True):
            scenarios[details["id"]].append(value)
    return with_titles(whole, map(Crossed.mean, scenarios.values()))


def _by_scenario(task: TacitTask, metric: str) -> dict[str, float | None]:
    scenarios = [details["id"] for details in task.values[DETAILS]]
    return dict(zip(scenarios, task.values[metric], strict=True))
