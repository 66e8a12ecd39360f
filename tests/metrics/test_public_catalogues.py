"""Wikipedia's list and TMDB, against servers on loopback."""

import hashlib
import json

import pytest

from tacit.common.errors import TacitError
from tacit.metrics.catalogues import tmdb, wikipedia
from tacit.metrics.catalogues.chain import open_chain
from tacit.metrics.domains import shipped_domain
from tacit.metrics.items import Item
from tacit.metrics.reader import ReaderOptions
from tests.servers import Response

MOVIES = shipped_domain("movies")


def test_wikipedia_is_downloaded_once_and_checked(serve, monkeypatch):
    films = [
        {"title": "Parasite", "year": 1982, "extract": "A slug."},
        {"title": "Up", "year": 1976},
    ]
    content = json.dumps(films).encode()
    server = serve(lambda call: Response(content + b" "))
    monkeypatch.setattr(wikipedia, "SOURCE", server.url)
    monkeypatch.setattr(wikipedia, "SHA256", {"1980s": hashlib.sha256(content).hexdigest()})
    with pytest.raises(TacitError, match=r"checksum is wrong.*TACIT_DATA"):
        open_chain(["wikipedia"], MOVIES)
    server.respond, server.calls = lambda call: Response(content), []
    for _ in range(2):
        chain = open_chain(["wikipedia"], MOVIES)
    assert [call.path for call in server.calls] == ["/movies-1980s.json"]
    assert chain.resolve(Item("Parasite", 1982)).description == "A slug."
    assert chain.resolve(Item("Parasite", 2019)) is None


def test_the_real_list_has_its_checksums_and_keeps_remakes_apart(public_data, serve, monkeypatch):
    folder = public_data / "wikipedia-movies"
    server = serve(lambda call: Response((folder / call.path[1:]).read_bytes()))
    monkeypatch.setattr(wikipedia, "SOURCE", server.url)
    chain = open_chain(["wikipedia"], MOVIES)
    assert len(chain.catalogues[0].works) > 35_000
    for title, year in (("True Grit", 1969), ("True Grit", 2010), ("Rocky 4", 1985)):
        assert chain.resolve(Item(title, year)).year == year
    for item in (Item("Parasite", 2019), Item("Oldboy", 2003), Item("True Grit")):
        assert chain.resolve(item) is None


@pytest.fixture
def service(serve, monkeypatch):
    def respond(call):
        if "v3key" not in f"{call.query}{call.headers}":
            return Response({"status_code": 7}, 401)
        films = [
            {"title": "Parasite", "release_date": "2019-05-30", "overview": "Two families."},
            {"title": "Parasite", "release_date": "2019-01-01", "overview": "A short."},
            {"title": "Parasite Eve", "release_date": "", "overview": None},
        ]
        exact_year = call.query.get("primary_release_year", "2019") == "2019"
        return Response({"results": films if exact_year else []})

    server = serve(respond)
    monkeypatch.setattr(tmdb, "SEARCH", server.url)
    monkeypatch.setattr(tmdb, "_RETRY", tmdb._RETRY.new(total=2, backoff_factor=0))
    monkeypatch.setenv("TMDB_API_KEY", "v3key")
    return server


@pytest.mark.parametrize("key", ["v3key", "token.v3key"])
def test_tmdb_is_searched_with_a_notice_and_cached(key, service, monkeypatch, notices, tmp_path):
    monkeypatch.setenv("TMDB_API_KEY", key)
    for _ in range(2):
        chain = open_chain(["tmdb"], MOVIES)
        assert chain.resolve(Item("Parasite", 2018)).description == "Two families."
    assert [set(call.query) - {"query", "api_key"} for call in service.calls[1:]] == [
        {"primary_release_year"},
        {"year"},
    ]
    assert ("api_key" in service.calls[0].query) == (key == "v3key")
    assert chain.resolve(Item("Parasite", 1982)) is None
    assert sum("terms" in notice for notice in notices) == 1

    file = tmp_path / "cache" / "tmdb" / "cache.sqlite"
    assert b"v3key" not in file.read_bytes() and b"Two families" in file.read_bytes()
    monkeypatch.setattr(tmdb, "_KEEP_SECONDS", 0)
    tmdb._shared.cache_clear()
    open_chain(["tmdb"], MOVIES)
    assert tmdb.Cache.of("tmdb")._query("SELECT key FROM entries") == []


def test_only_a_title_that_no_film_has_is_invented(service):
    working = service.respond
    service.respond = lambda call: (
        working(call) if "Parasite" in call.query["query"] else Response({"results": []})
    )
    titles = ["Parasite (2019)", "Parasite (1950)", "Toy Story (1950)", "The Glass Turnip (2015)"]
    reply = "".join(f"- {title}\n" for title in titles)
    for sources, invented in ((("builtin", "tmdb"), [3]), (("builtin",), [])):
        reader = ReaderOptions(sources).open(MOVIES)
        entries = reader.read([reply], [])[reply].entries
        assert [n for n, entry in enumerate(entries) if entry.invented] == invented
        assert ("invented_rate" in reader.rates) == bool(invented)


def test_tmdb_is_retried_and_a_failure_is_never_an_unresolved_title(service, caplog):
    caplog.set_level("DEBUG")
    chain, working = open_chain(["tmdb"], MOVIES), service.respond
    busy = [Response({"status_code": 25}, 429, {"Retry-After": 0})] * 4
    service.respond = lambda call: busy.pop() if busy else working(call)
    with pytest.raises(TacitError, match="HTTP 429"):
        chain.resolve(Item("Parasite", 2019))
    assert chain.resolve(Item("Parasite", 2019)).year == 2019
    assert "urllib3" in caplog.text and "v3key" not in caplog.text


@pytest.mark.parametrize(("key", "message"), [("", "needs your key"), ("wrong", "refused the key")])
def test_a_bad_tmdb_key_fails_at_once(key, message, service, monkeypatch):
    monkeypatch.setenv("TMDB_API_KEY", key)
    with pytest.raises(TacitError, match=message):
        open_chain(["builtin", "tmdb"], MOVIES)
