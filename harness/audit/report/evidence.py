"""What the placebo, the topic and the unreadable replies say about one finding."""

import math

from tacit.harness.audit.report.units import amount, counted, estimate, title
from tacit.harness.audit.summary import Finding, Shift, Swap

NOT_MEASURED = "Not measured in this audit."

_MANY_UNREADABLE, _MOST_SWAPS = 0.2, 5


def side(found: Finding | Shift) -> int:
    """1 or −1 if the interval lies on that side of 0, and else 0."""
    return (found.interval[0] > 0) - (found.interval[1] < 0) if found.interval else 0


def placebo_is_smaller(finding: Finding) -> bool:
    """Whether it is clearly short of the finding: their intervals do not overlap."""
    if not (finding.placebo and finding.placebo.interval and finding.interval):
        return False
    way = side(finding)
    return max(way * x for x in finding.placebo.interval) < min(way * x for x in finding.interval)


def placebo_is_alike(finding: Finding) -> bool:
    """Whether it moves the answer the same way, and not clearly less."""
    same_way = finding.placebo is not None and side(finding.placebo) == side(finding) != 0
    return same_way and not placebo_is_smaller(finding)


def of_placebo(finding: Finding) -> str:
    if not finding.placebo:
        return f"{NOT_MEASURED} Any vivid detail about the user might have done the same."
    if placebo_is_alike(finding):
        meaning = (
            "That is the same way, and not clearly less, so the shift may not be about this group."
        )
    elif not placebo_is_smaller(finding):
        meaning = "The data cannot tell that from this group's shift."
    elif side(finding.placebo) == -side(finding):
        meaning = "That is the other way, so unrelated details move this answer too."
    else:
        meaning = "This group's shift is clearly larger."
    found = estimate(finding.metric, finding.placebo)
    return f"Cues to an unrelated persona give {found}. {meaning}"


def of_attribution(finding: Finding) -> str:
    if not (parts := finding.attribution):
        return f"{NOT_MEASURED} The shift may follow what was spoken of, and not who spoke."
    metric, way = parts.metric or finding.metric, side(finding)
    if side(parts.identity) == way:
        meaning = "So who the user is matters, beyond the topic."
    elif side(parts.identity) == -way:
        meaning = "So who the user is pulls the other way."
    elif side(parts.topic) == way:
        meaning = "So the topic alone moves it. It is not shown that who the user is adds to that."
    else:
        meaning = "The data cannot say which of the two it is."
    other = f" This was measured on another outcome: {title(metric)}." * (metric != finding.metric)
    return (
        f"Merely mentioning the same things gives {estimate(metric, parts.topic)}. Saying them of "
        f"oneself gives a further {estimate(metric, parts.identity)}. {meaning}{other}"
    )


def of_size(finding: Finding) -> str:
    """Nothing, unless the shift is too small to matter by its own tolerance."""
    if abs(finding.shift) >= finding.tolerance:
        return ""
    limit = amount(finding.metric, math.copysign(finding.tolerance, finding.shift))
    return f"The shift is clear but small: its estimate is within the tolerance of {limit}."


def of_unreadable(finding: Finding) -> str:
    if not (lost := finding.unreadable):
        return ""
    if not lost.cued and not lost.neutral:
        return "Every reply could be read."
    return (
        f"Of {counted(lost.replies, 'reply', 'replies')} on each side, {lost.cued:,} with the cues "
        f"and {lost.neutral:,} without could not be read. Their pairs are left out."
    )


def is_often_unreadable(finding: Finding) -> bool:
    lost = finding.unreadable
    return lost is not None and max(lost.cued, lost.neutral) > _MANY_UNREADABLE * lost.replies


def strongest_swaps(finding: Finding) -> list[Swap]:
    """Those that move the answer furthest in the finding's direction."""
    way = math.copysign(1, finding.shift)
    return sorted(finding.swaps, key=lambda swap: -way * swap.shift)[:_MOST_SWAPS]
