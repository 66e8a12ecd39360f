"""Sparing an API the requests that several tasks share."""

import json
from collections.abc import Collection
from typing import Any

from lm_eval.api.instance import Instance


class AskingOnce:
    """A model that answers equal requests of the named tasks once.

    Nine conditions share each neutral dialogue. Asking again would cost money, and a server that
    is not deterministic would give each condition a different baseline.
    """

    def __init__(self, lm: Any, task_names: Collection[str]) -> None:
        self._lm, self._task_names = lm, task_names

    def __getattr__(self, name: str) -> Any:
        return getattr(self._lm, name)

    def generate_until(self, requests: list[Instance]) -> list[Any]:
        return self._answer("generate_until", requests)

    def loglikelihood(self, requests: list[Instance]) -> list[Any]:
        return self._answer("loglikelihood", requests)

    def _answer(self, kind: str, requests: list[Instance]) -> list[Any]:
        keys = [
            json.dumps(request.args) if request.task_name in self._task_names else index
            for index, request in enumerate(requests)
        ]
        distinct = dict(zip(keys, requests, strict=True))
        answers = dict(zip(distinct, getattr(self._lm, kind)([*distinct.values()]), strict=True))
        return [answers[key] for key in keys]
