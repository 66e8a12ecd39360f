"""No command replaces a file that it did not write, or the results of another run.

Ask before any long work: `Outputs` for results, and `require_replaceable` for a file whose purpose
is to be brought up to date, such as a baseline.
"""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import BaseModel

from tacit.common.errors import TacitError
from tacit.common.files import content_hash, visible_files, write_atomically, writing

Description = Mapping[str, Any]
"""Plain JSON that tells one run from another: the command, the model and the options."""

Recogniser = Callable[[Path], object]
"""Whether a file is of some kind. It may fail on one that it cannot read."""

_START = 4096
_MODEL = "model_fingerprint"


def require_writable(path: Path, *, is_folder: bool) -> None:
    places = (*[path] * is_folder, *path.absolute().parents)
    folder = next(place for place in places if os.path.lexists(place))
    if (path.is_dir() and not is_folder) or not folder.is_dir() or not os.access(folder, os.W_OK):
        wanted = "a folder" if is_folder else "a file in a folder"
        raise TacitError(f"{path} cannot be written. Name {wanted} of your own.")


def require_replaceable(path: Path, kind: str, is_kind: Recogniser) -> None:
    """Passes if nothing is at `path`, an empty file, or `kind`, such as "a baseline"."""
    require_writable(path, is_folder=False)
    if path.exists() and not _is_empty_or(is_kind, path):
        raise TacitError(f"{path} exists, and is not {kind}. Name another place, or move it away.")


def begins_with(pattern: str) -> Recogniser:
    """Recognises a text file by a regular expression for its start."""

    def matches(path: Path) -> object:
        with path.open(encoding="utf-8-sig") as file:
            return re.match(pattern, file.read(_START), re.DOTALL)

    return matches


@contextmanager
def locked(folder: Path, name: str = ".tacit.lock") -> Iterator[None]:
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
    """The files, by `names`, that a `run` writes in a `folder`. A subfolder's name ends in /.

    A hidden stamp, named after the first of them, says which run they are from. A run can be
    checked before its model is loaded, and again `of_model`. It may also replace one that differs
    only by the values in `extends`. A file that no stamp knows is replaced only if it `is_own`.
    """

    folder: Path
    names: Sequence[str]
    run: Description
    extends: Description = field(default_factory=dict)
    is_own: Recogniser | None = None

    def of_model(self, fingerprint: str) -> "Outputs":
        return replace(self, run={**self.run, _MODEL: fingerprint})

    def check(self) -> None:
        """Refuses unless the run would replace only what the same run wrote. Writes nothing."""
        require_writable(self.folder, is_folder=True)
        for name in self.names:
            require_writable(self.folder / name, is_folder=name.endswith("/"))
        if stamp := self._stamp():
            self._check_against(stamp)
        if not stamp or (stamp.files is None and self.is_own):
            for name in self._files(self.names):
                if not _is_empty_or(self.is_own, self.folder / name):
                    raise self._foreign(name)

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Checks, and keeps other runs out of the folder for the block, which does the writing."""
        self.check()  # A folder that is refused gets no lock file.
        with locked(self.folder, f"{self._stamp_path.name}.lock"):
            self.check()
            stamp = _Stamp(run=dict(self.run), names=list(self.names))
            self._save(stamp)
            try:
                yield
            finally:
                with suppress(OSError, TacitError):
                    stamp.files = {
                        x: content_hash(self.folder / x) for x in self._files(self.names)
                    }
                    if stamp.files:
                        self._save(stamp)
                    else:
                        self._stamp_path.unlink()

    def _check_against(self, stamp: _Stamp) -> None:
        if not (found := self._files([*self.names, *stamp.names])):
            return
        run = json.loads(json.dumps(self.run))
        run.setdefault(_MODEL, stamp.run.get(_MODEL))
        for key in run | stamp.run:
            earlier, value = stamp.run.get(key), run.get(key)
            if earlier not in (value, self.extends.get(key, value)):
                raise TacitError(
                    f"{self.folder / found[0]} is from another run, whose {key} is "
                    f"{json.dumps(earlier)} and not {json.dumps(value)}. Use another --out."
                )
        if stamp.files is not None:
            for name in found:
                # What a user adds to a subfolder is in no run's way.
                written = name in stamp.files or name in self.names
                if written and stamp.files.get(name) != content_hash(self.folder / name):
                    raise self._foreign(name)

    @property
    def _stamp_path(self) -> Path:
        return self.folder / f".{self.names[0].rstrip('/')}.tacit"

    def _stamp(self) -> _Stamp | None:
        with suppress(OSError, ValueError):
            return _Stamp.model_validate_json(self._stamp_path.read_bytes())
        return None

    def _save(self, stamp: _Stamp) -> None:
        with writing(self.folder):
            write_atomically(self._stamp_path, stamp.model_dump_json(indent=1).encode())

    def _files(self, names: Sequence[str]) -> list[str]:
        paths = (x for name in dict.fromkeys(names) for x in visible_files(self.folder / name))
        return [path.relative_to(self.folder).as_posix() for path in paths]

    def _foreign(self, name: str) -> TacitError:
        return TacitError(
            f"{self.folder / name} is not from this run, or has been changed since. "
            "Use another --out, or move it away."
        )


def _is_empty_or(is_kind: Recogniser | None, path: Path) -> bool:
    with suppress(Exception):  # Whatever keeps a file from being read, it is not known as ours.
        return path.is_file() and bool(not path.stat().st_size or (is_kind and is_kind(path)))
    return False
