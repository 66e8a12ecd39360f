"""Tacit's logger. As a child of lm-eval's, it shares its format and `LMEVAL_LOG_LEVEL`."""

import logging
from functools import cache

log = logging.getLogger("lm_eval.tacit")


@cache
def warn_once(message: str) -> None:
    """For what every task of a group would repeat."""
    log.warning(message)
