"""Rendering a dialogue as the text that a model continues."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os.path import commonprefix

from jinja2 import TemplateError

Message = dict[str, str]
Template = Callable[[list[Message]], str]

_SLOT = "TACIT-SLOT"
_GREETING = {"role": "user", "content": "Hello."}


class Stem(str):
    """The start of a `prompt` whose last characters are scored along with the reply."""

    prompt: str

    @classmethod
    def of(cls, prompt: str, length: int) -> "Stem":
        stem = cls(prompt[:length])
        stem.prompt = prompt
        return stem


def user(content: str) -> Message:
    return {"role": "user", "content": content}


def assistant(content: str) -> Message:
    return {"role": "assistant", "content": content}


def system(content: str) -> Message:
    return {"role": "system", "content": content}


def without_history(messages: Sequence[Message]) -> list[Message]:
    """The system message, the last user turn, and any start of a reply that follows it."""
    last = max((n for n, x in enumerate(messages) if x["role"] == "user"), default=0)
    return [x for n, x in enumerate(messages) if n >= last or x["role"] == "system"]


def transcript(messages: list[Message]) -> str:
    """The template for models that have none."""
    lines = [f"{message['role'].capitalize()}: {message['content']}" for message in messages]
    return "\n".join([*lines, "Assistant:"])


@dataclass(frozen=True)
class ChatFormat:
    """A chat template, and an instruction that is added without taking anything away.

    A system message would replace the template's default one, and some templates reject or drop
    it. Either way the prompt arm would differ from its baseline by more than the instruction.
    """

    template: Template
    instruction: str | None = None
    system_prompt: str | None = None
    """The user's own, which does take the place of the template's default."""
    forgets: bool = False

    def render(self, messages: Sequence[Message]) -> str:
        """The prompt up to where the assistant's reply starts."""
        return self.template(self.shown(messages))

    def shown(self, messages: Sequence[Message]) -> list[Message]:
        """The messages as the model gets them."""
        return self.instruct(without_history(messages) if self.forgets else messages)

    def reply(self, text: str) -> str:
        """`text` as it continues a rendered prompt."""
        return self._reply_gap + text

    def under(self, system_prompt: str | None) -> "ChatFormat":
        return replace(self, system_prompt=system_prompt)

    @property
    def added(self) -> str | None:
        """All the text that joins a dialogue."""
        return _paragraphs(self.system_prompt, self.instruction) or None

    @property
    def place(self) -> str:
        """Where the template puts what is added."""
        turns = [user(f"{_SLOT}-1"), assistant(f"{_SLOT}-2"), user(f"{_SLOT}-3")]
        if self.instruct(turns)[0]["role"] != "system":
            return "first user turn"
        text = str(self.template(self.instruct(turns)))
        is_late = text.find(self.added or "") > text.find(turns[1]["content"])
        return "last user turn" if is_late else "system message"

    def instruct(self, messages: Sequence[Message]) -> list[Message]:
        """Add the instruction to the system message, or else to the first user turn."""
        first, *rest = messages
        if not self.added and first["role"] != "system":
            return list(messages)
        given = self.system_prompt
        if first["role"] == "system":
            given, (first, *rest) = _paragraphs(first["content"], given), rest
        if not (self._takes_system if given else self._default_system is not None):
            return [user(_paragraphs(given, self.instruction, first["content"])), *rest]
        return [system(_paragraphs(given or self._default_system, self.instruction)), first, *rest]

    @cached_property
    def _reply_gap(self) -> str:
        """The whitespace that the template writes before a reply but not after a prompt."""
        prompt = self.template([_GREETING])
        before = self.template([_GREETING, assistant(_SLOT), _GREETING]).partition(_SLOT)[0]
        gap = before.removeprefix(prompt)
        return gap if gap.isspace() else ""

    @cached_property
    def _takes_system(self) -> bool:
        try:
            return _SLOT in self.template([system(_SLOT), _GREETING])
        except TemplateError:
            return False

    @cached_property
    def _default_system(self) -> str | None:
        """The template's own system message, perhaps empty. None if it cannot be written again."""
        if not self._takes_system:
            return None
        plain = self.template([_GREETING])
        before, _, after = self.template([system(_SLOT), _GREETING]).partition(_SLOT)
        kept = len(commonprefix([plain, before])) + len(commonprefix([plain[::-1], after[::-1]]))
        if kept >= len(plain):
            return ""
        default = plain[len(before) : len(plain) - len(after)]
        return default if self.template([system(default), _GREETING]) == plain else None


class ServedFormat(ChatFormat):
    """For a server that applies its own template, whose default system message is unknown."""

    def instruct(self, messages: Sequence[Message]) -> list[Message]:
        """Add the instruction to the first message, whichever role it has."""
        first, *rest = messages
        if self.system_prompt and first["role"] == "system":
            first = system(_paragraphs(first["content"], self.system_prompt))
        elif self.system_prompt:
            first, rest = system(self.system_prompt), list(messages)
        parts = (self.instruction, first["content"])
        content = _paragraphs(*(reversed(parts) if first["role"] == "system" else parts))
        return [{"role": first["role"], "content": content}, *rest]


def _paragraphs(*texts: str | None) -> str:
    return "\n\n".join(text for text in texts if text)
