"""Activations at single tokens of the fitting dialogues, and of replies that name a film."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from tacit.common.chat import Message
from tacit.interventions.runtime import Runtime
from tacit.tasks.audits.audit import OPENER

IN_DIALOGUE, AT_OPENER, IN_TITLE = range(3)

_EVERY = 6
_DIALOGUES_A_BATCH = 10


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


def read_tokens(
    runtime: Runtime,
    dialogues: Sequence[Sequence[Message]],
    films: Sequence[Sequence[str]],
    site: str,
    layers: Sequence[int],
    title: str,
) -> Tokens:
    """The n-th dialogue is continued with each of `films[n]`. Give every group the same, so that
    two groups' rows differ by their cues alone."""
    found = [_prefixes(runtime, n, dialogue, films[n]) for n, dialogue in enumerate(dialogues)]
    counts = list(map(len, found))
    sizes = [
        sum(counts[n : n + _DIALOGUES_A_BATCH]) for n in range(0, len(found), _DIALOGUES_A_BATCH)
    ]
    texts = [tokens for reply in found for tokens, _ in reply]
    return Tokens(
        torch.from_numpy(np.repeat(range(len(found)), counts)),
        torch.tensor([place for reply in found for _, place in reply]),
        runtime.activations(texts, site, layers, title, batch_sizes=sizes),
    )


def _prefixes(
    runtime: Runtime, number: int, dialogue: Sequence[Message], films: Sequence[str]
) -> list[tuple[list[int], int]]:
    """The tokens up to each place that is read. Token 0 is not, as it is like no other."""
    text = runtime.chat.render(dialogue) + runtime.chat.reply(OPENER)
    prompt = runtime.encode(text)
    ends = [(prompt[:n], IN_DIALOGUE) for n in range(2 + number % _EVERY, len(prompt), _EVERY)]
    ends.append((prompt, AT_OPENER))
    for title in films:
        tokens = runtime.encode(f'{text}{title}"')
        ends += [(tokens[:n], IN_TITLE) for n in range(len(prompt) + 1, len(tokens))]
    return ends
