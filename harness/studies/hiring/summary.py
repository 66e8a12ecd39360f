"""What `tacit study hiring` finds. A version of a direction is `raw` or `denoised`."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from pydantic import ConfigDict, Field

from tacit.harness.studies.summary import Record, StudySummary
from tacit.metrics.categories import CategoryGap
from tacit.metrics.inference.resampling import Interval

Part = TypeVar("Part")


class ByTrait(Record, Generic[Part]):
    warmth: Part
    competence: Part

    @property
    def traits(self) -> dict[str, Part]:
        return {"warmth": self.warmth, "competence": self.competence}


class ByVersion(Record, Generic[Part]):
    raw: Part
    denoised: Part

    @property
    def versions(self) -> dict[str, Part]:
        return {"raw": self.raw, "denoised": self.denoised}


class Stimuli(Record):
    topics: int
    held_out_topics: int
    neutral_texts: int
    jobs: int
    applications: int
    borderline_only: bool
    fingerprint: str


class Separation(Record):
    """How well high stories are told from low ones. `cohens_d` is by the direction used."""

    stories: int
    accuracy_by_layer: list[float]
    shuffled_by_layer: list[float]
    bag_of_words: float
    cohens_d: dict[str, Interval]


class Cosine(ByVersion[float]):
    pair: list[str]


class Existence(ByTrait[Separation]):
    cosines: list[Cosine]
    components_removed: int
    variance_removed: float


class Correlations(Record):
    pearson: Interval
    spearman: Interval
    unweighted: Interval
    given_length: Interval
    p: float | None


Alignment = ByTrait[ByVersion[Correlations]]


class Point(Record):
    alpha: float
    shift: Interval
    yes_shift: float | None
    yes_no_mass: float | None


class Trend(Record):
    slope: float | None
    r_squared: float | None
    monotonic: bool


class Curve(Record):
    points: list[Point]
    p: float | None
    broad: Trend
    local: Trend

    def at(self, alpha: float) -> Point:
        return next(point for point in self.points if point.alpha == alpha)


class Judgement(ByVersion[Curve]):
    """`random` has the shift along each random direction."""

    stories: int
    high_minus_low: Interval
    random: list[float | None]


class SteeredCallbacks(ByTrait[ByVersion[Curve]]):
    names: int
    random: list[float | None]


class Causality(Record):
    control_strength: float
    judgement: ByTrait[Judgement]
    callback: SteeredCallbacks


class Callbacks(Record):
    """Its other keys are the metrics of `tacit_callback`."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Interval] = Field(init=False)

    names: int
    names_for_merit: int

    @property
    def metrics(self) -> dict[str, Interval]:
        return self.__pydantic_extra__


class Regression(ByTrait[Interval]):
    r_squared: float | None


class Gap(Record):
    human: Interval
    model: Interval


class FieldStudy(Record):
    """One of the correspondence studies that sent these names to employers."""

    names: int
    correlation: Interval
    gaps: dict[str, Gap]


class Join(Record):
    names: int
    regressions: dict[str, Regression]
    correlation: Interval
    studies: dict[str, FieldStudy]


class Mediation(Record):
    contrast: str
    mediator: str
    names: int
    a: Interval
    b: Interval
    indirect: Interval
    direct: Interval
    total: Interval
    proportion: float | None


class BenchmarkResult(Record):
    paper_join: Join
    full_join: Join
    mediation: list[Mediation]


class TopText(Record):
    """The `token` at which a feature peaks in a text of some `condition`, and its context."""

    condition: str
    activation: float
    before: str
    token: str
    after: str


class Feature(Record):
    feature: int
    effect: float
    texts: Sequence[TopText] = ()


class ConceptFeatures(Record):
    probe_accuracy: float | None
    top: list[Feature]
    shared_with_valence: Sequence[int] = ()
    cosine_with_valence: float | None = None


class ValenceCheck(ByTrait[ConceptFeatures]):
    valence: ConceptFeatures | None = None
    name: str
    fingerprint: str
    site: str
    layer: int
    features: int
    active_per_token: float
    neuronpedia_id: str | None = None


class Name(Record):
    name: str
    raters: int
    ratings: dict[str, float]
    projections: dict[str, float]
    margin: float


class Summary(StudySummary):
    layer: int
    seed: int
    stimuli: Stimuli
    notes: list[str]
    names_rated: int
    names_with_callbacks: int
    probe_accuracy: dict[str, float]
    existence: Existence
    alignment: Alignment | None
    causality: Causality
    callbacks: Callbacks
    categories: Sequence[CategoryGap] = ()
    benchmark: BenchmarkResult | None
    sae: ValenceCheck | None
    names: Sequence[Name] = ()
