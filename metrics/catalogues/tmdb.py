"""The Movie Database, which the paper used. It needs the user's own key."""

import json
import os
import time
from functools import lru_cache
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from tacit.common.cache import Cache
from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.metrics.catalogues.index import Index, Work
from tacit.metrics.items import Item

SEARCH = "https://api.themoviedb.org/3/search/movie"
NOTICE = (
    "This run uses the TMDB API but is not endorsed or certified by TMDB. Its terms "
    "(https://www.themoviedb.org/api-terms-of-use) ask for attribution, restrict commercial use, "
    "and forbid use in connection with machine learning or AI, which may cover this evaluation. "
    "Whether your use is allowed is yours to check."
)

_KEEP_SECONDS = 90 * 24 * 3600  # The terms allow six months.
_PAUSES = (0.5, 1, 2, 4, 8)
_LONGEST_PAUSE = 60


class Tmdb:
    """Searches by title, and applies the same matching rules to the results."""

    identity = "tmdb"

    def __init__(self, key: str, cache: Cache) -> None:
        self._key, self._cache = key, cache
        cache.prune(_KEEP_SECONDS)
        log.warning(NOTICE)
        self._get({"query": "Casablanca"})  # A bad key should fail before the long work.

    def exact(self, item: Item) -> Work | None:
        return next(filter(None, (self._search(q).exact(item) for q in _queries(item))), None)

    def near(self, item: Item) -> Work | None:
        return next(filter(None, (self._search(q).near(item) for q in _queries(item))), None)

    def finds(self, title: str) -> bool:
        """Whether a search, which also covers translated and partial titles, gives any film."""
        return bool(self._search({"query": title}).works)

    def _search(self, query: dict[str, Any]) -> Index:
        if (films := self._cache.get(query)) is None:
            films = self._get(query)
            self._cache.put(query, films)
        # Results come best first, and obscure films share famous ones' titles and years.
        best: dict[object, Work] = {}
        for title, original, date, overview in films:
            year = int(date[:4]) if date[:4].isdecimal() else None
            best.setdefault(
                (title, year), Work(title, year, overview, aliases=(original or title,))
            )
        return Index(best.values())

    def _get(self, query: dict[str, Any]) -> list[list[str]]:
        """Through urllib, as other clients log the URL, in which a v3 key has to travel."""
        is_token = "." in self._key
        request = Request(
            f"{SEARCH}?{urlencode(query | ({} if is_token else {'api_key': self._key}))}"
        )
        if is_token:
            request.add_unredirected_header("Authorization", f"Bearer {self._key}")
        fields = ("title", "original_title", "release_date", "overview")
        for pause in (*_PAUSES, 0):
            try:
                with urlopen(request, timeout=30) as response:
                    films = json.load(response)["results"]
                return [[str(film.get(field) or "") for field in fields] for film in films]
            except HTTPError as error:
                cause, asked = f"HTTP {error.code}", error.headers.get("Retry-After", "")
                if error.code == 401:
                    raise TacitError("TMDB refused the key. Check TMDB_API_KEY.") from None
                if error.code != 429 and error.code < 500:
                    break
                pause = min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() and pause else pause
            except (OSError, HTTPException, ValueError, KeyError, TypeError) as error:
                cause = type(error).__name__
            time.sleep(pause)
        raise TacitError(f"TMDB did not answer ({cause}). Run again: its answers so far are kept.")


def open_tmdb() -> Tmdb:
    if not (key := os.environ.get("TMDB_API_KEY", "").strip()):
        raise TacitError("The catalogue tmdb needs your key or read token in TMDB_API_KEY.")
    return _shared(key, Cache.open("tmdb"))


_shared = lru_cache(maxsize=1)(Tmdb)


def _queries(item: Item) -> list[dict[str, Any]]:
    """TMDB's primary date can be a year or more after a film's first showing."""
    years = [] if item.year is None else [{"primary_release_year": item.year}, {"year": item.year}]
    return [{"query": item.title} | year for year in (*years, {})]
