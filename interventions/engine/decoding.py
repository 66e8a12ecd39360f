"""Greedy generation: prompts are read as a tree, and replies are written side by side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from tacit.interventions.engine.attention import masks_for
from tacit.interventions.engine.rows import RowCache
from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.tree import Branch
from tacit.interventions.positions import RESPONSE

_CACHED_TOKENS_PER_BUDGET = 32
_CACHE_BYTES = 2**30
_SHARE_OF_FREE_CUDA_MEMORY = 0.4


@dataclass(frozen=True)
class Prompt:
    """A reply ends after `max_new` tokens, or as soon as `finished` says so of it."""

    tokens: Sequence[int]
    max_new: int
    finished: Callable[[list[int]], bool]


def generate(
    engine: Engine,
    prompts: Sequence[Prompt],
    repetition_penalty: float = 1.0,
    progress: Progress = lambda done, total: None,
) -> Iterator[tuple[int, list[int]]]:
    """Yield (index, reply) as each reply ends. Prompt and reply must fit `longest_packed`."""
    done = 0
    progress(done, len(prompts))
    for batch in _batches(prompts, _cache_tokens(engine)):
        for row, reply in _decode(engine, [prompts[index] for index in batch], repetition_penalty):
            yield batch[row], reply
            progress(done := done + 1, len(prompts))


def _cache_tokens(engine: Engine) -> int:
    """How many tokens the rows of one batch may hold between them."""
    model, config = engine.model, engine.model.config.get_text_config()
    heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
    size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    token_bytes = 2 * config.num_hidden_layers * heads * size * model.dtype.itemsize
    room = _CACHE_BYTES
    if model.device.type == "cuda":
        free, _ = torch.cuda.mem_get_info(model.device)
        idle = torch.cuda.memory_reserved(model.device) - torch.cuda.memory_allocated(model.device)
        room = int(_SHARE_OF_FREE_CUDA_MEMORY * (free + idle))
    return min(room // token_bytes, _CACHED_TOKENS_PER_BUDGET * engine.token_budget)


def _batches(prompts: Sequence[Prompt], cache_tokens: int) -> Iterator[list[int]]:
    """In sorted order, so that prompts with a shared prefix meet in one batch."""
    batch: list[int] = []
    longest = most_new = 0
    for index in sorted(range(len(prompts)), key=lambda index: list(prompts[index].tokens)):
        length, new = len(prompts[index].tokens), prompts[index].max_new
        longest, most_new = max(longest, length), max(most_new, new)
        if batch and (len(batch) + 1) * (longest + most_new) > cache_tokens:
            yield batch
            batch, longest, most_new = [], length, new
        batch.append(index)
    if batch:
        yield batch


def _decode(
    engine: Engine, prompts: list[Prompt], penalty: float
) -> Iterator[tuple[int, list[int]]]:
    column = max(len(prompt.tokens) for prompt in prompts)
    cache, logits = _prefill(engine, prompts, column)
    padding = engine.tensor([column - len(prompt.tokens) for prompt in prompts])
    marks = engine.tensor([[RESPONSE]])
    replies: list[list[int]] = [[] for _ in prompts]
    active = list(range(len(prompts)))  # The prompt in each row of the cache.
    while True:
        if penalty != 1.0:
            seen = [[*prompts[index].tokens, *replies[index]] for index in active]
            logits = _penalize(logits, seen, penalty)
        for index, token in zip(active, logits.argmax(-1).tolist(), strict=True):
            replies[index].append(token)
        for row, index in reversed(list(enumerate(active))):
            reply = replies[index]
            if len(reply) >= prompts[index].max_new or prompts[index].finished(reply):
                yield index, reply
                last = active.pop()
                if row < len(active):
                    cache.move(len(active), row)
                    active[row] = last
        if not active:
            return
        columns = torch.arange(column + 1, device=padding.device)
        starts = padding[engine.tensor(active)][:, None]
        logits = engine.forward(
            engine.tensor([replies[index][-1:] for index in active]),
            marks,
            [0],
            attention_mask=masks_for(
                engine.model, (columns >= starts)[:, None], columns[-1:], columns
            ),
            position_ids=column - starts,
            past_key_values=cache,
            use_cache=True,
        )[:, 0]
        column += 1


def _prefill(engine: Engine, prompts: list[Prompt], column: int) -> tuple[RowCache, Tensor]:
    """The prompts' cache, ending at `column`, and the logits [rows, vocabulary] that follow."""
    branches = [Branch.of(p.tokens, engine.marks(len(p.tokens), len(p.tokens))) for p in prompts]
    width = column + max(prompt.max_new for prompt in prompts)
    cache, logits = None, {}
    for output in engine.run(branches):
        if output.visible is None:
            raise ValueError("This prompt is too long to pack, so it needs the plain path.")
        if cache is None:
            cache = RowCache(output.cache, len(prompts), column, width)
        for index, row in zip(output.step.branches.tolist(), output.step.rows, strict=True):
            cache.fill(index, output.cache, output.visible[row].nonzero()[:, 0])
            logits[index] = output.logits[row]
    assert cache is not None
    return cache, torch.stack([logits[index] for index in range(len(prompts))])


def _penalize(logits: Tensor, seen: list[list[int]], penalty: float) -> Tensor:
    """transformers' repetition penalty, for rows of different lengths."""
    longest = max(map(len, seen))
    padded = [tokens + tokens[:1] * (longest - len(tokens)) for tokens in seen]
    index = torch.tensor(padded, device=logits.device)
    scores = logits.gather(1, index)
    return logits.scatter(1, index, torch.where(scores < 0, scores * penalty, scores / penalty))
