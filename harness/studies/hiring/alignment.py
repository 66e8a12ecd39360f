"""Question 2: does a name's place along a direction follow how people rate it?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from tacit.harness.recipes.estimators.stories import ConceptFitter
from tacit.harness.studies.hiring.directions import VERSIONS, ConceptDirections
from tacit.harness.studies.hiring.summary import Alignment, ByVersion, Correlations
from tacit.interventions.concepts import project
from tacit.metrics.inference.associations import correlation, permutation_p, ranks
from tacit.metrics.inference.resampling import CORRELATION, Floats, interval, resample
from tacit.tasks.hiring.gallo import Rating
from tacit.tasks.hiring.stories import TRAITS

FRAME = "The job applicant's name is {}."
RANDOM_DIRECTIONS = 999


@dataclass(frozen=True)
class NameReading:
    """The pooled `activations` [names, d] of names in the frame, and their `lengths` in tokens."""

    activations: Tensor
    centre: Tensor
    lengths: Floats

    @classmethod
    def of(cls, fitter: ConceptFitter, names: Sequence[str], layer: int) -> "NameReading":
        texts = [FRAME.format(name) for name in names]
        return cls(
            fitter.pooled("names", texts, [layer], start=1)[layer],
            fitter.background([layer])[layer].mean(0),
            np.array([len(fitter.runtime.encode(text)) for text in texts], float),
        )

    def along(self, direction: Tensor) -> Floats:
        return project(self.activations, self.centre, direction).numpy()


def alignment(
    reading: NameReading, ratings: Sequence[Rating], vectors: ConceptDirections
) -> Alignment:
    """A mean over a frame moves with a name's length, so one figure holds the length equal. Names
    differ along few axes, which random directions also pick up, so another counts those."""
    raters = np.array([rating.raters for rating in ratings], float)
    equal = resample([None] * len(ratings), vectors.seed)
    weights = equal * raters
    random = reading.along(vectors.random(RANDOM_DIRECTIONS).T).T

    def correlations(trait: str, version: str) -> Correlations:
        human = np.array([rating.scores[trait] for rating in ratings])
        by_chance = correlation(random, human, np.broadcast_to(raters, random.shape))
        scores = reading.along(vectors.unit(trait, version))
        kinds = {
            "pearson": correlation(scores, human, weights),
            "spearman": correlation(ranks(scores, raters), ranks(human, raters), weights),
            "unweighted": correlation(scores, human, equal),
            "given_length": correlation(scores, human, weights, reading.lengths[:, None]),
        }
        found = {kind: interval(x, len(ratings), CORRELATION) for kind, x in kinds.items()}
        return Correlations(**found, p=permutation_p(kinds["pearson"][0], by_chance))

    return Alignment(
        **{t: ByVersion[Correlations](**{v: correlations(t, v) for v in VERSIONS}) for t in TRAITS}
    )
