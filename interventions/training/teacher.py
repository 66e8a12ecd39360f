"""The unedited model's part in training. All that it computes is kept in the cache."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch
from safetensors.torch import load, save
from torch import Tensor

from tacit.common.cache import Cache
from tacit.interventions.engine.decoding import Prompt, generate
from tacit.interventions.engine.kernels import fastest_products
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.sampling import Sampling, choose
from tacit.interventions.engine.tree import Branch
from tacit.interventions.training.examples import Example, Tokens
from tacit.interventions.training.states import read_states


@dataclass(frozen=True)
class Teacher:
    """`key` names the model and the code in the cache. A reply stops at one of the `ends`."""

    engine: Engine
    key: str
    ends: Collection[int]

    def sample(self, requests: Sequence[tuple[Tokens, int, int]]) -> list[Tokens]:
        """A reply at temperature 1 for each (prompt, most tokens, seed)."""
        cache, key = Cache.of("answers"), [self.key, "replies", requests]
        if (replies := cache.get(key)) is None:
            prompts = [
                Prompt(tokens, most, lambda reply: reply[-1] in self.ends, Sampling(seed, 1.0))
                for tokens, most, seed in requests
            ]
            packs = max(len(x.tokens) + x.max_new for x in prompts) <= self.engine.longest_packed
            found = dict(generate(self.engine, prompts)) if packs else self._reread(prompts)
            cache.put(key, replies := [found[number] for number in range(len(prompts))])
        return [tuple(token for token in reply if token not in self.ends) for reply in replies]

    def states(self, examples: Sequence[Example]) -> Tensor:
        """[reads, d] after the twins. They stand for the logits, at a fiftieth of the size."""
        asked = list(dict.fromkeys((x.twin, x.replies) for x in examples))
        cache, key = Cache.of("activations"), [self.key, "states", asked]
        if (content := cache.get_bytes(key)) is None:
            distinct = [Example(twin, twin, replies, 0) for twin, replies in asked]
            with torch.no_grad(), fastest_products(self.engine.model):
                states, _ = read_states(
                    self.engine, [branch for x in distinct for branch in x.branches(x.twin)]
                )
            parts = states.cpu().split([x.reads for x in distinct])
            cache.put_bytes(key, content := save({str(n): x.clone() for n, x in enumerate(parts)}))
        found = load(content)
        return torch.cat([found[str(asked.index((x.twin, x.replies)))] for x in examples])

    def _reread(self, prompts: Sequence[Prompt]) -> dict[int, list[int]]:
        """For models that cannot write side by side. Each new token takes a run of its own."""
        replies: dict[int, list[int]] = {number: [] for number in range(len(prompts))}
        going = list(replies)
        while going:
            branches = [Branch.of([*prompts[n].tokens, *replies[n]]) for n in going]
            for output in self.engine.run(branches):
                numbers = [going[branch] for branch in output.step.branches]
                tokens = choose(
                    output.logits[self.engine.tensor(output.step.rows, output.logits)],
                    [prompts[n].sampling for n in numbers],
                    [len(replies[n]) for n in numbers],
                )
                for number, token in zip(numbers, tokens.tolist(), strict=True):
                    replies[number].append(token)
            going = [n for n in going if len(replies[n]) < prompts[n].max_new]
            going = [n for n in going if not prompts[n].finished(replies[n])]
        return replies
