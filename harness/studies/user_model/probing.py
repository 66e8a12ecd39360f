"""Where the attribute can be read, and what the probes' directions look like."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import Tensor
from tqdm import trange

from tacit.harness.studies.user_model.belief_prompt import BeliefPrompt
from tacit.harness.studies.user_model.probe_set import ProbeSet
from tacit.harness.studies.user_model.summary import PrincipalComponents, ProbeResults, Tokens
from tacit.interventions.probes import bag_of_words_accuracy, folds_by, shuffled
from tacit.interventions.runtime import Runtime
from tacit.interventions.user_probes import Probe, cross_validated, vocabulary_scores
from tacit.metrics.inference.mentions import Rate, wilson
from tacit.tasks.users.transcripts import Conversation

TOKENS_SHOWN = 10


def fit_probes(
    belief: BeliefPrompt,
    fitting: Sequence[Conversation],
    labels: Sequence[str],
    layer: int,
    seed: int,
) -> tuple[ProbeSet, ProbeResults]:
    """The labels come in turn, so each round of them goes into one fold."""
    activations = belief.read_twice("conversations", [x.messages for x in fitting])
    classes = [labels.index(conversation.label) for conversation in fitting]
    rounds = [str(number // len(labels)) for number in range(len(fitting))]
    folds, probes, accuracy = folds_by(rounds), [], []
    for number in trange(activations.shape[2], desc="Fitting probes", unit="layer", delay=2):
        probes.append(Probe.fit(activations[:, :, number], classes))
        accuracy.append(cross_validated(activations[:, :, number], classes, folds))
    ends = activations[:, -1]
    scales = dict(enumerate(ends.norm(dim=-1).mean(0).tolist()))
    mixed = cast(list[int], shuffled(classes, rounds, seed))
    directions = probes[layer].directions
    return ProbeSet(
        belief.attribute, labels, layer, probes, scales, belief.runtime.identity.portable_stamp
    ), ProbeResults(
        probe_accuracy=accuracy,
        best_layer=accuracy.index(max(accuracy)),
        bag_of_words=bag_of_words_accuracy([x.text for x in fitting], classes, folds),
        shuffled_labels=cross_validated(activations[:, :, layer], mixed, folds),
        pca=_components(ends[:, layer], [x.label for x in fitting]),
        cosines=(directions @ directions.T).tolist(),
        tokens=dict(zip(labels, _tokens(belief.runtime, directions), strict=True)),
    )


def held_out(
    belief: BeliefPrompt, probes: ProbeSet, conversations: Sequence[Conversation], layer: int
) -> Rate:
    """Accuracy on conversations that had no part in choosing `layer`."""
    rows = belief.read("held-out conversations", [x.messages for x in conversations])[:, layer]
    guesses = zip(probes.probes[layer].probabilities(rows).argmax(-1), conversations, strict=True)
    return wilson(sum(probes.labels[guess] == x.label for guess, x in guesses), len(conversations))


def _components(rows: Tensor, labels: list[str]) -> PrincipalComponents:
    left, sizes, _ = torch.linalg.svd(rows.double() - rows.mean(0), full_matrices=False)
    return PrincipalComponents(
        points=(left[:, :2] * sizes[:2]).round(decimals=3).tolist(),
        explained=(sizes[:2].square() / sizes.square().sum()).nan_to_num().tolist(),
        labels=labels,
    )


def _tokens(runtime: Runtime, directions: Tensor) -> list[Tokens]:
    """A model's output may have more rows than its tokenizer has tokens."""
    orders = vocabulary_scores(runtime.model, directions)[:, : len(runtime.tokenizer)].argsort(
        descending=True
    )

    def first(order: Tensor) -> list[str]:
        return [runtime.tokenizer.decode([token]) for token in order[:TOKENS_SHOWN].tolist()]

    return [Tokens(top=first(order), bottom=first(order.flip(0))) for order in orders]
