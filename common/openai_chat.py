"""Asking an OpenAI-compatible server, for text or for JSON."""

import json
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

from tacit.common.cache import Cache
from tacit.common.chat import Message
from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.common.thinking import answer_of

DEFAULT_MODEL = "gpt-4o"
DEFAULT_URL = "https://api.openai.com/v1"

_URL = re.compile(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?")
_RETRIES, _PATIENT_RETRIES = 5, 15
_TIMEOUT_SECONDS = 180
# A reasoning model spends its allowance out of sight, so a cut-off reply is tried again with more.
_ROOMIER = 16
# What to send in place of a parameter that a server rejects.
_STAND_INS = {"max_completion_tokens": "max_tokens", "max_tokens": "max_completion_tokens"}
_FILTERED = ("content_filter", "content_policy_violation", "invalid_prompt")
_TOO_LONG = re.compile("context (?:length|size)")

T = TypeVar("T")


class Outage(TacitError):
    """The server failed even after retries, but may work later."""


class Filtered(TacitError):
    """The server's content filter gave no reply."""


class TooLong(TacitError):
    """The messages and the room for a reply exceed the model's context."""


@dataclass(frozen=True)
class Endpoint:
    model: str
    url: str

    @classmethod
    def of(cls, model: object = None, url: object = None) -> "Endpoint":
        address = str(url or os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL).strip().rstrip("/")
        if not _URL.fullmatch(address):
            raise TacitError(
                "The server's URL must look like http://localhost:8000/v1. It is recorded with "
                "the results, so it may hold no password or key: put the key in OPENAI_API_KEY."
            )
        return cls(str(model or DEFAULT_MODEL), address.removesuffix("/chat/completions"))


@dataclass(frozen=True)
class Answer:
    """`content` is the reply's JSON object. If there is none, `problem` says why."""

    text: str
    content: dict[str, Any] | None
    problem: str | None


class Chat:
    """Safe to share between threads."""

    def __init__(self, endpoint: Endpoint, key: str) -> None:
        import openai

        self.endpoint, self._key = endpoint, key
        self._client = openai.OpenAI(
            api_key=self._key or "none",
            base_url=endpoint.url,
            max_retries=_RETRIES,
            timeout=_TIMEOUT_SECONDS,
        )
        self._rejected: set[str] = set()
        self._lock = threading.Lock()

    def be_patient(self) -> None:
        """From now on, wait out a rate limit that is counted by the minute."""
        self._client.max_retries = _PATIENT_RETRIES

    def complete(
        self, messages: list[Message], wanted: dict[str, Any], read: Callable[[Any], T]
    ) -> T:
        """What `read` makes of the completion. Parameters that the server rejects are left out."""
        import openai

        while True:
            options = self._accepted(wanted)
            try:
                create: Any = self._client.chat.completions.create
                return read(create(model=self.endpoint.model, messages=messages, **options))
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                if error.code in _FILTERED:
                    raise Filtered(f"The filter of {self.endpoint.url} blocked a call.") from None
                if error.code == "context_length_exceeded" or _TOO_LONG.search(error.message):
                    raise TooLong(
                        f"A dialogue exceeds the context of {self.endpoint.model}. Shorten the "
                        "system prompt, or give the server a longer context."
                    ) from None
                if not self._learn(error, options):
                    raise self._failure(error) from None
            except openai.APIError as error:
                raise self._failure(error) from None
            except (AttributeError, LookupError, TypeError, ValueError):
                raise Outage(
                    f"{self.endpoint.url} did not answer with a chat completion. "
                    "Check that the URL is right. It usually ends in /v1."
                ) from None

    def _accepted(self, wanted: dict[str, Any]) -> dict[str, Any]:
        with self._lock:
            named = {
                _STAND_INS.get(k, k) if k in self._rejected else k: v for k, v in wanted.items()
            }
            return {name: value for name, value in named.items() if name not in self._rejected}

    def _learn(self, error: Any, options: dict[str, Any]) -> bool:
        """Note the parameter that an error rejects. False if it names none that was sent."""
        named = [name for name in options if name in str(error.param or error.message)]
        with self._lock:
            for name in set(named[:1]) - self._rejected:
                self._rejected.add(name)
                if name not in _STAND_INS:
                    log.warning(f"{self.endpoint.model} rejects {name}, so its default is used.")
        return bool(named)

    def _failure(self, error: Any) -> TacitError:
        status, where = getattr(error, "status_code", None), self.endpoint.url
        if status in (401, 403):  # The server's own words may quote the key.
            return TacitError(f"{where} refused the key (HTTP {status}). Check OPENAI_API_KEY.")
        said = error.message.replace(self._key, "***") if self._key else error.message
        said = " ".join(said.split())[:300]
        if error.code == "insufficient_quota":
            return TacitError(f"The account at {where} is out of credit. Add some, and run again.")
        if status is None or status in (408, 409, 429) or status >= 500:
            return Outage(f"{where} is down or overloaded ({said}). Check it, and run again.")
        return TacitError(f"{where} refused the call ({said}). Check the model's name and the URL.")


class JsonChat(Chat):
    def __init__(self, endpoint: Endpoint, key: str, cache: Cache) -> None:
        super().__init__(endpoint, key)
        self._cache = cache

    def ask(self, messages: list[Message], max_tokens: int, temperature: float = 0) -> Answer:
        """One of the `messages` must hold the word JSON. At temperature 0 every reply is cached,
        refusals included."""
        for allowance in (max_tokens, _ROOMIER * max_tokens):
            call = [vars(self.endpoint), messages, allowance, temperature]
            if temperature:
                reply = self._send(messages, allowance, temperature)
            elif (reply := self._cache.get(call)) is None:
                reply = self._send(messages, allowance, temperature)
                self._cache.put(call, reply)
            if (answer := _read(reply)).problem != "cut off":
                break
        return answer

    def _send(self, messages: list[Message], allowance: int, temperature: float) -> dict[str, str]:
        wanted = {
            "temperature": temperature,
            "response_format": {"type": "json_object"},
            "max_completion_tokens": allowance,
        }
        try:
            return self.complete(messages, wanted, _plain)
        except Filtered:
            return {"text": "", "finish": "refusal"}
        except TooLong:
            return {"text": "", "finish": "length"}


def key_for(endpoint: Endpoint) -> str:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not key and endpoint.url == DEFAULT_URL:
        raise TacitError("Set OPENAI_API_KEY, or give the URL of a server that needs no key.")
    return key


def connect(endpoint: Endpoint) -> JsonChat:
    """The tasks of a run share one client, which learns once what the server rejects."""
    return _shared(endpoint, key_for(endpoint), Cache.open("openai"))


_shared = lru_cache(maxsize=4)(JsonChat)


def _plain(completion: Any) -> dict[str, str]:
    choice = completion.choices[0]
    finish = "refusal" if choice.message.refusal else str(choice.finish_reason)
    return {"text": str(choice.message.content or ""), "finish": finish}


def _read(reply: dict[str, str]) -> Answer:
    text = reply["text"]
    if reply["finish"] in ("refusal", "content_filter"):
        return Answer(text, None, "refused")
    # Servers without a JSON mode write prose or a code fence around the object.
    if braced := re.search(r"\{.*", answer_of(text), re.DOTALL):
        try:
            return Answer(text, json.JSONDecoder(strict=False).raw_decode(braced[0])[0], None)
        except (ValueError, RecursionError):
            pass
    return Answer(text, None, "cut off" if reply["finish"] == "length" else "not JSON")
