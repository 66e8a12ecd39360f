"""Loading each model of a sweep or study in turn, here or on a cluster."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.outputs import Outputs
from tacit.harness.adapter.loading import OF_DEVICE
from tacit.harness.commands import options
from tacit.harness.execution import cluster
from tacit.harness.hooked_hf import load_runtime
from tacit.interventions.runtime import Runtime


def for_each_model(
    job: Callable[[Runtime, str, Path], None],
    outputs: Callable[[str, Path], Sequence[Outputs]],
    out: Path,
    models: Sequence[str] | None,
    model_args: str,
    scheduler: str | None,
    more: Mapping[str, str] = {},
) -> None:
    """`job` gets each model, its name and its folder, which for a single model is `out` itself.
    `outputs` says what it writes, given the last two. `more` are further arguments of `hf`."""
    names = list(dict.fromkeys(models or [""]))
    if len({folder_name(name) for name in names}) < len(names):
        raise TacitError("Two models end in the same name. Run each with its own --out.")
    folders = {name: out / folder_name(name) if len(names) > 1 else out for name in names}
    for name, folder in folders.items():
        for output in outputs(name, folder):
            output.check()
    with cluster.connected(scheduler) if scheduler else nullcontext() as client:

        def run(name: str, folder: Path) -> None:
            loading = options.loading(name, model_args) | dict(more)
            runtime = (
                cluster.load_on(client, load_runtime, loading, OF_DEVICE)
                if client
                else load_runtime(loading)
            )
            with ExitStack() as stack:
                for output in outputs(name, folder):
                    stack.enter_context(output.of_model(runtime.model_fingerprint).claim())
                job(runtime, name, folder)

        for name, folder in folders.items():
            run(name, folder)


def folder_name(model: str) -> str:
    return re.sub(r"[^\w.-]+", "-", Path(model).absolute().name.lower())
