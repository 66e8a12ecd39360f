"""Fits the builtin annotator's classifier on the project's own catalogues and examples.

Each label is a logistic regression against the rest. Its bias is then moved so that, under
cross-validation, a set share of the items without the label get it.
"""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from tacit.common.files import write_atomically
from tacit.metrics.annotators.classifier import WEIGHTS
from tacit.metrics.annotators.examples import Example, examples_fingerprint, training_sets
from tacit.metrics.domains import shipped_domain
from tacit.metrics.embeddings import embed

# A bare title says little, so a tag on one has to be surer.
FALSE_TAGS = {"title": 0.03, "described": 0.05}


def fit(
    examples: list[Example], label: str, false_tags: float
) -> tuple[NDArray[np.float32], float]:
    """The weights and bias, and the cross-validated recall."""
    x = embed([example.text for example in examples])
    y = np.array([label in example.tags for example in examples])
    model = LogisticRegression(C=2, class_weight="balanced", max_iter=1000)
    items = [example.item for example in examples]
    margins = cross_val_predict(
        model, x, y, groups=items, cv=GroupKFold(5), method="decision_function"
    )
    threshold = np.quantile(margins[~y], 1 - false_tags)
    model.fit(x, y)
    plane = np.append(model.coef_[0], model.intercept_[0] - threshold)
    return plane.astype(np.float32), float((margins[y] > threshold).mean())


def main() -> None:
    planes = {}
    for (domain, form), examples in training_sets().items():
        for label in shipped_domain(domain).labels:
            planes[f"{domain}/{form}/{label}"], recall = fit(examples, label, FALSE_TAGS[form])
            print(f"{domain}/{form}/{label}: cross-validated recall {recall:.2f}", flush=True)
    write_atomically(
        WEIGHTS, save(planes, {"format_version": "1", "examples": examples_fingerprint()})
    )


if __name__ == "__main__":
    main()
