"""The tensors and settings of SAELens, Gemma Scope 2 and sparsify, as one `Autoencoder`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.interventions.sae.autoencoder import Autoencoder

_ARCHITECTURES = ("standard", "jumprelu", "topk", "gated")
_NORMALIZATIONS = ("none", "layer_norm", "constant_norm_rescale")


@dataclass(frozen=True)
class Stored:
    """What the files hold. `config` is flat: SAELens's `metadata` is merged into it."""

    name: str
    tensors: Mapping[str, Tensor]
    config: Mapping[str, Any]

    def autoencoder(self) -> Autoencoder:
        if self._is_transcoder:
            raise self._error("is a transcoder, which reads one site and writes another")
        if "encoder.weight" in self.tensors:
            return self._sparsify()
        return self._gemma_scope() if "w_enc" in self.tensors else self._sae_lens()

    @property
    def _is_transcoder(self) -> bool:
        """Gemma Scope 2 names an output for a plain autoencoder too: its input."""
        ends = (("hook_name", "hook_name_out"), ("hf_hook_point_in", "hf_hook_point_out"))
        return bool(
            self.tensors.keys() & {"W_skip", "affine_skip_connection"}
            or self.config.get("transcode")
            or any(self.config.get(out) not in (None, self.config.get(into)) for into, out in ends)
        )

    @property
    def _centres(self) -> bool:
        """TransformerLens once centred GPT-2's stream unasked, so early files don't say so."""
        if "model_from_pretrained_kwargs" in self.config:
            return bool(self._section("model_from_pretrained_kwargs").get("center_writing_weights"))
        return "hook_point" in self.config and str(self.config.get("model_name")).startswith("gpt2")

    def _sparsify(self) -> Autoencoder:
        decoder = self._matrix("W_dec")
        size, width = decoder.shape
        kind, k = self.config.get("activation", "topk"), self._k(self.config.get("k"), size)
        if self.config.get("signed") or (kind != "topk" and (kind != "groupmax" or size % k)):
            raise self._error(f"has an activation that Tacit does not know ({kind})")
        return Autoencoder(
            self._tensor("encoder.weight", size, width).T,
            self._tensor("encoder.bias", size),
            self._tensor("b_dec", width),
            decoder,
            k=k,
            grouped=kind == "groupmax",
        )

    def _gemma_scope(self) -> Autoencoder:
        """Its decoder's bias is not taken off the input."""
        decoder = self._matrix("w_dec")
        size, width = decoder.shape
        encoder, bias = self._tensor("w_enc", width, size), self._tensor("b_enc", size)
        return Autoencoder(
            encoder, bias, torch.zeros(width), decoder, self._tensor("threshold", size)
        )

    def _sae_lens(self) -> Autoencoder:
        config, decoder = self.config, self._matrix("W_dec")
        size, width = decoder.shape
        kind, k = self._architecture(size)
        encoder = self._tensor("W_enc", width, size)
        bias = self._tensor("b_mag" if kind == "gated" else "b_enc", size)
        threshold = self._tensor("threshold", size) if kind == "jumprelu" else None
        if kind == "gated":  # Gate and magnitude read the same direction, so this is a JumpReLU.
            gain = self._tensor("r_mag", size).exp()
            encoder, threshold = encoder * gain, bias - gain * self._tensor("b_gate", size)
        if config.get("rescale_acts_by_decoder_norm"):
            norms = decoder.norm(dim=-1)
            encoder, bias = encoder * norms, bias * norms
            decoder = decoder / norms.masked_fill(norms == 0, 1)[:, None]
        shift = self._tensor("b_dec", width) * bool(config.get("apply_b_dec_to_input", True))
        return Autoencoder(
            encoder, bias, shift, decoder, threshold, k, False, self._normalization(), self._centres
        )

    def _architecture(self, size: int) -> tuple[str, int | None]:
        """Files from before SAELens 6 give TopK as an activation function."""
        if not self.config:
            raise TacitError(f"{self.name} has no cfg.json beside it. Copy the whole folder.")
        kind = self.config.get("architecture", "standard")
        function = self.config.get("activation_fn_str") or self.config.get("activation_fn", "relu")
        if kind not in _ARCHITECTURES or function not in ("relu", "topk"):
            raise self._error(f"has an architecture that Tacit does not know ({kind}, {function})")
        if any((x != 1).any() for n, x in self.tensors.items() if n.endswith("scaling_factor")):
            raise self._error("has a fine-tuning scale, which SAELens no longer applies")
        if "topk" not in (kind, function):
            return kind, None
        k = self.config.get("k") or self._section("activation_fn_kwargs").get("k")
        return "topk", self._k(k, size)

    def _normalization(self) -> str:
        if (kind := self.config.get("normalize_activations") or "none") not in _NORMALIZATIONS:
            raise TacitError(
                f"{self.name} expects its input to be scaled ({kind}), and does not hold the "
                "scale. Open it with SAELens's from_pretrained, and write it with save_model."
            )
        return kind

    def _section(self, key: str) -> Mapping[str, Any]:
        return section if isinstance(section := self.config.get(key), dict) else {}

    def _k(self, k: Any, size: int) -> int:
        if type(k) is not int or not 0 < k <= size:
            raise TacitError(f"{self.name} needs a cfg.json beside it, with k from 1 to {size}.")
        return k

    def _matrix(self, name: str) -> Tensor:
        tensor = self.tensors.get(name, torch.empty(0))
        return self._tensor(name, *(tensor.shape if tensor.ndim == 2 else (-1, -1)))

    def _tensor(self, name: str, *shape: int) -> Tensor:
        if name not in self.tensors:
            raise self._error(f"has no tensor {name}")
        if (tensor := self.tensors[name]).shape != shape or not tensor.numel():
            raise self._error(f"has {name} in the shape {list(tensor.shape)}, which does not fit")
        if not tensor.isfinite().all():
            raise self._error(f"has values in {name} that are not finite")
        return tensor.float()

    def _error(self, problem: str) -> TacitError:
        return TacitError(
            f"{self.name} {problem}. Use a standard, JumpReLU, gated or TopK autoencoder as "
            "SAELens, Gemma Scope 2 or sparsify writes it."
        )
