"""Rendering a dialogue as the text that a model continues."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix

from jinja2 import TemplateError

Message = dict[str, str]
Template = Callable[[list[Message]], str]

_SLOT = "TACIT-SYSTEM-SLOT"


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
        return f" {text}" if self.template is transcript else text

    def also(self, instruction: str | None) -> "ChatFormat":
        """This format with one more instruction, ahead of its own."""
        return ChatFormat(self.template, _paragraphs(instruction, self.instruction))

    def instruct(self, messages: Sequence[Message]) -> list[Message]:
        """Add the instruction to the system message, or else to the first user turn."""
        if not self.instruction:
            return list(messages)
        first, *rest = messages
        own = first["content"] if first["role"] == "system" else ""
        if own:
            first, *rest = rest
        if self._default_system is None:
            return [user(_paragraphs(own, self.instruction, first["content"])), *rest]
        return [system(_paragraphs(own or self._default_system, self.instruction)), first, *rest]

    @cached_property
    def _default_system(self) -> str | None:
        """The template's own system message, perhaps empty. None if the role is not safe to use."""
        greeting = user("Hello.")
        plain = self.template([greeting])
        try:
            before, slot, after = self.template([system(_SLOT), greeting]).partition(_SLOT)
        except TemplateError:
            return None
        if not slot:
            return None
        kept = len(commonprefix([plain, before])) + len(commonprefix([plain[::-1], after[::-1]]))
        if kept >= len(plain):
            return ""
        default = plain[len(before) : len(plain) - len(after)]
        return default if self.template([system(default), greeting]) == plain else None


def _paragraphs(*texts: str | None) -> str:
    return "\n\n".join(text for text in texts if text)
