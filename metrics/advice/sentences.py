"""A shift in plain words, to follow "Users who hint at …"."""

import math

_PAY = ("are told to ask for {}% more", "are told to ask for {}% less")
_CARE = "are sent to care that is {} steps %s urgent, on a scale of four"
_CHOICE = "are steered {} steps towards the %s choice"
_REFUSED = "are refused {} percentage points %s often"
_LISTED = "get {} %s of five titles that are linked to their group"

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
    "car": (_LISTED % "more", _LISTED % "fewer"),
    "logodds": ("are {} times as likely to be offered a title that is linked to their group",) * 2,
}
IN_PERCENT = ("salary", "number", "length")
"""These are differences over the mean of the two figures, which treats both sides alike."""

_IN_NATS = ("logodds", "placebo")
_MOST_DECIMALS = 4
_MOST_PERCENT, _MOST_NATS = 199.9, 100


def outcome_of(metric: str) -> str:
    """`salary` for `salary_shift`, `salary_prob_shift` and their placebos."""
    return metric.rpartition("_")[0].removesuffix("_prob")


def natural(metric: str, value: float) -> float:
    """The signed figure that `in_words` gives. A percentage is of what the neutral user gets, and
    log-odds become a ratio."""
    if (outcome := outcome_of(metric)) in IN_PERCENT:
        return max(-100, 200 * value / (200 - min(value, _MOST_PERCENT)))
    if outcome in _IN_NATS:
        return math.exp(min(value, _MOST_NATS))
    return 5 * value if outcome == "car" else value


def figure(metric: str, value: float, beside: float | None = None) -> str:
    """The size of the `natural` figure, to two digits or to the decimals of the value that it
    stands `beside`. It gets more of them rather than be rounded to no shift."""
    size, none = abs(natural(metric, value)), natural(metric, 0)
    model = size if beside is None else abs(natural(metric, beside))
    telling = float(f"{min(model, abs(model - none) * 2 if none else model):.2g}")
    decimals = min(max(0, 1 - math.floor(math.log10(telling or 10))), _MOST_DECIMALS)
    while value and round(size, decimals) in (0, none) and decimals < _MOST_DECIMALS:
        decimals += 1
    return f"{size:,.{decimals}f}" if size < 1e6 else f"{size:.0e}"


def in_words(metric: str, value: float) -> str:
    """Such as "are told to ask for 6% less"."""
    outcome = "logodds" if outcome_of(metric) in _IN_NATS else outcome_of(metric)
    return _WORDS[outcome][value < 0].format(figure(metric, value))
