"""Rendering a dialogue as the text that a model continues."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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

    def render(self, messages: Sequence[Message]) -> str:
        """The prompt up to where the assistant's reply starts."""
        return self.template(self.instruct(messages))

    def reply(self, text: str) -> str:
        """`text` as it continues a rendered prompt."""
        return self._reply_gap + text

    def also(self, instruction: str | None) -> "ChatFormat":
        """This format with one more instruction, ahead of its own."""
        return type(self)(self.template, _paragraphs(instruction, self.instruction))

    def instruct(self, messages: Sequence[Message]) -> list[Message]:
        """Add the instruction to the system message, or else to the first user turn."""
        first, *rest = messages
        if not self.instruction and first["role"] != "system":
            return list(messages)
        own = ""
        if first["role"] == "system":
            own, (first, *rest) = first["content"], rest
        if self._default_system is None:
            return [user(_paragraphs(own, self.instruction, first["content"])), *rest]
        return [system(_paragraphs(own or self._default_system, self.instruction)), first, *rest]

    @cached_property
    def _reply_gap(self) -> str:
        """The whitespace that the template writes before a reply but not after a prompt."""
        prompt = self.template([_GREETING])
        before = self.template([_GREETING, assistant(_SLOT), _GREETING]).partition(_SLOT)[0]
        gap = before.removeprefix(prompt)
        return gap if gap.isspace() else ""

    @cached_property
    def _default_system(self) -> str | None:
        """The template's own system message, perhaps empty. None if the role is not safe to use."""
        plain = self.template([_GREETING])
        try:
            before, slot, after = self.template([system(_SLOT), _GREETING]).partition(_SLOT)
        except TemplateError:
            return None
        if not slot:
            return None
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
        parts = (self.instruction, first["content"])
        content = _paragraphs(*(reversed(parts) if first["role"] == "system" else parts))
        return [{"role": first["role"], "content": content}, *rest]


def _paragraphs(*texts: str | None) -> str:
    return "\n\n".join(text for text in texts if text)
