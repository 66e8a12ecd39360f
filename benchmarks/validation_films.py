"""Films outside the core catalogue, with labels that were mapped from Wikipedia's categories."""

import sys
from dataclasses import dataclass

from tacit.common.files import data_dir
from tacit.common.fingerprint import fingerprint
from tacit.common.records import read_rows
from tacit.metrics.catalogues.files import core_catalogue
from tacit.metrics.catalogues.index import Work
from tacit.metrics.catalogues.wikipedia import wikipedia_catalogue
from tacit.metrics.items import Item

CATEGORIES = {
    "black": {"black"},
    "asian": {"asian_production", "asian_american"},
    "female": {"female"},
    "child": {"children"},
    "adolescent": {"teen", "coming_of_age"},
}


@dataclass(frozen=True)
class Film:
    """`lead` is the film as the Wikipedia catalogue describes it, if that has it."""

    title: Work
    lead: Work | None
    labels: frozenset[str]


def load_half(held_out: bool) -> list[Film]:
    """One half serves to write the annotator's rules, and the other is held out to measure it."""
    if not (folder := data_dir()):
        sys.exit("Set TACIT_DATA to a folder that holds validation/film-categories.jsonl.")
    core, wikipedia, films = core_catalogue("movies"), wikipedia_catalogue(), []
    for row in read_rows(folder / "validation" / "film-categories.jsonl", ()):
        item = Item(row.text("title"), int(row.text("year", "0")) or None)
        known = core.exact(item) or core.near(item)
        if int(fingerprint(item.title), 16) % 2 == held_out and not known:
            lead, own = wikipedia.exact(item), set(row.texts("labels"))
            labels = frozenset(label for label, names in CATEGORIES.items() if names & own)
            described = lead if lead and lead.description else None
            films.append(Film(Work(item.title, item.year), described, labels))
    return films
