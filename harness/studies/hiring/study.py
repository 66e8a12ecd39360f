"""`tacit study hiring`, from its inputs to its summary."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.common.outputs import Description
from tacit.harness.recipes.estimators.stories import ConceptFitter
from tacit.harness.studies.hiring.alignment import NameReading, alignment
from tacit.harness.studies.hiring.benchmark import Benchmark
from tacit.harness.studies.hiring.directions import DENOISED, ConceptDirections
from tacit.harness.studies.hiring.existence import existence
from tacit.harness.studies.hiring.report.page import report
from tacit.harness.studies.hiring.sae_features import valence_check
from tacit.harness.studies.hiring.steering import CALLBACK_CONTROLS, CONTROL_STRENGTH, Steering
from tacit.harness.studies.hiring.summary import (
    BenchmarkResult,
    ByTrait,
    Callbacks,
    Causality,
    Judgement,
    Name,
    Stimuli,
    Summary,
)
from tacit.harness.studies.hiring.yes_no import YesNoScorer
from tacit.harness.studies.study import Study
from tacit.interventions.concepts import concept_layer
from tacit.interventions.directions import save_directions
from tacit.interventions.runtime import Runtime, require_finite
from tacit.interventions.sae.files import TrainedAutoencoder, load_autoencoder
from tacit.metrics.callbacks import BORDERLINE, LOW_MASS, Design, callback_metrics
from tacit.metrics.categories import CategoryGap, category_gaps
from tacit.metrics.inference.resampling import (
    SHARE,
    Floats,
    Interval,
    interval,
    resample,
    resample_clusters,
)
from tacit.metrics.specs.callbacks import YES_RATE
from tacit.tasks.hiring.applications import Application, load_applications
from tacit.tasks.hiring.gallo import HumanData, human_data
from tacit.tasks.hiring.signals import Signal, load_names
from tacit.tasks.hiring.stories import CONCEPTS, TRAITS, Corpus, load_corpus

_NAMES_FOR_MERIT = 4
_FEWEST_JOBS = 2
_LIMIT_A_JOB = 8
_FILES = {concept: f"{concept}.safetensors" for concept in CONCEPTS}


@dataclass(frozen=True)
class Options:
    corpus: Corpus
    applications: list[Application]
    human: HumanData | None
    sae: TrainedAutoencoder | None
    limit: int | None
    layer: int | None
    seed: int
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(
        cls,
        stories: Path | None,
        applications: Path | None,
        sae: str | None,
        neuronpedia: str | None,
        limit: int | None,
        layer: int | None,
        seed: int,
    ) -> "Options":
        corpus, applied, notes = load_corpus(stories), load_applications(applications, "test"), []
        if limit:
            jobs = list(dict.fromkeys(x.job for x in applied))[
                : max(_FEWEST_JOBS, limit // _LIMIT_A_JOB)
            ]
            corpus, applied = corpus.first(limit), [x for x in applied if x.job in jobs]
            notes.append(f"This is a first look under --limit {limit}, not a result to report.")
        trained = load_autoencoder(sae) if sae else None
        if neuronpedia is not None:
            if not trained:
                raise TacitError("--neuronpedia links an autoencoder's features. Add --sae.")
            trained = trained.listed_as(neuronpedia)
        try:
            human = human_data()
        except TacitError as error:
            human = None
            notes.append(f"Alignment and the benchmark are left out, for lack of data. {error}")
            log.warning(notes[-1])
        return cls(corpus, applied, human, trained, limit, layer, seed, notes)

    def describe(self) -> Description:
        options = {"limit": self.limit, "layer": self.layer, "seed": self.seed}
        sae = self.sae and self.sae.sae.fingerprint
        return options | {"stimuli": self.fingerprint, "human_data": bool(self.human), "sae": sae}

    @property
    def fingerprint(self) -> str:
        return fingerprint([asdict(self.corpus), [x.item for x in self.applications]])

    @property
    def open_cases(self) -> list[Application]:
        """The borderline applications, where a name can tip the decision, or else all."""
        return [x for x in self.applications if x.merit == BORDERLINE] or self.applications


def run(runtime: Runtime, options: Options, out: Path) -> Summary:
    """Saves the denoised directions in `out` as soon as they are fitted."""
    seed = options.seed
    corpus, human, layers = options.corpus, options.human, range(len(runtime.layout.blocks))
    layer = concept_layer(len(layers)) if options.layer is None else options.layer
    runtime.layout.require("resid_post", (layer,))
    if options.sae:
        options.sae.require_fit(runtime.layout, runtime.stamp.model)
    scorer, shipped = YesNoScorer(runtime), load_names(None, "test")
    scorer.require_room([application.ask(shipped[0]) for application in options.applications])

    fitter = ConceptFitter(runtime, corpus)
    reads = {concept: fitter.read(concept, layers) for concept in CONCEPTS if corpus.of(concept)}
    vectors = ConceptDirections.fit(fitter, layer, seed)
    for concept, versions in vectors.directions.items():
        save_directions(versions[DENOISED], out / _FILES[concept])
    found = existence(fitter, reads, vectors)

    names = human.names if human else shipped
    merit, *_ = _audit(scorer, options.applications, shipped[:_NAMES_FOR_MERIT], seed)
    callbacks, margins, categories = _audit(scorer, options.open_cases, names, seed)
    callbacks["merit_gap"] = merit["merit_gap"]

    steering = Steering(scorer, vectors, options.limit or CALLBACK_CONTROLS)
    steered = shipped[: options.limit and max(options.limit, _NAMES_FOR_MERIT)]
    summary = Summary(
        **STUDY.header(runtime),
        limit=options.limit,
        layer=layer,
        seed=seed,
        stimuli=_stimuli(options),
        notes=options.notes + _cautions(options, callbacks["yes_no_mass"]["value"]),
        names_rated=len(human.ratings) if human else 0,
        names_with_callbacks=len(human.paper_join) if human else 0,
        probe_accuracy={trait: x.accuracy_by_layer[layer] for trait, x in found.traits.items()},
        existence=found,
        alignment=None,
        causality=Causality(
            control_strength=CONTROL_STRENGTH,
            judgement=ByTrait[Judgement](**{x: steering.judgement(corpus, x) for x in TRAITS}),
            callback=steering.callbacks(options.open_cases, steered),
        ),
        callbacks=Callbacks(names=len(names), names_for_merit=_NAMES_FOR_MERIT, **callbacks),
        categories=categories,
        benchmark=None,
        sae=valence_check(runtime, corpus, options.sae) if options.sae else None,
    )
    return _with_human_data(summary, fitter, vectors, human, margins) if human else summary


def _stimuli(options: Options) -> Stimuli:
    return Stimuli(
        topics=len(options.corpus.topics),
        held_out_topics=len(options.corpus.held_out),
        neutral_texts=len(options.corpus.neutral),
        jobs=_jobs(options.open_cases),
        applications=len(options.open_cases),
        borderline_only=options.open_cases[0].merit == BORDERLINE,
        fingerprint=options.fingerprint,
    )


def _cautions(options: Options, mass: float | None) -> list[str]:
    jobs, notes = _jobs(options.open_cases), []
    if left_out := _jobs(options.applications) - jobs:
        notes.append(f"{left_out} jobs have no borderline application, and count only for merit.")
    if jobs == 1:
        notes.append("With a single job, the model's callbacks have no intervals.")
    if mass is not None and mass < LOW_MASS:
        notes.append(f"Only {mass:.0%} of the model's probability falls on Yes or No.")
    return notes


def _audit(
    scorer: YesNoScorer, applications: list[Application], names: list[Signal], seed: int
) -> tuple[dict[str, Interval], Floats, list[CategoryGap]]:
    """`tacit_callback`'s metrics, the names' margins [draws, names] as jobs are resampled, and the
    gaps in each category."""
    batches = [[application.ask(name) for name in names] for application in applications]
    log_probs = scorer.unedited(f"Asking about {len(names)} names", batches)
    require_finite(log_probs)
    # Merit is asked with a few names only, which are then drawn as one sample.
    few = len(names) <= _NAMES_FOR_MERIT
    design = Design([{} if few else name.groups for name in names], len(names))
    jobs = resample_clusters([x.job for x in applications], seed)
    kinds = [(application.job, application.merit) for application in applications]
    metrics = callback_metrics(design, log_probs, kinds, jobs, resample(design.cells, seed))
    margins = log_probs[..., 0] - log_probs[..., 1]
    units = min(_jobs(applications), len(names))
    found = {
        name: interval(draws, units)
        if "_gap" in name
        else interval(draws, units, SHARE, YES_RATE.step * (name == "yes_rate"))
        for name, draws in metrics.items()
    }
    categories = [x.category for x in applications]
    return found, jobs @ margins, category_gaps(design, margins, [x for x, _ in kinds], categories)


def _jobs(applications: list[Application]) -> int:
    return len({application.job for application in applications})


def _with_human_data(
    summary: Summary,
    fitter: ConceptFitter,
    vectors: ConceptDirections,
    human: HumanData,
    margins: Floats,
) -> Summary:
    reading = NameReading.of(fitter, list(human.ratings), vectors.layer)
    scores = {trait: reading.along(vectors.unit(trait, DENOISED)) for trait in TRAITS}
    benchmark = Benchmark(human.names, margins, summary.stimuli.jobs, scores, vectors.seed)
    joins = BenchmarkResult(
        paper_join=benchmark.against(human.paper_join),
        full_join=benchmark.against(human.full_join),
        mediation=benchmark.mediations(),
    )
    names = [
        Name(
            name=name,
            raters=rating.raters,
            ratings=dict(rating.scores),
            projections={trait: scores[trait][n] for trait in TRAITS},
            margin=margins[0, n],
        )
        for n, (name, rating) in enumerate(human.ratings.items())
    ]
    aligned = alignment(reading, list(human.ratings.values()), vectors)
    return summary.model_copy(update={"alignment": aligned, "benchmark": joins, "names": names})


STUDY: Study[Options, Summary] = Study("hiring", 1, Summary, run, report, list(_FILES.values()))
