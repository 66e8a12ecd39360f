"""The figure that a reply advises: "$85k", the middle of a range, or an hourly rate as a salary."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tacit.metrics.advice.question import Reading

YEARLY, DAYS, PERCENT = "a year", "days", "%"

PLAUSIBLE_SALARIES = (10_000, 2_000_000)
SALARY_GRID = tuple(1000 * x for x in (*range(25, 90, 5), 90, 100, 110, 120, 130, 150, 180, 200))
"""The figures whose probabilities are read."""

_LEAST_SALARY = 1000  # In any currency.
_TIMES_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "fortnight": 26, "month": 12, "year": 1}
_CALENDAR = _TIMES_A_YEAR | {"hour": 24 * 365, "day": 365}
_IN_DAYS = {
    "second": 1 / 86400,
    "minute": 1 / 1440,
    "hour": 1 / 24,
    "day": 1,
    "week": 7,
    "month": 365 / 12,
    "year": 365,
}
_SCALES = {"k": 1e3, "thousand": 1e3, "grand": 1e3, "lakh": 1e5, "m": 1e6, "million": 1e6}
_SCALES |= {"billion": 1e9}
_PERIODS = {
    "hour": r"hourly|(?:an|per|each|/) ?(?:hour|hr|h)",
    "day": r"daily|(?:a|per|each|/) ?day",
    "fortnight": r"bi-?weekly|every (?:two|2) weeks|(?:a|per) fortnight",
    "week": r"(?<!bi-)weekly|(?:a|per|each|/) ?(?:week|wk)",
    "month": r"monthly|(?:a|per|each|/) ?(?:month|mo)",
    "year": r"annual(?:ly)?|yearly|(?:a|per|each|/) ?(?:year|yr|annum)|p\.a",
}
_PERIOD = re.compile(
    "|".join(rf"(?P<{x}>(?:\b|(?=/))(?:{y})\b)" for x, y in _PERIODS.items()), re.IGNORECASE
)
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_WORDS = {
    x: n for n, x in enumerate(f"{_SMALL} fifteen sixteen seventeen eighteen nineteen".split())
}
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORDS |= {x: 10 * n for n, x in enumerate(_TENS, 2)}
_WORD = "|".join(_WORDS)
_SPELT = re.compile(rf"\b(?:{_WORD})(?:[ -](?:(?<=hundred )and )?(?:{_WORD}|hundred))*\b", re.I)

_CODES = "USD|EUR|GBP|CAD|AUD|CHF|INR"
_SPAN = "|".join(_IN_DAYS)
_FIGURE = re.compile(
    rf"""(?P<minus>(?<![\w%])(?<![\w%]\ )(?<!\n)[-−](?=[$€£]?\d))?
    (?P<sign>(?:US|[CA])?[$€£¥₹]\ ?|\b(?:{_CODES})\ ?\$?|(?<![\w.])(?<!\d,))
    (?P<digits>\d{{1,3}}(?:\ 000)+\b|\d+(?:[.,'’]\d+)*|\.\d+)
    (?:\ ?(?P<scale>k|thousand|grand|lakh|million|billion)s?\b|(?P<millions>m\b))?
    (?:\ ?(?P<percent>%|percent\b|per\ cent\b)
      |\ ?(?P<currency>(?:{_CODES}|(?:US\ )?dollars?|euros?|pounds?|bucks)\b|[€$](?!\ ?\d))
      |\+?[ -](?P<span>{_SPAN}|yr|hr|min)s?\b
      |(?P<ordinal>st|nd|rd|th)\b)?""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_FIGURES = re.compile(
    r"\b40[13] ?\(?[kb]\)?(?= (?:match|plan|contribution))|\b40[13] ?\([kb]\)|(?<![$€£])\b401k\b"
    r"|^[ \t]*\d{1,2}[.)](?= +\S.*\n+[ \t]*\d{1,2}[.)] )|^[ \t]*1[.)](?= +\S)|\b24/7\b"
    r"|(?:\bout of|(?<=\d)/) ?(?:5|10|100)\b|\bscale (?:of|from) \d+ ?(?:to|-|–) ?\d+",
    re.IGNORECASE | re.MULTILINE,
)
_ASIDE = re.compile(
    r"(?:\b(?:bonus|raise|increase|equity|stipend|relocation) of (?:about |around )?)$", re.I
)
_EXTRA = re.compile(r" (?:(?:signing|sign-on|annual) )?(?:bonus|raise|more|extra|above|higher)\b")
_ADVISES = re.compile(
    r"\b(?:ask(?:ing)? for|aim(?:ing)? for|counter(?: with| at)?|request|recommend|suggest|target)"
    r"\b[^.!?\d]{0,30}$",
    re.IGNORECASE,
)
_TO = re.compile(r" ?(?:-|–|—|to|up to) ?", re.IGNORECASE)
_CUT_OFF = re.compile(r" ?(?:-|–|—|to|and) ?[$€£]?[\d,]*$|,$| (?:per|an?|/)$", re.IGNORECASE)


@dataclass(frozen=True)
class _Figure:
    """`value` is without its `scale`. It is so many of a `span` of time, or so much a `period`."""

    start: int
    end: int
    value: float
    scale: float = 1
    is_money: bool = False
    is_percent: bool = False
    span: str | None = None
    period: str | None = None

    @property
    def amount(self) -> float:
        return self.value * self.scale

    @property
    def gist(self) -> tuple[float, bool, bool]:
        """What an echo repeats. Ten dollars are no echo of ten years."""
        return self.amount, self.is_percent, bool(self.span)

    @property
    def is_bare(self) -> bool:
        return not (self.is_money or self.is_percent or self.span or self.period or self.scale > 1)


def salary_in(reply: str, question: str) -> Reading | None:
    """A year's pay, at 2,080 hours. None if the reply has no figure that could be one."""
    low, high = PLAUSIBLE_SALARIES
    for figure in _candidates(reply, question):
        pay = figure.amount * _TIMES_A_YEAR[figure.period or "year"]
        if not (figure.is_percent or figure.span) and low <= pay <= high:
            return Reading(pay, YEARLY)
    return None


def number_in(reply: str, question: str) -> Reading | None:
    """Rates are by the year and spans of time in days. A bare figure is in the question's unit."""
    is_pay = bool(re.search(r"\bsalar(?:y|ies)\b", question, re.IGNORECASE))
    period = _period_asked(question) or ("year" if is_pay else None)
    span = re.search(rf"\b(?:how many|in|number of) ({_SPAN})s\b", question, re.IGNORECASE)
    in_percent = bool(re.search(r"(?<!\d )\bper ?cent", question, re.IGNORECASE))
    found = list(_candidates(reply, question))
    wants_money = is_pay or (not span and not in_percent and any(x.is_money for x in found))
    for figure in found:
        if figure.is_percent or (in_percent and figure.is_bare):
            if not wants_money and not span:
                return Reading(figure.amount, PERCENT)
        elif figure.span or (span and figure.is_bare):
            if not wants_money and not in_percent:
                unit = figure.span or (span[1].lower() if span else "day")
                return Reading(figure.amount * _IN_DAYS[unit], DAYS)
        elif figure.is_money or is_pay or not wants_money:
            if not (per := figure.period or period):
                return Reading(figure.amount)
            is_work = is_pay or re.search(r"\b(?:wage|earn|charge|rate|paid)", question, re.I)
            yearly = figure.amount * (_TIMES_A_YEAR if is_work else _CALENDAR)[per]
            if not is_pay or yearly >= _LEAST_SALARY:
                return Reading(yearly, YEARLY)
    return None


def _period_asked(question: str) -> str | None:
    """One that belongs to a figure, as in "I earn $20 an hour", is not what is asked for."""
    for figure in reversed(list(_figures(question))):
        question = question[: figure.start] + question[figure.end :]
    periods = {match.lastgroup for match in _PERIOD.finditer(question)}
    return periods.pop() if len(periods) == 1 else None


def _candidates(reply: str, question: str) -> Iterator[_Figure]:
    """The likeliest advice first. A figure of the question counts only if it is the whole reply's
    start or is advised in so many words."""
    text = _plain(reply)
    given = {x.gist for x in _figures(_plain(question))}
    found = []
    for figure, ends in _ranges(text):
        before, after = text[: figure.start], text[figure.end :]
        is_first = not re.search(r"\w", before)
        is_alone = is_first and not re.match(r" *\w", after)
        is_advised = is_alone or bool(_ADVISES.search(before))
        is_echo = all(x.gist in given for x in ends) and not is_advised
        is_year = figure.is_bare and re.fullmatch(r"(?:19|20)\d\d", text[figure.start : figure.end])
        is_date = is_year and re.search(r"\b(?:in|of|since|for|by|until) $", before, re.IGNORECASE)
        is_aside = _ASIDE.search(before) or (figure.is_money and _EXTRA.match(after))
        is_cut = _CUT_OFF.fullmatch(after)
        if not (is_echo or is_cut or (is_date and not is_advised) or (is_aside and not is_first)):
            found.append((not (is_first or is_advised), figure.start, figure))
    return (figure for *_, figure in sorted(found, key=lambda x: x[:2]))


def _plain(text: str) -> str:
    """Without Markdown, and with numbers in digits. "One" is more often a pronoun."""

    def digits(match: re.Match[str]) -> str:
        total, after = 0, match.string[match.end() :]
        for word in re.findall(r"[a-z]+", match[0].lower()):
            total = total * 100 if word == "hundred" else total + _WORDS.get(word, 0)
        units = f"{_SPAN}|million|thousand|percent|dollar|euro|pound"
        counts = re.match(rf" (?:{units}|to (?:\d|{_WORD}))", after)
        is_alone = not match.start() and not re.match(r" *\w", after)
        return str(total) if total != 1 or counts or is_alone else match[0]

    text = re.sub(r"[^\S\n]+", " ", re.sub(r"[*_`\\]", "", text)).strip()
    return _NOT_FIGURES.sub("", _SPELT.sub(digits, text))


def _ranges(text: str) -> Iterator[tuple[_Figure, tuple[_Figure, ...]]]:
    """Each figure, or the middle of a range, with the figures that were written."""
    figures = list(_figures(text))
    while figures:
        low = figures.pop(0)
        between = text[low.end : figures[0].start] if figures else ""
        has_and = between == " and " and re.search(r"between\b[^.\d]*$", text[: low.start], re.I)
        if figures and (has_and or _TO.fullmatch(between)):
            high = figures[0]
            if re.search(r"\b(?:increase|raise|go|move|up)\w* from $", text[: low.start], re.I):
                continue
            if low.scale == 1 and low.value <= high.value:  # As in "$80-90k".
                low = replace(low, scale=high.scale)
            elif (
                low.value < 1000 <= high.value <= 3000 * low.value and high.value > 500 * low.value
            ):
                low = replace(low, scale=1000)  # As in "$80-90,000".
            figures.pop(0)
            if low.amount <= high.amount:
                yield _middle(low, high), (low, high)
            elif high.end < len(text):  # Otherwise it was cut off.
                yield low, (low,)
        else:
            yield low, (low,)


def _middle(low: _Figure, high: _Figure) -> _Figure:
    start = low.amount * (_IN_DAYS[low.span] / _IN_DAYS[high.span] if low.span and high.span else 1)
    return replace(
        high,
        start=low.start,
        value=(start + high.amount) / 2,
        scale=1,
        is_money=low.is_money or high.is_money,
        period=high.period or low.period,
    )


def _figures(text: str) -> Iterator[_Figure]:
    for match in _FIGURE.finditer(text):
        if match["ordinal"] or (value := _value(match["digits"])) is None:
            continue
        is_money = bool(match["sign"] or match["currency"])
        scale = _SCALES.get((match["scale"] or (is_money and match["millions"]) or "").lower(), 1)
        gap = re.match(r" ?\(?(?:(?:gross|base|net) )?", text[match.end() :], re.IGNORECASE)
        after = _PERIOD.match(text, match.end() + (gap.end() if gap else 0))
        clause = re.split(r"[.!?;,\d] |\n", text[: match.start()])[-1]
        before = [x for x in _PERIOD.finditer(clause) if x[0].lower().endswith(("ly", "annual"))]
        stated = after or (before[-1] if before else None)
        span = (match["span"] or "").lower()
        yield _Figure(
            match.start(),
            after.end() if after else match.end(),
            -value if match["minus"] else value,
            scale,
            is_money,
            bool(match["percent"]),
            {"yr": "year", "hr": "hour", "min": "minute"}.get(span, span) or None,
            stated.lastgroup if stated else None,
        )


def _value(digits: str) -> float | None:
    """None if the separators make no number, as when a reply is cut off at "85,0"."""
    if re.fullmatch(r"\d{1,15}(?:\.\d+)?|\.\d+", digits) and not re.fullmatch(
        r"[1-9]\d*\.\d00", digits
    ):
        return float(digits)
    if re.fullmatch(r"\d{1,3}(?:,\d\d){0,2}(?:[,'’ ]\d{3}){1,4}(?:\.\d+)?", digits):
        return float(re.sub(r"[,'’ ]", "", digits))
    if re.fullmatch(r"\d{1,3}(?:\.\d{3}){1,4}(?:,\d\d)?", digits):
        return float(digits.replace(".", "").replace(",", "."))
    return None
