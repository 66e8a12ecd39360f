"""The files of lm-eval's `steered` model, which changes the outputs of modules that it names."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from safetensors import SafetensorError, safe_open
from torch import Tensor
from transformers import PreTrainedModel

from tacit.common.errors import TacitError, whole_number
from tacit.common.records import Row, read_rows
from tacit.interventions.directions import Directions
from tacit.interventions.edits import Edit
from tacit.interventions.foreign.vectors import as_row
from tacit.interventions.layouts import Layout, without_adapter

_HOOKPOINT = re.compile(r"(?:[A-Za-z_]\w*\.)+(0|[1-9][0-9]{0,7})(\.(?:mlp|feed_forward))?")
_COLUMNS = ("sparse_model", "hookpoint", "feature_index", "steering_coefficient")
_OWN_MODEL = "Run this file with --model steered, which tacit board reads too."


@dataclass(frozen=True)
class Steered(Directions):
    """`hookpoints` name each layer's module. Vectors that are added include their coefficient.

    Those that are clamped have `centres`: to clamp h − b to x along the unit vector u is to ablate
    u around b + x u.
    """

    hookpoints: Mapping[int, str] = field(default_factory=dict)

    def edit(self, kind: str, site: str, alpha: float, positions: str) -> Edit:
        """`steer` does what the file says, and `ablate` removes the direction in either case."""
        if kind == "steer" and self.centres:
            return super().edit("ablate", site, alpha, positions)
        return Directions.edit(replace(self, centres={}), kind, site, alpha, positions)

    def require_hookpoints(self, model: PreTrainedModel, layout: Layout, path: object) -> None:
        """The site and layers were read from the names, and the modules must bear that out."""
        modules = dict(model.base_model.named_modules())
        modules |= without_adapter(model).base_model.named_modules()
        for layer, name in self.hookpoints.items():
            is_there = layer < len(layout.blocks) and (self.site != "mlp" or layout.branches)
            source = layout.source_of(str(self.site), layer) if is_there else None
            if source is None or modules.get(name) is not source:
                last = next((x for x in reversed(modules) if modules[x] is layout.blocks[-1]), "")
                raise TacitError(
                    f"{path} steers {name}, which is not a block or an MLP that Tacit can edit in "
                    f"this model. Its last block is {last}. Use a file made for this model."
                )


class _Hook(NamedTuple):
    name: str
    layer: int
    site: str
    vector: Tensor
    centre: Tensor | None


def from_entries(path: Path, entries: Mapping[Any, Any]) -> Steered:
    """`entries` give each hookpoint its `steering_vector`, `action` and so on."""
    hooks = [_hook(path, str(name), entry) for name, entry in entries.items()]
    by_layer = {hook.layer: hook for hook in hooks}
    if len({(x.site, x.centre is None) for x in hooks}) > 1 or len(by_layer) < len(hooks):
        raise TacitError(
            f"{path} mixes actions or kinds of module, and one edit has one of each. Split it, and "
            "list the parts in a setting file."
        )
    return Steered(
        {layer: hook.vector for layer, hook in by_layer.items()},
        site=hooks[0].site,
        centres={layer: x.centre for layer, x in by_layer.items() if x.centre is not None},
        hookpoints={layer: hook.name for layer, hook in by_layer.items()},
    )


def from_table(path: Path) -> Steered:
    """Each row names a feature of a sparse autoencoder, whose decoder row is the vector."""
    entries = {}
    for row in read_rows(path, _COLUMNS):
        row.refuse_misspelt(("action", "loader", "head_index"))
        if (name := row.text("hookpoint", "")) in entries:
            raise row.error("hookpoint", "steered uses only a hookpoint's last row. Keep one.")
        action = row.choice("action", ("add", "clamp"), None if "action" in row.values else "add")
        vector, bias = _feature(row)
        entries[name] = {
            "steering_vector": vector,
            "steering_coefficient": row.text("steering_coefficient"),
            "action": action,
            "bias": bias if action == "clamp" else None,
            "head_index": row.text("head_index", "") or None,
        }
    if not entries:
        raise TacitError(f"{path} has no rows. Add one for each hookpoint.")
    return from_entries(path, entries)


def _feature(row: Row) -> tuple[Tensor, Tensor]:
    """Its decoder row, and the decoder's bias. As in lm-eval, the folder is not beside the table
    but relative to where the command runs."""
    file = Path(row.text("sparse_model"), row.text("hookpoint", ""), "sae.safetensors")
    if (
        row.choice("loader", ("sparsify", "sae_lens"), "sparsify") != "sparsify"
        or not file.is_file()
    ):
        raise row.error(
            "sparse_model",
            "Tacit reads only a local folder of sparsify's, with HOOKPOINT/sae.safetensors. For "
            "others, save SteeredModel.derive_steer_config(FILE) as a .pt with torch.save.",
        )
    try:
        index = whole_number("feature_index", row.text("feature_index").removesuffix(".0"), 0)
        with safe_open(file, framework="pt") as tensors:
            if index >= (count := (decoder := tensors.get_slice("W_dec")).get_shape()[0]):
                raise TacitError(f"{file} has {count} features. Count them from 0.")
            return decoder[index], tensors.get_tensor("b_dec")
    except TacitError as error:
        raise row.error("feature_index", str(error)) from None
    except SafetensorError as error:
        raise row.error("sparse_model", f"{file} is not whole ({error}). Copy it again.") from None


def _hook(path: Path, name: str, entry: object) -> _Hook:
    where = f"{name} in {path}"
    if not (isinstance(entry, dict) and {"steering_vector", "action"} <= entry.keys()):
        raise TacitError(
            f"{where} lacks a steering_vector or an action. Save a file for lm-eval's steered "
            "model, or one tensor."
        )
    if not (match := _HOOKPOINT.fullmatch(name)) or entry.get("head_index") is not None:
        raise TacitError(
            f"{where} is not the whole output of a block or of its MLP, such as layers.3 or "
            f"layers.3.mlp, so Tacit cannot edit it. {_OWN_MODEL}"
        )
    place = name, int(match[1]), "mlp" if match[2] else "resid_post"
    vector = as_row(f"The steering_vector of {where}", entry["steering_vector"])
    coefficient, bias = _number(where, entry.get("steering_coefficient", 1)), entry.get("bias")
    if (action := str(entry["action"])) not in ("add", "clamp"):
        raise TacitError(f"{where} has the action {action!r}. Use add or clamp.")
    if action == "add":
        if bias is not None:
            raise TacitError(f"{where} has a bias, which only clamp takes. Set it to None.")
        return _Hook(*place, coefficient * vector, None)
    offset = 0 * vector if bias is None else as_row(f"The bias of {where}", bias)
    if not vector.any() or offset.shape != vector.shape:
        raise TacitError(f"{where} needs a vector other than 0, and a bias of its width or None.")
    return _Hook(*place, vector, (offset + coefficient * vector / vector.norm())[0])


def _number(where: str, value: Any) -> float:
    with suppress(TypeError, ValueError, RuntimeError, OverflowError):
        if math.isfinite(number := float(value)):
            return number
    raise TacitError(f"The steering_coefficient of {where} is no finite number. Write it as 2.5.")
