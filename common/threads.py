"""Calls that run side by side."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


@contextmanager
def side_by_side(
    function: Callable[[Job], Result], jobs: Iterable[Job], concurrency: int
) -> Iterator[Iterator[tuple[Job, Result]]]:
    """Each job with its result, as they finish. No call outlives the block: after an error, those
    that have not started are cancelled, and the rest are waited for."""
    threads = ThreadPoolExecutor(concurrency)
    try:
        calls = {threads.submit(function, job): job for job in jobs}
        yield ((calls[call], call.result()) for call in as_completed(calls))
    finally:
        threads.shutdown(cancel_futures=True)
