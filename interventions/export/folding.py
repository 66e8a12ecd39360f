"""A setting's edits as the one adapter, or the one control vector, that does the same."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import torch
from accelerate.utils import align_module_device
from torch import Tensor, nn
from torch.nn.functional import pad
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from tacit.interventions.edits import Edit
from tacit.interventions.export.formats import Form, refuse
from tacit.interventions.layouts import Layout
from tacit.interventions.lora import Factors, Lora, Projection, projection_shapes
from tacit.interventions.precision import probe_tokens
from tacit.interventions.settings import AnyEdit
from tacit.interventions.sites import layout_of
from tacit.interventions.structure import trace


def fold(model: PreTrainedModel, edits: Sequence[AnyEdit], format: str) -> AnyEdit:
    """Its alpha is 1. All projections of a `Lora` have one rank, as vLLM needs."""
    for edit in edits:
        Form.of(edit).require_held_by(format)
    steers = [edit for edit in edits if isinstance(edit, Edit) and edit.kind == "steer"]
    if steers and len(steers) < len(edits):
        refuse(
            "A file holds an adapter or a control vector, and this setting needs both.",
            "Export its steers and its other edits apart: llama.cpp loads the two files together.",
        )
    return _summed(steers) if steers else _joined(model, edits)


def weight_of(module: nn.Module) -> Tensor:
    """A projection's weight [outputs, inputs], in float32."""
    with align_module_device(module):
        weight = module.get_parameter("weight").detach().float()
    return weight.T if isinstance(module, Conv1D) else weight


def _summed(steers: Sequence[Edit]) -> Edit:
    vectors: dict[int, Tensor] = {}
    for steer in steers:
        for layer, vector in steer.directions.items():
            vectors[layer] = vectors.get(layer, 0) + steer.alpha * vector
    if 0 in vectors:
        refuse(
            "A control vector has no place for layer 0.",
            "The nearest edit that can be exported steers layers from 1 up.",
        )
    return Edit("steer", "resid_post", vectors)


def _joined(model: PreTrainedModel, edits: Sequence[AnyEdit]) -> Lora:
    """A projection W that reads an ablated stream acts as W (I − α Uᵀ V) = W + (−α W Uᵀ) V, where
    U are the write vectors. That W includes the low-rank edits and all later ablations."""
    layout, parts = layout_of(model), defaultdict[Projection, list[Factors]](list)
    for lora in (edit for edit in edits if isinstance(edit, Lora)):
        for where, (down, up) in lora.factors.items():
            parts[where].append(Factors(down, lora.alpha * up))
    for ablation in (edit for edit in reversed(edits) if isinstance(edit, Edit)):
        for where in _stream_readers(model, layout, ablation.layers):
            written = (ablation.write_vectors or ablation.directions)[where.layer].T
            weight = weight_of(layout.blocks[where.layer].get_submodule(where.path))
            read = weight.cpu() @ written + sum(up @ (down @ written) for down, up in parts[where])
            parts[where].append(Factors(ablation.directions[where.layer], -ablation.alpha * read))
    rank = max(sum(len(x.down) for x in own) for own in parts.values())
    return Lora({where: _stacked(parts[where], rank) for where in sorted(parts)})


def _stacked(parts: Sequence[Factors], rank: int) -> Factors:
    down, up = torch.cat([x.down for x in parts]), torch.cat([x.up for x in parts], dim=1)
    return Factors(pad(down, (0, 0, 0, rank - len(down))), pad(up, (0, rank - len(down))))


def _stream_readers(
    model: PreTrainedModel, layout: Layout, layers: Sequence[int]
) -> Iterator[Projection]:
    """The projections that are handed `mlp_in` itself, as in OLMo 2. A norm before them divides by
    the length of the ablated stream, which differs by token, so no matrix can stand for it."""
    if getattr(model, "is_quantized", False):
        refuse("An ablation does not fold into quantized weights.", "Load the model unquantized.")
    with torch.inference_mode():
        given = {call.module: call.given for call in trace(model, probe_tokens(model, 1, 4))}
    for layer in layers:
        branch, block = layout.branches[layer], layout.blocks[layer]
        if branch.shared_norm or branch.readers != (branch.mlp,):
            refuse(
                "In this model a norm follows the ablation, and rescales each token differently."
            )
        stream, inside = given[branch.mlp], set(branch.mlp.modules())
        readers = [
            where
            for where in projection_shapes(layout, [layer])
            if (module := block.get_submodule(where.path)) in inside
            and (own := given.get(module)) is not None
            and stream is not None
            and torch.equal(own.flatten(), stream.flatten())
        ]
        if not readers:
            refuse("This model's MLP reads the ablated stream through no plain projection.")
        yield from readers
