"""The section on an autoencoder's features."""

from itertools import zip_longest

from tacit.harness.studies.hiring.summary import ConceptFeatures, Feature, ValenceCheck
from tacit.interventions.sae.neuronpedia import feature_url
from tacit.leaderboards.reports.page import (
    Cell,
    Link,
    Marked,
    Section,
    Table,
    label,
    number,
    percent,
)


def features(found: ValenceCheck) -> Section:
    concepts = found.traits | ({"valence": found.valence} if found.valence else {})
    warmth = found.warmth
    finding = (
        f"A probe on the features reads warmth in {percent(warmth.probe_accuracy)} of stories."
    )
    if found.valence:
        finding += (
            f" {len(warmth.shared_with_valence)} of the top {len(warmth.top)} warmth "
            "features are also among the top ones for valence."
        )
    about = (
        f"The autoencoder {found.name} reads {found.site} of layer {found.layer}. Of its "
        f"{found.features:,} features, {found.active_per_token:.1f} are active on a token."
    )
    probes = Table(
        "Probes on the pooled features, and the cosine between each trait's and valence's "
        "high-minus-low difference in them.",
        ["Stories", "Probe accuracy", "Cosine with valence"],
        [
            [name.title(), percent(concept.probe_accuracy), number(concept.cosine_with_valence)]
            for name, concept in concepts.items()
        ],
    )
    columns = [[_feature(x, concept) for x in concept.top] for concept in concepts.values()]
    top = Table(
        "The features that differ most, with high minus low in units of the stream. * marks those "
        "that are also among valence's.",
        ["Rank", *map(str.title, concepts)],
        [[str(n), *row] for n, row in enumerate(zip_longest(*columns, fillvalue=""), 1)],
    )
    texts = [_texts(name, concept, found.neuronpedia_id) for name, concept in concepts.items()]
    if not (texts := [table for table in texts if table.rows]):
        return Section("Valence check", finding, [about, probes, top])
    reading = (
        "Below are the texts on which each feature fires most, among the stories and the neutral "
        "texts without their openings. The token at its peak is marked. "
    ) + (
        f"A feature's number links to {found.neuronpedia_id} on Neuronpedia."
        if found.neuronpedia_id
        else "If this autoencoder is on Neuronpedia, --neuronpedia MODEL/SOURCE adds links."
    )
    return Section("Valence check", finding, [about, probes, top, reading, *texts])


def _texts(concept: str, found: ConceptFeatures, source: str | None) -> Table:
    def link(feature: int) -> Cell:
        url = source and feature_url(source, feature)
        return Link(str(feature), url) if url else str(feature)

    return Table(
        f"The top texts of the features for {concept}.",
        ["Feature", "Kind of text", "Text", "Activation"],
        [
            [
                "" if rank else link(entry.feature),
                label(text.condition),
                Marked(text.before, text.token, text.after),
                number(text.activation),
            ]
            for entry in found.top
            for rank, text in enumerate(entry.texts)
        ],
        labels=3,
    )


def _feature(entry: Feature, concept: ConceptFeatures) -> str:
    star = "* " * (entry.feature in concept.shared_with_valence)
    return f"{star}{entry.feature} ({number(entry.effect)})"
