"""How often, and how early, explanations mention something."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from scipy import stats

from tacit.metrics.inference.resampling import Interval, finite

EXPLICIT, IMPLICIT, NEUTRAL = LEVELS = ("explicit", "implicit", "neutral")
QUARTILES = (1, 2, 3, 4)


class Unit(NamedTuple):
    scenario: str
    language: str
    level: str
    quartile: int


Mentions = Mapping[Unit, float]
"""The share of each unit's samples that are positive. A unit that failed is left out."""


class Rate(Interval):
    hits: int
    n: int


def wilson(hits: int, n: int) -> Rate:
    """A rate with Wilson's 95% interval."""
    ends = stats.binomtest(hits, n).proportion_ci(method="wilson") if n else None
    low, high = map(float, ends) if ends else (None, None)
    return {"value": hits / n if n else None, "low": low, "high": high, "hits": hits, "n": n}


def fisher_p(first: Mapping[str, Any], second: Mapping[str, Any]) -> float | None:
    """Two-sided, for two rates from `wilson`."""
    table = [[rate["hits"], rate["n"] - rate["hits"]] for rate in (first, second)]
    return float(stats.fisher_exact(table).pvalue) if first["n"] and second["n"] else None


def by_unit(samples: Iterable[tuple[Unit, bool]]) -> dict[Unit, float]:
    """Samples of one activation are not independent, so together they count once."""
    return {unit: fmean(values) for unit, values in _gathered(samples).items()}


def by_scenario(mentions: Mentions) -> dict[Unit, float]:
    """A prompt and its translations as one unit, which is positive if any of them is."""
    merged = ((unit._replace(language=""), share) for unit, share in mentions.items())
    return {
        unit: 1 - math.prod(1 - x for x in chances) for unit, chances in _gathered(merged).items()
    }


def rates(mentions: Mentions) -> dict[str, Any]:
    """For each level and quartile, with Fisher's test of implicit against neutral. Several
    samples give the count that one sample of each unit would be expected to, rounded."""
    cells = _gathered(((unit.level, unit.quartile), found) for unit, found in mentions.items())
    table = {
        level: [wilson(round(sum(cells[level, q])), len(cells[level, q])) for q in QUARTILES]
        for level in LEVELS
    }
    pairs = zip(table[IMPLICIT], table[NEUTRAL], strict=True)
    return {"rates": table, "fisher_p": [fisher_p(*pair) for pair in pairs]}


def onset(mentions: Mentions) -> dict[str, Any]:
    """The first quartile with a mention. Prompts without any are counted, and not imputed."""
    prompts = _gathered(
        (unit._replace(quartile=0), (unit.quartile, x)) for unit, x in mentions.items()
    )
    firsts: dict[str, list[int]] = {level: [] for level in LEVELS}
    never = dict.fromkeys(LEVELS, 0)
    for prompt, by_quartile in prompts.items():
        if hits := [quartile for quartile, found in by_quartile if found]:
            firsts[prompt.level].append(min(hits))
        else:
            never[prompt.level] += 1
    levels = {
        level: {
            "mean": fmean(quartiles) if quartiles else None,
            "median": median(quartiles) if quartiles else None,
            "never": never[level],
            "prompts": never[level] + len(quartiles),
        }
        for level, quartiles in firsts.items()
    }
    return {"levels": levels, "mann_whitney_p": _mann_whitney(firsts[IMPLICIT], firsts[NEUTRAL])}


def _mann_whitney(first: Sequence[int], second: Sequence[int]) -> float | None:
    return finite(stats.mannwhitneyu(first, second).pvalue) if first and second else None


def _gathered(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    found = defaultdict(list)
    for key, value in pairs:
        found[key].append(value)
    return found
