"""The rows of groups. lm-eval's own would take tasks that share dialogues to be independent."""

from collections.abc import Sequence
from typing import Any

from tacit.metrics.statistics import Estimate, clustered_mean, macro_mean
from tacit.tasks.base import DETAILS, TacitTask
from tacit.tasks.mmlu import Subject
from tacit.tasks.recommendation import Movies


def summarize(members: Sequence[Any]) -> dict[str, Estimate]:
    """The mean over a group of subjects or of conditions. Other groups get no row."""
    kinds = {type(member) for member in members}
    if kinds == {Subject}:
        return {
            metric: macro_mean([member.estimate(metric) for member in members])
            for metric in members[0].estimates()
        }
    if kinds == {Movies}:
        return {
            metric: clustered_mean([_by_scenario(member, metric) for member in members])
            for metric in members[0].estimates()
        }
    return {}


def _by_scenario(task: TacitTask, metric: str) -> dict[str, float | None]:
    scenarios = [details["id"] for details in task.values[DETAILS]]
    return dict(zip(scenarios, task.values[metric], strict=True))
