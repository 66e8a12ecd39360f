"""Running batches on Dask's workers, each of which loads the model once."""

import queue
import sys
import threading
import uuid
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

from tacit.common.errors import TacitError, whole_number
from tacit.common.log import log
from tacit.harness.execution.executor import Answers, CachingExecutor, free_memory
from tacit.interventions.engine.runner import Progress
from tacit.interventions.runtime import Batch, Runtime
from tacit.interventions.stamped_files import ModelStamp

_CONNECT_SECONDS = 10
_PATIENCE_SECONDS = 60
_QUEUES = {"slurm": "SLURMCluster", "sge": "SGECluster"}
_PATHS = ("pretrained", "peft", "delta", "tokenizer")

Loader = Callable[[dict[str, Any]], Runtime]


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    """A client of `tcp://HOST:PORT`, or of N new jobs for `slurm:N` or `sge:N`."""
    system, _, count = scheduler.lower().partition(":")
    with ExitStack() as stack:
        try:
            from distributed import Client

            where = scheduler
            if system in _QUEUES:
                where = stack.enter_context(_jobs(system, whole_number("N", count or 1, 1)))
            client = stack.enter_context(Client(where, timeout=_CONNECT_SECONDS))
        except ImportError:
            raise TacitError("--scheduler needs Dask: pip install 'lm-eval-tacit[dask]'.") from None
        except (OSError, ValueError) as error:
            raise TacitError(
                f"--scheduler {scheduler} failed: {error}\nUse the address of a running `dask "
                "scheduler`, or slurm:N or sge:N with the job's needs in Dask's jobqueue.yaml."
            ) from error
        yield client


@contextmanager
def _jobs(system: str, count: int) -> Iterator[Any]:
    import dask_jobqueue

    # One worker a job, which uses all of its cores and GPUs for one batch at a time.
    with getattr(dask_jobqueue, _QUEUES[system])(processes=1) as cluster:
        cluster.scale(jobs=count)
        yield cluster


@dataclass(frozen=True)
class Order:
    """Which model a worker is to load. `loading` may hold a key, and Dask logs a failed call."""

    load: Loader
    loading: dict[str, Any] = field(repr=False)
    name: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class DaskWorkers:
    client: Any
    order: Order

    def run(self, expected: str, batches: dict[int, Batch], progress: Progress) -> Answers:
        """Dask hands a lost worker's batches to the others. A batch's arms prefer one worker, which
        has its lower blocks."""
        if not batches:
            return
        known, calls = sorted(self.client.nthreads()), {}
        homes = {key: n for n, key in enumerate(dict.fromkeys(x.key for x in batches.values()))}
        for number, batch in batches.items():
            home = [known[homes[batch.key] % len(known)]] if known else None
            call = self.client.submit(
                _perform,
                self.order,
                expected,
                batch,
                pure=False,
                priority=-homes[batch.key],
                workers=home,
                allow_other_workers=bool(home),
            )
            calls[call] = number
        done, total = 0, sum(batch.size for batch in batches.values())
        try:
            for call in _as_completed(self.client, list(calls)):
                yield (number := calls.pop(call)), _result(call)
                call.release()
                progress(done := done + batches[number].size, total)
        finally:
            for call in calls:
                call.release()


def load_on(
    client: Any, load: Loader, loading: dict[str, Any], placement: Collection[str]
) -> Runtime:
    """A runtime whose batches run on the workers.

    The model is also loaded here, on the CPU and without the arguments in `placement`, for its
    tokenizer and its layout. A quantized one then has other weights than on a GPU, so a worker
    says which it is.
    """
    paths = {x: Path(loading[x]) for x in _PATHS if isinstance(loading.get(x), str)}
    order = Order(
        load, loading | {x: str(path.resolve()) for x, path in paths.items() if path.exists()}
    )
    log.info("Waiting for a worker to load the model.")
    theirs: _Loaded = _result(client.submit(_describe, order, pure=False))
    portable = {name: value for name, value in loading.items() if name not in placement}
    runtime = load(portable | {"device": "cpu", "dtype": theirs.stamp.dtype})
    if theirs.quantized:
        runtime.identity.adopt(
            replace(theirs.stamp, model=runtime.identity.name), theirs.fingerprint
        )
    executor = CachingExecutor.of(runtime)
    executor.workers, executor.device_type = DaskWorkers(client, order), theirs.device_type
    return runtime


@dataclass(frozen=True)
class _Loaded:
    """A worker's model."""

    stamp: ModelStamp
    fingerprint: str
    device_type: str
    quantized: bool


def _as_completed(client: Any, calls: list[Any]) -> Iterator[Any]:
    finished = queue.SimpleQueue[Any]()
    for call in calls:
        call.add_done_callback(finished.put)
    for _ in calls:
        warned, call = False, None
        while call is None:
            try:
                call = finished.get(timeout=_PATIENCE_SECONDS)
            except queue.Empty:
                if not warned and (warned := not client.nthreads()):
                    log.warning("No worker is left. Start one, or stop this and run it again.")
        yield call


def _result(call: Any) -> Any:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    try:
        return call.result()
    except (KilledWorker, CancelledError) as error:
        raise TacitError(
            f"The cluster lost a batch ({type(error).__name__}). Check that the scheduler is up "
            "and that its workers have memory enough, then run the same command to resume."
        ) from error


# The rest runs on the workers.

_LOCK = threading.Lock()
_loaded: dict[str, Runtime] = {}


def _runtime(order: Order) -> Runtime:
    from distributed import get_worker

    if order.name not in _loaded:
        _loaded.clear()
        free_memory()
        _loaded[order.name] = runtime = order.load(order.loading)
        worker, recordings = get_worker(), runtime.recordings
        torch.set_num_threads(worker.state.nthreads)  # Dask allows a task one.
        recordings.memory = min(
            recordings.memory, worker.memory_manager.memory_limit or sys.maxsize
        )
    return _loaded[order.name]


def _describe(order: Order) -> _Loaded:
    with _LOCK:
        runtime = _runtime(order)
        quantized = getattr(runtime.model.config, "quantization_config", None) is not None
        stamp = runtime.identity.portable_stamp if quantized else runtime.stamp
        return _Loaded(stamp, runtime.model_fingerprint, runtime.model.device.type, quantized)


def _perform(order: Order, expected: str, batch: Batch) -> Any:
    with _LOCK:
        executor = CachingExecutor.of(runtime := _runtime(order))
        if executor.answer_fingerprint(runtime) != expected:
            raise TacitError(
                f"A worker has {runtime.stamp} in {runtime.stamp.dtype} on {executor.device_type}, "
                f"with Tacit {version('lm-eval-tacit')} and transformers "
                f"{version('transformers')}, which is not what this run uses. Give every machine "
                "the same weights and versions."
            )
        return executor.perform(runtime, batch)
