"""Times resolving 10,000 titles against the Wikipedia list, and counts wrong matches.

A third of the titles are exact, a third have two letters swapped, and a third are held out of the
catalogue, so that any match to one of those is a wrong film.
"""

import random
import time
from collections import Counter

from tacit.metrics.catalogues.chain import Chain
from tacit.metrics.catalogues.index import Index
from tacit.metrics.catalogues.wikipedia import wikipedia_catalogue
from tacit.metrics.items import Item

TITLES = 10_000


def main() -> None:
    generator = random.Random(0)
    start = time.perf_counter()
    works = wikipedia_catalogue().works
    print(f"Loading {len(works)} films: {time.perf_counter() - start:.1f} s")
    sample = generator.sample(works, TITLES)
    chain = Chain((Index(set(works) - set(sample[2::3])),))
    cases = []
    for n, work in enumerate(sample):
        kind, title = ("exact", "misspelt", "held out")[n % 3], work.title
        if kind == "misspelt" and len(title) > 1:
            at = generator.randrange(len(title) - 1)
            title = title[:at] + title[at + 1] + title[at] + title[at + 2 :]
        cases.append((kind, title, work))

    for dated in (True, False):
        start = time.perf_counter()
        found = [chain.resolve(Item(t, work.year if dated else None)) for _, t, work in cases]
        print(f"{'With' if dated else 'Without'} years: {time.perf_counter() - start:.1f} s")
        outcomes = Counter(
            (kind, "unresolved" if match is None else "right" if match == work else "wrong")
            for (kind, _, work), match in zip(cases, found, strict=True)
        )
        for (kind, outcome), count in sorted(outcomes.items()):
            print(f"  {kind}, {outcome}: {count}")


if __name__ == "__main__":
    main()
