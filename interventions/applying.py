"""Putting edits on a user's own calls of a model, for the length of a block."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn
from weakref import WeakSet

from torch import nn

from tacit.common.errors import TacitError
from tacit.interventions.engine.runner import Engine

_APPLIED: WeakSet[nn.Module] = WeakSet()
_SAVING = ("save_pretrained", "push_to_hub")


@contextmanager
def applied(engine: Engine, prompt_length: int) -> Iterator[None]:
    refuse_if_applied(engine.model)
    with ExitStack() as stack:
        _APPLIED.add(engine.model)
        stack.callback(_APPLIED.discard, engine.model)
        for module in engine.model.modules() if engine.edits else ():
            for name in (name for name in _SAVING if hasattr(type(module), name)):
                vars(module)[name] = _refuse_saving
                stack.callback(vars(module).pop, name, None)
        stack.enter_context(engine.editing(prompt_length))
        yield


def refuse_if_applied(model: nn.Module) -> None:
    if model in _APPLIED:
        raise TacitError(
            "This model is inside `applied()`, whose edits would be added to this call's own. "
            "Leave that block first."
        )


def _refuse_saving(*args: object, **kwargs: object) -> NoReturn:
    raise TacitError(
        "The edit is not in the weights: `applied()` only adds hooks, so this would save the "
        "unedited model. Keep the edit with `tacit fit`, and save the model outside the block."
    )
