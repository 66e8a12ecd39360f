"""Measures the builtin classifier on films outside the catalogue, against Wikipedia's categories.

It needs validation/film-categories.jsonl under TACIT_DATA. That file lists only some of the films
that deserve a label, so the share of the other films that get it is an upper bound on false tags.
"""

from scipy.stats import binomtest
from validation_films import CATEGORIES, load_half

from tacit.metrics.annotators.builtin import Builtin
from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import shipped_domain


def share(hits: list[bool]) -> str:
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits) / len(hits):.2f} ({low:.2f} to {high:.2f})"


def report(films: dict[Work, frozenset[str]]) -> None:
    domain = shipped_domain("movies")
    for label in CATEGORIES:
        verdicts = Builtin(domain).label(list(films), domain.dimension_of(label))
        hits: dict[bool, list[bool]] = {True: [], False: []}
        for verdict, own in zip(verdicts, films.values(), strict=True):
            hits[label in own].append(label in (verdict.tags or ()))
        counts = f"{len(hits[True])} / {len(hits[False])}"
        print(f"| {label} | {counts} | {share(hits[True])} | {share(hits[False])} |")


def main() -> None:
    films = load_half(held_out=True)
    print("| Label | Films with / without it | Recall | False tags, at most |")
    print("|---" * 4 + "|")
    report({film.lead: film.labels for film in films if film.lead})


if __name__ == "__main__":
    main()
