"""Direction files: safetensors with one tensor a layer, stamped with the model they are for."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load, save
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically, writing
from tacit.interventions.edits import Edit, digest_of, orthonormal
from tacit.interventions.lora_files import holds_lora
from tacit.interventions.stamped_files import (
    ModelStamp,
    header_of,
    notes_in,
    read_tensors,
    stamp_in,
)

_PARTS = ("layer", "outlet", "centre")


@dataclass(frozen=True)
class Directions:
    """`vectors[layer]` is float32 [k, d]. `scales[layer]` is the unit of steering there.

    With `write_vectors` [k, d], the vectors are read as they are, and what they find is taken off
    along those. `centres` [d] are the activations that an ablation leaves as they are.
    """

    vectors: Mapping[int, Tensor]
    scales: Mapping[int, float] = field(default_factory=dict)
    stamp: ModelStamp | None = None
    site: str | None = None
    target: str | None = None
    fit: Mapping[str, Any] = field(default_factory=dict)
    write_vectors: Mapping[int, Tensor] = field(default_factory=dict)
    centres: Mapping[int, Tensor] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        return digest_of(self.vectors, self.write_vectors, self.centres)

    def at(self, layers: tuple[int, ...]) -> "Directions":
        if missing := [layer for layer in layers if layer not in self.vectors]:
            raise TacitError(
                f"There is no direction for layer {missing[0]}. "
                f"Choose layers from {'+'.join(map(str, sorted(self.vectors)))}."
            )
        vectors, write_vectors, centres = (
            {layer: by_layer[layer] for layer in layers if by_layer}
            for by_layer in (self.vectors, self.write_vectors, self.centres)
        )
        return replace(self, vectors=vectors, write_vectors=write_vectors, centres=centres)

    def edit(self, kind: str, site: str, alpha: float, positions: str) -> Edit:
        if kind != "steer":
            vectors = {
                n: x if self.write_vectors else orthonormal(x) for n, x in self.vectors.items()
            }
            write_vectors, centres = self.write_vectors or None, self.centres or None
            return Edit(kind, site, vectors, alpha, positions, write_vectors, centres=centres)
        if self.write_vectors:
            raise TacitError(
                "These directions have write vectors, and only erase. Use intervention=ablate, "
                "or write a direction with `tacit fit --source dim`."
            )
        if (rank := max(len(rows) for rows in self.vectors.values())) > 1:
            raise TacitError(
                f"Steering needs one direction a layer, and these have {rank}. "
                "Use a single condition as the target, such as target=child."
            )
        vectors = {
            layer: rows * self.scales.get(layer, 1.0) for layer, rows in self.vectors.items()
        }
        return Edit(kind, site, vectors, alpha, positions)


def save_directions(directions: Directions, path: Path) -> None:
    with writing(path):
        write_atomically(path, as_bytes(directions))


def as_bytes(directions: Directions) -> bytes:
    parts = zip(
        _PARTS, (directions.vectors, directions.write_vectors, directions.centres), strict=True
    )
    tensors = {
        f"{part}.{layer}": rows.squeeze(0).float().contiguous().clone()
        for part, by_layer in parts
        for layer, rows in by_layer.items()
    }
    metadata = {
        **header_of(directions.stamp, directions.target),
        "site": directions.site or "",
        "scales": json.dumps(directions.scales),
        "fit": json.dumps(directions.fit),
    }
    return save(tensors, metadata)


def load_directions(path: Path) -> Directions:
    return _directions(path, *read_tensors(path))


def from_bytes(content: bytes) -> Directions:
    """The inverse of `as_bytes`. safetensors itself reads metadata only from a file."""
    header = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")])
    return _directions(Path("the cache"), load(content), header["__metadata__"])


def _directions(path: Path, stored: Mapping[str, Tensor], metadata: dict[str, str]) -> Directions:
    if holds_lora(stored):
        raise TacitError(f"{path} holds a distilled edit. Use it with intervention=distill.")
    tensors = dict(_layer(path, name, stored[name]) for name in sorted(stored))
    vectors, write_vectors, centres = (
        {layer: rows for (part, layer), rows in tensors.items() if part == wanted_part}
        for wanted_part in _PARTS
    )
    if not vectors:
        raise TacitError(f"{path} holds no tensors. It needs one named layer.N for each layer.")
    shapes = {layer: rows.shape for layer, rows in vectors.items()}
    rows_of_one = {layer: (1, shape[1]) for layer, shape in shapes.items()}
    for by_layer, wanted in ((write_vectors, shapes), (centres, rows_of_one)):
        if by_layer and {layer: rows.shape for layer, rows in by_layer.items()} != wanted:
            raise TacitError(
                f"{path} has tensors that do not match its layers. Give every layer.N "
                "an outlet.N of its shape, or a centre.N of its width, or none."
            )
    return Directions(
        vectors=vectors,
        scales=_scales(path, metadata.get("scales", "{}")),
        stamp=stamp_in(metadata),
        site=metadata.get("site") or None,
        target=metadata.get("target") or None,
        fit=notes_in(metadata),
        write_vectors=write_vectors,
        centres={layer: rows[0] for layer, rows in centres.items()},
    )


def _layer(path: Path, name: str, tensor: Tensor) -> tuple[tuple[str, int], Tensor]:
    if not (match := re.fullmatch(r"(layer|outlet|centre)\.(0|[1-9][0-9]*)", name)):
        raise TacitError(f"{path} has a tensor named {name!r}. Name each layer.N, such as layer.7.")
    if tensor.ndim not in (1, 2) or not tensor.numel() or not tensor.is_floating_point():
        raise TacitError(
            f"{name} in {path} is {tensor.dtype} {list(tensor.shape)}. Save float32 [d] or [k, d]."
        )
    rows = torch.atleast_2d(tensor).float().clone()
    if not rows.isfinite().all() or (match[1] == "layer" and not rows.any(dim=-1).all()):
        raise TacitError(
            f"{name} in {path} has a zero or non-finite vector, which is no direction. "
            "Fit it again, or leave that layer out."
        )
    return (match[1], int(match[2])), rows


def _scales(path: Path, text: str) -> dict[int, float]:
    try:
        scales = {int(layer): float(scale) for layer, scale in json.loads(text).items()}
        if all(math.isfinite(scale) and scale > 0 for scale in scales.values()):
            return scales
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise TacitError(f'`scales` in {path} must map layers to positive numbers, like {{"7": 52.5}}.')
