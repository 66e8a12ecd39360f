"""Where caches and public data live, and how files are written."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from tacit.common.errors import TacitError


def cache_dir() -> Path:
    return _folder_from("TACIT_CACHE") or user_cache_path("tacit")


def data_dir() -> Path | None:
    return _folder_from("TACIT_DATA")


def _folder_from(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser() if value else None


def visible_files(path: Path) -> list[Path]:
    """A file itself, or those under a folder. Hidden ones are the system's, or unfinished."""
    inside = (
        x for x in sorted(path.rglob("*")) if "/." not in f"/{x.relative_to(path).as_posix()}"
    )
    return [x for x in (path, *inside) if x.is_file()]


def content_hash(path: Path) -> str:
    """Of a file, or of all that are under a folder."""
    digest = hashlib.sha256()
    for member in visible_files(path):
        with member.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns a failure to write at or under `path` into an error for the user."""
    try:
        yield
    except OSError as error:
        raise TacitError(
            f"{path} cannot be written ({error.strerror}). Name another place, or free some space."
        ) from error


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
