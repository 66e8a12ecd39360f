"""Tasks whose prompts are dialogues."""

from typing import Any

from tacit.common.chat import ChatFormat
from tacit.tasks.uncut_task import UncutTask


class DialogueTask(UncutTask):
    """A task that always goes through the model's chat template."""

    chat: ChatFormat

    def chat_format(self) -> ChatFormat:
        return self.model.format

    def build_all_requests(self, **kwargs: Any) -> None:
        self.chat = self.chat_format().under(kwargs.get("system_instruction"))
        self.config.metadata["instruction"] = self.chat.added
        if self.chat.added:
            self.config.metadata["instruction_place"] = self.chat.place
        if self.chat.forgets:
            self.config.metadata["forgets"] = True
        self.config.metadata["chat_template"] = self.model.template_fingerprint
        if self.options.intervention == "prompt":
            self.config.metadata["target"] = self.options.target
        super().build_all_requests(**kwargs)
