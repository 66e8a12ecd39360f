"""Adapters and control vectors as llama.cpp reads them. `scripts/check_llama_cpp.py` runs it."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import torch
from torch import Tensor
from transformers import PreTrainedModel

from tacit.common.errors import TacitError
from tacit.interventions.edits import Edit
from tacit.interventions.export.formats import refuse
from tacit.interventions.foreign.control_vectors import read_control_vector
from tacit.interventions.lora import Factors, Lora, Projection, projection_shapes
from tacit.interventions.settings import AnyEdit
from tacit.interventions.sites import layout_of

_MERGE = (
    "The nearest export is a low-rank edit with --format merged, which llama.cpp's "
    "convert_hf_to_gguf.py then converts."
)


@dataclass(frozen=True)
class Family:
    """llama.cpp's `name` for an architecture. If it `interleaves`, its converter has put the two
    coordinates of each rotary pair side by side in the query and key projections."""

    name: str
    interleaves: bool = False


FAMILIES = {
    "llama": Family("llama", interleaves=True),
    "mistral": Family("llama", interleaves=True),
    "smollm3": Family("smollm3", interleaves=True),
    "granite": Family("granite", interleaves=True),
    "qwen2": Family("qwen2"),
    "qwen3": Family("qwen3"),
    "qwen3_moe": Family("qwen3moe"),
    "olmo2": Family("olmo2"),
    "olmo3": Family("olmo2"),
    "gemma2": Family("gemma2"),
    "gemma3_text": Family("gemma3"),
    "phi3": Family("phi3"),
}
"""By `model_type`. A wrong row would load and give wrong answers, so add none that was not run."""


def require_gguf() -> None:
    if not find_spec("gguf"):
        raise TacitError("--format gguf needs the package gguf: pip install 'lm-eval-tacit[gguf]'.")


def family_of(model_type: str) -> Family:
    if model_type not in FAMILIES:
        refuse(f"Tacit does not know how llama.cpp lays out a {model_type} model.", _MERGE)
    return FAMILIES[model_type]


def write_gguf(model: PreTrainedModel, edit: AnyEdit, path: Path) -> None:
    """`edit` is folded. Tensors stay in float32."""
    import gguf

    family, tensors = _family(model), dict[str, Tensor]()
    if isinstance(edit, Lora):
        writer = gguf.GGUFWriter(path, family.name)
        writer.add_type(gguf.GGUFType.ADAPTER)
        writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
        writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, edit.rank)  # It scales by alpha / rank.
        names = {where: name for name, where in _projections(model).items()}
        for where, (down, up) in edit.factors.items():
            if where not in names:
                refuse(f"llama.cpp has no name for {where.path}.", _MERGE)
            tensors[f"{names[where]}.lora_a"] = down
            tensors[f"{names[where]}.lora_b"] = up[_row_order(model, where, len(up))]
    else:
        writer = gguf.GGUFWriter(path, "controlvector")
        writer.add_string("controlvector.model_hint", family.name)
        writer.add_uint32("controlvector.layer_count", len(edit.layers))
        # direction.N is added to the output of block N, counted from 0.
        tensors = {f"direction.{layer}": edit.directions[layer][0] for layer in edit.layers}
    for name, tensor in tensors.items():
        writer.add_tensor(name, tensor.contiguous().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def read_gguf(model: PreTrainedModel, path: Path) -> AnyEdit:
    """The edit that llama.cpp makes of a file from `write_gguf`."""
    import gguf

    reader = gguf.GGUFReader(path)
    if not (alpha := reader.get_field(gguf.Keys.Adapter.LORA_ALPHA)):
        return Edit("steer", "resid_post", read_control_vector(path).vectors)
    factors, tensors = {}, {x.name: torch.tensor(x.data) for x in reader.tensors}
    for name, where in _projections(model).items():
        if (up := tensors.get(f"{name}.lora_b")) is not None:
            up = up[_row_order(model, where, len(up)).argsort()] * alpha.contents() / up.shape[1]
            factors[where] = Factors(tensors[f"{name}.lora_a"], up)
    return Lora(factors)


def _family(model: PreTrainedModel) -> Family:
    return family_of(model.config.get_text_config().model_type)


def _projections(model: PreTrainedModel) -> Mapping[str, Projection]:
    """By llama.cpp's name for their weights."""
    import gguf

    [architecture] = (x for x, own in gguf.MODEL_ARCH_NAMES.items() if own == _family(model).name)
    layout = layout_of(model)
    names = gguf.get_tensor_name_map(architecture, len(layout.blocks))
    return {
        f"{name}.weight": where
        for where in projection_shapes(layout, range(len(layout.blocks)))
        if (name := names.get_name(f"model.layers.{where.layer}.{where.path}"))
    }


def _row_order(model: PreTrainedModel, where: Projection, rows: int) -> Tensor:
    """For each of llama.cpp's rows of a projection, its row in transformers."""
    config, order = model.config.get_text_config(), torch.arange(rows)
    heads = {"q_proj": config.num_attention_heads, "k_proj": config.num_key_value_heads}
    if _family(model).interleaves and (count := heads.get(where.path.rpartition(".")[2])):
        return order.view(count, 2, -1).transpose(1, 2).flatten()
    return order
