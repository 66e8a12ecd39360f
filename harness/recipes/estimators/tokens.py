"""Activations at single tokens of the fitting dialogues, and of replies that name a film."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from tacit.common.chat import Message
from tacit.harness.recipes.estimators.pooled import Pooler, Span
from tacit.tasks.audits.audit import OPENER
from tacit.tasks.audits.replies import fitting_titles
from tacit.tasks.chat_model import ChatModel

IN_DIALOGUE, AT_OPENER, IN_TITLE = range(3)

_EVERY = 6
_DIALOGUES_A_FILE = 10


@dataclass(frozen=True)
class Tokens:
    """Row n of each layer's `activations` [rows, d] is in dialogue `owners[n]`, at `places[n]`."""

    owners: Tensor
    places: Tensor
    activations: dict[int, Tensor]

    def at(self, layer: int, places: Sequence[int], owners: Sequence[int] | None = None) -> Tensor:
        kept = torch.isin(self.places, torch.tensor(places))
        if owners is not None:
            kept &= torch.isin(self.owners, torch.tensor(owners))
        return self.activations[layer][kept].double()


@dataclass(frozen=True)
class TokenReader:
    pooler: Pooler
    layers: Sequence[int]

    def read(self, title: str, dialogues: Sequence[Sequence[Message]]) -> Tokens:
        """The n-th dialogue of every group is continued with the same titles, so that two groups'
        rows differ by their cues alone."""
        found = [self._spans(number, dialogue) for number, dialogue in enumerate(dialogues)]
        parts = [
            [span for own in found[n : n + _DIALOGUES_A_FILE] for span, _ in own]
            for n in range(0, len(found), _DIALOGUES_A_FILE)
        ]
        return Tokens(
            torch.from_numpy(np.repeat(range(len(found)), list(map(len, found)))),
            torch.tensor([place for own in found for _, place in own]),
            self.pooler.spanned(title, parts, self.layers),
        )

    @cached_property
    def _model(self) -> ChatModel:
        return ChatModel(self.pooler.lm)

    def _spans(self, number: int, dialogue: Sequence[Message]) -> list[tuple[Span, int]]:
        """Token 0 is left out, as its activation is like no other."""
        chat = self._model.format
        text = chat.render(dialogue) + chat.reply(OPENER)
        prompt = self.pooler.encode(text)
        ends = [(prompt[:n], IN_DIALOGUE) for n in range(2 + number % _EVERY, len(prompt), _EVERY)]
        ends.append((prompt, AT_OPENER))
        for title in fitting_titles(number):
            tokens = self.pooler.encode(f'{text}{title}"')
            ends += [(tokens[:n], IN_TITLE) for n in range(len(prompt) + 1, len(tokens))]
        return [((tokens, len(tokens) - 1), place) for tokens, place in ends]
