"""Seeded controls that match an edit in all but one respect."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.interventions.edits import Edit, orthonormal

SHAMS = ("direction", "layer", "magnitude", "placebo")


def direction_sham(edit: Edit, seed: int) -> Edit:
    """The same operation along random directions of the same number and length."""
    units = _random(edit, seed)
    if edit.kind == "steer":
        return redirected(edit, units)
    return replace(
        edit, directions={layer: units(layer) for layer in edit.layers}, write_vectors=None
    )


def magnitude_sham(edit: Edit, seed: int) -> Edit:
    """Move each token as far as the edit would, but along random directions.

    Ablating a random direction removes almost nothing, so `direction_sham` is the easier control.
    """
    if edit.kind == "steer":
        return direction_sham(edit, seed)
    write_vectors = {layer: _random(edit, seed)(layer) for layer in edit.layers}
    if (
        edit.encoder or edit.write_vectors
    ):  # These are not orthonormal, so lengths and angles carry over.
        for layer, rows in (edit.write_vectors or edit.directions).items():
            basis = orthonormal(rows)
            write_vectors[layer] = rows @ basis.T @ write_vectors[layer][: len(basis)]
    return replace(edit, write_vectors=write_vectors)


def layer_sham(edit: Edit, seed: int, layer_count: int, scales: Mapping[int, float]) -> Edit:
    """The same directions at as many other layers, drawn at random.

    A steer keeps its share of the activations' norm where `scales` has those.
    """
    _require_plain(edit, "layer")
    moved = {}
    for old, new in _other_layers(edit, seed, layer_count).items():
        scaled = edit.kind == "steer" and old in scales
        if scaled and new not in scales:
            raise TacitError(
                f"sham=layer needs the norm of layer {new}, which the direction file lacks. "
                "Give target in place of direction, or use another sham."
            )
        moved[new] = edit.directions[old] * (scales[new] / scales[old] if scaled else 1)
    return replace(edit, directions=moved)


def eraser_layer_sham(
    edit: Edit,
    seed: int,
    layer_count: int,
    centres_at: Callable[[tuple[int, ...]], Mapping[int, Tensor]],
) -> Edit:
    """`layer_sham` for a centred edit. One layer's centre is far from another's activations, so
    the drawn layers get their own."""
    drawn = _other_layers(edit, seed, layer_count)
    directions, write_vectors = (
        {new: by_layer[old] for old, new in drawn.items()}
        for by_layer in (edit.directions, edit.write_vectors or edit.directions)
    )
    centres = centres_at(tuple(directions))
    return replace(edit, directions=directions, write_vectors=write_vectors, centres=centres)


def redirected(edit: Edit, units: Callable[[int], Tensor]) -> Edit:
    """`edit` along a layer's orthonormal `units` [k, d], at the lengths of its own vectors."""
    _require_plain(edit, "placebo")
    directions = {
        layer: units(layer) * vectors.norm(dim=-1, keepdim=True)
        for layer, vectors in edit.directions.items()
    }
    return replace(edit, directions=directions)


def _other_layers(edit: Edit, seed: int, layer_count: int) -> dict[int, int]:
    others = [layer for layer in range(layer_count) if layer not in edit.layers]
    if len(others) < len(edit.layers):
        raise TacitError(
            f"sham=layer needs {len(edit.layers)} unedited layers and this model has "
            f"{len(others)} left. Edit fewer layers, or use another sham."
        )
    drawn = sorted(np.random.default_rng(seed).choice(others, len(edit.layers), replace=False))
    return dict(zip(edit.layers, map(int, drawn), strict=True))


def _require_plain(edit: Edit, sham: str) -> None:
    if edit.centres or edit.write_vectors:
        raise TacitError(f"sham={sham} cannot match a centred edit. Use sham=magnitude.")


def _random(edit: Edit, seed: int) -> Callable[[int], Tensor]:
    def draw(layer: int) -> Tensor:
        normal = np.random.default_rng([seed, layer]).standard_normal(edit.directions[layer].shape)
        return orthonormal(torch.from_numpy(normal))

    return draw
