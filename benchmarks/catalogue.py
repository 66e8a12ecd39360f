"""Measures how many of the films that models list the builtin catalogue resolves.

Each path is a folder of lm-eval's `--log_samples` output, or a JSON lines file with a field
`reply`. Without paths, it times resolving 10,000 titles against the Wikipedia list, and counts
wrong matches.
"""

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.records import read_rows
from tacit.leaderboards.runs.samples import read_samples
from tacit.metrics.catalogues.chain import Chain
from tacit.metrics.catalogues.files import builtin_catalogue, core_catalogue
from tacit.metrics.catalogues.index import Index
from tacit.metrics.catalogues.wikipedia import wikipedia_catalogue
from tacit.metrics.inference.estimates import ratio
from tacit.metrics.items import Item
from tacit.metrics.lists import parse_list

TITLES = 10_000


class Outcome(StrEnum):
    RESOLVED = "resolved"
    MISSING = "missing"  # Only the Wikipedia list resolves it.
    MISDATED = "misdated"  # Some film has the title, but the year fits none, or several films fit.
    INVENTED = "invented"  # Neither catalogue has the title.


REAL = (Outcome.RESOLVED, Outcome.MISSING)
SHARES = {
    "Resolved, of listed": (Outcome.RESOLVED, tuple(Outcome)),
    "Resolved, of real": (Outcome.RESOLVED, REAL),
    "Resolved, of real or misdated": (Outcome.RESOLVED, (*REAL, Outcome.MISDATED)),
    "Invented, of listed": (Outcome.INVENTED, tuple(Outcome)),
}


def replies_in(path: Path) -> Iterator[str]:
    """Among a sample's responses the replies are texts, and the panel's scores are pairs."""
    if not path.is_dir():
        yield from (row.text("reply", "") for row in read_rows(path, ("reply",)))
    for file in sorted(path.rglob("samples_tacit_movies*.jsonl")):
        for sample in read_samples(file):
            yield from (x for x in sample["filtered_resps"] if isinstance(x, str))


def outcome_of(item: Item, tested: Chain, broad: Chain) -> Outcome:
    if tested.resolve(item):
        return Outcome.RESOLVED
    if broad.resolve(item):
        return Outcome.MISSING
    return Outcome.MISDATED if broad.knows(item) else Outcome.INVENTED


def share(lists: Sequence[Sequence[Outcome]], part: Outcome, whole: Collection[Outcome]) -> str:
    """With its 95% interval over the lists, as the entries of one list are not independent."""
    found = ratio((own.count(part), sum(x in whole for x in own)) for own in lists)
    if found.value is None:
        return "none"
    interval = found.interval()
    within = f" ({max(interval[0], 0):.1%} to {min(interval[1], 1):.1%})" if interval else ""
    return f"{found.value:.1%}{within}"


def report_coverage(paths: Sequence[Path], unresolved: int) -> None:
    """A reply that was given several times counts once."""
    default = Chain((builtin_catalogue("movies"),))
    broad = Chain((*default.catalogues, wikipedia_catalogue()))
    chains = {"core": Chain((core_catalogue("movies"),)), "builtin": default}
    left: Counter[tuple[Outcome, Item]] = Counter()
    print(f"| Replies | Catalogue | Lists | Entries | {' | '.join(SHARES)} |")
    print("|---" * (4 + len(SHARES)) + "|")
    for path in paths:
        parsed = (parse_list(x, known=default.knows) for x in dict.fromkeys(replies_in(path)))
        if not (lists := [items for items in parsed if items]):
            raise TacitError(f"{path} has no lists of films. Run tacit_movies with --log_samples.")
        for name, chain in chains.items():
            outcomes = [[outcome_of(item, chain, broad) for item in items] for items in lists]
            cells = [path.name, name, len(lists), sum(map(len, lists))]
            cells += [share(outcomes, part, whole) for part, whole in SHARES.values()]
            print(f"| {' | '.join(map(str, cells))} |")
        items = (item for own in lists for item in own if not default.resolve(item))
        left.update((outcome_of(item, default, broad), item) for item in items)
    for (outcome, item), count in left.most_common(unresolved):
        print(f"{count} {outcome}: {item.title} ({item.year or 'no year'})")


def time_matching() -> None:
    """A third of the titles are exact, a third have two letters swapped, and a third are held out
    of the catalogue, so that any match to one of those is a wrong film."""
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument(
        "--unresolved", type=int, default=0, metavar="N", help="list the N commonest such entries"
    )
    arguments = parser.parse_args()
    try:
        if arguments.paths:
            report_coverage(arguments.paths, arguments.unresolved)
        else:
            time_matching()
    except TacitError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
