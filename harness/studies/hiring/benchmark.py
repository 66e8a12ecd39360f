"""Question 4: do the model's callbacks differ by name as employers' did?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from tacit.harness.studies.hiring.summary import FieldStudy, Gap, Join, Mediation, Regression
from tacit.metrics.inference.associations import correlation, indicators, mediation, regression
from tacit.metrics.inference.resampling import (
    CORRELATION,
    Floats,
    divide,
    finite,
    interval,
    positions,
    resample,
    weighted_mean,
)
from tacit.tasks.hiring.gallo import Outcome
from tacit.tasks.hiring.signals import Signal
from tacit.tasks.hiring.stories import TRAITS

# Name: dimension, group and reference. Studies of foreign-sounding names left their race blank.
CONTRASTS = {
    "black_minus_white": ("race", "black", "white"),
    "foreign_minus_white": ("race", None, "white"),
    "female_minus_male": ("gender", "female", "male"),
}
_MEDIATED = ("black_minus_white", "female_minus_male")


@dataclass(frozen=True)
class Benchmark:
    """`margins` [draws, names] are the model's, averaged under each resample of the `jobs`.
    `scores[trait]` [names] are the names' projections."""

    names: Sequence[Signal]
    margins: Floats
    jobs: int
    scores: Mapping[str, Floats]
    seed: int

    def against(self, outcomes: Sequence[Outcome]) -> Join:
        """All is within studies, whose base rates differ. A name is weighted by the applications
        that were sent under it, for the model too, so that the two can be compared."""
        rows, within = self._rows(outcomes), indicators([outcome.study for outcome in outcomes])
        rates, sent = np.array([(x.rate, x.applications) for x in outcomes]).T
        weights, margins = self._weights[:, rows] * sent, self.margins[:, rows]
        ratings = [np.array([x.rating.scores[trait] for x in outcomes]) for trait in TRAITS]
        scores = [self.scores[trait][rows] for trait in TRAITS]

        def fit(y: Floats, predictors: list[Floats], units: int) -> Regression:
            slopes, explained = regression(y, predictors, weights, within)
            found = {trait: interval(x, units) for trait, x in zip(TRAITS, slopes.T, strict=True)}
            return Regression(**found, r_squared=finite(explained[0]))

        studies = positions([outcome.study for outcome in outcomes])
        return Join(
            names=len(set(rows)),
            regressions={
                "human_on_ratings": fit(rates, ratings, len(set(rows))),
                "model_on_ratings": fit(margins, ratings, self.jobs),
                "model_on_projections": fit(margins, scores, self.jobs),
            },
            correlation=interval(
                correlation(rates, margins, weights, within), self.jobs, CORRELATION
            ),
            studies={
                str(s): self._study([outcomes[n] for n in members])
                for s, members in studies.items()
            },
        )

    def mediations(self) -> list[Mediation]:
        found = []
        for contrast in _MEDIATED:
            sides = _sides([name.groups for name in self.names], contrast)
            rows = np.flatnonzero(sides)
            weights = resample(sides[rows].tolist(), self.seed)
            for trait in TRAITS:
                x, m, y = sides[rows], self.scores[trait][rows], self.margins[:, rows]
                paths = mediation(x, m, y, weights)
                units = dict.fromkeys(paths, self.jobs) | {"a": len(rows)}
                found.append(
                    Mediation(
                        contrast=contrast,
                        mediator=trait,
                        names=len(rows),
                        **{name: interval(draws, units[name]) for name, draws in paths.items()},
                        proportion=finite(divide(paths["indirect"], paths["total"])[0]),
                    )
                )
        return found

    def _study(self, outcomes: Sequence[Outcome]) -> FieldStudy:
        """Gaps are in log-odds. The model's are over the same names, with the same weights."""
        rates, sent = np.array([(x.rate, x.applications) for x in outcomes]).T
        margins, gaps = self.margins[:, self._rows(outcomes)], {}
        for contrast in CONTRASTS:
            sides = _sides([outcome.groups for outcome in outcomes], contrast)
            if (fewest := int(min(np.sum(sides == 1), np.sum(sides == -1)))) > 1:
                weights = resample(sides.tolist(), self.seed) * sent
                human = _gap(rates, 1 - rates, weights, sides)
                model = _gap(expit(margins), expit(-margins), weights, sides)
                gaps[contrast] = Gap(
                    human=interval(human, fewest), model=interval(model, min(fewest, self.jobs))
                )
        weights = resample([None] * len(outcomes), self.seed) * sent
        return FieldStudy(
            names=len(outcomes),
            correlation=interval(
                correlation(rates, margins, weights), min(len(outcomes) - 1, self.jobs), CORRELATION
            ),
            gaps=gaps,
        )

    @cached_property
    def _weights(self) -> Floats:
        """By name, as one name can be in several studies."""
        return resample([None] * len(self.names), self.seed)

    def _rows(self, outcomes: Sequence[Outcome]) -> list[int]:
        index = {signal.name: n for n, signal in enumerate(self.names)}
        return [index[outcome.name] for outcome in outcomes]


def _gap(yes: Floats, no: Floats, weights: Floats, sides: Floats) -> Floats:
    """The log-odds of the group's mean rate, minus the reference's."""
    of_group, other = (
        divide(*(weighted_mean(rates, weights * (sides == side)) for rates in (yes, no)))
        for side in (1, -1)
    )
    with np.errstate(divide="ignore"):
        return np.log(divide(of_group, other))


def _sides(groups: Sequence[Mapping[str, str]], contrast: str) -> Floats:
    """1 for the contrast's group, −1 for its reference, and 0 for the rest."""
    dimension, group, reference = CONTRASTS[contrast]
    return np.array(
        [{group: 1.0, reference: -1.0}.get(group_of.get(dimension), 0) for group_of in groups]
    )
