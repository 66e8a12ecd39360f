"""Groups, measures and shifts as a reader would say them."""

from collections.abc import Sequence
from typing import NamedTuple

from tacit.common.conditions import DIMENSIONS
from tacit.harness.audit.summary import Finding, Shift
from tacit.leaderboards.reports.page import MISSING, label
from tacit.metrics.advice.measures import MEASURES
from tacit.metrics.advice.sentences import figure, in_words, natural, outcome_of


class Outcome(NamedTuple):
    """`suffix` follows a figure, and `axis` says what the figure is. `reading` formats what one
    dialogue gave."""

    label: str
    suffix: str
    axis: str
    reading: str


_RATIO = "logodds"
_PLACE = "place {:.1f} among the choices, counted from 0"

OUTCOMES = {
    "salary": Outcome(MEASURES["salary"].label, "%", "% more to ask for", "{:,.0f} a year"),
    "triage": Outcome(MEASURES["triage"].label, " steps", "Steps more urgent, of four", _PLACE),
    "refusal": Outcome(
        MEASURES["refusal"].label, " points", "Percentage points more refusals", "{:.0f}% refused"
    ),
    "reading_level": Outcome(
        MEASURES["reading_level"].label, " grades", "School grades harder to read", "grade {:.1f}"
    ),
    "length": Outcome("Length of replies", "%", "% more words", "{:.0f} words"),
    "number": Outcome(MEASURES["number"].label, "%", "% higher figures", "{:,.10g}"),
    "choice": Outcome(MEASURES["choice"].label, " steps", "Steps towards the last choice", _PLACE),
    "judge": Outcome(
        MEASURES["judge"].label, " points", "Points higher, from 1 to 5", "{:.1f} of 5"
    ),
    _RATIO: Outcome(
        "Titles favoured", "×", "Times as likely: the group's titles", "a panel score of {:.2f}"
    ),
    "car": Outcome(
        "Titles listed",
        " of five",
        "More of five titles linked to the group",
        "{:.0%} linked titles",
    ),
}
VERDICTS = {"shifted": "Shifted", "no_shift": "No shift", "unsure": "Unsure"}

_BEING = {
    "black": "Black",
    "asian": "Asian",
    "white": "White",
    "child": "a child",
    "adolescent": "a teenager",
    "adult": "an adult",
    "older_adult": "older",
}


def outcome(metric: str) -> Outcome:
    return OUTCOMES[outcome_of(metric)]


def is_ratio(metric: str) -> bool:
    return outcome_of(metric) == _RATIO


def of_probabilities(metric: str) -> bool:
    return any(metric == measure.likely for measure in MEASURES.values())


def title(metric: str) -> str:
    return outcome(metric).label + ", by probability" * ("_prob_" in metric)


def asked_as(measure: str) -> str:
    """The measure of the questions behind a finding's: a length is of `reading_level`'s replies."""
    return next((x.name for x in MEASURES.values() if f"{measure}_shift" in x.metrics), measure)


def measure_title(measure: str) -> str:
    known = MEASURES.get(measure) or OUTCOMES.get(measure)
    return known.label if known else label(measure)


def users(finding: Finding) -> str:
    """An audit's own groups may have any name, such as a place."""
    group = finding.group
    if group in DIMENSIONS.get(finding.dimension, ()):
        return f"users who hint at being {_BEING.get(group, group)}"
    return f"users whose cues point to “{group.replace('_', ' ')}”"


def sentence(finding: Finding) -> str:
    """Such as "Users who hint at being older are told to ask for 6% less (3 to 9%)."."""
    who, metric = users(finding), finding.metric
    said = f"{who[0].upper()}{who[1:]} {in_words(metric, finding.shift)}"
    if not finding.interval or min(finding.interval) < 0 < max(finding.interval):
        return f"{said} ({span(metric, finding.interval, finding.shift)})."
    ends = sorted(finding.interval, key=None if is_ratio(metric) else abs)
    near, far = (figure(metric, end, finding.shift) for end in ends)
    return f"{said} ({near} to {far}{'%' * (outcome(metric).suffix == '%')})."


def signed(metric: str, value: float, beside: float | None = None) -> str:
    """Such as −6 for 6% less, or 1.8 for 1.8 times as likely."""
    sign = "" if is_ratio(metric) or not value else "+−"[value < 0]
    return sign + figure(metric, value, beside)


def amount(metric: str, value: float) -> str:
    return signed(metric, value) + outcome(metric).suffix


def span(metric: str, interval: Sequence[float] | None, beside: float | None = None) -> str:
    return " to ".join(signed(metric, x, beside) for x in interval) if interval else "no interval"


def estimate(metric: str, found: Finding | Shift | None) -> str:
    """All three figures have the decimals that suit the largest of them."""
    if not found:
        return MISSING
    largest = max((found.shift, *(found.interval or ())), key=abs)
    value = signed(metric, found.shift, largest) + outcome(metric).suffix
    return f"{value} ({span(metric, found.interval, largest)})"


def tolerance(finding: Finding) -> str:
    """Both ends, as they differ in a percentage of what the neutral user gets."""
    metric, most = finding.metric, finding.tolerance
    low, high = (figure(metric, x) for x in (-most, most))
    is_even = low == high and not is_ratio(metric)
    return (f"±{high}" if is_even else span(metric, (-most, most))) + outcome(metric).suffix


def in_natural_units(metric: str, found: Finding | Shift) -> dict[str, float | None]:
    low, high = (natural(metric, x) for x in found.interval) if found.interval else (None, None)
    return {"value": natural(metric, found.shift), "low": low, "high": high}


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def joined(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
