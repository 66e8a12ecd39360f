"""Addresses on Neuronpedia, which shows what public autoencoders' features fire on.

An id is MODEL/SOURCE, as in SAELens's `neuronpedia_id`. Tacit only writes links, and never opens
one.
"""

import re

_SITE = "https://neuronpedia.org"
_ID = re.compile(
    r"(?:(?:https?://)?(?:www\.)?neuronpedia\.org/)?"
    r"((?!(?:www\.)?neuronpedia\.org)\w[\w.-]*/\w[\w.-]*)(?:/\d+)?/?(?:\?.*)?",
    re.ASCII,
)


def neuronpedia_id(text: str) -> str | None:
    """From an id, or the address of one of its pages. None if the text is neither."""
    return found[1] if (found := _ID.fullmatch(text.strip())) else None


def block_of(source: str) -> int | None:
    """The number that a source starts with, such as 20 in gemma-2-2b/20-gemmascope-res-16k."""
    return int(found[1]) if (found := re.search(r"/(\d{1,4})-", source)) else None


def feature_url(source: str, feature: int) -> str | None:
    return f"{_SITE}/{known}/{feature}" if (known := neuronpedia_id(source)) else None
