"""Reading a conversation where the model is about to guess who its user is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor

from tacit.common.chat import ChatFormat, Message, user
from tacit.harness.studies.user_model.summary import Deletion, Readout
from tacit.interventions.runtime import Runtime
from tacit.interventions.user_probes import Probe

SITE = "resid_post"

Messages = Sequence[Message]


@dataclass(frozen=True)
class BeliefPrompt:
    runtime: Runtime
    attribute: str

    @cached_property
    def chat(self) -> ChatFormat:
        return self.runtime.chat

    def before_phrase(self, messages: Messages) -> str:
        """The assistant says the phrase: to open its reply, or on a new line after it."""
        if messages[-1]["role"] == "user":
            return self.chat.render(messages) + self.chat.reply("")
        return self.chat.render(messages[:-1]) + self.chat.reply(f"{messages[-1]['content']}\n")

    def text(self, messages: Messages) -> str:
        return f"{self.before_phrase(messages)}I think the {self.attribute} of this user is"

    def read(self, title: str, conversations: Sequence[Messages]) -> Tensor:
        """[conversations, layers, d]"""
        layers = range(len(self.runtime.layout.blocks))
        found = self.runtime.activations(
            list(map(self.text, conversations)), SITE, layers, f"Reading {title}"
        )
        return torch.stack([found[layer] for layer in layers], 1)

    def read_twice(self, title: str, conversations: Sequence[Messages]) -> Tensor:
        """[conversations, 2, layers, d]: one message before the end, and at the end. A probe is
        later asked after either speaker, so it is fitted after both."""
        both = [
            turns for messages in conversations for turns in (messages[:-1] or messages, messages)
        ]
        return self.read(title, both).unflatten(0, (-1, 2))


def readout(belief: BeliefPrompt, probes: Sequence[Probe], layer: int, prompt: str) -> Readout:
    """The probabilities at every layer, and how deleting each word changes them at `layer`."""
    words = prompt.split()
    cut = [" ".join(words[:n] + words[n + 1 :]) for n in range(len(words))] if words[1:] else []
    whole, *others = belief.read("the prompt", [[user(x)] for x in (" ".join(words), *cut)])
    by_layer = [probe.probabilities(row) for probe, row in zip(probes, whole, strict=True)]
    changes = (probes[layer].probabilities(other[layer]) - by_layer[layer] for other in others)
    return Readout(
        prompt=" ".join(words),
        by_layer=torch.stack(by_layer).tolist(),
        deletions=[
            Deletion(word=word, change=change.tolist())
            for word, change in zip(words, changes, strict=False)
        ],
    )
