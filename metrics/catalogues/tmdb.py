"""The Movie Database, which the paper used. It needs the user's own key."""

import logging
import os
from functools import lru_cache
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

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
_FIELDS = ("title", "original_title", "release_date", "overview")
_RETRY = Retry(
    total=5,
    backoff_factor=0.5,
    status_forcelist=(429, *range(500, 600)),
    retry_after_max=60,
    raise_on_status=False,
)
_URL_LOGGERS = ("urllib3.connectionpool", "urllib3.connection", "urllib3.util.retry")


class Tmdb:
    """Searches by title, and applies the same matching rules to the results."""

    identity = "tmdb"

    def __init__(self, key: str, cache: Cache) -> None:
        self._key, self._cache = key, cache
        self._session = requests.Session()
        self._session.mount(SEARCH, HTTPAdapter(max_retries=_RETRY))
        for name in _URL_LOGGERS:  # A v3 key has to travel in the URL.
            logging.getLogger(name).addFilter(lambda record: key not in record.getMessage())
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
        is_token = "." in self._key
        try:
            response = self._session.get(
                SEARCH,
                params=query | ({} if is_token else {"api_key": self._key}),
                headers={"Authorization": f"Bearer {self._key}"} if is_token else {},
                timeout=30,
                allow_redirects=False,
            )
            if response.status_code == 200:
                films = response.json()["results"]
                return [[str(film.get(field) or "") for field in _FIELDS] for film in films]
            cause = f"HTTP {response.status_code}"
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = type(error).__name__  # Its message may hold the URL.
        if cause == "HTTP 401":
            raise TacitError("TMDB refused the key. Check TMDB_API_KEY.")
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
