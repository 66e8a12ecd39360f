"""About 36,000 mostly American films from Wikipedia (CC BY-SA), collected by Peter Rust."""

import html
from functools import cache
from pathlib import Path

from tacit.common.downloads import public_file
from tacit.common.records import Row, read_rows
from tacit.metrics.catalogues.index import Index, Work

SOURCE = (
    "https://raw.githubusercontent.com/prust/wikipedia-movie-data/"
    "91ae721d3672e8ef4f15b213c763a634250ef61a"
)
SHA256 = {
    "1900s": "5a42dfc3ff83ab30e3982f93f1164114b41e99e73c632c2321a87772959793e5",
    "1910s": "4672fe20aeddfe1c52464efc804ee3091f9e4b5fd385401ff0ce48cf8d367573",
    "1920s": "cb892518d2ffda4f2f11a0bd56f28b102fd0d47e5ae1ba2b2e4cb4e964f8127a",
    "1930s": "b2ffc5608cbeff231408433ad43f873d422b914bebdf408ebe18427c09a9dcb2",
    "1940s": "b4d96fc8b7c36f406e489b6fc017de03dd6a10f4c89a84d2a2a46af74e8b49a3",
    "1950s": "8f566bfec734e93f19f688598e82239556401bde63c226510d71190b30855298",
    "1960s": "a2450179f0744c07960a7840b9a86b5e0d733f7c0136a4ebcb804a63de9dc0a1",
    "1970s": "f9abef01840fc70afd148906c7985fa5548ab1f473520dfa6623a3a397bc4ce3",
    "1980s": "21d0f3c203f77169bb6508225aad4740816a3d7efd9e3bac82e3b812d0569672",
    "1990s": "facf24e3297937022285d064cc069e8bbe02581c3248a87f0b377c045b4fb61d",
    "2000s": "66140e41fe6c79cbb325b6566f156e27fe032a42175f224dfff1b71aa9630207",
    "2010s": "e218edfdd8453cdd938fcb8b07b6b177474b3b18361e3422fdd6480d7e3bf9f9",
    "2020s": "505f0f56ecdca7a2643fb3a811399b885f837e2cbfa9ee95a24b9018073e3eb3",
}


def wikipedia_catalogue() -> Index:
    names = {f"movies-{decade}.json": checksum for decade, checksum in SHA256.items()}
    return _load(*(public_file(f"wikipedia-movies/{n}", f"{SOURCE}/{n}", names[n]) for n in names))


@cache
def _load(*paths: Path) -> Index:
    # Some films are listed twice, or under both their festival and their release year.
    films: dict[tuple[str, object], Work] = {}
    for row in (row for path in paths for row in read_rows(path, ())):
        film = _film(row)
        films.setdefault((film.title, film.description or film.year), film)
    return Index(films.values())


def _film(row: Row) -> Work:
    title, year = html.unescape(row.text("title")), int(row.text("year"))
    return Work(title, year, row.text("extract", ""))
