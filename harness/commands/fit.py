"""`tacit fit`: the directions that `target=` would use, in a file."""

import os
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.harness.arguments import NAMES, Arguments
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.resolve import audit_for
from tacit.harness.targets import Fitter
from tacit.interventions.directions import Directions, refuse_pickle, save_directions


def fit_to_file(out: Path, wanted: dict[str, Any], loading: dict[str, Any]) -> Directions:
    """`wanted` holds the target and how to fit it, and `loading` the model's arguments."""
    arguments = Arguments.parse(wanted | {"intervention": "ablate"})
    audit = audit_for(arguments)
    if ours := [name for name in loading if name in NAMES]:
        raise TacitError(f"--model-args only loads the model. Leave out {ours[0]}.")
    _require_writable(out)
    try:
        lm = HookedHF(**loading)
    except OSError as error:
        raise TacitError(f"The model could not be loaded. {error}") from error
    site = str(arguments.site)
    lm.engine.layout.require(site, arguments.layers or ())
    fitter = Fitter(lm, site, audit)
    directions = fitter.target(str(arguments.target), arguments.source, arguments.layers)
    save_directions(directions, out)
    return directions


def _require_writable(out: Path) -> None:
    refuse_pickle(out)
    folder = next(parent for parent in out.absolute().parents if parent.exists())
    if out.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise TacitError(f"--out {out} cannot be written. Name a file in a folder of your own.")
