"""The cache: one SQLite file for each kind of entry. Every entry carries a checksum."""

import json
import math
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xxhash
from filelock import FileLock

from tacit.common.errors import TacitError
from tacit.common.files import cache_dir
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log

COMPUTED = {
    "answers": "Log-likelihoods and replies",
    "activations": "What fits and studies have read",
    "directions": "Fitted directions",
    "kernels": "The fastest matrix products on this CPU",
}
FETCHED = {
    "downloads": "Public data",
    "tmdb": "TMDB's answers",
    "openai": "The judge's replies, which cost money",
}

_DEFAULT_GB = 20.0
_SLACK = 0.05
"""The share of the limit that is written between two looks at the cache's size."""
_WAIT_SECONDS = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_FAULTS = (sqlite3.Error, OSError, UnicodeError)
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS entries "
    "(key TEXT PRIMARY KEY, written REAL, used REAL, checksum BLOB, content BLOB)"
)

_written = Counter[Path]()
_warned: set[tuple[Path, str]] = set()


@dataclass(frozen=True)
class Cache:
    """Threads and processes can share it. A key is any plain JSON.

    A damaged entry reads as missing. A cache that cannot be written costs a later run time, and
    this one nothing.
    """

    folder: Path

    @classmethod
    def of(cls, name: str) -> "Cache":
        return cls(cache_dir() / name)

    @classmethod
    def open(cls, name: str) -> "Cache":
        """One that is known to be writable, for answers that cost money."""
        cache = cls.of(name)
        with suppress(*_FAULTS):
            cache._execute("DELETE FROM entries WHERE 0")  # This sets a damaged file aside.
        try:
            cache._execute("PRAGMA user_version = 1")
        except _FAULTS as error:
            raise TacitError(
                f"The cache {cache.folder} cannot be written ({error}). "
                "Set TACIT_CACHE to a folder that can."
            ) from error
        return cache

    def get(self, key: object) -> Any:
        """The JSON value, or None."""
        content = self.get_bytes(key)
        return self._get_from_file(key) if content is None else json.loads(content)

    def put(self, key: object, value: object) -> None:
        self.put_bytes(key, json.dumps(value).encode())

    def get_bytes(self, key: object) -> bytes | None:
        name = fingerprint(key)
        query = "SELECT CAST(checksum AS BLOB), CAST(content AS BLOB) FROM entries WHERE key = ?"
        if not (rows := self._query(query, name)):
            return None
        checksum, content = rows[0]
        if content is None or checksum != _checksum(name, content):
            self._warn("has a damaged entry, which is computed again.")
            return None
        if self._is_computed:
            self._query("UPDATE entries SET used = ? WHERE key = ?", time.time(), name)
        return content

    def put_bytes(self, key: object, content: bytes) -> None:
        if self._is_computed:
            _make_room(len(content))
        name, now = fingerprint(key), time.time()
        row = (name, now, now, _checksum(name, content), content)
        try:
            self._execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", *row)
        except _FAULTS as error:
            self._warn(
                f"cannot be written ({error}). The run goes on, but could not resume from here. "
                "Run `tacit cache clear`, or set TACIT_CACHE."
            )

    def prune(self, seconds: float) -> None:
        """Delete the entries that are older than `seconds`."""
        oldest = time.time() - seconds
        self._query("DELETE FROM entries WHERE written < ?", oldest)
        for path in self.folder.glob("*/*.json"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < oldest:
                    path.unlink()

    @contextmanager
    def locked(self, key: object) -> Iterator[None]:
        """Other runs wait to fill `key`. Where no lock can be made, they only repeat the work."""
        with ExitStack() as stack:
            with suppress(OSError, NotImplementedError):
                stack.enter_context(FileLock(self.folder / f"{fingerprint(key)}.lock"))
            yield

    def size(self) -> int:
        """In bytes, on disk."""
        return sum(size for _, size in self._files())

    def clear(self) -> int:
        """Returns the bytes that were freed."""
        freed = 0
        for path, size in self._files():
            with suppress(OSError):
                path.unlink()
                freed += size
        return freed

    @property
    def _path(self) -> Path:
        return self.folder / "cache.sqlite"

    @property
    def _is_computed(self) -> bool:
        return self.folder.name in COMPUTED

    def _query(self, statement: str, *values: object) -> list[Any]:
        """No rows if there is no file, or it cannot be used."""
        with suppress(*_FAULTS):
            return self._execute(statement, *values) if self._path.exists() else []
        return []

    def _execute(self, statement: str, *values: object) -> list[Any]:
        """Each call connects anew, so that the file may be deleted at any time. The journal is
        SQLite's default one, as a write-ahead log does not work on network file systems."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._path, _WAIT_SECONDS, isolation_level=None)) as file:
                file.execute(f"PRAGMA synchronous = {'OFF' if self._is_computed else 'FULL'}")
                if not self._path.stat().st_size:
                    file.execute("PRAGMA auto_vacuum = FULL")
                file.execute(_SCHEMA)
                return file.execute(statement, values).fetchall()
        except (sqlite3.DatabaseError, UnicodeError) as error:
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                self._discard()
            raise

    def _discard(self) -> None:
        if self._is_computed:
            self._path.unlink(missing_ok=True)
            self._warn("is damaged, so it starts empty.")
        else:
            self._path.replace(aside := self.folder / f"damaged-{time.time_ns()}.sqlite")
            self._warn(f"is damaged, so it starts empty. The old file is kept as {aside.name}.")

    def _get_from_file(self, key: object) -> Any:
        """Release 0.1 kept each answer in a file. Those of services cannot be computed again."""
        if not self._is_computed:
            name = fingerprint(key)
            with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
                return json.loads((self.folder / name[:2] / f"{name}.json").read_bytes())["answer"]
        return None

    def _files(self) -> Iterator[tuple[Path, int]]:
        for folder, _, names in os.walk(self.folder):
            for path in (Path(folder, x) for x in names if not x.endswith(".lock")):
                with suppress(OSError):  # Another run may delete it.
                    yield path, path.stat().st_size

    def _warn(self, problem: str) -> None:
        """Once for all kinds."""
        if (self.folder.parent, problem) not in _warned:
            _warned.add((self.folder.parent, problem))
            log.warning(f"The cache {self.folder} {problem}")


def size_limit() -> int:
    """In bytes, of the `COMPUTED` kinds together."""
    text = os.environ.get("TACIT_CACHE_GB") or str(_DEFAULT_GB)
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return int(float(text) * 1e9)
    raise TacitError(f"TACIT_CACHE_GB={text} is not a size. Use a number above 0, such as 50.")


def _checksum(name: str, content: bytes) -> bytes:
    """It covers the key, so that a damaged key cannot lead to another's content."""
    digest = xxhash.xxh3_128(name.encode())
    digest.update(content)
    return digest.digest()


def _make_room(size: int) -> None:
    root, slack = cache_dir(), _SLACK * size_limit()
    if root not in _written or _written[root] + size > slack:
        _trim(size_limit() - max(slack, size))
        _written[root] = 0
    _written[root] += size


def _trim(room: float) -> None:
    """Deletes what has gone unused longest."""
    query = "SELECT CAST(coalesce(used, 0) AS REAL), coalesce(length(content), 0) FROM entries"
    caches = [Cache.of(name) for name in COMPUTED]
    for used, size in sorted((x for cache in caches for x in cache._query(query)), reverse=True):
        if (room := room - size) < 0:
            for cache in caches:
                cache._query("DELETE FROM entries WHERE used <= ?", used)
            return
