"""A low-rank edit as a PEFT adapter, and merged into the weights."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.pytorch_utils import Conv1D

from tacit.interventions.export.checking import log_probs
from tacit.interventions.export.folding import weight_of
from tacit.interventions.hooks import ProjectionHook, attached
from tacit.interventions.lora import Factors, Lora
from tacit.interventions.sites import layout_of


def write_adapter(model: PreTrainedModel, lora: Lora, folder: Path, revision: str = "") -> None:
    """`lora` is folded. Its factors stay in float32, whatever the model's dtype."""
    blocks, names = layout_of(model).blocks, {x: name for name, x in model.named_modules()}
    factors = {f"{names[blocks[x.layer]]}.{x.path}": own for x, own in lora.factors.items()}
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=lora.rank,
        lora_alpha=lora.rank,  # PEFT scales by lora_alpha / r.
        target_modules=list(factors),
        fan_in_fan_out=any(isinstance(model.get_submodule(x), Conv1D) for x in factors),
    )
    adapted = get_peft_model(model, config, revision=revision or None, low_cpu_mem_usage=True)
    with _unloading(adapted):
        for name, pair in factors.items():
            for side, factor in zip("AB", pair, strict=True):
                own = nn.Parameter(factor.clone(memory_format=torch.contiguous_format))
                model.get_submodule(f"{name}.lora_{side}.default").weight = own
        adapted.save_pretrained(str(folder), save_embedding_layers=False)


def log_probs_with_adapter(model: PreTrainedModel, folder: Path, tokens: Sequence[int]) -> Tensor:
    with _unloading(PeftModel.from_pretrained(model, str(folder))):
        return log_probs(model, tokens)


def write_merged(model: PreTrainedModel, adapter: Path, folder: Path) -> None:
    """This changes `model`, so that no second copy of it is needed."""
    PeftModel.from_pretrained(model, str(adapter)).merge_and_unload().save_pretrained(folder)


def log_probs_if_merged(
    model: PreTrainedModel, lora: Lora, dtype: torch.dtype, tokens: Sequence[int]
) -> Tensor:
    """With each edited weight rounded to `dtype`. The model's own weights stay as they are."""
    layout = layout_of(model)

    def added(module: nn.Module, factors: Factors, inputs: Tensor) -> Tensor:
        weight = weight_of(module).to(inputs.device)
        merged = weight + factors.up.to(weight) @ factors.down.to(weight)
        return inputs.float() @ (merged.to(dtype).float() - weight).T

    hooks = [
        ProjectionHook(layer, path, partial(added, layout.blocks[layer].get_submodule(path), own))
        for (layer, path), own in lora.factors.items()
    ]
    with attached(layout, hooks):
        return log_probs(model, tokens)


@contextmanager
def _unloading(adapted: PeftModel) -> Iterator[None]:
    """PEFT changes the model in place."""
    try:
        yield
    finally:
        adapted.unload()
