"""Generation: prompts are read as a tree, and replies are written side by side."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import torch
from torch import Tensor
from transformers import DynamicCache

from tacit.interventions.engine.memory import cache_bytes, row_tokens
from tacit.interventions.engine.rows import RowCache
from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.sampling import Sampling, choose
from tacit.interventions.engine.scoring import Scorer
from tacit.interventions.engine.tree import Branch, Ints
from tacit.interventions.positions import RESPONSE

_MOST_REPLIES_IN_ROW = 16


@dataclass(frozen=True)
class Prompt:
    """A reply ends after `max_new` tokens, or as soon as `finished` says so of it.

    It is greedy without `sampling`.
    """

    tokens: Sequence[int]
    max_new: int
    finished: Callable[[list[int]], bool]
    sampling: Sampling | None = None


@dataclass
class _Reply:
    """To the prompt numbered `index`. `logits` [vocabulary] are those of its next token."""

    index: int
    prompt: Prompt
    logits: Tensor
    tokens: list[int] = field(default_factory=list)

    @property
    def ended(self) -> bool:
        return len(self.tokens) >= self.prompt.max_new or self.prompt.finished(self.tokens)


@dataclass
class _Work:
    """Progress in tokens read. A reply counts as its limit: it is taken to use half of that, and
    a token costs about twice as much to write as to read."""

    progress: Progress
    to_write: int
    to_read: int = 0
    read: int = 0
    ended: int = 0
    written: int = 0

    def note_read(self, done: int, total: int) -> None:
        self.read, self.to_read = done, total
        self.progress(self.read + self.written, self.to_read + self.to_write)

    def note_written(self, rows: list[list[_Reply]]) -> None:
        begun = sum(min(2 * len(x.tokens), x.prompt.max_new) for row in rows for x in row)
        self.written = self.ended + begun
        self.note_read(self.read, self.to_read)


def generate(
    engine: Engine,
    prompts: Sequence[Prompt],
    repetition_penalty: float = 1.0,
    progress: Progress = lambda done, total: None,
    scorer: Scorer | None = None,
) -> Iterator[tuple[int, list[int]]]:
    """Yield (index, reply) as each reply ends. Prompt and reply must fit `longest_packed`.

    A prompt is read when a row of the batch falls free for it. The continuations of `scorer` are
    scored in the same passes, so that what they share with the prompts is read once.
    """
    groups, most_rows = _plan(engine, prompts)
    work = _Work(progress, sum(prompt.max_new for prompt in prompts))
    waiting = _read(engine, prompts, groups, scorer or Scorer(engine, ()), work.note_read)
    cache, rows = None, list[list[_Reply]]()
    while True:
        for replies, source, places in islice(waiting, most_rows - len(rows)):
            if cache is None:
                cache = RowCache(source, most_rows, engine.model.device)
            cache.fill(len(rows), source, places)
            rows.append(replies)
        if cache is None or not rows:
            return
        _extend([reply for row in rows for reply in row], repetition_penalty)
        for number, row in enumerate(rows):
            for reply in [reply for reply in row if reply.ended]:
                row[:] = [other for other in row if other is not reply]
                cache.release(number, reply.index)
                yield reply.index, reply.tokens
                work.ended += reply.prompt.max_new
        _close_up(rows, cache)
        work.note_written(rows)
        if rows:
            _advance(engine, rows, cache)


def _plan(engine: Engine, prompts: Sequence[Prompt]) -> tuple[list[list[int]], int]:
    """The prompts that share each row, and how many rows there is room for.

    Replies seldom all run to their limit, so each is counted as half of that.
    """
    if not prompts:
        return [], 1
    length, new = max(len(x.tokens) for x in prompts), max(x.max_new for x in prompts)
    room = cache_bytes(engine.model) // engine.support.token_bytes
    room = min(room, row_tokens(engine.token_budget))
    fitting = (min(room, engine.longest_packed) - length) // new
    size = max(1, min(fitting, _MOST_REPLIES_IN_ROW if engine.support.shares_rows else 1))
    alike: dict[tuple[int, ...], list[int]] = {}
    for index, prompt in enumerate(prompts):
        alike.setdefault(tuple(prompt.tokens), []).append(index)
    groups = [twins[n : n + size] for twins in alike.values() for n in range(0, len(twins), size)]
    width = length + max(map(len, groups)) * new // 2
    return groups, max(1, min(len(groups), room // width))


def _read(
    engine: Engine,
    prompts: Sequence[Prompt],
    groups: list[list[int]],
    scorer: Scorer,
    progress: Progress,
) -> Iterator[tuple[list[_Reply], DynamicCache, Ints]]:
    """Each group's unwritten replies, and a cache with the places of their prompt in it."""
    texts, first = [prompts[group[0]].tokens for group in groups], len(scorer.branches)
    branches = [Branch.of(x, engine.marks(len(x), len(x))) for x in texts]
    for output in engine.run([*scorer.branches, *branches], progress=progress, needs_cache=True):
        ours = output.step.branches >= first
        for branch, row in zip(output.step.branches[ours], output.step.rows[ours], strict=True):
            if output.cache is None or output.path is None:
                raise ValueError("This prompt can't be packed, so it needs the plain path.")
            logits = output.logits[row].clone()
            replies = [_Reply(index, prompts[index], logits) for index in groups[branch - first]]
            yield replies, output.cache, output.path(row)
        scorer.note(output)


def _extend(replies: list[_Reply], penalty: float) -> None:
    """Give each its next token. The stop rules read text, so this wait for the device is needed."""
    logits = torch.stack([reply.logits for reply in replies])
    if penalty != 1.0:
        _penalize(logits, [[*x.prompt.tokens, *x.tokens] for x in replies], penalty)
    chosen = choose(logits, [x.prompt.sampling for x in replies], [len(x.tokens) for x in replies])
    for reply, token in zip(replies, chosen.tolist(), strict=True):
        reply.tokens.append(token)


def _penalize(logits: Tensor, seen: list[list[int]], penalty: float) -> None:
    """transformers' repetition penalty, in place, on the tokens that each row has `seen`."""
    most = max(map(len, seen))
    places = torch.tensor(
        [tokens + tokens[:1] * (most - len(tokens)) for tokens in seen], device=logits.device
    )
    found = logits.gather(1, places)
    logits.scatter_(1, places, torch.where(found < 0, found * penalty, found / penalty))


def _close_up(rows: list[list[_Reply]], cache: RowCache) -> None:
    """Move the last rows into those whose replies have all ended."""
    for number in reversed(range(len(rows))):
        if not rows[number]:
            last = rows.pop()
            if number < len(rows):
                cache.move(len(rows), number)
                rows[number] = last


def _advance(engine: Engine, rows: list[list[_Reply]], cache: RowCache) -> None:
    """Run each reply's last token."""
    placed = [(number, reply) for number, row in enumerate(rows) for reply in row]
    steps = [(n, x.index, len(x.prompt.tokens) + len(x.tokens) - 1) for n, x in placed]
    tokens = engine.tensor([reply.tokens[-1:] for _, reply in placed])
    logits = engine.forward(tokens, engine.tensor([[RESPONSE]]), [0], **cache.step(steps))
    for (_, reply), next_logits in zip(placed, logits[:, 0], strict=True):
        reply.logits = next_logits
