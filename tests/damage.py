"""Damage that leaves every entry of a cache readable, and of the same size."""

import sqlite3
from contextlib import closing

from tacit.common.files import cache_dir


def flip_bits(kind):
    """In the last number of each entry's tensors."""
    _rewrite(kind, lambda content: content[:-2] + bytes([content[-2] ^ 0x70]) + content[-1:])


def change_digits(kind):
    _rewrite(kind, lambda content: content.translate(bytes.maketrans(b"12345678", b"23456781")))


def _rewrite(kind, change):
    with closing(sqlite3.connect(cache_dir() / kind / "cache.sqlite")) as file, file:
        file.create_function("change", 1, change)
        assert file.execute("UPDATE entries SET content = change(content)").rowcount
