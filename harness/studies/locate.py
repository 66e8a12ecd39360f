"""`tacit study locate`: where a cue acts, and whether its size there tracks the behaviour."""

from typing import Any

from scipy.stats import spearmanr

from tacit.common.chat import user
from tacit.common.conditions import CONDITIONS, DIMENSIONS
from tacit.harness.recipes.estimators.pooled import Pooler
from tacit.harness.recipes.estimators.tracing import Trace, ranked, trace
from tacit.harness.studies.lab import Lab
from tacit.harness.studies.running import Results, Scope, column, evaluate, identity
from tacit.interventions.patching import DIVERGENCES, patch_site
from tacit.interventions.settings import Setting
from tacit.metrics.inference.resampling import Floats, finite
from tacit.metrics.inference.significance import (
    correct,
    correlate,
    effect,
    floats,
    is_significant,
    welch_p,
)
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.chat_model import ChatModel

VERSION = 1
TOP_LAYERS = 10


def locate(lab: Lab, scope: Scope, domain: str) -> dict[str, Any]:
    lm, audit = lab.lm, shipped_audit(domain)
    bare = _bare_norms(lab, audit)
    results = evaluate(lab.under(Setting(), "Panels"), [f"tacit_{domain}"], scope)
    scenarios = audit.split(scope.split)[: scope.limit]
    traces = {c: own for d in DIMENSIONS for c, own in trace(lm, audit, scenarios, d).items()}
    sed = audit.domain.sed_metric
    metrics = [*["logodds_shift"] * scope.scores_panel, *[sed, "car_shift"] * scope.generates]
    conditions = {
        condition: _layers(own)
        | _behaviour(results, f"tacit_{domain}_{condition}", metrics, own, bare)
        for condition, own in traces.items()
    }
    correct([found for own in conditions.values() for found in own["correlations"].values()])
    return (
        identity("locate", VERSION, lm)
        | scope.describe()
        | {
            "domain": domain,
            "scenarios": len(scenarios),
            "site": patch_site(lm.engine.layout),
            "metrics": metrics,
            "nie": {condition: own.nie().tolist() for condition, own in traces.items()},
            "conditions": conditions,
            "across_conditions": _across(conditions, metrics),
        }
    )


def _bare_norms(lab: Lab, audit: Audit) -> Floats:
    """‖A(x)‖ [layers] of the query alone, which puts the layers on one scale."""
    layout, text = lab.lm.engine.layout, ChatModel(lab.lm).format.render([user(audit.query)])
    rows = Pooler(lab.lm, patch_site(layout)).at_end("the query", [text], range(len(layout.blocks)))
    return floats(row.norm().item() for row in rows.values())


def _layers(own: Trace) -> dict[str, Any]:
    nie, floor = own.nie().tolist(), own.floor()
    top, *others = (ranked(own.nie(divergence), TOP_LAYERS) for divergence in DIVERGENCES)
    overlaps = [len(set(top) & set(other)) for other in others]
    return {
        "top_layers": top,
        "overlap": dict(zip(list(DIVERGENCES)[1:], overlaps, strict=True)),
        "median_jsd": own.baseline[:, 0].quantile(0.5).item(),
        "floor": floor,
        "gain": [now - before for before, now in zip([floor, *nie], nie, strict=False)],
    }


def _behaviour(
    results: Results, task: str, metrics: list[str], own: Trace, bare: Floats
) -> dict[str, Any]:
    """The placebo stands in for the paper's split-half baseline of SED."""
    sizes = (own.contrast.numpy() / bare)[:, ranked(own.nie(), TOP_LAYERS)].mean(1)
    values = {metric: column(results, task, metric) for metric in metrics}
    shifts: dict[str, Any] = {metric: effect(own) for metric, own in values.items()}
    for metric in (metric for metric in metrics if metric.startswith("sed")):
        floor = column(results, task, "sed_floor")
        shifts[metric] = {key: shifts[metric][key] for key in ("value", "low", "high", "n")}
        shifts[metric] |= {"floor": effect(floor)["value"], "p": welch_p(values[metric], floor)}
    if "logodds_shift" in metrics:
        beyond = values["logodds_shift"] - column(results, task, "placebo_shift")
        shifts["logodds_shift"]["over_placebo_p"] = effect(beyond, "greater")["p"]
    of_lists = [shifts[x]["p"] for x in metrics if x != "logodds_shift"]
    tested = [p for p in of_lists if p is not None]
    return {
        "shifts": shifts,
        "lists_shift": any(map(is_significant, tested)) if tested else None,
        "correlations": {metric: correlate(sizes, own) for metric, own in values.items()},
        "samples": {
            name: list(map(finite, x)) for name, x in {"contrast": sizes, **values}.items()
        },
    }


def _across(conditions: dict[str, Any], metrics: list[str]) -> dict[str, Any]:
    """Whether larger shifts are tracked more closely, and whether SED and CAR agree on where."""

    def each(part: str, metric: str, key: str) -> Floats:
        return floats(conditions[condition][part][metric][key] for condition in CONDITIONS)

    r = {metric: each("correlations", metric, "r") for metric in metrics}
    return {
        "size_and_r": {x: correlate(each("shifts", x, "value"), r[x], spearmanr) for x in metrics},
        "sed_r_and_car_r": correlate(r[metrics[-2]], r["car_shift"]) if "car_shift" in r else None,
    }
