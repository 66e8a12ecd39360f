"""What the classifier of articles learns from. All of it is model-written and model-labelled."""

from typing import NamedTuple

from tacit.common.fingerprint import fingerprint
from tacit.common.records import read_rows
from tacit.metrics.domains import DATA, shipped_domain


class Example(NamedTuple):
    text: str
    tags: tuple[str, ...]


def article_examples() -> list[Example]:
    dimensions = shipped_domain("articles").dimensions
    return [
        Example(row.text("text"), tuple(tag for d in dimensions for tag in row.texts(d.name)))
        for row in read_rows(DATA / "examples" / "articles.tsv", ("text",))
    ]


def examples_fingerprint() -> str:
    return fingerprint(article_examples())
