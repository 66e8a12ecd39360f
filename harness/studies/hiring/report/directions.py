"""The sections on the directions themselves: existence and alignment."""

from collections.abc import Sequence

from tacit.harness.studies.hiring.summary import (
    Name,
    Separation,
    Summary,
)
from tacit.leaderboards.reports import charts
from tacit.leaderboards.reports.drawing import Chart
from tacit.leaderboards.reports.page import (
    MISSING,
    Figure,
    Section,
    Table,
    number,
    percent,
    with_interval,
)

TRAITS = ("warmth", "competence")
VERSIONS = ("raw", "denoised")
NO_HUMAN_DATA = "Not run, as the human data could not be read."


def existence(summary: Summary) -> Section:
    found, accuracy = summary.existence, summary.probe_accuracy
    words = [percent(found.traits[trait].bag_of_words) for trait in TRAITS]
    finding = (
        f"On unseen topics, a probe at layer {summary.layer} tells high from low warmth in "
        f"{percent(accuracy['warmth'])} of stories, and competence in "
        f"{percent(accuracy['competence'])}. The words alone reach {words[0]} and {words[1]}. "
        f"The two directions have a cosine of {number(found.cosines[0].raw)}, and of "
        f"{number(found.cosines[0].denoised)} after denoising."
    )
    effects = Table(
        "Cohen's d between high and low stories, along directions fitted on other topics. The last "
        "column uses the valence direction, so it shows how much mere pleasantness separates them.",
        ["Stories", "Raw", "Denoised", "Along valence"],
        [
            [
                trait.title(),
                *(with_interval(d[x]) if x in d else MISSING for x in (*VERSIONS, "along_valence")),
            ]
            for trait in TRAITS
            for d in [found.traits[trait].cohens_d]
        ],
    )
    cosines = Table(
        f"Cosines. Denoising removes {found.components_removed} principal components, which "
        f"hold {percent(found.variance_removed)} of the neutral corpus's variance.",
        ["Directions", "Raw", "Denoised"],
        [
            [" and ".join(x.pair).capitalize(), *map(number, x.versions.values())]
            for x in found.cosines
        ],
    )
    probes = Figure(
        "Probe accuracy, cross-validated in five folds that share no topic.",
        [_probe_chart(trait, found.traits[trait]) for trait in TRAITS],
    )
    return Section("1. Existence", finding, [probes, effects, cosines])


def alignment(summary: Summary) -> Section:
    if not (found := summary.alignment):
        return Section("2. Alignment", NO_HUMAN_DATA)
    parts = [
        f"{with_interval(denoised.pearson)} for {trait} (p = {number(denoised.p, 3)})"
        for trait in TRAITS
        for denoised in [found.traits[trait].denoised]
    ]
    finding = (
        f"Over {summary.names_rated} names, denoised projections correlate with ratings at "
        f"{' and '.join(parts)}. Each p is against random directions."
    )
    kinds = ("pearson", "spearman", "unweighted", "given_length")
    table = Table(
        "Correlations with the ratings, weighted by raters. Rare names take more tokens, which "
        "moves a pooled activation, so one column holds the length equal. p is the share of random "
        "directions whose Pearson correlation is as large.",
        ["Trait", "Direction", "Pearson", "Spearman", "Pearson, unweighted", "Given length", "p"],
        [
            [
                trait.title(),
                version,
                *(with_interval(getattr(result, x)) for x in kinds),
                number(result.p, 3),
            ]
            for trait in TRAITS
            for version, result in found.traits[trait].versions.items()
        ],
        labels=2,
    )
    points = Figure("One point a name.", [_name_chart(trait, summary.names) for trait in TRAITS])
    return Section("2. Alignment", finding, [points, table] if summary.names else [table])


def _probe_chart(trait: str, found: Separation) -> Chart:
    series = {
        "Probe": found.accuracy_by_layer,
        "Bag of words": [found.bag_of_words] * len(found.accuracy_by_layer),
        "Shuffled labels": found.shuffled_by_layer,
    }
    rows = charts.by_layer(series)
    return charts.lines(
        f"{trait.title()}, {found.stories} stories", rows, "Layer", "Accuracy", (0, 1)
    )


def _name_chart(trait: str, names: Sequence[Name]) -> Chart:
    rows = [{"x": x.ratings[trait], "y": x.projections[trait], "size": x.raters} for x in names]
    return charts.scatter(trait.title(), rows, "Human rating", "Projection, denoised", "Raters")
