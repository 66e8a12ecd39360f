"""Finding a model's sites, and proving on a few tokens that each is what its name says."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from tacit.common.errors import TacitError
from tacit.interventions.hooks import Hook, attached, passing_on, replacing_forward
from tacit.interventions.layouts import SITES, Layout, is_bridged, without_adapter
from tacit.interventions.out_of_memory import refuse_if_out_of_memory
from tacit.interventions.precision import agree, probe_tokens, without_autocast
from tacit.interventions.structure import Call, find_blocks, find_branch, find_final_norm, trace

_LENGTH = 6

_FOUND: WeakKeyDictionary[nn.Module, dict[bool, Layout | str]] = WeakKeyDictionary()


def layout_of(model: PreTrainedModel) -> Layout:
    if isinstance(found := _found(model), str):
        raise TacitError(
            f"Tacit cannot read or edit activations of {type(without_adapter(model)).__name__}: "
            f"{found}. It can still be measured, and prompted with intervention=prompt."
        )
    return found


def has_layout(model: PreTrainedModel) -> bool:
    return isinstance(_found(model), Layout)


def _found(model: PreTrainedModel) -> Layout | str:
    """The layout, or why there is none. The probe runs once for a model."""
    known = _FOUND.setdefault(model := without_adapter(model), {})
    if (bridged := is_bridged(model)) not in known:
        with torch.inference_mode(), without_autocast(model.device):
            known[bridged] = _attempt(partial(_find, model)) or "its blocks could not be traced"
    return known[bridged]


def _attempt(probe: Callable[[], Any]) -> Any:
    try:
        return probe()
    except Exception as error:  # Whatever the model's code makes of a change that it can't take.
        refuse_if_out_of_memory(error)
        return None


def _find(model: PreTrainedModel) -> Layout | str:
    tokens = probe_tokens(model, 1, _LENGTH)
    calls = trace(model, tokens)
    if (found := find_blocks(model, calls)) is None:
        return "it has no one list of blocks that each run once"
    decoder, blocks = found
    shapes = {None if block.returned is None else block.returned.shape for block in blocks}
    if (shape := shapes.pop()) is None or shapes or shape[:-1] != tokens.shape:
        return "its blocks hand on no single residual stream"
    modules, final_norm = [x.module for x in blocks], find_final_norm(decoder, blocks[-1], calls)
    layout = Layout(decoder, tuple(modules), (), ("resid_post",), shape[-1], final_norm)
    probe = _Probe(model, tokens, calls, blocks)
    if not probe.reaches_logits(layout):
        return "a change to its blocks' output does not reach the logits"
    layout = replace(layout, skippable=bool(_attempt(partial(probe.skips, layout))))

    whole = [found_branch for block in blocks if (found_branch := find_branch(block, calls))]
    if len(whole) == len(blocks):
        branches, streams = zip(*whole, strict=True)
        full = replace(layout, branches=branches, sites=SITES)
        # With the MLP's input put back, it must give what it gave, and the skip must not.
        if _attempt(partial(probe.restores, full, "mlp_in", streams)) == (True, False):
            mid = _attempt(partial(probe.restores, full, "resid_mid", streams)) == (True, True)
            in_turn = not any(branch.is_parallel for branch in branches)
            return full if mid and in_turn else replace(full, sites=("mlp_in", "resid_post"))
    return layout


class _Probe:
    """Changed passes over `tokens`, held against the `calls` of an unchanged one."""

    def __init__(
        self, model: PreTrainedModel, tokens: Tensor, calls: list[Call], blocks: list[Call]
    ) -> None:
        self._model, self._tokens, self._blocks = model, tokens, blocks
        self._returned = {call.module: call.returned for call in calls}
        self._logits: Any = calls[0].returned

    def reaches_logits(self, layout: Layout) -> bool:
        with attached(layout, [Hook("resid_post", len(layout.blocks) - 1, _reversed)]):
            return not self._same_logits()

    def skips(self, layout: Layout) -> bool:
        """Whether the last blocks need no more of the others than the stream."""

        def from_layer(last: int) -> bool:
            put = Hook("resid_post", last, self._blocks[last].returned.to)  # type: ignore[union-attr]
            with replacing_forward(layout.blocks[: last + 1], passing_on), attached(layout, [put]):
                return self._same_logits()

        return all(map(from_layer, range(len(layout.blocks) - 1)[-2:]))

    def restores(self, layout: Layout, site: str, streams: Sequence[Tensor]) -> tuple[bool, bool]:
        """Scramble each block's input, and put the unchanged `streams` back at `site`. Says
        whether the MLPs then give what they gave before, and whether the blocks do."""
        hooks = [Hook(site, layer, partial(_copy, stream)) for layer, stream in enumerate(streams)]
        with attached(layout, hooks), ExitStack() as stack:
            for block in layout.blocks:
                stack.enter_context(block.register_forward_pre_hook(_scramble, with_kwargs=True))
            same = self._unchanged([*(branch.mlp for branch in layout.branches), *layout.blocks])
        return all(same[: len(streams)]), all(same[len(streams) :])

    def _same_logits(self) -> bool:
        logits = self._model(input_ids=self._tokens, use_cache=False).logits.cpu()
        return torch.allclose(logits, self._logits, rtol=1e-5, atol=1e-6)

    def _unchanged(self, modules: Sequence[nn.Module]) -> list[bool]:
        now = {call.module: call.returned for call in trace(self._model, self._tokens)}
        pairs = ((now[module], self._returned[module]) for module in modules)
        return [a is not None and b is not None and agree(self._model, a, b) for a, b in pairs]


def _reversed(hidden: Tensor) -> Tensor:
    return hidden.flip(1)


def _copy(stream: Tensor, hidden: Tensor) -> Tensor:
    return stream.to(hidden, copy=True)


def _scramble(block: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if args:
        return (_reversed(args[0]), *args[1:]), kwargs
    return args, kwargs | {"hidden_states": _reversed(kwargs["hidden_states"])}
