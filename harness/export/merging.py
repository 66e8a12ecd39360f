"""A whole model with an adapter in its weights. Only one copy of it is in memory at a time."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer, PreTrainedModel
from transformers.utils import cached_file

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.adapter.loading import OF_DEVICE
from tacit.harness.export.card import Check
from tacit.harness.export.request import model_name, source_of
from tacit.harness.hooked_hf import load_runtime
from tacit.interventions.export.checking import Reference, log_probs
from tacit.interventions.export.peft_files import log_probs_if_merged, write_merged
from tacit.interventions.lora import Lora
from tacit.interventions.runtime import Runtime

MOST_ROUNDING = 0.05
"""By what share of the edit's effect 16-bit weights may miss it."""

# transformers saves none of these, and llama.cpp's converter or vLLM needs each for some models.
_SIDE_FILES = ("tokenizer.model", "preprocessor_config.json", "processor_config.json")
_OF_BASE = ("revision", "subfolder", "tokenizer", "gguf_file")


@dataclass(frozen=True)
class Merge:
    """The model was `loaded` in one dtype. Merging into the 16-bit type `narrow` would miss the
    setting by the share `rounding` of its effect."""

    loaded: torch.dtype
    narrow: torch.dtype
    rounding: float

    @classmethod
    def of(cls, model: PreTrainedModel, lora: Lora, reference: Reference) -> "Merge":
        narrow = model.dtype if model.dtype.itemsize == 2 else torch.bfloat16
        found = log_probs_if_merged(model, lora, narrow, reference.tokens)
        return cls(model.dtype, narrow, reference.gap(found))

    @property
    def widens(self) -> bool:
        return self.loaded == self.narrow and not self.rounding <= MOST_ROUNDING

    @property
    def dtype(self) -> str:
        return _named(torch.float32 if self.widens else self.loaded)

    def write(self, loading: Mapping[str, Any], adapter: Path, folder: Path) -> None:
        if self.widens:
            log.warning(
                f"{_named(self.narrow)} weights would miss the edit by {self.rounding:.0%} of its "
                "effect, so the model is merged on the CPU in float32, at twice the size. "
                "--format peft is exact and small."
            )
        write_merged(load_runtime(self._loading(loading)).model, adapter, folder)
        # lm-eval's own tokenizer has been given a padding token.
        name, source = model_name(loading), source_of(loading)
        tokenizer = AutoTokenizer.from_pretrained(loading.get("tokenizer", name), **source)
        tokenizer.save_pretrained(folder)
        source.pop("trust_remote_code", None)
        for file in _SIDE_FILES:
            found = None
            with suppress(OSError):  # The model has no such file.
                found = cached_file(name, file, **source)
            if found and not (folder / file).exists():
                shutil.copyfile(found, folder / file)

    def check(
        self,
        loading: Mapping[str, Any],
        folder: Path,
        reference: Reference,
        tokens_of: Callable[[Runtime], Sequence[int]],
    ) -> Check:
        own = {name: x for name, x in self._loading(loading).items() if name not in _OF_BASE}
        merged = load_runtime(own | {"pretrained": str(folder), "dtype": "auto"})
        if tokens_of(merged) != reference.tokens:
            raise TacitError(
                "The merged model's tokenizer or chat template reads a dialogue differently from "
                "the model's own, so nothing was written. Use --format peft."
            )
        foreseen = self.rounding if self.dtype == _named(self.narrow) else 0
        gap = reference.require(
            log_probs(merged.model, reference.tokens), "The merged model", foreseen
        )
        rounding = _named(self.narrow), self.rounding
        return Check(gap, reference.effect, len(reference.wanted), self.dtype, rounding)

    def _loading(self, loading: Mapping[str, Any]) -> dict[str, Any]:
        """A GPU that holds the model in 16 bits may not hold it in 32."""
        moved = (*OF_DEVICE, "attn_implementation") if self.widens else ("torch_dtype",)
        kept = {name: value for name, value in loading.items() if name not in moved}
        return kept | {"dtype": self.dtype} | ({"device": "cpu"} if self.widens else {})


def _named(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")
