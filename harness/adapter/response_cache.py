"""Guarding `--use_cache`, which lm-eval keys on the request alone."""

from collections.abc import MutableMapping
from typing import Any

from tacit.common.errors import TacitError

_STAMP = "tacit-fingerprint"
_CURE = "Give each model and setting its own --use_cache path."


def stamp(database: MutableMapping[str, Any], fingerprint: str) -> None:
    """Claim an empty cache for one model and setting, and refuse another's."""
    if not database:
        database[_STAMP] = fingerprint
    elif (owner := database.get(_STAMP, "an unknown model")) != fingerprint:
        raise TacitError(
            f"The --use_cache file holds answers from another model or setting ({owner}; this run "
            f"is {fingerprint}), which would be reported as this run's. {_CURE}"
        )


def refuse_if_stamped(database: MutableMapping[str, Any]) -> None:
    if _STAMP in database:
        raise TacitError(f"The --use_cache file holds answers from hooked_hf. {_CURE}")
