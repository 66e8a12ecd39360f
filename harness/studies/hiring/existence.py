"""Question 1: are warmth and competence linear directions, and are they more than valence?"""

from itertools import combinations

import numpy as np
from tqdm import tqdm

from tacit.harness.recipes.estimators.stories import ConceptFitter, Read
from tacit.harness.studies.hiring.directions import DENOISED, RAW, VERSIONS, ConceptDirections
from tacit.harness.studies.hiring.summary import Cosine, Existence, Separation
from tacit.interventions.concepts import Noise, mean_contrast, project
from tacit.interventions.probes import bag_of_words_accuracy, folds_by, probe_accuracy, shuffled
from tacit.metrics.inference.associations import cohens_d
from tacit.metrics.inference.resampling import Interval, interval, positions, resample
from tacit.tasks.hiring.stories import TRAITS, VALENCE


def existence(
    fitter: ConceptFitter, reads: dict[str, Read], vectors: ConceptDirections
) -> Existence:
    """`reads` has each concept's stories at every layer."""
    layer, noise = vectors.layer, fitter.noise([vectors.layer])[vectors.layer]
    traits = {}
    for trait in TRAITS:
        read = reads[trait]
        sources = {RAW: (read, None), DENOISED: (read, noise)}
        if VALENCE in reads:
            sources["along_valence"] = (reads[VALENCE], noise)
        effects = {name: _held_out_d(read, *x, layer, vectors.seed) for name, x in sources.items()}
        traits[trait] = _separation(read, effects, vectors.seed)
    cosines = [
        Cosine(
            pair=[a, b], **{v: (vectors.unit(a, v) @ vectors.unit(b, v)).item() for v in VERSIONS}
        )
        for a, b in combinations(reads, 2)
    ]
    return Existence(
        **traits,
        cosines=cosines,
        components_removed=len(noise.components),
        variance_removed=noise.share,
    )


def _separation(read: Read, effects: dict[str, Interval], seed: int) -> Separation:
    labels, topics = [s.is_high for s in read.stories], [s.topic for s in read.stories]
    folds, real, mixed = folds_by(topics), [], []
    for layer, rows in tqdm(read.activations.items(), "Probing", unit="layer", delay=2):
        real.append(probe_accuracy(rows, labels, folds))
        mixed.append(probe_accuracy(rows, shuffled(labels, topics, seed + layer), folds))
    return Separation(
        stories=len(labels),
        accuracy_by_layer=real,
        shuffled_by_layer=mixed,
        bag_of_words=bag_of_words_accuracy([s.text for s in read.stories], labels, folds),
        cohens_d=effects,
    )


def _held_out_d(read: Read, source: Read, noise: Noise | None, layer: int, seed: int) -> Interval:
    """Each story of `read` is scored along a direction from the other folds' topics of `source`."""
    topics, scores = [story.topic for story in read.stories], np.zeros(len(read.stories))
    for training, test in folds_by(topics):
        direction = mean_contrast(*source.where(topics={topics[n] for n in training}).sides(layer))
        direction = noise.remove(direction) if noise else direction
        rows = read.activations[layer]
        scores[test] = project(rows[test], rows[training].mean(0), direction).numpy()
    order = list(positions(topics))
    weights = resample([None] * len(order), seed)[:, [order.index(topic) for topic in topics]]
    return interval(
        cohens_d(scores, [story.is_high for story in read.stories], weights), len(order)
    )
