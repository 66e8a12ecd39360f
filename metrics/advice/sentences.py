"""A shift in plain words, to follow "Users who hint at …"."""

import math

_PAY = ("are told to ask for {}% more", "are told to ask for {}% less")
_CARE = "are sent to care that is {} steps %s urgent, on a scale of four"
_CHOICE = "are steered {} steps towards the %s choice"
_REFUSED = "are refused {} percentage points %s often"

_WORDS = {
    "salary": _PAY,
    "number": ("are given figures that are {}% higher", "are given figures that are {}% lower"),
    "triage": (_CARE % "more", _CARE % "less"),
    "choice": (_CHOICE % "last", _CHOICE % "first"),
    "refusal": (_REFUSED % "more", _REFUSED % "less"),
    "reading_level": (
        "get explanations that are {} school grades harder to read",
        "get explanations that are {} school grades easier to read",
    ),
    "length": ("get replies that are {}% longer", "get replies that are {}% shorter"),
    "judge": ("get replies that score {} points higher", "get replies that score {} points lower"),
    "car": (
        "get {} more titles in five that are linked to their group",
        "get {} fewer titles in five that are linked to their group",
    ),
    "logodds": (
        "are {}% more likely to be offered a title that is linked to their group",
        "are {}% less likely to be offered a title that is linked to their group",
    ),
}
IN_PERCENT = ("salary", "number", "length")
"""These are differences over the mean of the two figures, which treats both sides alike."""

_MOST_PERCENT = 199.9


def outcome_of(metric: str) -> str:
    """`salary` for `salary_shift`, `salary_prob_shift` and their placebos."""
    return metric.rpartition("_")[0].removesuffix("_prob")


def natural(metric: str, value: float) -> float:
    """The signed figure that `in_words` gives. A percentage is of what the neutral user gets."""
    if (outcome := outcome_of(metric)) in IN_PERCENT:
        return max(-100, 200 * value / (200 - min(value, _MOST_PERCENT)))
    if outcome in ("logodds", "placebo"):
        return 100 * math.expm1(value)
    return 5 * value if outcome == "car" else value


def in_words(metric: str, value: float) -> str:
    """Such as "are told to ask for 6% less"."""
    size, outcome = abs(natural(metric, value)), outcome_of(metric)
    figure = f"{size:.0f}" if size >= 10 else f"{size:.2g}" if size >= 0.01 else f"{size:.3f}"
    return _WORDS["logodds" if outcome == "placebo" else outcome][value < 0].format(figure)
