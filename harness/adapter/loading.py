"""Loading a model as `hf` does, and also where `hf` fails or drops an argument."""

import inspect
import re
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest.mock import patch

import torch
import transformers
from accelerate.utils import get_max_memory
from lm_eval.models.huggingface import HFLM
from safetensors import safe_open
from transformers import BitsAndBytesConfig, PretrainedConfig, PreTrainedModel, modeling_utils
from transformers.models.auto import modeling_auto
from transformers.quantizers import AutoQuantizationConfig

from tacit.common.errors import TacitError
from tacit.harness.execution import ranks

_BITSANDBYTES = [x for x in inspect.signature(BitsAndBytesConfig).parameters if x != "kwargs"]
_TENSOR_PARALLEL = ("tp_plan", "tp_size", "distributed_config")

QUANTIZATION = ("quantization_config", *_BITSANDBYTES)
PLACEMENT = ("device", "device_map", "parallelize", "max_memory", "max_memory_per_gpu")
OF_DEVICE = (*PLACEMENT, *QUANTIZATION, "torch_dtype")
"""Those that a copy on another machine's CPU must do without."""
ARGUMENTS = (
    *inspect.signature(HFLM).parameters,
    *PLACEMENT,
    *QUANTIZATION,
    *_TENSOR_PARALLEL,
    *("token", "torch_dtype", "use_cache"),
)
"""Those that are known. `hf` hands any other to `from_pretrained`."""

_WRAPPERS = {
    "AutoModelForImageTextToText": modeling_auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES,
    "AutoModelForSeq2SeqLM": modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES,
}


class UnknownArgumentError(TacitError):
    """Its text is the argument's name."""


class LoadedHF(HFLM):
    """`hf`, with multimodal wrappers, `device_map`, `max_memory` and bitsandbytes."""

    def __init__(self, pretrained: str | PreTrainedModel, **kwargs: Any) -> None:
        if any(map(kwargs.get, _TENSOR_PARALLEL)) or getattr(pretrained, "tp_size", None):
            raise TacitError(
                "Tacit does not run a model under tensor parallelism (tp_plan). To spread it over "
                "several GPUs, start one process and use device_map=auto."
            )
        kwargs["device"] = pick_device(kwargs.get("device"))
        ranks.prepare(kwargs["device"])
        if kwargs["device"] == "cpu" and "torch_dtype" not in kwargs:
            kwargs.setdefault("dtype", "float32")  # 16-bit types are slow and coarse on most CPUs.
        self._quantization = _quantization({x: kwargs.pop(x) for x in QUANTIZATION if x in kwargs})
        self._max_memory = _max_memory(kwargs.pop("max_memory", None))
        placed = kwargs.get("device_map") is not None or self._max_memory is not None
        if not isinstance(pretrained, str):
            _refuse_ignored(kwargs, self._quantization is not None)
        elif placed:
            kwargs["parallelize"] = True  # Or else `hf` drops both, and moves all to one device.
        try:
            super().__init__(pretrained, **kwargs)
        except TypeError as error:
            name = re.search(r"unexpected keyword argument '(\w+)'", str(error))
            if not name or name[1] not in kwargs:
                raise
            raise UnknownArgumentError(name[1]) from None
        if placed and self.model.device.type != "meta":
            self._device = self.model.device
        ranks.join(self)

    def _get_backend(
        self, config: PretrainedConfig, backend: str = "default", trust_remote_code: bool = False
    ) -> None:
        if backend != "seq2seq" and (wrapper := _wrapper_class(config)):
            self.AUTO_MODEL_CLASS, backend = wrapper, "causal"
        super()._get_backend(config, backend, trust_remote_code)

    def _get_accelerate_args(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        placement = super()._get_accelerate_args(*args, **kwargs)
        return placement | {"max_memory": self._max_memory or placement["max_memory"] or None}

    def _create_model(self, *args: Any, **kwargs: Any) -> None:
        if self._quantization is not None:
            if kwargs["quantization_config"] is not None:
                raise TacitError(
                    "This checkpoint is quantized already. Leave out load_in_4bit, load_in_8bit "
                    "and quantization_config."
                )
            kwargs["quantization_config"] = self._quantization
        try:
            with _without_mmap() if kwargs.get("dtype") == "float32" else nullcontext():
                super()._create_model(*args, **kwargs)
        except ImportError as error:
            if kwargs["quantization_config"] is None:
                raise
            raise TacitError(f"The quantized model could not be loaded. {error}") from error


def pick_device(asked: str | None) -> str:
    """lm-eval's command line asks for cuda:0 when the user has asked for nothing."""
    if asked not in (None, "auto", "cuda", "cuda:0"):
        return str(asked)
    if torch.cuda.is_available():
        return "cuda:0" if asked == "cuda:0" else "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def _without_mmap() -> AbstractContextManager[Any]:
    """A mapped 16-bit checkpoint stays in memory beside its float32 copy until all is loaded."""

    def opened(*args: Any, **kwargs: Any) -> Any:
        return safe_open(*args, **kwargs | {"backend": "pread"})

    return patch.object(modeling_utils, "safe_open", opened)


def _wrapper_class(config: PretrainedConfig) -> Any:
    """The class that loads a decoder that also takes images or sound, if `hf`'s own does not."""
    causal = config.model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES
    remote = "AutoModelForCausalLM" in getattr(config, "auto_map", ())
    if causal or remote or getattr(config, "is_encoder_decoder", False):
        return None
    names = (name for name, types in _WRAPPERS.items() if config.model_type in types)
    return next((getattr(transformers, name) for name in names), None)


def _quantization(given: dict[str, Any]) -> Any:
    """transformers no longer takes bitsandbytes' options one by one."""
    config = given.pop("quantization_config", None)
    wanted = given.get("load_in_4bit") or given.get("load_in_8bit")
    if (idle := [name for name in given if given[name]]) and (config or not wanted):
        raise TacitError(f"{idle[0]} needs load_in_4bit or 8bit, and no quantization_config.")
    try:
        if isinstance(config, Mapping):
            return AutoQuantizationConfig.from_dict(dict(config))
        return BitsAndBytesConfig(**given) if wanted else config
    except (ValueError, TypeError, AttributeError) as error:
        raise TacitError(f"The quantization's options are not valid: {error}") from error


def _max_memory(given: object) -> dict[int | str, int] | None:
    """Bytes by device, from a mapping or from one size for every GPU."""
    if given is None:
        return None
    if not isinstance(given, Mapping):
        given = dict.fromkeys(range(torch.cuda.device_count()) or ["cpu"], given)
    sizes = {int(str(x)) if str(x).isdecimal() else x: size for x, size in given.items()}
    try:
        return get_max_memory(sizes)
    except ValueError as error:
        raise TacitError(f"max_memory is not valid. Write a size such as 40GiB. {error}") from error


def _refuse_ignored(kwargs: Mapping[str, Any], quantizes: bool) -> None:
    """`hf` would ignore these for a model that is loaded already."""
    if idle := [name for name in kwargs if name not in ARGUMENTS]:
        raise UnknownArgumentError(idle[0])
    if quantizes:
        raise TacitError("A loaded model cannot be quantized. Give its name or folder instead.")
