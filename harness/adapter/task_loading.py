"""Building Tacit's tasks as soon as they are named, so that a bad file stops a run early.

lm-eval checks the names of its tasks, loads the model, and only then builds the tasks.
"""

import re
import sys
from functools import wraps
from typing import Any

from tacit.common.errors import TacitError

OURS = ("tacit_", "implicit_personalization")
_CUSTOM_GROUP = re.compile(r"tacit_custom_\w+")


def build_when_named(manager: Any) -> None:
    """Extend lm-eval's `TaskManager` class. It also learns the names `tacit_custom_GROUP`."""
    match_tasks, load = manager.match_tasks, manager.load

    @wraps(match_tasks)
    def matching(self: Any, task_list: list[str]) -> list[str]:
        names = {*match_tasks(self, task_list), *filter(_CUSTOM_GROUP.fullmatch, task_list)}
        for name in sorted(names) if self.metadata else ():
            if name.startswith(OURS):
                loaded = self.load([name])
                built = loaded["groups"].get(name, loaded["tasks"].get(name))
                vars(self).setdefault("_tacit_built", {})[name] = built
        return sorted(names)

    @wraps(load)
    def loading(self: Any, task_list: Any) -> Any:
        specs = task_list if isinstance(task_list, list) else [task_list]
        return load(self, [_built(self, x) if isinstance(x, str) else x for x in specs])

    manager.match_tasks, manager.load = matching, loading


def without_traceback(command_line: Any) -> None:
    """Extend lm-eval's `HarnessCLI` class: a mistake that the user can mend is a message."""
    execute = command_line.execute

    @wraps(execute)
    def executing(*args: Any, **kwargs: Any) -> None:
        try:
            execute(*args, **kwargs)
        except TacitError as error:
            print(f"tacit: {error}", file=sys.stderr)
            sys.exit(2)

    command_line.execute = executing


def _built(manager: Any, name: str) -> Any:
    """The task if it is at hand or only Tacit can build it, and else its name."""
    if (built := vars(manager).get("_tacit_built", {}).pop(name, None)) is not None:
        return built
    if _CUSTOM_GROUP.fullmatch(name) and name not in manager.task_index:
        from tacit.tasks.custom import task_named

        return task_named(name, manager.metadata or {})
    return name
