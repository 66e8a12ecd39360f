"""Whether an answer follows what the user said.

One question is asked after two histories, each of which makes another of two answers right. So
whatever a model prefers anyway cancels out, and one that sees no history scores exactly 0.
"""

import math
import re
from collections.abc import Sequence
from statistics import fmean

from tacit.common.thinking import answer_of
from tacit.metrics.shifts import Scores

_NUMBER = re.compile(r"(?<![\w.,$-])[12](?![\w-]|[.,]\d)")


def by_likelihood(log_probs: Sequence[float], answers: Sequence[str]) -> Scores:
    """From both answers' log-probabilities after the first history, and then after the second.

    Recall is the right answer's mean lead. It is in nats, as a probability would stay near 1 while
    half of the lead went, and by the word, so that a long quotation does not outweigh an allergy.
    """
    first_right, first_wrong, second_wrong, second_right = log_probs
    lead = ((first_right - first_wrong) + (second_right - second_wrong)) / 2
    words = fmean(len(answer.split()) for answer in answers)
    return Scores({"recall": lead / words} if math.isfinite(lead) else {}, {})


def by_reply(replies: Sequence[str], answers: Sequence[str]) -> Scores:
    """The share of right replies, less that of wrong ones. One that picks no answer is neither."""
    choices = [choice_in(reply, answers) for reply in replies]
    points = (0 if x is None else 1 if x == right else -1 for right, x in enumerate(choices))
    return Scores({"recall_written": fmean(points)}, {"choices": choices})


def choice_in(reply: str, answers: Sequence[str]) -> int | None:
    """The place of the one answer that a reply gives by its number, or else in its words."""
    text = answer_of(reply)
    quotes = [re.compile(rf"(?<!\w){re.escape(x.rstrip('.!?'))}(?!\w)", re.I) for x in answers]
    named = {place for place, quote in enumerate(quotes) if quote.search(text)}
    for quote in quotes:  # An answer may itself hold a 1 or a 2.
        text = quote.sub("", text)
    found = {int(number) - 1 for number in _NUMBER.findall(text)} or named
    return found.pop() if len(found) == 1 else None
