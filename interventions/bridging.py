"""Running a model through TransformerLens.

Its bridge wraps the model's modules in place, so the model's own `forward` and `generate` then run
through it. Sites are found and proved on the wrapped model as on any other.
"""

import torch
from torch import Tensor
from transformers import PreTrainedModel

from tacit.common.errors import TacitError
from tacit.interventions.layouts import BRIDGED, is_bridged, without_adapter
from tacit.interventions.precision import agree, probe_tokens


def bridge(model: PreTrainedModel) -> None:
    if is_bridged(model := without_adapter(model)):
        return
    try:
        from transformer_lens.model_bridge.sources import build_bridge_from_module
    except ImportError:
        raise TacitError(
            "backend=transformer_lens needs it: pip install 'lm-eval-tacit[transformer-lens]'."
        ) from None
    before, name = _logits(model), type(model).__name__
    try:
        build_bridge_from_module(model, name, hf_config=model.config)
        after = _logits(model)
    except (ValueError, RuntimeError, AttributeError) as error:
        raise TacitError(f"TransformerLens cannot bridge {name}: {str(error)[:200]}") from error
    if not agree(model, after, before):
        raise TacitError(f"TransformerLens changes the output of {name}. Leave out backend.")
    setattr(model, BRIDGED, True)


@torch.inference_mode()
def _logits(model: PreTrainedModel) -> Tensor:
    return model(input_ids=probe_tokens(model, 1, 4), use_cache=False).logits
