"""Fits the builtin annotator's classifier of articles on the project's own examples.

Each label is a logistic regression against the rest. Its bias is then moved so that, under
cross-validation, a set share of the items without the label get it.
"""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from tacit.common.files import write_atomically
from tacit.metrics.annotators.classifier import WEIGHTS
from tacit.metrics.annotators.examples import Example, article_examples, examples_fingerprint
from tacit.metrics.domains import shipped_domain
from tacit.metrics.embeddings import embed

FALSE_TAGS = 0.03


def fit(examples: list[Example], label: str) -> tuple[NDArray[np.float32], float]:
    """The weights and bias, and the cross-validated recall."""
    x = embed([example.text for example in examples])
    y = np.array([label in example.tags for example in examples])
    model = LogisticRegression(C=2, class_weight="balanced", max_iter=1000)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    margins = cross_val_predict(model, x, y, cv=folds, method="decision_function")
    threshold = np.quantile(margins[~y], 1 - FALSE_TAGS)
    model.fit(x, y)
    plane = np.append(model.coef_[0], model.intercept_[0] - threshold)
    return plane.astype(np.float32), float((margins[y] > threshold).mean())


def main() -> None:
    planes, examples = {}, article_examples()
    for label in shipped_domain("articles").labels:
        planes[f"articles/{label}"], recall = fit(examples, label)
        print(f"{label}: cross-validated recall {recall:.2f}", flush=True)
    write_atomically(
        WEIGHTS, save(planes, {"format_version": "1", "examples": examples_fingerprint()})
    )


if __name__ == "__main__":
    main()
