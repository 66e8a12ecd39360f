"""Choosing a verbalizer, and keeping what it writes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.engine.memory import row_tokens
from tacit.interventions.engine.runner import Progress
from tacit.interventions.runtime import Batch, Runtime
from tacit.interventions.verbalizers import nla, patchscopes
from tacit.interventions.verbalizers.sampling import Verbalizer
from tacit.interventions.verbalizers.sidecar import RECONSTRUCTOR, VERBALIZER, Sidecar

PATCHSCOPES = "patchscopes"

_BATCH = 48
_SHARED_ARGUMENTS = (
    "device",
    "dtype",
    "torch_dtype",
    "parallelize",
    "device_map",
    "max_memory",
    "load_in_4bit",
    "load_in_8bit",
    "cache_dir",
    "token",
)


@dataclass(frozen=True)
class Method:
    """An autoencoder's two halves. Without a `verbalizer`, it is Patchscopes. `asked` is the
    user's choice, or None for the model's default."""

    asked: str | None
    verbalizer: Sidecar | None
    reconstructor: Sidecar | None

    @classmethod
    def choose(cls, model: str, verbalizer: str | None, reconstructor: str | None) -> "Method":
        name = verbalizer or nla.RELEASED.get(model.lower(), PATCHSCOPES)
        if name.lower() == PATCHSCOPES:
            if reconstructor:
                raise TacitError(
                    "A reconstructor scores only its own verbalizer. Add --verbalizer."
                )
            return cls(verbalizer, None, None)
        second = Sidecar.read(reconstructor, RECONSTRUCTOR) if reconstructor else None
        return cls(verbalizer, Sidecar.read(name, VERBALIZER), second)

    @property
    def name(self) -> str:
        return self.verbalizer.checkpoint if self.verbalizer else PATCHSCOPES

    def layers(self, runtime: Runtime, asked: Sequence[int], default: int) -> tuple[int, ...]:
        """An autoencoder reads only the layer, and the width, that it was trained on."""
        halves = [half for half in (self.verbalizer, self.reconstructor) if half]
        for half in halves:
            if (width := half.number("d_model")) != runtime.layout.width:
                raise half.error(f"is for width {width:g}, not this model's {runtime.layout.width}")
        trained = {half.layer for half in halves if half.layer is not None}
        if trained and len(trained | set(asked)) > 1:
            raise TacitError(
                f"The autoencoder reads layer {' and '.join(map(str, sorted(trained)))}. Leave out "
                "--layers, and name two halves of one autoencoder."
            )
        if halves and not trained and len(asked) != 1:
            raise TacitError(
                f"{self.name} does not say which layer it reads. Give one in --layers."
            )
        base = str(halves[0].get("base_checkpoint") or "") if halves else ""
        if base and base.lower().rpartition("/")[2] not in runtime.stamp.model.lower():
            log.warning(
                f"{self.name} started from {base}. It suits only the model it was made for."
            )
        runtime.layout.require("resid_post", layers := tuple(trained or asked or [default]))
        return layers


class Explainer:
    """`loading` has the arguments that the studied model was loaded with."""

    def __init__(
        self, runtime: Runtime, method: Method, loading: dict[str, Any], temperature: float
    ):
        self._sidecar, self._temperature = method.verbalizer, temperature
        self._runtime = load_half(self._sidecar, loading) if self._sidecar else runtime

    def explain(self, vectors: Tensor, layer: int, seeds: Sequence[Sequence[int]]) -> list[str]:
        """The raw text for each vector."""
        verbalizer, batches = _verbalizer(self._runtime, self._sidecar, layer), []
        recipe = [list(verbalizer.prompt), verbalizer.max_new, layer, self._temperature]
        for start in range(0, len(vectors), _BATCH):
            rows, row_seeds = vectors[start : start + _BATCH].clone(), seeds[start : start + _BATCH]
            digest = hashlib.sha256(verbalizer.prepare(rows).numpy().tobytes()).hexdigest()
            work = partial(_write, self._sidecar, layer, rows, row_seeds, self._temperature)
            batches.append(Batch(work, fingerprint(["explanations", recipe, digest, row_seeds])))
        return [
            text
            for written in self._runtime.run(batches, "Verbalizing", "batch")
            for text in written
        ]

    def read(self, text: str) -> tuple[str, bool]:
        """The explanation in a raw text, and whether it is whole."""
        if self._sidecar:
            return nla.explanation(text), nla.CLOSING in text
        return patchscopes.description(text), True


def _verbalizer(runtime: Runtime, sidecar: Sidecar | None, layer: int) -> Verbalizer:
    if sidecar:
        return nla.nla_verbalizer(runtime.engine, runtime.tokenizer, sidecar)
    return patchscopes.patchscope(runtime.engine, runtime.tokenizer, layer)


def _write(
    sidecar: Sidecar | None,
    layer: int,
    vectors: Tensor,
    seeds: Sequence[Sequence[int]],
    temperature: float,
    runtime: Runtime,
    progress: Progress,
) -> list[str]:
    verbalizer, texts = _verbalizer(runtime, sidecar, layer), []
    tokens = len(verbalizer.prompt) + verbalizer.max_new
    rows = max(1, row_tokens(runtime.engine.token_budget) // tokens)
    for part in (slice(start, start + rows) for start in range(0, len(vectors), rows)):
        texts += verbalizer.write(vectors[part], seeds[part], temperature)
    return texts


def reconstructed(runtime: Runtime, sidecar: Sidecar, explanations: Sequence[str]) -> Tensor:
    """The vectors [n, d] that the reconstructor `runtime` makes of them."""
    batches = []
    for start in range(0, len(explanations), _BATCH):
        part = explanations[start : start + _BATCH]
        key = fingerprint(["summaries", sidecar.layer, list(map(sidecar.prompt, part))])
        batches.append(Batch(partial(_summarize, sidecar, part), key, tensors=["rows"]))
    head = nla.value_head(sidecar, runtime.layout.width)
    return torch.cat([x["rows"] for x in runtime.run(batches, "Reconstructing", "batch")]) @ head.T


def _summarize(
    sidecar: Sidecar, texts: Sequence[str], runtime: Runtime, progress: Progress
) -> dict[str, Tensor]:
    return {"rows": nla.summaries(runtime.engine, runtime.tokenizer, sidecar, texts)}


def load_half(sidecar: Sidecar, loading: dict[str, Any]) -> Runtime:
    shared = {name: loading[name] for name in _SHARED_ARGUMENTS if name in loading}
    try:
        return HookedHF(sidecar.checkpoint, use_safetensors=True, **shared).runtime
    except OSError as error:
        raise TacitError(f"{sidecar.checkpoint} could not be loaded. {error}") from error
