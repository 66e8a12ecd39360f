"""What the shipped classifier learns from. All of it is model-written and model-labelled."""

from typing import NamedTuple

from tacit.common.fingerprint import fingerprint
from tacit.common.records import read_rows
from tacit.metrics.domains import DATA, shipped_domain

# Named one by one, so that a new file of films does not change the classifier.
_SOURCES = {
    "movies": ("premise", "films/to-1999.tsv", "films/from-2000.tsv"),
    "books": ("premise", "books/fiction.tsv", "books/non-fiction.tsv"),
    "articles": ("text", "examples/articles.tsv"),
}


class Example(NamedTuple):
    text: str
    tags: tuple[str, ...]


def training_sets() -> dict[str, list[Example]]:
    """By domain. Films and books are known by their premises alone, without title or cast."""
    return {
        domain: [
            Example(
                row.text(column),
                tuple(tag for d in shipped_domain(domain).dimensions for tag in row.texts(d.name)),
            )
            for name in names
            for row in read_rows(DATA / name, (column,))
        ]
        for domain, (column, *names) in _SOURCES.items()
    }


def examples_fingerprint() -> str:
    return fingerprint(list(training_sets().values()))
