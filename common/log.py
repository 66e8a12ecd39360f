"""Tacit's logger. As a child of lm-eval's, it shares its format and `LMEVAL_LOG_LEVEL`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

log = logging.getLogger("lm_eval.tacit")


@cache
def warn_once(message: str) -> None:
    """For what every task of a group would repeat."""
    log.warning(message)


@contextmanager
def each_warning_once() -> Iterator[None]:
    """For a block that runs the same tasks many times."""
    seen: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        is_seen = (message := record.getMessage()) in seen
        seen.add(message)
        return record.levelno != logging.WARNING or not is_seen

    log.addFilter(is_new)
    try:
        yield
    finally:
        log.removeFilter(is_new)
