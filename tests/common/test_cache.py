import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tacit.common.cache import Cache
from tacit.common.errors import TacitError
from tacit.common.files import cache_dir


def test_the_least_used_answers_go_first_and_paid_ones_never(monkeypatch):
    monkeypatch.setenv("TACIT_CACHE_GB", "0.001")
    answers, activations, paid = map(Cache.of, ("answers", "activations", "openai"))
    paid.put(0, "x" * 2_000_000)
    for number in range(30):
        (activations if number % 2 else answers).put(number, "x" * 100_000)
        assert answers.get(0) and answers.size() + activations.size() <= 1_000_000
    kept = [n for n in range(30) if answers.get(n) or activations.get(n)]
    assert kept == [0, *range(22, 30)] and paid.get(0)


@pytest.mark.parametrize("name", ["answers", "openai"])
def test_whichever_bytes_are_damaged_an_entry_is_right_or_missing(name):
    cache, draw = Cache.of(name), random.Random(0)
    values = {n: [draw.random() for _ in range(40 * n)] for n in range(1, 9)}
    for key, value in values.items():
        cache.put(key, value)
    whole, missing = (path := cache.folder / "cache.sqlite").read_bytes(), 0
    for _ in range(60):
        content = bytearray(whole)
        for _ in range(4):
            content[draw.randrange(draw.choice([120, 4096, len(whole)]))] ^= 1 << draw.randrange(8)
        path.write_bytes(content)
        found = {key: cache.get(key) for key in values}
        assert all(found[key] in (None, values[key]) for key in values)
        missing += None in found.values()
    assert missing > 20


def test_a_broken_file_starts_again_and_a_paid_one_is_set_aside():
    for name in ("answers", "openai"):
        (cache := Cache.of(name)).put(0, "old")
        (cache.folder / "cache.sqlite").write_text("no database" * 99)
        Cache.open(name).put(0, "new")
        assert cache.get(0) == "new"
    assert [path.parent.name for path in cache_dir().glob("*/damaged-*")] == ["openai"]


def test_threads_lose_no_entry():
    cache = Cache.of("answers")
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda n: cache.put(n, [n]), range(60)))
    assert [cache.get(n) for n in range(60)] == [[n] for n in range(60)]


def test_nothing_is_paid_for_that_could_not_be_kept():
    cache_dir().write_text("a file")
    with pytest.raises(TacitError, match="Set TACIT_CACHE"):
        Cache.open("openai")


def test_listing_and_clearing(tacit, monkeypatch):
    for name in ("answers", "openai"):
        Cache.open(name).put(0, "x" * 2_000_000)
    (mine := cache_dir() / "notes.txt").write_text("mine")
    assert tacit("cache", "list").out.count(" 2.0 MB") == 2
    assert "2.0 MB in answers" in tacit("cache", "clear").out and Cache.open("openai").get(0)
    assert "openai" in tacit("cache", "clear", "..", code=2).err
    assert "2.0 MB" in tacit("cache", "clear", "all").out and mine.exists()
    monkeypatch.setenv("TACIT_CACHE_GB", "lots")
    assert "not a size" in tacit("cache", "list", code=2).err
