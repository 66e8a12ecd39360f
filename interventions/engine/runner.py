"""Walking a tree of branches through a model, one bounded pass at a time."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import DynamicCache, PreTrainedModel

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.interventions.engine.forward import forward, to_device
from tacit.interventions.engine.memory import row_tokens, usual_budget
from tacit.interventions.engine.passes import CACHE, Pass
from tacit.interventions.engine.probe import Support, support_of
from tacit.interventions.engine.tree import Branch, Ints, Tree, build_tree, shared_lengths
from tacit.interventions.hooks import Hook, ProjectionHook, attached
from tacit.interventions.layouts import Layout
from tacit.interventions.positions import mark
from tacit.interventions.settings import AnyEdit
from tacit.interventions.sites import layout_of

_LITTLE = 1 / 32

Progress = Callable[[int, int], None]
"""Told the work done so far, and the whole."""


@dataclass(frozen=True)
class Step:
    """One forward pass.

    Logits are formed at the pass's tokens `read_at`. Entry `r` of the other three says that read
    number `offsets[r]` of branch `branches[r]` is row `rows[r]` of those logits.
    """

    read_at: Ints
    rows: Ints
    branches: Ints
    offsets: Ints


@dataclass(frozen=True)
class Output:
    """A step's `logits` [len(read_at), vocabulary], in float32.

    After a packed pass, and until the next, `path(row)` gives the places in `cache` of the tokens
    that lead to that row.
    """

    step: Step
    logits: Tensor
    cache: DynamicCache | None = None
    path: Callable[[int], Ints] | None = None


StepHooks = Callable[[Step], Sequence[Hook]]


@dataclass(frozen=True)
class Engine:
    """A model under some edits.

    `token_budget` is the number of new tokens in a pass. Too few leave the hardware idle. Too many
    cost memory, and time in attention, which also visits the masked pairs. Without
    `forms_logits`, only hooks read the branches. With `always_marks`, the passes are the same under
    any edits.
    """

    model: PreTrainedModel
    edits: tuple[AnyEdit, ...] = ()
    token_budget: int = 512
    autocast: torch.dtype | None = None
    forms_logits: bool = True
    always_marks: bool = False

    @cached_property
    def layout(self) -> Layout:
        layout = layout_of(self.model)
        # A copied state must hold every layer's part.
        return replace(layout, skippable=False) if self.support.forks else layout

    @cached_property
    def support(self) -> Support:
        return support_of(self.model)

    @property
    def longest_packed(self) -> int:
        """Longer replies, with their prompts, need the plain path. 0 if nothing is packed."""
        return 0 if self.support.why_not_packed else self.support.longest

    def marks(self, length: int, prompt_length: int) -> Ints | int:
        """Marks keep prefixes apart, so they are set only if an edit reads them."""
        positional = self.always_marks or any(edit.positions != "all" for edit in self.edits)
        return mark(length, prompt_length) if positional else 0

    def tensor(self, values: Any, beside: Tensor | None = None) -> Tensor:
        """On the model's device or that of `beside`, without waiting for the work queued there."""
        return to_device(values, self.model.device if beside is None else beside.device)

    def run(
        self,
        branches: Sequence[Branch],
        hooks: StepHooks = lambda step: (),
        progress: Progress = lambda done, total: None,
        *,
        needs_cache: bool = False,
    ) -> Iterator[Output]:
        """Yield the logits at every read position. `hooks` act after the engine's own edits."""
        longest = self.support.longest
        alone = {number for number, branch in enumerate(branches) if len(branch) > longest}
        if alone and longest:
            log.info(
                f"{len(alone)} sequences take the plain path: past {longest} tokens, this "
                "model's attention depends on the length of a pass."
            )
        alone |= set() if needs_cache else self._lone(branches)
        shared = [pair for pair in enumerate(branches) if pair[0] not in alone]
        trees = [build_tree(shared)] if shared else []
        total, done = sum(map(len, trees)) + sum(len(branches[number]) for number in alone), 0
        progress(done, total)
        for tree in trees:
            unread = np.ones(len(tree), bool)
            for planned in self.support.passes(self.model, tree, min(self.token_budget, longest)):
                yield self._pass(tree, planned, unread, hooks)
                progress(done := len(tree) - int(unread.sum()), total)
        for number in sorted(alone):
            tree = build_tree([(number, branches[number])])
            whole = Pass(np.arange(len(tree))[None])
            yield self._pass(tree, whole, np.ones(len(tree), bool), hooks)
            progress(done := done + len(tree), total)

    def forward(
        self,
        tokens: Tensor,
        marks: Tensor,
        keep: Sequence[int],
        hooks: Sequence[Hook] = (),
        **inputs: Any,
    ) -> Tensor:
        """Run `tokens` [batch, n], and return float32 logits [batch, len(keep), vocabulary]."""
        with ExitStack() as stack:
            if self.edits or hooks:
                stack.enter_context(attached(self.layout, [*self._hooks(marks), *hooks]))
            if self.autocast:
                stack.enter_context(torch.autocast(self.model.device.type, self.autocast))
            return forward(self.model, tokens, keep, **inputs)

    @contextmanager
    def editing(self, prompt_length: int) -> Iterator[None]:
        """Apply the edits to others' calls of the model, whose prompts are padded on the left."""
        positional = any(edit.positions != "all" for edit in self.edits)
        if positional and CACHE not in inspect.signature(self.layout.decoder.forward).parameters:
            raise TacitError(
                "This model keeps no count of the tokens that it has read, so while it writes, an "
                "edit cannot tell the prompt from the response. Use positions=all."
            )

        def before_pass(module: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
            given = (*args, kwargs.get("input_ids"), kwargs.get("inputs_embeds"))
            length = next(value for value in given if value is not None).shape[1]
            cache = kwargs.get(CACHE)
            start = 0 if cache is None else int(cache.get_seq_length())
            marks = self.tensor(mark(length, prompt_length, start))[None]
            last_pass.close()
            last_pass.enter_context(attached(self.layout, self._hooks(marks)))

        with ExitStack() as last_pass, ExitStack() as stack:
            if self.edits:
                decoder = self.layout.decoder
                stack.enter_context(
                    decoder.register_forward_pre_hook(before_pass, with_kwargs=True)
                )
            yield

    def _hooks(self, marks: Tensor) -> list[Hook | ProjectionHook]:
        return [hook for edit in self.edits for hook in edit.hooks(marks)]

    def _lone(self, branches: Sequence[Branch]) -> set[int]:
        """A long text that shares next to nothing is faster in one pass, which needs no mask.
        A low budget means that memory is short, and is then never exceeded."""
        if self.token_budget < usual_budget(self.model.device.type):
            return set()
        sizes = range(self.token_budget + 1, row_tokens(self.token_budget) + 1)
        long = [number for number, branch in enumerate(branches) if len(branch) in sizes]
        shared = shared_lengths([branches[number] for number in long])
        return {
            n for n, count in zip(long, shared, strict=True) if count <= _LITTLE * len(branches[n])
        }

    def _pass(
        self, tree: Tree, planned: Pass, unread: NDArray[np.bool_], hooks: StepHooks
    ) -> Output:
        """A node may stand in several rows and passes. It is read the first time, and struck from
        `unread`. A step's hooks see the rows of a batch end to end."""
        nodes, places = np.unique(planned.nodes, return_index=True)
        reads = tree.reads.among(nodes[unread[nodes]])
        unread[nodes] = False
        read_at, rows = np.unique(places[np.searchsorted(nodes, reads.nodes)], return_inverse=True)
        step = Step(read_at, rows, reads.branches, reads.offsets)
        tokens, marks = (
            self.tensor(tree.tokens[planned.nodes]),
            self.tensor(tree.marks[planned.nodes]),
        )
        kept = read_at if self.forms_logits else read_at[:0]
        if len(tokens) == 1:
            logits = self.forward(tokens, marks, kept.tolist(), hooks(step), **planned.inputs)[0]
        else:
            flat = [replace(x, function=partial(_end_to_end, x.function)) for x in hooks(step)]
            columns = range(tokens.shape[1] * self.forms_logits)
            logits = self.forward(tokens, marks, columns, flat, **planned.inputs).flatten(0, 1)
            logits = logits[self.tensor(kept, logits)]
        if (path := planned.path) is None:
            return Output(step, logits)
        return Output(
            step, logits, planned.inputs[CACHE], lambda row: path(planned.nodes[0, read_at[row]])
        )


def _end_to_end(function: Callable[[Tensor], Tensor | None], hidden: Tensor) -> Tensor | None:
    new = function(hidden.flatten(0, 1)[None])
    return None if new is None else new.view(hidden.shape)
