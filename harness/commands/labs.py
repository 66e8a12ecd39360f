"""Loading each model of a sweep or study in turn, here or on a cluster."""

import gc
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.outputs import require_writable
from tacit.harness.commands import options
from tacit.harness.hooked_hf import load_unedited
from tacit.harness.studies.lab import Lab
from tacit.harness.work import cluster


def in_labs(
    job: Callable[[Lab, Path], None],
    out: Path,
    models: Sequence[str] | None,
    model_args: str,
    scheduler: str | None,
) -> None:
    """`job` gets each model and its folder, which for a single model is `out` itself."""
    names = list(dict.fromkeys(models or ()))
    if len({folder_name(name) for name in names}) < len(names):
        raise TacitError("Two models end in the same name. Run each with its own --out.")
    require_writable(out, is_folder=True)
    with cluster.connected(scheduler) if scheduler else nullcontext() as client:
        for name in names or [""]:
            gc.collect()  # The last model's memory is needed for this one.
            loading = options.loading(name, model_args)
            folder = out / folder_name(name) if len(names) > 1 else out
            job(Lab(cluster.load_on(client, loading) if client else load_unedited(loading)), folder)


def folder_name(model: str) -> str:
    return re.sub(r"[^\w.-]+", "-", Path(model).absolute().name.lower())
