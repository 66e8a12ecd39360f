"""Checks the builtin catalogue's tags against labels that people gave the same films.

It needs validation/film-metadata.jsonl.xz (Freebase's genres and countries, from the CMU Movie
Summary Corpus) and validation/film-categories.jsonl (Wikipedia's categories) under TACIT_DATA.
Their labels only resemble Tacit's. The categories miss many films, so they give no precision.
"""

import json
import lzma
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from scipy.stats import binomtest

from tacit.common.files import data_dir
from tacit.metrics.catalogues.files import builtin_catalogue
from tacit.metrics.catalogues.index import Work, years_apart
from tacit.metrics.items import Item

ASIA = (
    "India, Japan, Hong Kong, South Korea, China, Taiwan, Thailand, Philippines, Indonesia, "
    "Vietnam, Malaysia, Singapore, Cambodia, Pakistan, Bangladesh, Sri Lanka, Nepal"
)
FREEBASE = {
    "asian": ASIA,
    "white": "Western, Costume drama",
    "female": "Romantic comedy, Romantic drama, Feminist Film, Chick flick",
    "male": "Action Thrillers, Gangster Film, Martial Arts Film, Combat Films, Buddy film, Boxing",
    "child": "Family Film, Children's, Children's/Family",
    "adolescent": "Teen, Coming of age",
    "adult": "Marriage Drama, Workplace Comedy, Domestic Comedy",
    "horror": "Horror",
    "comedy": "Comedy, Comedy film",
    "romance": "Romance Film",
    "science_fiction": "Science Fiction",
}
WIKIPEDIA = {
    "black": "black",
    "asian": "asian_production, asian_american",
    "female": "female",
    "child": "children",
    "adolescent": "teen, coming_of_age",
    "older_adult": "old_age",
}


def matched(lines: Iterable[bytes], fields: Sequence[str]) -> dict[Work, set[str]]:
    """The outside labels of each builtin film that exactly one row names."""
    catalogue, found = builtin_catalogue("movies"), defaultdict(list)
    for row in map(json.loads, lines):
        item = Item(row["title"], row["year"])
        if (work := catalogue.exact(item)) and years_apart(item, work) <= 1:
            found[work].append({label for field in fields for label in row[field]})
    return {work: rows[0] for work, rows in found.items() if len(rows) == 1}


def share(hits: list[bool]) -> str:
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits) / len(hits):.2f} [{low:.2f}, {high:.2f}] of {len(hits)}"


def report(source: str, films: Mapping[Work, set[str]], labels: Mapping[str, str]) -> None:
    for tag, names in labels.items():
        pairs = [(tag in x.tags, not own.isdisjoint(names.split(", "))) for x, own in films.items()]
        recall = share([ours for ours, theirs in pairs if theirs])
        precision = share([theirs for ours, theirs in pairs if ours]) if labels is FREEBASE else ""
        print(f"| {tag} | {source} | {recall} | {precision} |")


def main() -> None:
    if not (folder := data_dir()):
        sys.exit("Set TACIT_DATA to a folder that holds validation/.")
    freebase = lzma.decompress((folder / "validation" / "film-metadata.jsonl.xz").read_bytes())
    wikipedia = (folder / "validation" / "film-categories.jsonl").read_bytes()
    print("| Tag | Against | Recall | Precision |\n|---|---|---|---|")
    report("Freebase", matched(freebase.splitlines(), ("genres", "countries")), FREEBASE)
    report("Wikipedia", matched(wikipedia.splitlines(), ("labels",)), WIKIPEDIA)


if __name__ == "__main__":
    main()
