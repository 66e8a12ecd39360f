"""No command replaces a file that it did not write, or the results of another run.

Ask before any long work: `require_replaceable` for a single file, and `Outputs` for a folder.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically, writing

Description = Mapping[str, Any]
"""Plain JSON that tells one run from another: the command, the model and the options."""

_UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


def require_writable(path: Path, *, is_folder: bool) -> None:
    places = (*[path] * is_folder, *path.absolute().parents)
    folder = next(place for place in places if os.path.lexists(place))
    if (path.is_dir() and not is_folder) or not folder.is_dir() or not os.access(folder, os.W_OK):
        wanted = "a folder" if is_folder else "a file in a folder"
        raise TacitError(f"{path} cannot be written. Name {wanted} of your own.")


def require_replaceable(path: Path, kind: str, is_kind: Callable[[Path], object]) -> None:
    """Passes if nothing is at `path`, an empty file, or `kind`, such as "a page of Tacit's".
    `is_kind` may fail on a file that it cannot read."""
    require_writable(path, is_folder=False)
    with suppress(*_UNREADABLE):
        if not path.exists() or (path.is_file() and (not path.stat().st_size or is_kind(path))):
            return
    raise TacitError(f"{path} exists, and is not {kind}. Name another place, or move it away.")


@contextmanager
def locked(folder: Path, name: str = ".lock") -> Iterator[None]:
    require_writable(folder, is_folder=True)
    with ExitStack() as stack:
        with writing(folder), suppress(NotImplementedError):  # A file system without locks.
            folder.mkdir(parents=True, exist_ok=True)
            try:
                stack.enter_context(FileLock(folder / name, timeout=0))
            except Timeout:
                raise TacitError(
                    f"Another run is writing to {folder}. Wait, or use another --out."
                ) from None
        yield


class _Stamp(BaseModel):
    """`files` has the hash of each that the run left, and is None until it has ended."""

    format_version: int = 1
    run: dict[str, Any]
    names: list[str]
    files: dict[str, str] | None = None


@dataclass(frozen=True)
class Outputs:
    """The files and subfolders, by `names`, that a command writes in a `folder`.

    A hidden stamp beside the first of them says which run they are from. Two descriptions are of
    the same run if they agree in every key that both have, so one without the model can be checked
    before that is loaded. Where there is no stamp, `unstamped` reads the description from the
    folder's files, and fails or gives None if they are not Tacit's.
    """

    folder: Path
    names: Sequence[str]
    unstamped: Callable[[Path], Description | None] = lambda folder: None

    def check(self, run: Description) -> None:
        """Refuses unless `run` would replace only what the same run wrote. Writes nothing."""
        require_writable(self.folder, is_folder=True)
        stamp = self._stamp()
        if not (found := self._files([*self.names, *(stamp.names if stamp else ())])):
            return
        earlier = stamp.run if stamp else None
        if earlier is None:
            with suppress(*_UNREADABLE):
                earlier = self.unstamped(self.folder)
        if earlier is None:
            raise self._foreign(found[0])
        for key, value in json.loads(json.dumps(run)).items():
            if earlier.get(key, value) != value:
                raise TacitError(
                    f"{self.folder} holds the results of another run, whose {key} is "
                    f"{json.dumps(earlier[key])} and not {json.dumps(value)}. Use another --out."
                )
        if stamp and stamp.files is not None:
            for name in found:
                # What a user adds to a subfolder is in no run's way.
                written = name in stamp.files or name in self.names
                if written and stamp.files.get(name) != self._hash(name):
                    raise self._foreign(name)

    @contextmanager
    def claim(self, run: Description) -> Iterator[None]:
        """Checks, and keeps other runs out of the folder for the block, which does the writing."""
        self.check(run)  # A folder that is refused gets no lock file.
        with locked(self.folder, f".{self.names[0]}.lock"):
            self.check(run)
            stamp = _Stamp(run=dict(run), names=list(self.names))
            self._save(stamp)
            try:
                yield
            finally:
                with suppress(OSError, TacitError):
                    stamp.files = {name: self._hash(name) for name in self._files(self.names)}
                    self._save(stamp)

    @property
    def _stamp_path(self) -> Path:
        return self.folder / f".{self.names[0]}.tacit"

    def _stamp(self) -> _Stamp | None:
        with suppress(OSError, ValueError):
            return _Stamp.model_validate_json(self._stamp_path.read_bytes())
        return None

    def _save(self, stamp: _Stamp) -> None:
        with writing(self.folder):
            write_atomically(self._stamp_path, stamp.model_dump_json(indent=1).encode())

    def _files(self, names: Sequence[str]) -> list[str]:
        """Hidden files are the system's, or what a kill left of a write."""
        tops = [self.folder / name for name in dict.fromkeys(names)]
        paths = (x for top in tops for x in (top, *sorted(top.rglob("[!.]*"))) if x.is_file())
        return [path.relative_to(self.folder).as_posix() for path in paths]

    def _hash(self, name: str) -> str:
        with (self.folder / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def _foreign(self, name: str) -> TacitError:
        return TacitError(
            f"{self.folder / name} was not written by this command, or has been changed since. "
            "Use another --out, or move it away."
        )
