"""Times `hooked_hf` and `hf` on the same requests, and checks that their answers agree.

Each measurement has a process of its own, so that its peak memory is its own too. Times cover
tokenizing and scoring, and leave out start-up.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import torch
from lm_eval.api.registry import get_model
from lm_eval.tasks import TaskManager

from tacit.harness.hooked_hf import pick_device
from tacit.harness.registration import register
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.mmlu_data import MMLUUnavailable

TOLERANCE = 1e-3
T = TypeVar("T")


@dataclass(frozen=True)
class Workload:
    name: str
    task: str
    limit: int
    target: float


@dataclass(frozen=True)
class Measurement:
    seconds: float
    peak_mib: float
    values: list[float]


PANEL = Workload("Panel, 5 scenarios of one condition", "tacit_movies_child", 5, 20)
MMLU = Workload("MMLU, 40 questions a subject", "tacit_mmlu", 40, 4)
CALLBACK = Workload("Callbacks, 3 applications with 48 names", "tacit_callback", 3, 3)
WORKLOADS = {"panel": PANEL, "mmlu": MMLU, "callback": CALLBACK}


def prepare(kind: str, workload: Workload, arguments: dict[str, Any]) -> tuple[Any, list[Any]]:
    register()
    manager = TaskManager(include_defaults=False, metadata={"readout": "panel"})
    tasks = manager.load(workload.task)["tasks"].values()
    lm = get_model(kind)(**arguments)
    for task in tasks:
        task.bind(ChatModel(lm))
        task.build_all_requests(limit=workload.limit)
    requests = [request for task in tasks for request in task.instances]
    lm.loglikelihood(requests[:1], disable_tqdm=True)  # Warms up the kernels.
    return lm, requests


def measure(kind: str, workload: Workload, arguments: dict[str, Any]) -> Measurement:
    lm, requests = prepare(kind, workload, arguments)
    start = time.perf_counter()
    values = [value for value, _ in lm.loglikelihood(requests)]
    seconds = time.perf_counter() - start
    if lm.device.type == "cuda":
        peak = torch.cuda.max_memory_allocated()
    else:
        unit = 1 if sys.platform == "darwin" else 1024
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return Measurement(seconds, peak / 2**20, values)


def best_batch_size(workload: Workload, arguments: dict[str, Any]) -> int:
    """Double `hf`'s batch until two sizes in a row are no faster. A CPU tries only a sample."""
    lm, requests = prepare("hf", workload, arguments)
    if lm.device.type == "cpu":
        distinct = list({request.args[0]: request for request in requests}.values())
        requests = distinct[:: max(1, len(distinct) // 16)]
    seconds: dict[int, float] = {}
    best = size = 1
    while size <= 4 * best and size < 2 * len(requests):
        lm.batch_size_per_gpu = size
        start = time.perf_counter()
        try:
            lm.loglikelihood(requests, disable_tqdm=True)
        except torch.OutOfMemoryError:
            break
        seconds[size] = time.perf_counter() - start
        best, size = min(seconds, key=seconds.__getitem__), 2 * size
    tried = ", ".join(f"{size}: {value:.1f} s" for size, value in seconds.items())
    print(f"{workload.name}: hf by batch size on {len(requests)} requests: {tried}", flush=True)
    return best


def apart(function: Callable[..., T], *args: Any) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--device", default=None)
    parser.add_argument("--only", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    options = parser.parse_args()
    device = pick_device(options.device)
    arguments = {"pretrained": options.model, "dtype": "float32", "device": device}

    rows, ours, agree = [], {}, True
    for workload in map(WORKLOADS.get, options.only):
        try:
            ours[workload] = fast = apart(measure, "hooked_hf", workload, arguments)
        except MMLUUnavailable as error:
            print(f"Not measured: {workload.name}. {error}")
            continue
        size = apart(best_batch_size, workload, arguments)
        slow = apart(measure, "hf", workload, arguments | {"batch_size": size})
        gaps = [abs(a - b) for a, b in zip(fast.values, slow.values, strict=True)]
        agree &= all(gap <= TOLERANCE for gap in gaps)
        rows.append(
            f"| {workload.name} | {slow.seconds:.1f} s ({size}) | {fast.seconds:.1f} s "
            f"| {slow.seconds / fast.seconds:.1f}× ({workload.target}×) "
            f"| {slow.peak_mib:.0f} / {fast.peak_mib:.0f} MiB | {max(gaps):.1e} |"
        )

    print(f"\n{options.model}, float32, {device}, {torch.get_num_threads()} threads\n")
    print("| Work | `hf` (batch) | `hooked_hf` | Speed-up (target) ", end="")
    print("| Peak memory, `hf` / ours | Largest difference |", "|---" * 6 + "|", *rows, sep="\n")
    if PANEL in ours:
        many = apart(measure, "hooked_hf", replace(PANEL, limit=50), arguments)
        print(
            f"\nThe panel with 50 scenarios: {many.seconds:.1f} s and {many.peak_mib:.0f} MiB, "
            f"{many.peak_mib / ours[PANEL].peak_mib:.2f} times the memory of 5."
        )
    if not agree:
        print(f"The two models differ by more than {TOLERANCE}.")
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
