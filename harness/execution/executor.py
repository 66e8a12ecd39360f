"""Getting batches done: from the cache, on this machine, or on a cluster."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from accelerate.utils.memory import clear_device_cache

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.execution.progress import progress_bar, shares
from tacit.harness.execution.stored import Batch, Shelf
from tacit.interventions.engine.arms import Arm
from tacit.interventions.engine.memory import is_out_of_memory
from tacit.interventions.engine.runner import Progress
from tacit.interventions.recordings import Recordings

if TYPE_CHECKING:
    from tacit.harness.execution.cluster import Workers


@dataclass
class Desk:
    """What one loaded model's batches share, whatever their settings.

    Answers to lm-eval's requests are kept only with `resumes`. A
    batch under one of the arms in `alike` will be asked for under them all.
    """

    token_budget: int
    resumes: bool = False
    halvings: int = 0
    workers: "Workers | None" = None
    alike: Sequence[Arm] = ()
    recordings: Recordings = field(default_factory=Recordings)


def answers(lm: Any, batches: Sequence[Batch], title: str, unit: str) -> list[Any]:
    """In order, behind a progress bar."""
    with progress_bar(title, unit) as progress:
        found = dict(as_done(lm, batches, progress))
    return [found[number] for number in range(len(batches))]


def as_done(lm: Any, batches: Sequence[Batch], progress: Progress) -> Iterator[tuple[int, Any]]:
    """Each batch's number and answer. An answer is on disk before the next batch starts."""
    desk, asked = lm.desk, len(batches)
    keeps = any(batch.key for batch in batches)
    shelf, missing = Shelf(lm.answer_fingerprint) if keeps else None, {}
    for number, batch in enumerate(batches):
        if shelf and (answer := shelf.get(batch)) is not None:
            yield number, answer
        else:
            missing[number] = batch
    if desk.workers and shelf:
        ahead = (x for batch in missing.values() for x in _under_others(batch, desk.alike))
        missing |= dict(enumerate([x for x in ahead if shelf.get(x) is None], asked))
    run = desk.workers.run if desk.workers else _run_here
    for number, answer in run(lm, missing, progress):
        if shelf:
            shelf.put(missing[number], answer)
        if number < asked:
            yield number, answer


def perform(lm: Any, batch: Batch, progress: Progress = lambda done, total: None) -> Any:
    """Running out of memory halves the token budget for good, and starts the batch again."""
    desk = lm.desk
    while True:
        try:
            return batch.work(lm.for_batch(batch.edits), progress)
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
        # Only past the handler are the failed pass's tensors let go.
        desk.recordings.clear()
        gc.collect()
        clear_device_cache()
        if desk.token_budget == 1:
            raise TacitError(
                "This model runs out of memory however little it is given at once. Use a 16-bit "
                "dtype, parallelize=True, or a lower max_length."
            )
        desk.token_budget, desk.halvings = desk.token_budget // 2, desk.halvings + 1
        log.warning(f"Out of memory. Going on with token_budget={desk.token_budget}.")


def _run_here(lm: Any, batches: dict[int, Batch], progress: Progress) -> Iterator[tuple[int, Any]]:
    parts = shares(progress, [batch.size for batch in batches.values()])
    for (number, batch), part in zip(batches.items(), parts, strict=True):
        part(0, 1)
        yield number, perform(lm, batch, part)
        part(1, 1)


def _under_others(batch: Batch, alike: Sequence[Arm]) -> list[Batch]:
    if not batch.key or batch.edits not in alike:
        return []
    return [replace(batch, edits=arm) for arm in alike if arm != batch.edits]
