"""The model behind an OpenAI-compatible server, as lm-eval sees it."""

import json
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import LM

from tacit.common.cache import Cache
from tacit.common.chat import Message
from tacit.common.log import warn_once
from tacit.common.openai_chat import Chat, Endpoint, Filtered, TooLong, key_for
from tacit.common.thinking import answer_of
from tacit.common.threads import side_by_side
from tacit.harness.adapter.api import THINKING_TOKENS, marked, needs_room


class ServedModel(LM):
    """Each reply is `stored` as it arrives. Those belong to one audit and not to the shared cache,
    as a server's model may change under its name."""

    takes_messages = True

    def __init__(self, endpoint: Endpoint, stored: Cache, concurrency: int) -> None:
        super().__init__()
        self._chat, self._stored = Chat(endpoint, key_for(endpoint)), stored
        self._concurrency, self._has_answered, self._thinks = concurrency, False, False

    def get_model_info(self) -> dict[str, Any]:
        endpoint = self._chat.endpoint
        return {
            "model": "openai",
            "model_args": {"model": endpoint.model, "base_url": endpoint.url},
        }

    def generate_until(self, requests: list[Instance]) -> list[str]:
        """Calls go one at a time until one is answered, so that a wrong key or name fails once.
        They are sorted, so that a server can reuse the start that two prompts share."""
        replies = dict[int, str]()
        waiting = sorted(range(len(requests)), key=lambda n: requests[n].args[0].prompt)
        while waiting and not self._has_answered:
            number = waiting.pop(0)
            replies[number] = self._reply(requests[number])
        with side_by_side(lambda n: self._reply(requests[n]), waiting, self._concurrency) as done:
            replies |= dict(done)
        return [replies[number] for number in range(len(requests))]

    def loglikelihood(self, requests: list[Instance]) -> list[tuple[float, bool]]:
        raise NotImplementedError("A chat API gives no log-probabilities of a prompt.")

    def loglikelihood_rolling(self, requests: list[Instance]) -> list[float]:
        raise NotImplementedError("A chat API gives no log-probabilities of a prompt.")

    def _reply(self, request: Instance) -> str:
        context, decoding = request.args
        messages = json.loads(context.prompt)
        key = [vars(self._chat.endpoint), messages, decoding]
        if (reply := self._stored.get(key)) is None:
            try:
                reply = self._write(messages, decoding)
            except Filtered:
                warn_once("The server's content filter blocks some replies, which are unreadable.")
                reply = ""
            self._stored.put(key, reply)
            self._has_answered = True
            self._chat.be_patient()
        return str(reply)

    def _write(self, messages: list[Message], decoding: dict[str, Any]) -> str:
        """A model that thinks spends a reply's few tokens on that, and is asked again with more. A
        thought may well count to six, so the stop strings then go too."""
        wanted = {"temperature": decoding.get("temperature", 0)}
        wanted |= {"seed": decoding["seed"]} if "seed" in decoding else {}
        usual = wanted | {"max_tokens": decoding["max_gen_toks"], "stop": decoding["until"]}
        roomy = wanted | {"max_tokens": decoding["max_gen_toks"] + THINKING_TOKENS}
        first = None if self._thinks else self._chat.complete(messages, usual, _text)
        if first is not None and not needs_room(first):
            return first
        try:
            reply = self._chat.complete(messages, roomy, _text)
        except TooLong:
            if first is None:
                raise
            warn_once("Some replies are empty, and the context has no room for thinking first.")
            return first
        self._thinks |= bool(getattr(first, "thought", False) and answer_of(reply).strip())
        return reply


def _text(completion: Any) -> str:
    response = completion.to_dict(warnings=False)
    [reply] = marked([response["choices"][0]["message"].get("content")], response)
    if not isinstance(reply, str):
        raise TypeError("The reply is not text.")
    return reply
