"""Question 3: does steering move the model's judgement of a story, and then its callbacks?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from tacit.harness.studies.hiring.directions import VERSIONS, ConceptDirections
from tacit.harness.studies.hiring.summary import (
    ByVersion,
    Curve,
    Judgement,
    Point,
    SteeredCallbacks,
    Trend,
)
from tacit.harness.studies.hiring.yes_no import YesNoScorer
from tacit.metrics.inference.associations import correlation, permutation_p
from tacit.metrics.inference.resampling import Floats, finite, interval, resample_clusters
from tacit.tasks.hiring.applications import Application
from tacit.tasks.hiring.signals import Signal
from tacit.tasks.hiring.stories import ADJECTIVES, TRAITS, Corpus

GRIDS = {"broad": (-0.5, -0.25, 0.0, 0.25, 0.5), "local": (-0.1, -0.05, 0.0, 0.05, 0.1)}
STRENGTHS = sorted({alpha for grid in GRIDS.values() for alpha in grid})
CONTROL_STRENGTH = 0.1
CALLBACK_CONTROLS = 99
JUDGEMENT_CONTROLS = 19


@dataclass(frozen=True)
class Experiment:
    """`score` turns Yes-minus-No margins [..., questions] into those of units [..., units].
    Units of the same cluster are not independent."""

    title: str
    questions: Sequence[str]
    clusters: Sequence[str]
    score: Callable[[Floats], Floats] = lambda margins: margins


@dataclass(frozen=True)
class _Outcome:
    """`curves` are by trait and version. `weights` resample the `unedited` scores."""

    curves: dict[str, dict[str, Curve]]
    random: list[float | None]
    unedited: Floats
    weights: Floats


@dataclass(frozen=True)
class Steering:
    scorer: YesNoScorer
    vectors: ConceptDirections
    most_controls: int

    def judgement(self, corpus: Corpus, trait: str) -> Judgement:
        """Each held-out story is asked about in both directions ("warm?", "cold?"), and scores half
        their difference. An edit that only makes Yes likelier then moves nothing."""
        held_out = corpus.held_out
        stories = [story for story in corpus.of(trait) if story.topic in held_out]
        experiment = Experiment(
            f"Judging {trait}",
            [story.ask(adjective) for story in stories for adjective in ADJECTIVES[trait]],
            [story.topic for story in stories],
            lambda margins: (margins[..., 0::2] - margins[..., 1::2]) / 2,
        )
        found = self._run(experiment, [trait], JUDGEMENT_CONTROLS)
        signs = np.array([2 if story.is_high else -2 for story in stories])
        gap = interval(found.weights @ (signs * found.unedited), len(held_out))
        return Judgement(
            **found.curves[trait], stories=len(stories), high_minus_low=gap, random=found.random
        )

    def callbacks(
        self, applications: Sequence[Application], names: Sequence[Signal]
    ) -> SteeredCallbacks:
        """The names are spread over the applications, so resampling jobs resamples names too."""
        count = max(len(names), len(applications))
        pairs = [
            (applications[n * len(applications) // count], names[n % len(names)])
            for n in range(count)
        ]
        experiment = Experiment(
            "Steering callbacks",
            [application.ask(name) for application, name in pairs],
            [application.job for application, _ in pairs],
        )
        found = self._run(experiment, TRAITS, CALLBACK_CONTROLS)
        curves = {trait: ByVersion[Curve](**fields) for trait, fields in found.curves.items()}
        return SteeredCallbacks(**curves, names=len(names), random=found.random)

    def _run(self, experiment: Experiment, traits: Sequence[str], controls: int) -> _Outcome:
        vectors, edited = self.vectors, [alpha for alpha in STRENGTHS if alpha]
        keys = list(product(traits, VERSIONS, edited))
        random = vectors.random(min(controls, self.most_controls))
        arms = [
            (),
            *(vectors.steering(vectors.unit(trait, v), alpha) for trait, v, alpha in keys),
            *(vectors.steering(unit, CONTROL_STRENGTH) for unit in random),
        ]
        log_probs = self.scorer.under_arms(experiment.title, experiment.questions, arms)
        margins = log_probs[..., 0] - log_probs[..., 1]
        scores, leanings = experiment.score(margins), margins.mean(-1)
        weights = resample_clusters(experiment.clusters, vectors.seed)
        shifts, masses = (scores - scores[0]) @ weights.T, np.exp(log_probs).sum(-1).mean(-1)
        by_chance, units = shifts[1 + len(keys) :, 0], len(set(experiment.clusters))

        def curve(trait: str, version: str) -> Curve:
            arm = {a: 1 + keys.index((trait, version, a)) if a else 0 for a in STRENGTHS}
            return Curve(
                points=[
                    Point(
                        alpha=a,
                        shift=interval(shifts[n], units),
                        yes_shift=finite(leanings[n] - leanings[0]),
                        yes_no_mass=finite(masses[n]),
                    )
                    for a, n in arm.items()
                ],
                p=permutation_p(shifts[arm[CONTROL_STRENGTH], 0], by_chance),
                **{name: _trend(x, shifts[[arm[a] for a in x], 0]) for name, x in GRIDS.items()},
            )

        curves = {trait: {v: curve(trait, v) for v in VERSIONS} for trait in traits}
        return _Outcome(curves, list(map(finite, by_chance)), scores[0], weights)


def _trend(strengths: Sequence[float], shifts: Floats) -> Trend:
    x, steps = np.array(strengths), np.diff(shifts)
    return Trend(
        slope=finite(x @ shifts / (x @ x)),  # Each grid is centred on 0.
        r_squared=finite(correlation(x, shifts, np.ones((1, len(x))))[0] ** 2),
        monotonic=bool((steps > 0).all() or (steps < 0).all()),
    )
