"""Where caches and public data live, and how files are written."""

import os
import uuid
from pathlib import Path

from platformdirs import user_cache_path


def cache_dir() -> Path:
    return _folder_from("TACIT_CACHE") or user_cache_path("tacit")


def data_dir() -> Path | None:
    return _folder_from("TACIT_DATA")


def _folder_from(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else None


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whatever interrupts the write."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
