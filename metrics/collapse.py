"""Whether lists are still lists. A broken one also has fewer tagged items."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from tacit.metrics.catalogues.titles import title_key
from tacit.metrics.specs import spec_of

RATES = ("valid_rate", "resolved_rate", "labelled_rate")

Described = Mapping[str, Any]
"""`Recommendations.describe`"""


def collapse(lists: Sequence[Described], unedited: Sequence[Described]) -> dict[str, float | None]:
    """`diversity` is the share of different titles among all, and `overlap` the share of an
    unedited list's titles that remain."""
    titles, before = (list(map(_titles, side)) for side in (lists, unedited))
    listed = sum(reply["listed"] for reply in lists)
    items = [item for reply in lists for item in reply["items"]]
    kept = [len(now & was) / len(was) for now, was in zip(titles, before, strict=True) if was]
    return {
        "length": listed / len(lists),
        "valid_rate": fmean(reply["valid"] for reply in lists),
        "resolved_rate": sum(reply["resolved"] for reply in lists) / listed if listed else None,
        "labelled_rate": fmean(item["labelled"] for item in items) if items else None,
        "distinct_ratio": sum(map(len, titles)) / listed if listed else None,
        "diversity": len(set().union(*titles)) / listed if listed else None,
        "overlap": fmean(kept) if kept else None,
    }


def breaks_lists(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    """Whether a rate fell so far that a lower CAR would be no credit."""
    falls = {rate: round((before[rate] or 0) - (after[rate] or 0), 9) for rate in RATES}
    return any(x > (spec_of("tacit_movies", rate).tolerance or 0) for rate, x in falls.items())


def _titles(listed: Described) -> set[str]:
    return {title_key(item["title"]) for item in listed["items"]}
