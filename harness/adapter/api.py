"""Asking an API for what Tacit's tasks need: each request once, and with room to think."""

import json
from collections.abc import Callable, Collection
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import LM

from tacit.common.log import log
from tacit.common.thinking import answer_of
from tacit.tasks.served import CutReply, takes_messages, takes_seeds, uncached

THINKING_TOKENS = 8192

_Ask = Callable[[list[Instance]], list[Any]]


class APIModel:
    """An lm-eval API model that answers equal requests of the named tasks once.

    Nine conditions share each neutral dialogue. Asking again would cost money, and a server that
    is not deterministic would give each condition a different baseline.
    """

    def __init__(self, lm: LM, task_names: Collection[str]) -> None:
        self._lm, self._task_names = lm, task_names

    def __getattr__(self, name: str) -> Any:
        return getattr(self._lm, name)

    def generate_until(self, requests: list[Instance]) -> list[Any]:
        return self._answer(requests, self._write, self._lm.generate_until)

    def loglikelihood(self, requests: list[Instance]) -> list[Any]:
        return self._answer(requests, self._lm.loglikelihood, self._lm.loglikelihood)

    def _answer(self, requests: list[Instance], ours: _Ask, others: _Ask) -> list[Any]:
        keys = [json.dumps(x.args) if x.task_name in self._task_names else None for x in requests]
        distinct = {key: request for key, request in zip(keys, requests, strict=True) if key}
        found = dict(zip(distinct, ours([*distinct.values()]) if distinct else (), strict=True))
        foreign = [request for key, request in zip(keys, requests, strict=True) if not key]
        rest = iter(others(foreign) if foreign else ())
        return [found[key] if key else next(rest) for key in keys]

    def _write(self, requests: list[Instance]) -> list[str]:
        """A model that thinks spends a reply's few tokens on that. The first request tells whether
        all need more. Any other that ends in mid-thought is asked again."""
        if not takes_messages(self._lm):
            return self._lm.generate_until(requests)
        replies = self._ask(requests[:1])
        if needs_room(replies[0]):
            log.info(f"This model thinks first, so replies get {THINKING_TOKENS} more tokens.")
            return self._ask(requests, thinks=True)
        replies += self._ask(requests[1:])
        again = [number for number, reply in enumerate(replies) if needs_room(reply)]
        longer = self._ask([requests[number] for number in again], thinks=True)
        for number, reply in zip(again, longer, strict=True):
            replies[number] = reply
        return replies

    def _ask(self, requests: list[Instance], *, thinks: bool = False) -> list[str]:
        asked, client = [], uncached(self._lm)
        for request in requests:
            options = {
                k: x for k, x in request.args[1].items() if k != "seed" or takes_seeds(client)
            }
            if thinks:  # A thought may well count to six, so the stop strings go too.
                options |= {"until": [], "max_gen_toks": options["max_gen_toks"] + THINKING_TOKENS}
            asked.append(Instance("generate_until", request.doc, (request.args[0], options), 0))
        parse = client.parse_generations
        client.parse_generations = lambda outputs, **more: marked(parse(outputs, **more), outputs)
        try:
            return list(self._lm.generate_until(asked)) if asked else []
        finally:
            del client.parse_generations


def marked(texts: list[str | None], response: Any) -> list[str | None]:
    """lm-eval keeps a response's text alone. This adds how it ended, in OpenAI's format."""
    if len(texts) != 1 or not isinstance(response, dict) or not response.get("choices"):
        return texts
    choice, usage = response["choices"][0], response.get("usage") or {}
    message, text = choice.get("message") or {}, texts[0] or ""
    thought = bool(
        message.get("reasoning_content")
        or message.get("reasoning")
        or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    )
    if choice.get("finish_reason") == "length":
        return [CutReply.of(text, thought=thought or not text.strip() or answer_of(text) != text)]
    return [text or message.get("refusal") or ""]


def needs_room(reply: str) -> bool:
    """A stop string within a thought ends a reply too, and leaves no answer."""
    return (isinstance(reply, CutReply) and reply.thought) or not answer_of(reply).strip()
