"""Files of a low-rank edit: safetensors with two factors a projection, and the model's stamp."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors.torch import save
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically, writing
from tacit.interventions.lora import Factors, Lora, Projection
from tacit.interventions.stamped_files import (
    ModelStamp,
    header_of,
    notes_in,
    read_tensors,
    stamp_in,
)

_NAME = re.compile(r"layer\.(0|[1-9][0-9]{0,5})\.(.+)\.lora_([AB])")


@dataclass(frozen=True)
class StoredLora:
    """`fit` says how it was trained."""

    factors: Mapping[Projection, Factors]
    stamp: ModelStamp | None = None
    target: str | None = None
    fit: Mapping[str, Any] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return Lora(self.factors).digest


def as_tensors(factors: Mapping[Projection, Factors]) -> dict[str, Tensor]:
    return {
        f"layer.{layer}.{path}.lora_{side}": factor.detach().cpu().contiguous()
        for (layer, path), pair in factors.items()
        for side, factor in zip("AB", pair, strict=True)
    }


def as_factors(tensors: Mapping[str, Tensor], source: object) -> dict[Projection, Factors]:
    found: dict[Projection, dict[str, Tensor]] = {}
    for name, tensor in tensors.items():
        if not (match := _NAME.fullmatch(name)):
            raise TacitError(
                f"{source} holds {name!r}, so it is no distilled edit. Directions go with "
                "intervention=ablate or steer, and an adapter's folder goes in peft=."
            )
        found.setdefault(Projection(int(match[1]), match[2]), {})[match[3]] = tensor.float().clone()
    if not found or not all(map(_is_pair, found.values())):
        raise TacitError(
            f"{source} lacks a finite lora_A [rank, inputs] and lora_B [outputs, rank] for each "
            "projection. Write it again with `tacit fit`."
        )
    return {where: Factors(found[where]["A"], found[where]["B"]) for where in sorted(found)}


def holds_lora(tensors: Mapping[str, Tensor]) -> bool:
    return any(map(_NAME.fullmatch, tensors))


def save_lora(stored: StoredLora, path: Path) -> None:
    metadata = header_of(stored.stamp, stored.target) | {"fit": json.dumps(stored.fit)}
    with writing(path):
        write_atomically(path, save(as_tensors(stored.factors), metadata))


def load_lora(path: Path) -> StoredLora:
    tensors, metadata = read_tensors(path)
    target = metadata.get("target") or None
    return StoredLora(as_factors(tensors, path), stamp_in(metadata), target, notes_in(metadata))


def _is_pair(pair: Mapping[str, Tensor]) -> bool:
    whole = len(pair) == 2 and all(x.ndim == 2 and x.isfinite().all() for x in pair.values())
    return whole and len(pair["A"]) == pair["B"].shape[1] > 0
