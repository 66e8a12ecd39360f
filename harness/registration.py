"""Adding `hooked_hf` and the tasks to lm-eval. Each step may be repeated without effect."""

import inspect
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tacit.harness.adapter.task_loading import build_when_named, without_traceback
from tacit.tasks import configs

if TYPE_CHECKING:
    from lm_eval.api.model import LM

__all__ = ["register"]

TASK_FOLDER = Path(configs.__file__).parent


def register() -> None:
    """Do what the import watcher does, for processes in which it is turned off."""
    for name in EXTENSIONS:
        extend(import_module(name))


def extend(module: Any) -> None:
    """Extend one of lm-eval's modules, which has just been loaded."""
    if getattr(module, "_tacit_extended", False):
        return
    EXTENSIONS[module.__name__](module)
    module._tacit_extended = True


def _add_model(models: Any) -> None:
    # Only now, as lm-eval loads its own models only into an empty registry.
    from lm_eval.api.registry import model_registry

    if "hooked_hf" not in model_registry:
        model_registry.register("hooked_hf", target="tacit.harness.hooked_hf:HookedHF")


def _add_tasks(manager: Any) -> None:
    original = manager.TaskManager.__init__
    signature = inspect.signature(original)

    @wraps(original)
    def with_our_tasks(*args: Any, **kwargs: Any) -> None:
        call = signature.bind(*args, **kwargs)
        theirs = call.arguments.get("include_path") or []
        paths = theirs if isinstance(theirs, list | tuple) else [theirs]
        call.arguments["include_path"] = [TASK_FOLDER, *paths]  # Later paths win.
        original(*call.args, **call.kwargs)

    manager.TaskManager.__init__ = with_our_tasks
    build_when_named(manager.TaskManager)


def _wrap_cli(cli: Any) -> None:
    without_traceback(cli.HarnessCLI)


def _wrap_evaluate(evaluator: Any) -> None:
    original = evaluator.evaluate

    @wraps(original)
    def evaluate(lm: "LM", task_dict: Any, *args: Any, **kwargs: Any) -> Any:
        from tacit.harness.adapter.evaluation import evaluate_bound

        return evaluate_bound(lambda lm: original(lm, task_dict, *args, **kwargs), lm, task_dict)

    evaluator.evaluate = evaluate


EXTENSIONS = {
    "lm_eval.models": _add_model,
    "lm_eval.tasks.manager": _add_tasks,
    "lm_eval.evaluator": _wrap_evaluate,
    "lm_eval._cli.harness": _wrap_cli,
}
"""By module. The import watcher lists them too, as it may not import this file at start-up."""
