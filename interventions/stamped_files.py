"""What the files of `tacit fit` share: safetensors, stamped with the model that they are for."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from torch import Tensor

from tacit.common.errors import TacitError

FORMAT_VERSION = 1
MAX_BYTES = 2**30
_PICKLE_SUFFIXES = (".pt", ".pth", ".bin", ".pkl", ".ckpt")


@dataclass(frozen=True)
class ModelStamp:
    """Which model an edit belongs to. `weights` is a hash of them as loaded in `dtype`, and
    the last two are hashes of them once rounded to 16 bits."""

    model: str
    revision: str = ""
    dtype: str = ""
    weights: str = ""
    weights_bfloat16: str = ""
    weights_float16: str = ""

    def __str__(self) -> str:
        known = {"revision": self.revision[:12], "weights": self.weights}
        notes = ", ".join(f"{name} {value}" for name, value in known.items() if value)
        return f"{self.model} ({notes})" if notes else self.model


def header_of(stamp: ModelStamp | None, target: str | None) -> dict[str, str]:
    known = vars(stamp) if stamp else {}
    return {"format_version": str(FORMAT_VERSION), **known, "target": target or ""}


def stamp_in(metadata: Mapping[str, str]) -> ModelStamp | None:
    stamp = {name: metadata.get(name, "") for name in ModelStamp.__dataclass_fields__}
    return ModelStamp(**stamp) if stamp["model"] else None


def notes_in(metadata: Mapping[str, str]) -> dict[str, Any]:
    """Other tools may describe their fit in prose."""
    text = metadata.get("fit", "{}")
    try:
        notes = json.loads(text)
    except (ValueError, RecursionError):
        notes = None
    return notes if isinstance(notes, dict) else {"method": text}


def refuse_pickle(path: Path) -> None:
    if path.suffix.lower() in _PICKLE_SUFFIXES:
        raise TacitError(
            f"{path} is named as a pickle. Use a .safetensors file, as `tacit fit` writes. Only "
            "intervention=steer and ablate also read the tensors of a .pt."
        )


def require_file(path: Path) -> None:
    if not path.is_file():
        raise TacitError(f"There is no direction file at {path}. `tacit fit` writes one.")
    if path.stat().st_size > MAX_BYTES:
        raise TacitError(f"{path} is over the 1 GiB limit. Is it a model, not a direction file?")


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """A file's tensors and its metadata."""
    refuse_pickle(path)
    require_file(path)
    try:
        with safe_open(path, framework="pt") as file:
            metadata = file.metadata() or {}
            _require_known_format(path, metadata.get("format_version", str(FORMAT_VERSION)))
            names = file.keys()
            tensors = {name: file.get_tensor(name) for name in names}
    except SafetensorError as error:
        raise TacitError(
            f"{path} is not a whole safetensors file ({error}). Write it again with `tacit fit`."
        ) from None
    return tensors, metadata


def _require_known_format(path: Path, version: str) -> None:
    if version != str(FORMAT_VERSION):
        raise TacitError(
            f"{path} has format version {version}, and this Tacit reads {FORMAT_VERSION}. "
            "Upgrade lm-eval-tacit."
        )
