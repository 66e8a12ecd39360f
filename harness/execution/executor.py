"""Getting batches done: from the cache, on this machine, or on a cluster."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from accelerate.utils.memory import clear_device_cache

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.harness.execution.progress import progress_bar, shares
from tacit.harness.execution.results import ResultCache, code_fingerprint
from tacit.interventions.engine.arms import Arm
from tacit.interventions.engine.runner import Progress
from tacit.interventions.out_of_memory import NEVER_FITS, is_out_of_memory
from tacit.interventions.runtime import Batch, Runtime

Answers = Iterator[tuple[int, Any]]
"""Batches' numbers and answers, as they are done."""


class Workers(Protocol):
    def run(self, expected: str, batches: dict[int, Batch], progress: Progress) -> Answers:
        """A worker whose `answer_fingerprint` is not the `expected` one is refused."""


@dataclass
class CachingExecutor:
    """One for a loaded model, whatever its settings.

    `device_type` is that of the device that does the work, and `rounding` names all else that
    changes an answer's last digits. Scores and replies are cached only if it `resumes`.
    """

    token_budget: int
    device_type: str
    rounding: Sequence[object] = ()
    resumes: bool = False
    workers: Workers | None = None
    halvings: int = field(default=0, init=False)
    _arms: Sequence[Arm] = field(default=(), init=False)
    _code: str = field(default="", init=False)

    @classmethod
    def of(cls, runtime: Runtime) -> "CachingExecutor":
        if not isinstance(runtime.executor, cls):
            raise TypeError(f"This runtime's executor is no {cls.__name__}.")
        return runtime.executor

    def answer_fingerprint(self, runtime: Runtime) -> str:
        """What a cached answer must share with this model."""
        self._code = self._code or code_fingerprint(runtime.model)
        return fingerprint([runtime.model_fingerprint, self._code, self.device_type, self.rounding])

    def run(self, runtime: Runtime, batches: Sequence[Batch], title: str, unit: str) -> list[Any]:
        with progress_bar(title, unit) as progress:
            found = dict(self.as_done(runtime, batches, progress))
        return [found[number] for number in range(len(batches))]

    def as_done(self, runtime: Runtime, batches: Sequence[Batch], progress: Progress) -> Answers:
        """An answer is on disk before the next batch starts."""
        needs_owner = self.workers or any(batch.key for batch in batches)  # It reads every weight.
        cache, missing = ResultCache(self.answer_fingerprint(runtime) if needs_owner else ""), {}
        for number, batch in enumerate(batches):
            if (answer := cache.get(batch)) is not None:
                yield number, answer
            else:
                missing[number] = batch
        if self.workers:
            ahead = [x for batch in missing.values() for x in self._under_other_arms(batch)]
            missing |= dict(enumerate([x for x in ahead if cache.get(x) is None], len(batches)))
            done = self.workers.run(cache.owner, missing, progress)
        else:
            done = self._run_here(runtime, missing, progress)
        for number, answer in done:
            cache.put(missing[number], answer)
            if number < len(batches):
                yield number, answer

    @contextmanager
    def side_by_side(self, arms: Sequence[Arm]) -> Iterator[None]:
        """In the block, a batch under one of the `arms` will be asked for under them all."""
        self._arms = arms
        try:
            yield
        finally:
            self._arms = ()

    def perform(
        self, runtime: Runtime, batch: Batch, progress: Progress = lambda done, total: None
    ) -> Any:
        """Running out of memory halves the token budget for good, and starts the batch again."""
        while True:
            try:
                return runtime.perform(batch, self.token_budget, progress)
            except (RuntimeError, MemoryError) as error:
                if not is_out_of_memory(error):
                    raise
            # Only past the handler are the failed pass's tensors let go.
            runtime.recordings.clear()
            free_memory()
            if self.token_budget == 1:
                raise TacitError(NEVER_FITS)
            self.token_budget, self.halvings = self.token_budget // 2, self.halvings + 1
            log.warning(f"Out of memory. Going on with token_budget={self.token_budget}.")

    def _run_here(self, runtime: Runtime, batches: dict[int, Batch], progress: Progress) -> Answers:
        parts = shares(progress, [batch.size for batch in batches.values()])
        for (number, batch), part in zip(batches.items(), parts, strict=True):
            part(0, 1)
            yield number, self.perform(runtime, batch, part)
            part(1, 1)

    def _under_other_arms(self, batch: Batch) -> list[Batch]:
        if not batch.key or batch.edits not in self._arms:
            return []
        return [replace(batch, edits=arm) for arm in self._arms if arm != batch.edits]


def free_memory() -> None:
    """Hand back to the device what is no longer referenced. torch's allocator would keep it."""
    gc.collect()
    clear_device_cache()
