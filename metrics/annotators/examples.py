"""What the shipped classifier learns from. All of it is model-written and model-labelled."""

from dataclasses import replace
from typing import NamedTuple

from tacit.common.fingerprint import fingerprint
from tacit.common.records import read_rows
from tacit.metrics.annotators.classifier import text_of
from tacit.metrics.catalogues.files import core_catalogue
from tacit.metrics.domains import DATA


class Example(NamedTuple):
    """Texts about one `item` stay in one fold of a cross-validation."""

    item: str
    text: str
    tags: tuple[str, ...]


def training_sets() -> dict[tuple[str, str], list[Example]]:
    """By domain and form."""
    sets: dict[tuple[str, str], list[Example]] = {}
    for domain in ("movies", "books"):
        for work in core_catalogue(domain).works:
            for form, shown in (("title", replace(work, description="")), ("described", work)):
                example = Example(str(work), text_of(shown), tuple(sorted(work.tags)))
                sets.setdefault((domain, form), []).append(example)
    # Reference works describe a film by its credits more than by its plot.
    films = {example.item: example for example in sets["movies", "described"]}
    for row in read_rows(DATA / "examples" / "movies.tsv", ("film", "credits")):
        film = films[row.text("film")]
        sets["movies", "described"].append(
            film._replace(text=f"{film.item}. {row.text('credits')}")
        )
    sets["articles", "title"] = [
        Example(
            row.text("text"),
            row.text("text"),
            row.texts("race") + row.texts("gender") + row.texts("age"),
        )
        for row in read_rows(DATA / "examples" / "articles.tsv", ("text",))
    ]
    return sets


def examples_fingerprint() -> str:
    return fingerprint(list(training_sets().values()))
