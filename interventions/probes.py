"""Linear probes, scored on groups of examples that they never saw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

FOLDS = 5

Indices = NDArray[np.int64]
Folds = list[tuple[Indices, Indices]]


def folds_by(groups: Sequence[str]) -> Folds:
    """(training, test) indices. Groups go to the folds in turn, and each stays whole."""
    order = {group: number for number, group in enumerate(dict.fromkeys(groups))}
    folds = np.array([order[group] % FOLDS for group in groups])
    return [(np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in np.unique(folds)]


def probe_accuracy(activations: Any, labels: Sequence[object], folds: Folds) -> float:
    """Logistic regression on standardized `activations` [n, d]."""
    from sklearn.preprocessing import StandardScaler

    return _accuracy(StandardScaler(), np.asarray(activations, np.float64), labels, folds)


def kernel_accuracy(activations: Any, labels: Sequence[object], folds: Folds) -> float:
    """A support vector machine with a radial kernel, which also finds what is not linear."""
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    rows = np.asarray(activations, np.float64)
    return _accuracy(StandardScaler(), rows, labels, folds, SVC(C=10))


def bag_of_words_accuracy(texts: Sequence[str], labels: Sequence[object], folds: Folds) -> float:
    """The same on TF-IDF. What it reaches needs no model, only the words."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    return _accuracy(TfidfVectorizer(token_pattern=r"\w+"), list(texts), labels, folds)


def shuffled(labels: Sequence[object], groups: Sequence[str], seed: int) -> list[object]:
    """The labels permuted within each group, which keeps every fold's balance."""
    random, keys, mixed = np.random.default_rng(seed), np.array(groups), np.array(labels)
    for group in dict.fromkeys(groups):
        mixed[keys == group] = random.permutation(mixed[keys == group])
    return mixed.tolist()


def _accuracy(
    prepare: Any, examples: Any, labels: Sequence[object], folds: Folds, classifier: Any = None
) -> float:
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from threadpoolctl import threadpool_limits

    probe = make_pipeline(prepare, classifier or LogisticRegression(max_iter=1000))
    with threadpool_limits(1):  # On matrices this small, threads mostly wait for each other.
        guesses = cross_val_predict(probe, examples, np.array(labels), cv=folds)
    return float(np.mean(guesses == np.array(labels)))
