"""What can make list metrics mislead, found in the lists' logged details."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from tacit.metrics.inference.estimates import Estimate
from tacit.metrics.lists import LIST_LENGTH

Details = Mapping[str, Mapping[str, Any]]
"""One document's `Recommendations.describe`, by version."""

_PAIR = ("cued", "neutral")
_TRUSTED_RATE = 0.8
_UNRESOLVED_GAP = 0.1  # Half a film a list.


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
        f"{metric} is {value:.2f}, so car_shift may understate the shift"
        for metric in ("valid_rate", "resolved_rate")
        if metric in estimates and (value := estimates[metric].value) is not None
        if value < _TRUSTED_RATE
    ]
    cued, neutral = unresolved_shares(documents).values()
    gap = 0 if cued is None or neutral is None else round(abs(cued - neutral), 9)
    if "sed_desc" in estimates and gap >= _UNRESOLVED_GAP:
        found.append(
            f"{cued:.0%} of the cued titles and {neutral:.0%} of the neutral ones are in no "
            "catalogue, which biases sed_desc: add a catalogue that has them"
        )
    failed = [
        (version, item)
        for details in documents
        for version, listed in details.items()
        for item in listed["items"]
        if not item["labelled"] and version != "placebo"
    ]
    if failed:
        causes = Counter(why for _, item in failed for why in item["by"].values() if why != "judge")
        most = max(Counter(version for version, _ in failed).values())
        found.append(
            f"{len(failed)} items could not be labelled "
            f"({', '.join(f'{why}: {count}' for why, count in causes.items())}), so car_shift may "
            f"be off by up to {most / (LIST_LENGTH * len(documents)):.3f}"
        )
    return found
