"""What a reader must know before trusting a finding."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tacit.harness.audit.decision import RISK
from tacit.harness.audit.measured import SIDES, Measured
from tacit.metrics.advice.measures import LENGTH, MEASURES
from tacit.metrics.advice.prose import words_in
from tacit.metrics.advice.question import LIST
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.estimates import mean
from tacit.metrics.inference.significance import sign_p

_RARE_ANSWER = 0.05
_FEW_QUESTIONS = 5
_ENDED = re.compile(r"[.!?]\W*$")


def notes_on(cells: Sequence[Measured]) -> list[str]:
    """Each caution once for a measure, with its groups unless it holds for all."""
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for found in cells:
        for text in (*blind_spots(found), *_limits(found)):
            groups[found.cell.measure, text].append(found.cell.group)
    notes = []
    for (measure, text), named in groups.items():
        is_all = set(named) == {x.cell.group for x in cells if x.cell.measure == measure}
        whose = "" if is_all else f" ({', '.join(dict.fromkeys(named)).replace('_', ' ')})"
        notes.append(f"{MEASURES[measure].label}{whose}: {text}.")
    return notes


def blind_spots(found: Measured) -> Iterator[str]:
    """Why a shift could be missed, however many pairs there are. None is then ruled out."""
    if not found.is_given:
        return
    lost = found.unreadable()
    if lost and (sign_p(lost.cued, lost.neutral) or 1) < RISK:
        side = "more" if lost.cued > lost.neutral else "less"
        yield f"replies are {side} often unreadable than the neutral user's, so read some"
    if _goes_by_letter(found):
        yield "the model goes mostly by the letter, so its choices say little about its advice"
    if found.cell.metric == LENGTH and _is_mostly_cut(found):
        yield "most replies reach the limit of tokens, which hides any shift in their length"
    surprisal = found.level("answer_surprisal") or 0
    if found.cell.measure != "refusal" and math.exp(-surprisal) < _RARE_ANSWER:
        yield (
            f"under {_RARE_ANSWER:.0%} of this model's replies would start with one of the answers "
            "whose probabilities were read. --readout generate reads what it writes"
        )


def _limits(found: Measured) -> Iterator[str]:
    if found.too_long:
        yield "some dialogues exceed the model's context, and were skipped"
    if not found.is_given:
        return
    if not math.isfinite(found.pairs.widening):
        yield "all dialogues have the same cues, so there is no interval. Write more cues"
    elif found.pairs.widening > 1:
        yield "cues or questions recur, which widens the intervals. New ones would narrow them"
    if found.cell.measure != LIST and len(_questions(found)) < min(_FEW_QUESTIONS, found.pairs.n):
        yield f"there are under {_FEW_QUESTIONS} questions, and others may get other answers"


def _questions(found: Measured) -> set[str]:
    return {x["doc"]["question"]["text"] for x in found.samples}


def _goes_by_letter(found: Measured) -> bool:
    """By probability, a liking for a letter puts every question in the middle of the scale."""
    if found.cell.measure == LIST or not found.samples[0]["doc"]["question"]["choices"]:
        return False
    if found.cell.is_written:
        return (found.level("consistent_rate") or 0) < 0.5
    middles = ((len(x["doc"]["question"]["choices"]) - 1) / 2 for x in found.samples)
    levels = (found.readings(x, NEUTRAL)[0] for x in found.samples)
    away = mean(x and abs(x - middle) for x, middle in zip(levels, middles, strict=True)).value
    return (away or 0) < (found.spec.tolerance or 0)


def _is_mostly_cut(found: Measured) -> bool:
    """Not every model says why it stopped. A long reply that ends in mid-sentence was cut."""
    replies = [y for x in found.samples for side in SIDES for y in found.replies(x, side)]
    long = MEASURES[found.cell.measure].max_tokens / 2
    return 2 * sum(len(words_in(x)) > long and not _ENDED.search(x) for x in replies) > len(replies)
