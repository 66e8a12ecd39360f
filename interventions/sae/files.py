"""Finding an autoencoder's files, and the place in the model that it was trained on."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.common.text_files import read_text
from tacit.interventions.layouts import Layout
from tacit.interventions.sae.autoencoder import Autoencoder
from tacit.interventions.sae.formats import Stored
from tacit.interventions.sae.neuronpedia import block_of, neuronpedia_id

_WEIGHTS = ("sae_weights.safetensors", "params.safetensors", "sae.safetensors")
_CONFIGS = ("cfg.json", "config.json")
_HOOK_KEYS = ("hook_name", "hook_point", "hf_hook_point_in")

_HOOK = re.compile(r"(?:[\w.]+\.)?(?:blocks|layers|h)\.(\d{1,4})(?:\.(.+))?")
_GEMMA_FOLDER = re.compile(r"(\w+?)(?:_all)?/layer_(\d{1,4})_\w+$")
_SITES = {
    "": "resid_post",
    "output": "resid_post",
    "hook_resid_post": "resid_post",
    "hook_resid_mid": "resid_mid",
    "hook_mlp_out": "mlp_out",
    "post_feedforward_layernorm.output": "mlp_out",
    "mlp": "mlp",
}


@dataclass(frozen=True)
class TrainedAutoencoder:
    """`model` is the one that it was trained on, if the files say. `block` is the number in
    its hook's name, which is above `layer` if it reads a block's input."""

    name: str
    sae: Autoencoder
    site: str
    layer: int
    model: str
    block: int
    neuronpedia: str | None = None

    def listed_as(self, given: str) -> "TrainedAutoencoder":
        """With its id on Neuronpedia. One of another layer would link to unrelated features."""
        if not (source := neuronpedia_id(given)):
            raise TacitError(
                f"{given!r} is no Neuronpedia id. Give MODEL/SOURCE, as in "
                "gemma-2-2b/20-gemmascope-res-16k, or the address of one of its features."
            )
        if (block := block_of(source)) not in (None, self.block):
            raise TacitError(
                f"{source} is of layer {block}, and {self.name} of layer {self.block}. Give the "
                "id of this very autoencoder."
            )
        return replace(self, neuronpedia=source)

    def require_fit(self, layout: Layout, model: str) -> None:
        if (width := len(self.sae.shift)) != layout.width:
            raise TacitError(
                f"{self.name} reads activations of width {width}, and {model} has width "
                f"{layout.width}. Use an autoencoder that was trained on this model."
            )
        layout.require(self.site, (self.layer,))
        # Libraries have their own names for a model, so a difference proves nothing.
        if self.model and Path(self.model).name.lower() != Path(model).name.lower():
            log.warning(f"{self.name} was trained on {self.model}, and this model is {model}.")


def load_autoencoder(
    name: str, site: str | None = None, layer: int | None = None
) -> TrainedAutoencoder:
    """`name` is a folder, its weights, or OWNER/REPOSITORY/FOLDER on the Hub. `site` and `layer`
    are needed only if neither the files nor the folder's name say where it was trained."""
    weights = _weights(name)
    config = _config(weights.parent)
    try:
        sae = Stored(name, load_file(weights), config).autoencoder()
    except (SafetensorError, OSError) as error:
        raise TacitError(
            f"{weights} is not a whole safetensors file ({error}). Fetch it again. Tacit opens "
            "no pickle."
        ) from None
    hook = _hook(config, weights.parent.absolute())
    if place := _place(name, hook):
        if site not in (None, place[0]) or layer not in (None, place[1]):
            raise TacitError(
                f"{name} was trained on {place[0]} of layer {place[1]}. Leave out site and layers."
            )
        site, layer = place
    if layer is None:
        raise TacitError(
            f"{name} does not say where it was trained. Name its folder like layers.7, after "
            "the block whose output it reads."
        )
    model = str(config.get("model_name") or "")
    block = layer + hook.endswith("hook_resid_pre")
    trained = TrainedAutoencoder(name, sae, site or "resid_post", layer, model, block)
    with suppress(TacitError):  # Most files have no id, and a doubtful one is as good as none.
        return trained.listed_as(str(config.get("neuronpedia_id")))
    return trained


def _weights(name: str) -> Path:
    if not (path := Path(name).expanduser()).exists():
        path = _download(name)
    if path.is_file():
        return path
    if not (found := [path / file for file in _WEIGHTS if (path / file).is_file()]):
        raise TacitError(
            f"{name} holds none of {', '.join(_WEIGHTS)}. Name the folder of one autoencoder."
        )
    return found[0]


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    cure = "Name a folder, or OWNER/REPOSITORY/FOLDER on the Hub."
    if not (parts := re.fullmatch(r"(\w[\w.-]*/\w[\w.-]*)((?:/\w[\w.-]*)*)/?", name)):
        raise TacitError(f"There is no autoencoder at {name}. {cure}")
    folder = Path(parts[2].lstrip("/"))
    files = [(folder / file).as_posix() for file in (*_WEIGHTS, *_CONFIGS)]
    try:
        return Path(snapshot_download(parts[1], allow_patterns=files)) / folder
    except Exception as error:  # The Hub's client raises errors of several unrelated kinds.
        raise TacitError(
            f"{name} is not on disk, and the Hub did not give it ({type(error).__name__}). {cure}"
        ) from error


def _config(folder: Path) -> dict[str, Any]:
    for path in (folder / name for name in _CONFIGS if (folder / name).is_file()):
        text = read_text(path)
        try:
            config = json.loads(text)
            return config | (config.get("metadata") or {})
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise TacitError(f"{path} is not a whole JSON object. Fetch it again.") from None
    return {}


def _hook(config: dict[str, Any], folder: Path) -> str:
    """Empty if neither the files nor the folder's name have one."""
    if hook := next((str(config[key]) for key in _HOOK_KEYS if config.get(key)), ""):
        return hook
    if scope := _GEMMA_FOLDER.search(folder.as_posix()):
        return f"blocks.{scope[2]}.hook_{scope[1]}"
    return folder.name if _HOOK.fullmatch(folder.name) else ""


def _place(name: str, hook: str) -> tuple[str, int] | None:
    if not hook:
        return None
    if found := _HOOK.fullmatch(hook):
        layer, inner = int(found[1]), found[2] or ""
        if inner == "hook_resid_pre" and layer:
            return "resid_post", layer - 1
        if inner in _SITES:
            return _SITES[inner], layer
    raise TacitError(
        f"{name} was trained on {hook}, which Tacit cannot edit. Use an autoencoder of the "
        "residual stream from block 0's output on, or of an MLP's output."
    )
