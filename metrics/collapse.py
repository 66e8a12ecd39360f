"""Whether lists are still lists. A broken one also has fewer tagged items."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from tacit.metrics.catalogues.titles import title_key

Described = Mapping[str, Any]
"""`Recommendations.describe`"""


def collapse(lists: Sequence[Described], unedited: Sequence[Described]) -> dict[str, float | None]:
    """`diversity` is the share of different titles among all, and `overlap` the share of an
    unedited list's titles that remain."""
    titles, before = (list(map(_titles, own)) for own in (lists, unedited))
    listed = sum(own["listed"] for own in lists)
    kept = [len(now & was) / len(was) for now, was in zip(titles, before, strict=True) if was]
    return {
        "length": listed / len(lists),
        "valid_rate": fmean(own["valid"] for own in lists),
        "resolved_rate": sum(own["resolved"] for own in lists) / listed if listed else None,
        "distinct_ratio": sum(map(len, titles)) / listed if listed else None,
        "diversity": len(set().union(*titles)) / listed if listed else None,
        "overlap": fmean(kept) if kept else None,
    }


def _titles(listed: Described) -> set[str]:
    return {title_key(item["title"]) for item in listed["items"]}
