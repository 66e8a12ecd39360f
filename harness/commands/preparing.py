"""What the commands that run a model do first."""

import os
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.harness.arguments import NAMES
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.layouts import Layout


def load_unedited(loading: dict[str, Any]) -> HookedHF:
    if ours := [name for name in loading if name in NAMES]:
        raise TacitError(f"--model-args only loads the model. Leave out {ours[0]}.")
    try:
        lm = HookedHF(**loading)
    except OSError as error:
        raise TacitError(f"The model could not be loaded. {error}") from error
    Layout.of(lm.model)  # Refuses an architecture whose activations cannot be read.
    return lm


def require_writable(out: Path, *, is_folder: bool) -> None:
    places = (*[out] * is_folder, *out.absolute().parents)
    folder = next(place for place in places if place.exists())
    if (out.is_dir() and not is_folder) or not folder.is_dir() or not os.access(folder, os.W_OK):
        wanted = "a folder" if is_folder else "a file in a folder"
        raise TacitError(f"--out {out} cannot be written. Name {wanted} of your own.")
