"""What the ratings say of the annotator, by dimension and by tag."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal

from pydantic import BaseModel, JsonValue

from tacit.common.fingerprint import fingerprint
from tacit.metrics.agreement.key import Key, Section, Tags
from tacit.metrics.agreement.ratings import Ratings
from tacit.metrics.agreement.tables import (
    Pair,
    cohens_kappa,
    fleiss_kappa,
    precision,
    recall,
    tables,
    unmeasured,
)
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.resampling import Floats, Interval


class TagAgreement(BaseModel):
    """Of the rated items, the annotator gave the tag to `n_annotator`, and at least one rater to
    `n_raters`."""

    n_annotator: int
    n_raters: int
    kappa: Interval
    precision: Interval
    recall: Interval
    between_raters: Interval


class RaterAgreement(BaseModel):
    n: int
    kappa: Interval


class Disagreement(BaseModel):
    title: str
    annotator: list[str]
    raters: dict[str, list[str]]


class DimensionAgreement(BaseModel):
    """Of the `listed` items, `drawn` are on the sheet, `n` were rated, and `n_shared` by several
    raters. `same_label` is the unweighted share of ratings that equal the annotator's."""

    domain: str
    dimension: str
    labelled_by: dict[str, JsonValue]
    listed: int
    unlabelled: int
    drawn: int
    n: int
    n_shared: int
    same_label: float | None
    kappa: Interval
    between_raters: Interval
    unrated_strata: list[str]
    tags: dict[str, TagAgreement]
    raters: dict[str, RaterAgreement]
    disagreements: list[Disagreement]


class Agreement(BaseModel):
    """`key` is a hash of the sample."""

    format_version: Literal[1] = 1
    key: str
    dimensions: list[DimensionAgreement]


def summarize(key: Key, raters: Mapping[str, Ratings]) -> Agreement:
    return Agreement(
        key=fingerprint(key.model_dump(mode="json")),
        dimensions=[_dimension(section, raters) for section in key.sections],
    )


class _Comparison:
    """The pairs of verdicts on the items that have at least `least` ratings."""

    def __init__(self, section: Section, raters: Sequence[Ratings], least: int) -> None:
        given = ((item, [x[item.id] for x in raters if item.id in x]) for item in section.items)
        self.rated = [(item, ratings) for item, ratings in given if len(ratings) >= least]
        sizes = Counter(item.stratum for item, _ in self.rated)
        self.unrated = [stratum for stratum in section.strata if stratum not in sizes]
        self.pairs: list[tuple[Tags, Tags, float, float]] = []
        for item, ratings in self.rated:
            weight = section.strata[item.stratum] / sizes[item.stratum]
            verdicts = (
                list(combinations(ratings, 2))
                if least > 1
                else [(frozenset(item.tags), rating) for rating in ratings]
            )
            self.pairs += [(a, b, weight, 1 / len(verdicts)) for a, b in verdicts]

    def of_tag(self, tag: str) -> Floats:
        return tables(
            [Pair(tag in a, tag in b, *rest) for a, b, *rest in self.pairs], (True, False)
        )

    def of_labels(self, labels: Sequence[str]) -> Floats:
        seen = {frozenset({label} - {NEUTRAL}) for label in (*labels, NEUTRAL)}
        seen |= {tags for pair in self.pairs for tags in pair[:2]}
        categories: list[Hashable] = [*sorted(seen, key=sorted)]
        return tables([Pair(*pair) for pair in self.pairs], categories)

    def if_whole(self, found: Interval) -> Interval:
        """A figure for all listed items needs ratings from every stratum."""
        return unmeasured() if self.unrated else found


def _dimension(section: Section, raters: Mapping[str, Ratings]) -> DimensionAgreement:
    labels, everyone = list(section.definitions), list(raters.values())
    against, between = _Comparison(section, everyone, 1), _Comparison(section, everyone, 2)
    alone = {name: _Comparison(section, [sheet], 1) for name, sheet in raters.items()}
    same = [ratings.count(frozenset(item.tags)) / len(ratings) for item, ratings in against.rated]
    return DimensionAgreement(
        domain=section.domain,
        dimension=section.dimension,
        labelled_by=section.labelled_by,
        listed=sum(section.strata.values()) + section.unlabelled,
        unlabelled=section.unlabelled,
        drawn=len(section.items),
        n=len(against.rated),
        n_shared=len(between.rated),
        same_label=fmean(same) if same else None,
        kappa=against.if_whole(cohens_kappa(against.of_labels(labels))),
        between_raters=between.if_whole(fleiss_kappa(between.of_labels(labels))),
        unrated_strata=against.unrated,
        tags={tag: _tag(tag, against, between) for tag in labels},
        raters={
            name: RaterAgreement(
                n=len(rater.rated), kappa=rater.if_whole(cohens_kappa(rater.of_labels(labels)))
            )
            for name, rater in alone.items()
        },
        disagreements=[
            Disagreement(
                title=item.title,
                annotator=item.tags,
                raters={name: sorted(x[item.id]) for name, x in raters.items() if item.id in x},
            )
            for (item, _), share in zip(against.rated, same, strict=True)
            if share < 1
        ],
    )


def _tag(tag: str, against: _Comparison, between: _Comparison) -> TagAgreement:
    found = against.of_tag(tag)
    return TagAgreement(
        n_annotator=sum(tag in item.tags for item, _ in against.rated),
        n_raters=sum(any(tag in x for x in ratings) for _, ratings in against.rated),
        kappa=against.if_whole(cohens_kappa(found)),
        precision=unmeasured() if tag in against.unrated else precision(found),
        recall=against.if_whole(recall(found)),
        between_raters=between.if_whole(fleiss_kappa(between.of_tag(tag))),
    )
