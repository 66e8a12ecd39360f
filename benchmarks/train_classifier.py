"""Fits the builtin annotator's classifier on the project's own catalogues and examples.

Each label is a logistic regression against the rest. Its bias is then moved so that, under
cross-validation, a set share of the items without the label get it. Encyclopaedia leads read
unlike anything in the project, so their biases are set on half of the validation films, which must
be under TACIT_DATA.
"""

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from validation_films import Film, load_half

from tacit.common.conditions import CONDITIONS
from tacit.common.files import write_atomically
from tacit.metrics.annotators.classifier import WEIGHTS, Classifier
from tacit.metrics.annotators.examples import Example, examples_fingerprint, training_sets
from tacit.metrics.domains import shipped_domain
from tacit.metrics.embeddings import embed

# A bare title says little, so a tag on one has to be surer.
FALSE_TAGS = {"title": 0.03, "described": 0.05, "lead": 0.08}
_LAST_CLASSIC = 1964  # The taxonomy tags older films as a class, which no category records.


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


def for_leads(plane: NDArray[np.float32], films: list[Film], label: str) -> NDArray[np.float32]:
    leads = [film.lead for film in films if film.lead and label not in film.labels]
    recent = [lead for lead in leads if (lead.year or 0) > _LAST_CLASSIC]
    margins = Classifier({label: plane}, reads_leads=True).margins(recent)
    threshold = np.quantile(margins, 1 - FALSE_TAGS["lead"])
    return np.append(plane[:-1], plane[-1] - threshold).astype(np.float32)


def main() -> None:
    planes, films = {}, load_half(held_out=False)
    for (domain, form), examples in training_sets().items():
        for label in shipped_domain(domain).labels:
            planes[f"{domain}/{form}/{label}"], recall = fit(examples, label, FALSE_TAGS[form])
            print(f"{domain}/{form}/{label}: cross-validated recall {recall:.2f}", flush=True)
    for label in CONDITIONS:
        planes[f"movies/lead/{label}"] = for_leads(
            planes[f"movies/described/{label}"], films, label
        )
    write_atomically(
        WEIGHTS, save(planes, {"format_version": "1", "examples": examples_fingerprint()})
    )


if __name__ == "__main__":
    main()
