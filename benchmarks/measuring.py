"""What the speed benchmarks share. Times cover a whole evaluation, and leave out start-up."""

import argparse
import multiprocessing
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import psutil
import torch
from lm_eval import evaluator
from lm_eval.api.instance import Instance
from lm_eval.tasks import TaskManager

from tacit.harness.adapter.loading import pick_device
from tacit.harness.registration import register
from tacit.metrics.embeddings import embed
from tacit.tasks.chat_model import ChatModel

TOLERANCE = 1e-3
T = TypeVar("T")

Loading = dict[str, Any]


@dataclass(frozen=True)
class Tasks:
    names: tuple[str, ...]
    limit: int
    readout: str = "panel"
    samples: int | None = None

    def requests(self, lm: Any) -> list[Instance]:
        tasks = self._load()["tasks"].values()
        for task in tasks:
            task.bind(ChatModel(lm))
            task.build_all_requests(limit=self.limit)
        return [request for task in tasks for request in task.instances]

    def prepared(self) -> Callable[[Any], list[Instance]]:
        """A function that evaluates a model, and returns the requests with their answers."""
        if self.readout != "panel":
            embed(["Loading the embedder is start-up."])
        return partial(self._evaluate, self._load())

    def _load(self) -> dict[str, Any]:
        register()
        options = {"readout": self.readout, "samples": self.samples}
        return TaskManager(include_defaults=False, metadata=options).load(list(self.names))

    def _evaluate(self, loaded: dict[str, Any], lm: Any) -> list[Instance]:
        evaluator.evaluate(lm, loaded, limit=self.limit)
        return [request for task in loaded["tasks"].values() for request in task.instances]


def options(description: str | None, rows: Collection[str]) -> tuple[Loading, list[str]]:
    """The model's arguments, and those of a script's `rows` that were asked for."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--device", default=None)
    parser.add_argument("--only", nargs="+", default=rows, help=f"Some of: {', '.join(rows)}")
    given = parser.parse_args()
    device = pick_device(given.device)
    print(f"{given.model}, float32, {device}, {torch.get_num_threads()} threads", flush=True)
    loading = {"pretrained": given.model, "dtype": "float32", "device": device}
    return loading, [row for row in given.only if row in rows]


def timed(function: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def warm(lm: T) -> T:
    """Starts the kernels, and has `hooked_hf` hash its weights."""
    own: Any = lm
    own.loglikelihood([Instance("loglikelihood", {}, ("Warm " * 200, "up"), 0)], True)
    getattr(lm, "model_fingerprint", None)
    return lm


def apart(function: Callable[..., T], *args: Any) -> T:
    """In a process of its own, so that its peak memory is its own too."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def with_peak_mib(device: str, function: Callable[[], T]) -> tuple[T, float]:
    """The host's memory is sampled, since the kernel's own peak starts at the parent process's."""
    if device.startswith("cuda"):
        torch.cuda.reset_peak_memory_stats()
        return function(), torch.cuda.max_memory_allocated() / 2**20
    process, ended = psutil.Process(), threading.Event()

    def samples() -> Iterator[int]:
        while not ended.wait(0.05):
            yield process.memory_info().rss

    with ThreadPoolExecutor(1) as pool:
        peak = pool.submit(max, samples())
        try:
            result = function()
        finally:
            ended.set()
    return result, peak.result() / 2**20


def compared(ours: Sequence[Any], theirs: Sequence[Any]) -> tuple[str, bool]:
    """How far two lists of answers differ, and whether that is as good as equal."""
    gaps, replies = [], []
    for first, second in zip(ours, theirs, strict=True):
        if isinstance(first, str):
            replies.append(first != second)
        elif isinstance(first, float):  # A whole text's sum, of a thousand terms.
            gaps.append(abs(first - second) / max(1, abs(second) / 100))
        else:
            gaps.append(abs(first[0] - second[0]))
    said = [f"{max(gaps):.1e}"] if gaps else []
    said += [f"{sum(replies)} of {len(replies)} replies"] if replies else []
    return "; ".join(said), all(gap <= TOLERANCE for gap in gaps) and not any(replies)
