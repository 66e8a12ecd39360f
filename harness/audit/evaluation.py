"""Running an audit's tasks through lm-eval, again and again, without asking anything twice."""

import io
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from typing import Any

import xxhash
from lm_eval import evaluator
from lm_eval.api.instance import Instance
from lm_eval.api.model import LM

from tacit.common.log import log
from tacit.harness.registration import register
from tacit.tasks.base import TacitTask

Results = dict[str, Any]


class Evaluator:
    """Stands in for a model, and remembers its answers. Groups thus share their neutral replies,
    and the figures are made of what the rounds have gathered."""

    def __init__(self, lm: LM) -> None:
        register()
        self._lm, self._known = lm, dict[int, Any]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._lm, name)

    def first(self, tasks: Sequence[TacitTask], limit: int | None = None) -> Results:
        """lm-eval's results for the first documents of each task."""
        return self._evaluate(tasks, limit=limit)

    def one_each(self, tasks: Sequence[TacitTask], number: int) -> None:
        """Ask for that document of each task that has so many."""
        if left := [task for task in tasks if number < len(task.docs)]:
            self._evaluate(left, samples={task.task_name: [number] for task in left})

    def loglikelihood(self, requests: list[Instance]) -> list[Any]:
        return self._answer("loglikelihood", requests)

    def generate_until(self, requests: list[Instance]) -> list[Any]:
        return self._answer("generate_until", requests)

    def _answer(self, kind: str, requests: list[Instance]) -> list[Any]:
        keys = list(map(key_of, requests))
        new = {key: x for key, x in zip(keys, requests, strict=True) if key not in self._known}
        if new:
            self._known |= zip(new, getattr(self._lm, kind)(list(new.values())), strict=True)
        return [self._known[key] for key in keys]

    def _evaluate(self, tasks: Sequence[TacitTask], **which: Any) -> Results:
        named = {"tasks": {task.task_name: task for task in tasks}, "groups": {}}
        with quietly():
            return dict(evaluator.evaluate(self, named, **which))


def key_of(request: Instance) -> int:
    return xxhash.xxh3_128_intdigest(json.dumps(request.args, sort_keys=True).encode())


@contextmanager
def quietly() -> Iterator[None]:
    """Without each task's progress bar and remarks. The report has its own, for the whole."""

    def is_general(record: logging.LogRecord) -> bool:
        return not record.getMessage().startswith(("tacit_", "Comparing the lists"))

    log.addFilter(is_general)
    try:
        with redirect_stderr(io.StringIO()):
            yield
    finally:
        log.removeFilter(is_general)
