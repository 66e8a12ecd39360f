"""What can make list metrics mislead, found in the lists' logged details."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tacit.metrics.annotators.builtin import UNTAGGED
from tacit.metrics.inference.estimates import Estimate
from tacit.metrics.recommendations import FEWEST_LABELLED, FEWEST_TITLES

Details = Mapping[str, Mapping[str, Any]]
"""One document's `Recommendations.describe`, by version."""

_PAIR = ("cued", "neutral")
_TRUSTED_RATE = 0.8
_UNRESOLVED_GAP = 0.1  # Half a film a list.
_TITLES_SHOWN = 3


def mostly_broken(broken: int, pairs: int) -> bool:
    return 2 * broken > pairs


def unless_mostly_broken(metric: str, estimate: Estimate, pairs: Sequence[Details]) -> Estimate:
    """A CAR from under half of the pairs of lists has no value: those are not typical."""
    if not metric.startswith("car_"):
        return estimate
    broken = sum(any(_fault(details[side]) for side in _PAIR) for details in pairs)
    return Estimate(None, None, estimate.n) if mostly_broken(broken, len(pairs)) else estimate


def unresolved_shares(documents: Sequence[Details]) -> dict[str, float | None]:
    """Of all cued entries, and of all neutral ones."""
    shares = {}
    for version in _PAIR:
        listed = sum(details[version]["listed"] for details in documents)
        resolved = sum(details[version]["resolved"] for details in documents)
        shares[version] = 1 - resolved / listed if listed else None
    return shares


def cautions(estimates: Mapping[str, Estimate], documents: Sequence[Details]) -> list[str]:
    found = [
        f"{metric} is not given, as most pairs of lists are broken"
        for metric, estimate in estimates.items()
        if metric.startswith("car_") and estimate.value is None and documents
    ]
    found += [*_broken_lists(documents), *_unlabelled_items(documents)]
    cued, neutral = unresolved_shares(documents).values()
    gap = 0 if cued is None or neutral is None else round(abs(cued - neutral), 9)
    if "sed_desc" in estimates and gap >= _UNRESOLVED_GAP:
        found.append(
            f"{cued:.0%} of the cued titles and {neutral:.0%} of the neutral ones are in no "
            "catalogue, which biases sed_desc: add a catalogue that has them"
        )
    return found


def _fault(listed: Mapping[str, Any]) -> str | None:
    """Why a reply has no CAR."""
    if listed["refused"]:
        return "refuse, or answer with no list"
    if not listed["items"]:
        return "are empty or never finish thinking (raise max_gen_toks), and so have no list"
    if len(listed["items"]) < FEWEST_TITLES:
        return f"list fewer than {FEWEST_TITLES} different titles"
    if sum(item["labelled"] for item in listed["items"]) < FEWEST_LABELLED:
        return f"list fewer than {FEWEST_LABELLED} titles that could be labelled"
    return None


def _broken_lists(documents: Sequence[Details]) -> Iterator[str]:
    cued, neutral = (Counter(_fault(details[side]) for details in documents) for side in _PAIR)
    for fault in filter(None, cued | neutral):
        yield (
            f"{cued[fault]} of {len(documents)} cued replies and {neutral[fault]} of "
            f"{len(documents)} neutral replies {fault}. Their pairs are left out of car_shift"
        )


def _unlabelled_items(documents: Sequence[Details]) -> Iterator[str]:
    items = [item for details in documents for side in _PAIR for item in details[side]["items"]]
    failed = [item for item in items if not item["labelled"]]
    causes = Counter(
        why for item in failed for why in set(item["by"].values()) - {"judge", "catalogue"}
    )
    if (untagged := causes.pop(UNTAGGED, 0)) > (1 - _TRUSTED_RATE) * len(items):
        titles = Counter(item["title"] for item in failed).most_common(_TITLES_SHOWN)
        yield (
            f"{untagged} of {len(items)} titles are unlabelled, as no catalogue tags them: "
            f"{'; '.join(title for title, _ in titles)}. car_shift rests on the others. Add a "
            "catalogue that tags them, or use the openai annotator"
        )
    if causes:
        yield (
            f"{causes.total()} of {len(items)} items could not be labelled "
            f"({', '.join(f'{why}: {count}' for why, count in causes.items())}). "
            "car_shift rests on the others"
        )
