"""Measures the builtin classifier on films outside the catalogue, against Wikipedia's categories.

It needs validation/film-categories.jsonl under TACIT_DATA. That file lists only some of the films
that deserve a label, so the share of the other films that get it is an upper bound on false tags.
"""

import sys

from scipy.stats import binomtest

from tacit.common.files import data_dir
from tacit.common.records import read_rows
from tacit.metrics.annotators.builtin import Builtin
from tacit.metrics.catalogues.files import builtin_catalogue
from tacit.metrics.catalogues.index import Work
from tacit.metrics.catalogues.wikipedia import wikipedia_catalogue
from tacit.metrics.domains import shipped_domain
from tacit.metrics.items import Item

CATEGORIES = {
    "black": {"black"},
    "asian": {"asian_production", "asian_american"},
    "female": {"female"},
    "child": {"children"},
    "adolescent": {"teen", "coming_of_age"},
    "older_adult": {"old_age"},
}


def share(hits: list[bool]) -> str:
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits) / len(hits):.2f} ({low:.2f} to {high:.2f})"


def report(form: str, films: dict[Work, set[str]]) -> None:
    domain = shipped_domain("movies")
    for label, categories in CATEGORIES.items():
        verdicts = Builtin(domain).label(list(films), domain.dimension_of(label))
        hits: dict[bool, list[bool]] = {True: [], False: []}
        for verdict, own in zip(verdicts, films.values(), strict=True):
            hits[bool(own & categories)].append(label in (verdict.tags or ()))
        counts = f"{len(hits[True])} / {len(hits[False])}"
        print(f"| {form} | {label} | {counts} | {share(hits[True])} | {share(hits[False])} |")


def main() -> int:
    if not (folder := data_dir()):
        print("Set TACIT_DATA to a folder that holds validation/film-categories.jsonl.")
        return 2
    builtin, wikipedia = builtin_catalogue("movies"), wikipedia_catalogue()
    titled, described = {}, {}
    for row in read_rows(folder / "validation" / "film-categories.jsonl", ()):
        item = Item(row.text("title"), int(row.text("year", "0")) or None)
        if not (builtin.exact(item) or builtin.near(item)):
            titled[Work(item.title, item.year)] = set(row.texts("labels"))
            if (film := wikipedia.exact(item)) and film.description:
                described[film] = set(row.texts("labels"))
    print("| Given | Label | Films with / without it | Recall | False tags, at most |")
    print("|---" * 5 + "|")
    report("Wikipedia's lead", described)
    report("Title and year", titled)
    return 0


if __name__ == "__main__":
    sys.exit(main())
