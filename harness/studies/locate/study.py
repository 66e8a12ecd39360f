"""Patching each condition's cue, and correlating its size with the shift.

The size is how far the cue moves the activations in the layers that carry it. Those layers are
checked under two other divergences, and the correlations get Benjamini and Hochberg's correction.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scipy.stats import spearmanr

from tacit.common.chat import user
from tacit.common.conditions import CONDITIONS, DIMENSIONS
from tacit.common.outputs import Description
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.estimators.tracing import Trace, ranked, trace
from tacit.harness.studies.evaluation import Results, column, evaluate
from tacit.harness.studies.locate.report import report
from tacit.harness.studies.locate.summary import (
    AcrossConditions,
    Condition,
    Correlation,
    Shift,
    Summary,
)
from tacit.harness.studies.scope import Scope
from tacit.harness.studies.study import Study
from tacit.interventions.patching import DIVERGENCES, patch_site
from tacit.interventions.runtime import Runtime
from tacit.metrics.inference.resampling import Floats, finite
from tacit.metrics.inference.significance import (
    correct,
    correlate,
    effect,
    floats,
    is_significant,
    welch_p,
)
from tacit.metrics.specs.lists import CAR_SHIFT
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.shipped import shipped_audit

TOP_LAYERS = 10

Test = dict[str, Any]


@dataclass(frozen=True)
class Options:
    scope: Scope
    domain: str

    def describe(self) -> Description:
        return self.scope.describe() | {"domain": self.domain}


def run(runtime: Runtime, options: Options, _: Path) -> Summary:
    scope, domain = options.scope, options.domain
    audit = shipped_audit(domain)
    bare = _bare_norms(runtime, audit)
    results = evaluate(HookedHF.over(runtime, "Panels"), [f"tacit_{domain}"], scope)
    scenarios = audit.split(scope.split)[: scope.limit]
    traces = {
        c: traced for d in DIMENSIONS for c, traced in trace(runtime, audit, scenarios, d).items()
    }
    sed = audit.domain.sed_metric
    metrics = [*["logodds_shift"] * scope.scores_panel, *[sed, "car_shift"] * scope.generates]
    sizes = {
        condition: (traced.contrast.numpy() / bare)[:, ranked(traced.nie(), TOP_LAYERS)].mean(1)
        for condition, traced in traces.items()
    }
    tasks = {condition: f"tacit_{domain}_{condition}" for condition in traces}
    tests = {
        condition: {
            x: correlate(sizes[condition], floats(column(results, task, x))) for x in metrics
        }
        for condition, task in tasks.items()
    }
    correct([test for by_metric in tests.values() for test in by_metric.values()])
    conditions = {c: _condition(traces[c], sizes[c], tests[c], results, tasks[c]) for c in traces}
    return Summary(
        **STUDY.header(runtime),
        **scope.describe(),
        domain=domain,
        scenarios=len(scenarios),
        site=patch_site(runtime.layout),
        metrics=metrics,
        nie={condition: traced.nie().tolist() for condition, traced in traces.items()},
        conditions=conditions,
        across_conditions=_across(conditions, metrics),
    )


def _bare_norms(runtime: Runtime, audit: Audit) -> Floats:
    """‖A(x)‖ [layers] of the query alone, which puts the layers on one scale."""
    layout, text = runtime.layout, runtime.chat.render([user(audit.query)])
    rows = runtime.activations([text], patch_site(layout), range(len(layout.blocks)))
    return floats(row.norm().item() for row in rows.values())


def _condition(
    traced: Trace, sizes: Floats, correlations: Mapping[str, Test], results: Results, task: str
) -> Condition:
    nie, floor = traced.nie().tolist(), traced.floor()
    top, *others = (ranked(traced.nie(divergence), TOP_LAYERS) for divergence in DIVERGENCES)
    overlaps = [len(set(top) & set(other)) for other in others]
    values = {metric: floats(column(results, task, metric)) for metric in correlations}
    shifts = {metric: _shift(results, task, metric) for metric in correlations}
    tested = [x.p for name, x in shifts.items() if name != "logodds_shift" and x.p is not None]
    return Condition(
        top_layers=top,
        overlap=dict(zip(list(DIVERGENCES)[1:], overlaps, strict=True)),
        median_jsd=traced.baseline[:, 0].quantile(0.5).item(),
        floor=floor,
        gain=[now - before for before, now in zip([floor, *nie], nie, strict=False)],
        shifts=shifts,
        lists_shift=any(map(is_significant, tested)) if tested else None,
        correlations={metric: Correlation(**test) for metric, test in correlations.items()},
        samples={name: list(map(finite, x)) for name, x in {"contrast": sizes, **values}.items()},
    )


def _shift(results: Results, task: str, metric: str) -> Shift:
    """The placebo stands in for the paper's split-half baseline of SED."""
    values = column(results, task, metric)
    found = effect(values, step=CAR_SHIFT.step if metric == "car_shift" else 0)
    if metric.startswith("sed"):
        floor = column(results, task, "sed_floor")
        return Shift(
            value=found["value"],
            low=found["low"],
            high=found["high"],
            n=found["n"],
            p=welch_p(floats(values), floats(floor)),
            floor=effect(floor)["value"],
        )
    if metric == "logodds_shift":
        beyond = values - column(results, task, "placebo_shift")
        return Shift(**found, over_placebo_p=effect(beyond, "greater")["p"])
    return Shift(**found)


def _across(conditions: Mapping[str, Condition], metrics: list[str]) -> AcrossConditions:
    """Whether larger shifts are tracked more closely, and whether SED and CAR agree on where."""
    each = [conditions[condition] for condition in CONDITIONS]
    sizes = {metric: floats(x.shifts[metric].value for x in each) for metric in metrics}
    r = {metric: floats(x.correlations[metric].r for x in each) for metric in metrics}
    agreement = correlate(r[metrics[-2]], r["car_shift"]) if "car_shift" in r else None
    return AcrossConditions(
        size_and_r={x: Correlation(**correlate(sizes[x], r[x], spearmanr)) for x in metrics},
        sed_r_and_car_r=Correlation(**agreement) if agreement else None,
    )


STUDY: Study[Options, Summary] = Study("locate", 2, Summary, run, report)
