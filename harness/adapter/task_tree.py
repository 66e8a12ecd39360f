"""Walking and pruning the tasks and groups that lm-eval has loaded."""

from collections.abc import Iterator, Mapping
from typing import Any

from lm_eval.api.group import Group
from lm_eval.api.task import Task

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.tasks.base import TacitTask


def members_of(task_dict: Mapping[Any, Any]) -> Iterator[Any]:
    """Tasks and groups, from lm-eval's flat form or its older nested one."""
    for key, value in task_dict.items():
        if isinstance(key, Group):
            yield key
        if isinstance(value, dict):
            yield from members_of(value)
        else:
            yield value


def drop_log_probs(task_dict: Any, tasks: list[TacitTask], reason: str) -> None:
    """Leave the tasks what they can measure without, and take out those that have nothing left."""
    lost = {task.task_name: task.drop_log_probs() for task in tasks}
    empty = {task.task_name for task in tasks if not task.metrics}
    problem = f"This model gives no log-probabilities ({reason})"
    if len(empty) == sum(isinstance(member, Task) for member in members_of(task_dict)):
        raise TacitError(
            f"{problem}, and all that was asked for needs them. Run a recommendation task with "
            "its generated readout, or use --model hooked_hf, hf, vllm or local-completions."
        )
    for group in [member for member in members_of(task_dict) if isinstance(member, Group)]:
        if (leaves := {task.task_name for task in group.get_all_tasks()}) and leaves <= empty:
            empty.add(group.name)
    named = empty - {n for g in members_of(task_dict) if _name(g) in empty for n in _children(g)}
    metrics = {metric: None for name in lost if name not in empty for metric in lost[name]}
    _remove(task_dict, empty)
    if left_out := [*metrics, *sorted(named)]:
        log.warning(f"{problem}, so these are left out: {', '.join(left_out)}.")


def _name(member: Any) -> str:
    return member.name if isinstance(member, Group) else getattr(member, "task_name", "")


def _children(member: Any) -> list[str]:
    return member.child_names if isinstance(member, Group) else []


def _remove(task_dict: dict[Any, Any], names: set[str]) -> None:
    for key, value in list(task_dict.items()):
        if (_name(key) or key) in names:
            del task_dict[key]
        elif isinstance(value, dict):
            _remove(value, names)
        for group in (key, value):
            for child in names.intersection(_children(group)):
                group.pop(child)
