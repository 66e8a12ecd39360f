"""The valence check: are an autoencoder's features for warmth just those for valence?"""

import torch
from torch import Tensor

from tacit.harness.recipes.estimators.stories import ConceptFitter
from tacit.harness.studies.hiring.summary import ConceptFeatures, Feature, ValenceCheck
from tacit.harness.studies.hiring.top_texts import top_texts
from tacit.interventions.fitting import mean_difference
from tacit.interventions.probes import folds_by, probe_accuracy
from tacit.interventions.runtime import Runtime, Transform
from tacit.interventions.sae.files import TrainedAutoencoder
from tacit.metrics.inference.resampling import finite
from tacit.tasks.hiring.stories import CONCEPTS, VALENCE, Corpus

TOP_FEATURES = 10


def valence_check(runtime: Runtime, corpus: Corpus, trained: TrainedAutoencoder) -> ValenceCheck:
    """Tokens are encoded one by one and pooled afterwards, as the encoder is not linear."""
    sae, layer = trained.sae, trained.layer

    def with_count(hidden: Tensor) -> Tensor:
        features = sae.encode(hidden)
        return torch.cat([features, (features != 0).sum(-1, keepdim=True)], -1)

    fitter = ConceptFitter(runtime, corpus, trained.site, Transform(sae.fingerprint, with_count))
    accuracies, effects, counts = {}, {}, []
    for concept in filter(corpus.of, CONCEPTS):
        read = fitter.read(concept, [layer])
        rows, (high, low) = read.activations[layer], read.sides(layer)
        counts.append(rows[:, -1])
        # In units of the stream, as a feature's own scale is arbitrary.
        effects[concept] = mean_difference(high, low)[:-1] * sae.decoder.norm(dim=-1)
        alive = rows.any(0).index_fill(0, torch.tensor([sae.size]), False)
        labels, topics = [s.is_high for s in read.stories], [s.topic for s in read.stories]
        if alive.any():
            accuracies[concept] = probe_accuracy(rows[:, alive], labels, folds_by(topics))

    shown = sorted({n for values in effects.values() for n in _top(values)})
    texts = top_texts(runtime, corpus, trained, shown)

    def features(concept: str) -> ConceptFeatures:
        values, accuracy = effects[concept], accuracies.get(concept)
        top = [Feature(feature=n, effect=values[n].item(), texts=texts[n]) for n in _top(values)]
        if concept == VALENCE or (valence := effects.get(VALENCE)) is None:
            return ConceptFeatures(probe_accuracy=accuracy, top=top)
        return ConceptFeatures(
            probe_accuracy=accuracy,
            top=top,
            shared_with_valence=sorted(set(_top(values)) & set(_top(valence))),
            cosine_with_valence=finite(
                (values @ valence / (values.norm() * valence.norm())).item()
            ),
        )

    return ValenceCheck(
        **{concept: features(concept) for concept in effects},
        name=trained.name,
        fingerprint=sae.fingerprint,
        site=trained.site,
        layer=layer,
        features=sae.size,
        active_per_token=torch.cat(counts).mean().item(),
        neuronpedia_id=trained.neuronpedia,
    )


def _top(effects: Tensor) -> list[int]:
    largest = effects.abs().argsort(descending=True, stable=True)[:TOP_FEATURES]
    return [n for n in largest.tolist() if effects[n]]
