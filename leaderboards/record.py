"""The entry `config.tacit` of a results file written with `--model hooked_hf`."""

from typing import Any, TypedDict

FORMAT_VERSION = 1


class RunRecord(TypedDict):
    """Plain JSON, so that it can be read without torch. See `docs/reference/formats.md`."""

    format_version: int
    tacit_version: str
    model: str
    adapter: dict[str, str]
    revision: str
    model_fingerprint: str
    device: str
    engine: str
    arguments: dict[str, Any]
    setting: dict[str, Any]
    fingerprint: str
    directions: str
