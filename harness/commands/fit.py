"""`tacit fit`: the directions that `target=` would use, in a file."""

from pathlib import Path
from typing import Any

from tacit.common.outputs import require_writable
from tacit.harness.hooked_hf import load_unedited
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.resolve import Plan
from tacit.interventions.directions import Directions, refuse_pickle, save_directions


def fit_to_file(out: Path, wanted: dict[str, Any], loading: dict[str, Any]) -> Directions:
    """`wanted` holds the target and how to fit it, and `loading` the model's arguments."""
    plan = Plan.of(Arguments.parse(wanted | {"intervention": "ablate"}))
    refuse_pickle(out)
    require_writable(out, is_folder=False)
    _, directions = plan.directions(load_unedited(loading))
    save_directions(directions, out)
    return directions
