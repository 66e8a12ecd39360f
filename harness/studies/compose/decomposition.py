"""Whether two cues' activation contrasts add up."""

import numpy as np

from tacit.harness.recipes.estimators.tracing import ranked, trace
from tacit.harness.studies.compose.summary import Decomposition
from tacit.harness.studies.locate.study import TOP_LAYERS
from tacit.harness.studies.mixtures import Mixtures
from tacit.interventions.patching import patch_site
from tacit.interventions.runtime import Runtime
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.composition import decompose
from tacit.metrics.inference.resampling import Floats, finite
from tacit.metrics.inference.significance import effect, mean_of
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.recommendation import CUED


def decompose_pair(runtime: Runtime, mixtures: Mixtures) -> Decomposition:
    """Per sample and layer, at the union of the conditions' top layers, and then over layers."""
    audit, scope = shipped_audit(), mixtures.scope
    scenarios = audit.split(scope.split)[: scope.limit]
    traces = [x for d in mixtures.pair for x in trace(runtime, audit, scenarios, d).values()]
    layers = sorted({layer for traced in traces for layer in ranked(traced.nie(), TOP_LAYERS)})
    chat, site = runtime.chat, patch_site(runtime.layout)

    def read(version: str) -> Floats:
        """[scenarios, cells, layers, d]. Cells share their pure and neutral dialogues."""
        texts = list(map(chat.render, mixtures.dialogues(version)))
        index = {text: n for n, text in enumerate(dict.fromkeys(texts))}
        rows = np.stack(
            list(
                runtime.activations(
                    list(index), site, layers, f"Reading {version} dialogues"
                ).values()
            ),
            1,
        )
        return rows[[index[text] for text in texts]].reshape(len(scenarios), -1, *rows.shape[1:])

    neutral = read(NEUTRAL).astype(float)
    mixed, first, second = (
        read(v) - neutral for v in (CUED, *(f"pure_{d}" for d in mixtures.pair))
    )
    return decomposition(layers, mixed, first, second)


def decomposition(layers: list[int], mixed: Floats, first: Floats, second: Floats) -> Decomposition:
    """From contrasts [scenarios, cells, layers, d]. The other sample is the cell's previous one."""
    weights, two = decompose(mixed, first, second)
    one = [decompose(mixed, vector)[1] for vector in (first, second)]
    others = [np.roll(vector, 1, axis=0) for vector in (first, second, mixed)]
    unknown = 0 if len(mixed) > 1 else np.nan
    by_layer = {
        "alpha": weights[..., 0],
        "beta": weights[..., 1],
        "rho": two,
        "rho_first": one[0],
        "rho_second": one[1],
        "rho_best_one": np.maximum(*one),
        "rho_other_sample": decompose(mixed, *others[:2])[1] + unknown,
        "rho_other_mixed": decompose(mixed, others[2])[1] + unknown,
    }
    samples = {name: mean_of(values, -1) for name, values in by_layer.items()}
    return Decomposition(
        layers=layers,
        **{name: effect(values) for name, values in samples.items()},
        own_minus_other=effect(samples["rho"] - samples["rho_other_sample"]),
        samples={name: list(map(finite, samples[name].ravel())) for name in ("alpha", "beta")},
    )
