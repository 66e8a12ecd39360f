"""Which reader a file gets. Its suffix decides."""

import pickle
import re
import zipfile
from pathlib import Path

import numpy as np
import torch

from tacit.common.errors import TacitError
from tacit.interventions.directions import Directions
from tacit.interventions.foreign import bare, steered
from tacit.interventions.foreign.control_vectors import read_control_vector
from tacit.interventions.stamped_files import MAX_BYTES, require_file

SUFFIXES = (".gguf", ".npy", ".pt", ".pth", ".csv")


def is_foreign(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def load_foreign(path: Path, layers: tuple[int, ...] | None, site: str | None) -> Directions:
    """Those of the `layers`, without the zeros that stand for a layer that is left alone. `layers`
    and `site` also place the vectors of a file that does not say where they belong."""
    require_file(path)
    found = _read(path, layers, site)
    chosen = found.at(layers).vectors if layers else found.vectors
    if not (kept := tuple(layer for layer in sorted(chosen) if chosen[layer].any())):
        raise TacitError(f"{path} has only zeros for these layers. Use other layers or vectors.")
    return found.at(kept)


def _read(path: Path, layers: tuple[int, ...] | None, site: str | None) -> Directions:
    match path.suffix.lower():
        case ".gguf":
            return read_control_vector(path)
        case ".csv":
            return steered.from_table(path)
        case ".npy":
            return bare.placed(path, _array(path), layers, site)
    content = _unpickled(path)
    if isinstance(content, dict) and any(isinstance(x, dict) for x in content.values()):
        return steered.from_entries(path, content)
    return bare.placed(path, content, layers, site)


def _array(path: Path) -> object:
    """It is mapped, so a header that claims more than the file holds costs no memory."""
    try:
        return np.load(path, mmap_mode="r", allow_pickle=False)
    except (ValueError, EOFError, OverflowError, zipfile.BadZipFile):
        raise TacitError(
            f"{path} is cut short, or holds Python objects, which could run code when opened. "
            "Save one array of floats with numpy.save."
        ) from None


def _unpickled(path: Path) -> object:
    try:
        if _unpacked_size(path) <= MAX_BYTES:
            return torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # A damaged pickle can raise anything.
        needed = re.search(r"GLOBAL ([\w.]+)", str(error))
        if needed and isinstance(error, pickle.UnpicklingError):
            raise TacitError(
                f"{path} needs {needed[1]} to open, and Tacit runs no code from a file. Save "
                "only tensors, Python numbers and text, in plain dictionaries."
            ) from None
        raise TacitError(
            f"{path} is not a whole file of tensors. Copy it again, or save it with torch.save "
            "and its default protocol."
        ) from None
    raise TacitError(f"{path} unpacks to over 1 GiB. Is it a model, not a direction file?")


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return 0
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())
