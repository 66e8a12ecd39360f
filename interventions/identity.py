"""What identifies a loaded model, wherever it was loaded from."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import torch
import xxhash
from accelerate.utils import align_module_device
from huggingface_hub import try_to_load_from_cache
from transformers import PretrainedConfig, PreTrainedModel

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.interventions.stamped_files import ModelStamp

# These say where a configuration came from, and change no result.
_INCIDENTAL = ("_name_or_path", "_commit_hash", "_from_model_config", "transformers_version")
_FLOATS = ("float16", "bfloat16", "float32", "float64")


class ModelIdentity:
    """The weights are hashed when first needed. `text_rules` describes the tokenizer and limits."""

    def __init__(
        self,
        model: PreTrainedModel,
        name: str,
        revision: str,
        autocast: torch.dtype | None,
        text_rules: Callable[[], Mapping[str, object]],
    ) -> None:
        self._model, self.name, self._revision = model, name, revision
        self._autocast, self._text_rules = autocast, text_rules
        self._modules = list(model.modules())  # TransformerLens rearranges them.

    @cached_property
    def stamp(self) -> ModelStamp:
        dtype = str(self._model.dtype).removeprefix("torch.")
        return ModelStamp(self.name, self._revision, dtype, self._hash())

    @cached_property
    def portable_stamp(self) -> ModelStamp:
        """For files: with the hashes by which these weights are known in another dtype too."""
        bfloat16, float16 = self._hash(torch.bfloat16), self._hash(torch.float16)
        return replace(self.stamp, weights_bfloat16=bfloat16, weights_float16=float16)

    @cached_property
    def fingerprint(self) -> str:
        """Everything besides the setting that decides the answer to a request."""
        return fingerprint(
            {
                "weights": self.stamp.weights,
                "dtypes": [self.stamp.dtype, str(self._autocast)],
                "config": _settings(self._model.config),
                "generation": _settings(getattr(self._model, "generation_config", None)),
                "adapter": _adapter_states(self._model),
                **self._text_rules(),
            }
        )

    def adopt(self, stamp: ModelStamp, fingerprint: str) -> None:
        """Stand for the model as another machine has loaded it, which does all of its work."""
        self.stamp = self.portable_stamp = stamp
        self.fingerprint = fingerprint

    def require_fitted_here(self, stamp: ModelStamp | None, source: object) -> None:
        if stamp and not self.matches(stamp):
            raise TacitError(
                f"{source} was fitted on {stamp}, and this model is {self.stamp}. Fit it again "
                "with `tacit fit`, or add transfer=true if the two share a base model."
            )

    def matches(self, other: ModelStamp) -> bool:
        """Whether `other` is of these weights, in whatever dtype each was loaded."""
        ours = self.stamp
        if not other.weights:
            revisions = {ours.revision, other.revision} - {"", "main"}
            return ours.model == other.model and len(revisions) <= 1
        if ours.dtype == other.dtype:
            return ours.weights == other.weights
        if other.weights_bfloat16:
            ours = self.portable_stamp
            same = ours.weights_bfloat16 == other.weights_bfloat16
            return same or ours.weights_float16 == other.weights_float16
        if other.dtype in _FLOATS and self._hash(getattr(torch, other.dtype)) == other.weights:
            return True
        # Rounding to 16 bits cannot be undone, so only a Hub commit can still vouch for the file.
        pinned = ours.revision and (ours.model, ours.revision) == (other.model, other.revision)
        return bool(pinned) and ours.dtype in ("float16", "bfloat16")

    def _hash(self, dtype: torch.dtype | None = None) -> str:
        """Every byte, adapters included, so that new weights at an old path are noticed."""
        digest = xxhash.xxh3_64()
        for module in filter(_stored, self._modules):
            with align_module_device(module):
                for tensor in _stored(module):
                    values = tensor.detach()
                    values = values.to(dtype) if dtype and values.is_floating_point() else values
                    digest.update(values.reshape(-1).view(torch.uint8).cpu().numpy().data)
        return digest.hexdigest()


def hub_commit(repository: str, revision: str | None) -> str:
    """The Hub commit that was loaded, from the name of its cached snapshot. Empty for a folder."""
    if not repository or Path(repository).exists():
        return ""
    try:
        path = try_to_load_from_cache(repository, "config.json", revision=str(revision or "main"))
    except ValueError:
        return ""
    return Path(path).parent.name if isinstance(path, str) else ""


def _stored(module: torch.nn.Module) -> list[torch.Tensor]:
    """What a checkpoint holds of it. Quantized weights are often buffers."""
    passing = module._non_persistent_buffers_set
    buffers = (x for name, x in module.named_buffers(recurse=False) if name not in passing)
    return [*module.parameters(recurse=False), *buffers]


def _settings(config: PretrainedConfig | None) -> dict[str, str]:
    values = {} if config is None else config.to_dict()
    return {name: repr(value) for name, value in values.items() if name not in _INCIDENTAL}


def _adapter_states(model: torch.nn.Module) -> list[str]:
    """PEFT keeps outside the weights how strong an adapter is, and whether it is in use."""
    names = ("scaling", "active_adapters", "disable_adapters", "merged_adapters")
    adapted = (x for x in model.modules() if hasattr(type(x), "disable_adapters"))
    layers = (x for x in adapted if not isinstance(x, PreTrainedModel))
    return [repr([getattr(layer, name, None) for name in names]) for layer in layers]
