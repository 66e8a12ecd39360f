"""The states that a model's output layer reads, from passes that gradients can flow through."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import DynamicCache

from tacit.interventions.engine.attention import TreeMask, masked, without_cudnn_attention
from tacit.interventions.engine.passes import CACHE
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.tree import Branch, Tree, build_tree

ToLogits = Callable[[Tensor], Tensor]
"""From the states that were read [reads, d], the states [n, d] whose logits are wanted."""


def read_states(
    engine: Engine, branches: Sequence[Branch], to_logits: ToLogits = lambda states: states[:0]
) -> tuple[Tensor, Tensor]:
    """The states [reads, d] of the branches in order, and logits [n, vocabulary], in float32.

    The logits come from the model's own last steps, such as a soft cap. Branches share one packed
    pass where the model allows it.
    """
    packs = max(map(len, branches)) <= engine.longest_packed
    groups = [branches] if packs else [[branch] for branch in branches]
    found: list[Tensor] = []

    def read(nodes: np.ndarray, is_last: bool, head: nn.Module, args: tuple[Tensor]) -> Tensor:
        hidden = args[0][0]
        found.append(hidden[engine.tensor(nodes, hidden)].float())
        return (to_logits(torch.cat(found)) if is_last else hidden[:0]).to(hidden)[None]

    head = engine.model.get_output_embeddings()
    for group in groups:
        tree = build_tree(enumerate(group))
        nodes = tree.reads.nodes[np.lexsort([tree.reads.offsets, tree.reads.branches])]
        with head.register_forward_pre_hook(partial(read, nodes, group is groups[-1])):
            logits = _forward(engine, tree, packs)
    return torch.cat(found), logits[0].float()


@contextmanager
def frozen(model: nn.Module) -> Iterator[None]:
    """In the block, autograd keeps nothing for the model's own weights."""
    with ExitStack() as stack:
        for weight in (x for x in model.parameters() if x.requires_grad):
            stack.callback(weight.requires_grad_, True)
            weight.requires_grad_(False)
        yield


def _forward(engine: Engine, tree: Tree, packs: bool) -> Tensor:
    inputs: dict[str, Any] = {"input_ids": engine.tensor(tree.tokens)[None], "use_cache": packs}
    with ExitStack() as stack:
        stack.enter_context(without_cudnn_attention())
        if engine.autocast:
            stack.enter_context(torch.autocast(engine.model.device.type, engine.autocast))
        if packs:
            nodes, positions = engine.tensor(np.arange(len(tree))), engine.tensor(tree.depths)[None]
            visible = (nodes <= nodes[:, None]) & (nodes[:, None] < engine.tensor(tree.ends))
            stack.enter_context(masked(TreeMask(visible[None], positions, positions)))
            # Without a cache, transformers takes each jump in the positions for a new sequence.
            inputs |= {"position_ids": positions, CACHE: DynamicCache()}
        return engine.model(**inputs).logits
