"""One sparse autoencoder, whichever library trained it."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import torch
import xxhash
from torch import Tensor

_EPSILON = 1e-5


@dataclass(frozen=True, eq=False)
class Autoencoder:
    """f = gate((normalize(h) − `shift`) `encoder` + `bias`), and h ≈ size(h) f `decoder` + a rest.

    `encoder` is [d, features] and `decoder` [features, d], in float32. The gate is a ReLU that is
    also closed up to `threshold`, or for all but the `k` largest, or with `grouped` for all but the
    largest in each of k groups.
    """

    encoder: Tensor
    bias: Tensor
    shift: Tensor
    decoder: Tensor
    threshold: Tensor | None = None
    k: int | None = None
    grouped: bool = False
    normalization: str = "none"
    centres: bool = False
    _placed: dict[torch.device, "Autoencoder"] = field(default_factory=dict, init=False, repr=False)

    @property
    def size(self) -> int:
        return len(self.bias)

    @cached_property
    def fingerprint(self) -> str:
        digest = xxhash.xxh3_64()
        for value in (getattr(self, part.name) for part in fields(self) if part.init):
            is_tensor = isinstance(value, Tensor)
            digest.update(value.contiguous().numpy().data if is_tensor else repr(value).encode())
        return digest.hexdigest()

    def encode(self, hidden: Tensor) -> Tensor:
        """The features [..., features] of float32 activations [..., d]."""
        placed = self._on(hidden.device)
        before = (self.normalized(hidden)[0] - placed.shift) @ placed.encoder + placed.bias
        features = before.relu()
        if placed.threshold is not None:
            return features * (before > placed.threshold)
        if self.k is None:
            return features
        groups = features.unflatten(-1, (self.k if self.grouped else 1, -1))
        top = groups.topk(1 if self.grouped else self.k, sorted=False)
        return torch.zeros_like(groups).scatter(-1, top.indices, top.values).flatten(-2)

    def normalized(self, hidden: Tensor) -> tuple[Tensor, Tensor | float]:
        """What the encoder reads, and the size [..., 1] by which the decoder's output is scaled."""
        if self.centres or self.normalization == "layer_norm":
            hidden = hidden - hidden.mean(-1, keepdim=True)
        if self.normalization == "layer_norm":
            size = hidden.std(-1, keepdim=True)
            return hidden / (size + _EPSILON), size
        if self.normalization == "constant_norm_rescale":
            size = hidden.norm(dim=-1, keepdim=True) / math.sqrt(hidden.shape[-1])
            return hidden / size.masked_fill(size == 0, 1), size
        return hidden, 1.0

    def only(self, features: list[int]) -> "Autoencoder":
        """Just these features, which is exact unless they compete for `k` places."""
        return replace(
            self,
            encoder=self.encoder[:, features],
            bias=self.bias[features],
            decoder=self.decoder[features],
            threshold=None if self.threshold is None else self.threshold[features],
        )

    def _on(self, device: torch.device) -> "Autoencoder":
        """The decoder stays behind, as encoding does not need it."""
        if device not in self._placed:
            self._placed[device] = replace(
                self,
                encoder=self.encoder.to(device),
                bias=self.bias.to(device),
                shift=self.shift.to(device),
                threshold=None if self.threshold is None else self.threshold.to(device),
            )
        return self._placed[device]
