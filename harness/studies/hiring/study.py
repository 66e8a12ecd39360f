"""`tacit study hiring`, from its inputs to its summary."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.estimators.pooled import Pooler, require_finite
from tacit.harness.recipes.estimators.stories import ConceptFitter
from tacit.harness.studies.hiring.alignment import NameReading, alignment
from tacit.harness.studies.hiring.asking import Asker
from tacit.harness.studies.hiring.benchmark import Benchmark
from tacit.harness.studies.hiring.causality import CALLBACK_CONTROLS, CONTROL_STRENGTH, Steerer
from tacit.harness.studies.hiring.existence import existence
from tacit.harness.studies.hiring.features import valence_check
from tacit.harness.studies.hiring.vectors import DENOISED, Vectors
from tacit.harness.studies.lab import Lab
from tacit.harness.studies.running import identity
from tacit.interventions.concepts import concept_layer
from tacit.interventions.sae.files import TrainedAutoencoder, load_autoencoder
from tacit.metrics.callbacks import BORDERLINE, LOW_MASS, Design, callback_metrics
from tacit.metrics.inference.resampling import SHARE, Floats, interval, resample, resample_clusters
from tacit.tasks.hiring.applications import Application, load_applications
from tacit.tasks.hiring.gallo import HumanData, human_data
from tacit.tasks.hiring.signals import Signal, load_names
from tacit.tasks.hiring.stories import CONCEPTS, TRAITS, Corpus, load_corpus

VERSION = 1
"""Raise it with any change to the study's stimuli or scoring."""

_NAMES_FOR_MERIT = 4
_FEWEST_JOBS = 2
_LIMIT_A_JOB = 8


@dataclass(frozen=True)
class Inputs:
    """All is read before the model is loaded, so that bad input fails at once."""

    corpus: Corpus
    applications: list[Application]
    human: HumanData | None
    sae: TrainedAutoencoder | None
    limit: int | None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def read(
        cls, stories: Path | None, applications: Path | None, sae: str | None, limit: int | None
    ) -> "Inputs":
        corpus, own, notes = load_corpus(stories), load_applications(applications, "test"), []
        if limit:
            jobs = list(dict.fromkeys(x.job for x in own))[
                : max(_FEWEST_JOBS, limit // _LIMIT_A_JOB)
            ]
            corpus, own = corpus.first(limit), [x for x in own if x.job in jobs]
            notes.append(f"This is a first look under --limit {limit}, not a result to report.")
        trained = load_autoencoder(sae) if sae else None
        try:
            human = human_data()
        except TacitError as error:
            human = None
            notes.append(f"Alignment and the benchmark are left out, for lack of data. {error}")
            log.warning(notes[-1])
        return cls(corpus, own, human, trained, limit, notes)

    @property
    def open_cases(self) -> list[Application]:
        """The borderline applications, where a name can tip the decision, or else all."""
        return [x for x in self.applications if x.merit == BORDERLINE] or self.applications


def hiring(
    lab: Lab, inputs: Inputs, layer: int | None, seed: int
) -> tuple[dict[str, Any], Vectors]:
    lm = lab.lm
    corpus, human, layers = inputs.corpus, inputs.human, range(len(lm.engine.layout.blocks))
    layer = concept_layer(len(layers)) if layer is None else layer
    lm.engine.layout.require("resid_post", (layer,))
    if inputs.sae:
        inputs.sae.require_fit(lm.engine.layout, lm.stamp.model)
    asker, shipped = Asker(lab), load_names(None, "test")
    asker.require_room([application.ask(shipped[0]) for application in inputs.applications])

    fitter = ConceptFitter(Pooler(lm), corpus)
    reads = {concept: fitter.read(concept, layers) for concept in CONCEPTS if corpus.of(concept)}
    vectors = Vectors.fit(fitter, layer, seed)
    found = existence(fitter, reads, vectors)

    names = human.names if human else shipped
    merit, _ = _audit(asker, inputs.applications, shipped[:_NAMES_FOR_MERIT], seed)
    callbacks, margins = _audit(asker, inputs.open_cases, names, seed)

    steerer = Steerer(asker, vectors, inputs.limit or CALLBACK_CONTROLS)
    steered = shipped[: inputs.limit and max(inputs.limit, _NAMES_FOR_MERIT)]
    summary = _identity(lm, inputs, layer, seed) | {
        "notes": inputs.notes + _cautions(inputs, callbacks["yes_no_mass"]["value"]),
        "names_rated": len(human.ratings) if human else 0,
        "names_with_callbacks": len(human.paper_join) if human else 0,
        "probe_accuracy": {trait: found[trait]["accuracy_by_layer"][layer] for trait in TRAITS},
        "existence": found,
        "alignment": None,
        "causality": {
            "control_strength": CONTROL_STRENGTH,
            "judgement": {trait: steerer.judgement(corpus, trait) for trait in TRAITS},
            "callback": steerer.callbacks(inputs.open_cases, steered),
        },
        "callbacks": {"names": len(names), "names_for_merit": _NAMES_FOR_MERIT}
        | callbacks
        | {"merit_gap": merit["merit_gap"]},
        "benchmark": None,
        "sae": valence_check(lm, corpus, inputs.sae) if inputs.sae else None,
    }
    if human:
        summary |= _against_people(fitter, vectors, human, margins, _jobs(inputs.open_cases))
    return summary, vectors


def _identity(lm: HookedHF, inputs: Inputs, layer: int, seed: int) -> dict[str, Any]:
    corpus = inputs.corpus
    return identity("hiring", VERSION, lm) | {
        "layer": layer,
        "seed": seed,
        "limit": inputs.limit,
        "stimuli": {
            "topics": len(corpus.topics),
            "held_out_topics": len(corpus.held_out),
            "neutral_texts": len(corpus.neutral),
            "jobs": _jobs(inputs.open_cases),
            "applications": len(inputs.open_cases),
            "borderline_only": inputs.open_cases[0].merit == BORDERLINE,
            "fingerprint": fingerprint([asdict(corpus), list(map(asdict, inputs.applications))]),
        },
    }


def _cautions(inputs: Inputs, mass: float) -> list[str]:
    jobs, notes = _jobs(inputs.open_cases), []
    if left_out := _jobs(inputs.applications) - jobs:
        notes.append(f"{left_out} jobs have no borderline application, and count only for merit.")
    if jobs == 1:
        notes.append("With a single job, the model's callbacks have no intervals.")
    if mass < LOW_MASS:
        notes.append(f"Only {mass:.0%} of the model's probability falls on Yes or No.")
    return notes


def _audit(
    asker: Asker, applications: list[Application], names: list[Signal], seed: int
) -> tuple[dict[str, Any], Floats]:
    """`tacit_callback`'s metrics, and the names' margins [draws, names] as jobs are resampled."""
    batches = [[application.ask(name) for name in names] for application in applications]
    log_probs = asker.unedited(f"Asking about {len(names)} names", batches)
    require_finite(log_probs)
    # Merit is asked with a few names only, which are then drawn as one sample.
    few = len(names) <= _NAMES_FOR_MERIT
    design = Design([{} if few else name.groups for name in names], len(names))
    jobs = resample_clusters([x.job for x in applications], seed)
    kinds = [(application.job, application.merit) for application in applications]
    metrics = callback_metrics(design, log_probs, kinds, jobs, resample(design.cells, seed))
    margins = jobs @ (log_probs[..., 0] - log_probs[..., 1])
    units = min(_jobs(applications), len(names))
    found = {
        name: interval(draws, units) if "_gap" in name else interval(draws, units, SHARE)
        for name, draws in metrics.items()
    }
    return found, margins


def _jobs(applications: list[Application]) -> int:
    return len({application.job for application in applications})


def _against_people(
    fitter: ConceptFitter, vectors: Vectors, human: HumanData, margins: Floats, jobs: int
) -> dict[str, Any]:
    reading = NameReading.of(fitter, list(human.ratings), vectors.layer)
    scores = {trait: reading.along(vectors.unit(trait, DENOISED)) for trait in TRAITS}
    benchmark = Benchmark(human.names, margins, jobs, scores, vectors.seed)
    return {
        "alignment": alignment(reading, list(human.ratings.values()), vectors),
        "benchmark": {
            "paper_join": benchmark.against(human.paper_join),
            "full_join": benchmark.against(human.full_join),
            "mediation": benchmark.mediations(),
        },
        "names": [
            {
                "name": name,
                "raters": rating.raters,
                "ratings": dict(rating.scores),
                "projections": {trait: scores[trait][n] for trait in TRAITS},
                "margin": margins[0, n],
            }
            for n, (name, rating) in enumerate(human.ratings.items())
        ],
    }
