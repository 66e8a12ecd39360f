"""Arrays that do not say how their layers are counted.

`hidden_states[i]` is the input of block i, and a hook on block i sees its output. Both are saved as
"layer i", so no shape or key tells which was meant.
"""

import re
from pathlib import Path

import torch

from tacit.common.errors import TacitError
from tacit.interventions.directions import Directions
from tacit.interventions.foreign.vectors import as_row, as_rows


def placed(
    path: Path, content: object, layers: tuple[int, ...] | None, site: str | None
) -> Directions:
    """One vector goes to all the `layers`, and several go to one each, in rising order."""
    first, site = 0, site or "resid_post"
    if not isinstance(content, dict):
        rows = as_rows(str(path), content)
    elif content and all(re.fullmatch(r"layer\.(0|[1-9][0-9]{0,7})", str(x)) for x in content):
        named = {
            int(x.removeprefix("layer.")): as_row(f"{x} in {path}", content[x]) for x in content
        }
        return Directions(named, site=site)
    else:
        first, rows = _numbered(path, content)
    if not layers and len(rows) == 1:
        raise TacitError(
            f"{path} does not say which block its vector is for. Add layers=N for the output of "
            "block N, counted from 0. That is hidden_states[N + 1]."
        )
    if not layers or len(rows) not in (1, len(layers)):
        raise TacitError(
            f"{path} holds {len(rows)} vectors, and does not say whether it counts the embeddings "
            f"as a layer. Give layers= one block for each, as in layers={first}-"
            f"{first + len(rows) - 1} if vector N is the output of block N. If it is "
            "hidden_states[N], it belongs to block N - 1: save the file without the embeddings'. "
            "To use only some vectors, save only those."
        )
    vectors = dict(zip(layers, rows.expand(len(layers), -1).clone().split(1), strict=True))
    return Directions(vectors, site=site)


def _numbered(path: Path, content: dict[object, object]) -> tuple[int, torch.Tensor]:
    """The lowest number, and the vectors [n, d] in the order of their numbers."""
    numbers = {int(str(x)): x for x in content if re.fullmatch(r"[0-9]{1,8}", str(x))}
    if not content or len(numbers) < len(content):
        raise TacitError(
            f"{path} is a dictionary whose keys are not layers. Save one tensor, or name each "
            "layer.N, where N counts blocks from 0."
        )
    rows = [as_row(f"Entry {n} in {path}", content[numbers[n]]) for n in sorted(numbers)]
    if len({row.shape for row in rows}) > 1:
        raise TacitError(f"{path} holds vectors of several widths. Save those of one model.")
    return min(numbers), torch.cat(rows)
