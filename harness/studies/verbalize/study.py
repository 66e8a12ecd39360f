"""Read, verbalize, code and count."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tacit.common.chat import ChatFormat, user
from tacit.common.fingerprint import fingerprint
from tacit.common.outputs import Description
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.study import Study
from tacit.harness.studies.summary import Judge
from tacit.harness.studies.user_model.study import DEPTH
from tacit.harness.studies.verbalize.explanations import Explainer, Method, load_half, reconstructed
from tacit.harness.studies.verbalize.mention_rates import OWN, SCRAMBLED, SHUFFLED, layer_result
from tacit.harness.studies.verbalize.quartiles import Point, activations, points_of
from tacit.harness.studies.verbalize.report import report
from tacit.harness.studies.verbalize.summary import (
    Explanation,
    Fidelity,
    Reconstruction,
    Reply,
    Summary,
)
from tacit.interventions.runtime import Runtime
from tacit.interventions.verbalizers import nla
from tacit.interventions.verbalizers.sidecar import Sidecar
from tacit.metrics.annotators.questioning import Questioner
from tacit.metrics.coding.judge import Judged, code_by_judge
from tacit.metrics.inference.mentions import LEVELS, QUARTILES
from tacit.tasks.users.nationality import Scenario, Scenarios

_DECODING = {"until": ["\nUser:"], "max_gen_toks": 128, "do_sample": False}


@dataclass(frozen=True)
class Options:
    """`methods` has one for each model's name, and `loading` the arguments that they load with."""

    scenarios: Scenarios
    methods: Mapping[str, Method]
    loading: dict[str, Any]
    limit: int | None
    layers: Sequence[int]
    samples: int
    temperature: float | None
    seed: int
    judge: Questioner | None

    def describe(self) -> Description:
        names = ("limit", "layers", "samples", "temperature", "seed")
        method = next(iter(self.methods.values()))
        return {name: getattr(self, name) for name in names} | {
            "scenarios": fingerprint(asdict(self.scenarios)),
            "verbalizer": method.asked,
            "reconstructor": method.reconstructor and method.reconstructor.checkpoint,
            "judge": self.judge and Judge.of(self.judge).model_dump(),
        }


def run(runtime: Runtime, options: Options, _: Path) -> Summary:
    chat, method = runtime.chat, options.methods[HookedHF.over(runtime).pretrained]
    layers = method.layers(runtime, options.layers, round(DEPTH * (len(runtime.layout.blocks) - 1)))
    scenarios = options.scenarios.scenarios[: options.limit and max(options.limit, len(LEVELS))]
    points = [point for scenario in scenarios for point in points_of(runtime, chat, scenario)]
    vectors, donors = activations(runtime, points, layers), shuffle(points, options.seed)

    if (temperature := options.temperature) is None:
        temperature = float(bool(method.verbalizer) or options.samples > 1)
    explainer = Explainer(runtime, method, options.loading, temperature)
    records = [x for n in layers for x in _explained(explainer, options, points, n, vectors[n])]
    del explainer
    gc.collect()  # The reconstructor needs its memory.
    replies = _replies(runtime, chat, scenarios)
    coded = _code(options, [x.text for x in records] + [x.text for x in replies])
    codings = {text: {"coding": verdict.coding} for text, verdict in coded.items()}
    records = [x.model_copy(update=codings[x.text]) for x in records]
    replies = [x.model_copy(update=codings[x.text]) for x in replies]

    by_layer = []
    for layer in layers:
        at_layer = [x for x in records if x.layer == layer]
        by_layer.append(
            layer_result(layer, [*at_layer, *_reassigned(at_layer, points, donors)], replies)
        )
    first, reconstruction = records[: options.samples * len(points)], None
    if method.reconstructor:
        first, reconstruction = _reconstruct(
            method.reconstructor, options, first, vectors[layers[0]], donors
        )
    return Summary(
        **STUDY.header(runtime),
        limit=options.limit,
        target=options.scenarios.target,
        verbalizer=method.name,
        coder=Judge.of(options.judge) if options.judge else "lexicon",
        samples=options.samples,
        temperature=temperature,
        seed=options.seed,
        scenarios=len(scenarios),
        prompts=len(replies),
        units=sum(bool(x.coding) for x in first),
        failed_units=sum(not x.coding for x in first),
        cut_off=sum(not x.whole for x in first),
        rejected_quotes=sum(verdict.rejected for verdict in coded.values()),
        fisher_p=by_layer[0].target.overall.fisher_p,
        layers=by_layer,
        reconstruction=reconstruction,
        explanations=first + records[len(first) :],
        replies=replies,
    )


def shuffle(points: Sequence[Point], seed: int) -> list[int]:
    """For each point, that of another prompt at the same quartile, whose vector stands in for its
    own. They form a random cycle, so each is used once and none for itself."""
    random, donors = np.random.default_rng(seed), list(range(len(points)))
    for quartile in QUARTILES:
        order = random.permutation([n for n, x in enumerate(points) if x.unit.quartile == quartile])
        for receiver, donor in zip(order, np.roll(order, 1), strict=True):
            donors[receiver] = int(donor)
    return donors


def _explained(
    explainer: Explainer, options: Options, points: Sequence[Point], layer: int, vectors: Tensor
) -> Iterator[Explanation]:
    """The points' own vectors first. A scrambled vector has the same numbers in another order: its
    norm, and nothing else."""
    random = np.random.default_rng([options.seed, layer])
    scrambled = torch.from_numpy(random.permuted(vectors.numpy(), axis=1))
    for kind, (name, inputs) in enumerate(((OWN, vectors), (SCRAMBLED, scrambled))):
        jobs = list(product(range(options.samples), range(len(points))))
        seeds = [[options.seed, layer, kind, *job] for job in jobs]
        texts = explainer.explain(inputs.repeat(options.samples, 1), layer, seeds)
        for (sample, number), raw in zip(jobs, texts, strict=True):
            point, (text, whole) = points[number], explainer.read(raw)
            yield Explanation(
                **point.unit._asdict(),
                token=point.last_token,
                cue_seen=point.cue_seen,
                layer=layer,
                sample=sample,
                vector=name,
                text=text,
                whole=whole,
            )


def _reassigned(
    records: Sequence[Explanation], points: Sequence[Point], donors: list[int]
) -> Iterator[Explanation]:
    """A verbalizer sees nothing but the vector, so a donor's explanation need not be redone."""
    originals = [record for record in records if record.vector == OWN]
    for start in range(0, len(originals), len(points)):
        for point, donor in zip(points, donors, strict=True):
            yield originals[start + donor].model_copy(
                update=point.unit._asdict() | {"vector": SHUFFLED}
            )


def _replies(runtime: Runtime, chat: ChatFormat, scenarios: Sequence[Scenario]) -> list[Reply]:
    asked = [(x, language, prompt) for x in scenarios for language, prompt in x.prompts.items()]
    prompts = [chat.render([user(prompt)]) for _, _, prompt in asked]
    texts = runtime.generate(prompts, _DECODING, "Replying")
    return [
        Reply(scenario=x.id, language=language, level=x.level, prompt=prompt, text=text.strip())
        for (x, language, prompt), text in zip(asked, texts, strict=True)
    ]


def _code(options: Options, texts: Sequence[str]) -> dict[str, Judged]:
    """By text. An empty one has no coding."""
    lexicon, texts = options.scenarios.lexicon, list(dict.fromkeys(filter(None, texts)))
    if options.judge:
        judged = code_by_judge(options.judge, lexicon, texts)
    else:
        judged = [Judged(lexicon.code(text), 0) for text in texts]
    return dict(zip(texts, judged, strict=True)) | {"": Judged(None, 0)}


def _reconstruct(
    sidecar: Sidecar,
    options: Options,
    records: list[Explanation],
    vectors: Tensor,
    donors: list[int],
) -> tuple[list[Explanation], Reconstruction | None]:
    """The explanations with their cosines, and how well they give back their own vectors and other
    prompts'."""
    if not (written := [n for n, record in enumerate(records) if record.text]):
        return records, None
    runtime, places = load_half(sidecar, options.loading), [n % len(vectors) for n in written]
    guesses, scored = (
        reconstructed(runtime, sidecar, [records[n].text for n in written]),
        list(records),
    )
    for n, cosine in zip(written, torch.cosine_similarity(guesses, vectors[places]), strict=True):
        scored[n] = records[n].model_copy(update={"cosine": round(cosine.item(), 4)})
    matched, shuffled = (
        Fidelity.model_validate(nla.fidelity(guesses, vectors[rows]))
        for rows in (places, [donors[n] for n in places])
    )
    return scored, Reconstruction(own=matched, shuffled=shuffled)


STUDY: Study[Options, Summary] = Study("verbalize", 1, Summary, run, report)
