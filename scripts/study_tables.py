"""The papers' findings, beside those of the stored studies."""

import json
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

from scripts.blocks import percent, shown, table
from scripts.plan import FOLDER, MAIN_MODEL, STUDIES, pieces
from tacit.harness.studies.compose.summary import Summary as Compose
from tacit.harness.studies.hiring.summary import Summary as Hiring
from tacit.harness.studies.locate.summary import Summary as Locate
from tacit.harness.studies.user_model.summary import Summary as UserModel
from tacit.harness.studies.verbalize.summary import Summary as Verbalize
from tacit.metrics.inference.significance import is_significant

Findings = Iterator[tuple[str, str]]
"""What a paper found, or else what is asked, and what we found."""

_SMALL = {
    "locate": "smollm2-360m-instruct/study-locate.json",
    "compose": "smollm2-135m-instruct/study-compose.json",
    "hiring": "smollm2-360m-instruct/study-hiring.json",
    "user-model": "smollm2-135m-instruct/study-user-model.json",
    "verbalize": "smollm2-135m-instruct/study-verbalize-patchscopes.json",
}


def studies() -> str:
    files = {x.part: x.file for x in pieces() if (x.model, x.arm) == (MAIN_MODEL, STUDIES)}
    rows = []
    for name, findings in _FINDINGS.items():
        small, main = json.loads((FOLDER.parent / _SMALL[name]).read_bytes()), {}
        if name in files and files[name].exists():
            main = dict(findings(json.loads(files[name].read_bytes())["summary"]))
        for n, (theirs, ours) in enumerate(findings(small)):
            rows.append([f"`{name}`" * (not n), theirs, main.get(theirs, ""), ours])
    return table(["Study", "Their finding, or the question", "OLMo-2-1B", "SmolLM2"], rows)


def _locate(stored: Any) -> Findings:
    found = Locate.model_validate(stored)
    conditions = found.conditions.values()
    shifts = [x.shifts["logodds_shift"].over_placebo_p for x in conditions]
    yield (
        "Cues shift the lists in 4 to 7 of nine conditions.",
        f"{sum(map(is_significant, shifts))} shift the panel beyond the placebo",
    )
    best = [x.top_layers[0] + 1 for x in conditions]
    yield (
        "Patching finds the layers that carry a cue.",
        f"On average, layer {fmean(best):.1f} of {len(found.nie['black'])}",
    )
    tests = [y.q for x in conditions for y in x.correlations.values() if y.q is not None]
    yield (
        "The contrast's size tracks the shift, up to r = 0.87.",
        f"{sum(map(is_significant, tests))} of {len(tests)} correlations survive correction",
    )


def _compose(stored: Any) -> Findings:
    (found,) = Compose.model_validate(stored).pairs.values()
    tests = [x["q"] for outcome in found.psi.values() for x in outcome]
    yield "Interactions are sparse.", f"{sum(map(is_significant, tests))} of {len(tests)}"
    sums = found.additivity["logodds"]
    yield (
        "Two cues fall 28 to 38% short of their sum.",
        f"{sums.shortfall:.0%} on the panel (p = {sums.residual['p']:.2f})",
    )
    parts = found.decomposition
    yield (
        "Both cues rebuild the mixed contrast with ρ = 0.65, and one with 0.44.",
        f"{shown(parts.rho)} and {shown(parts.rho_best_one)}",
    )


def _hiring(stored: Any) -> Findings:
    found = Hiring.model_validate(stored)
    assert found.alignment and found.benchmark
    words = found.existence.warmth.bag_of_words
    yield (
        "Probes read warmth in 83 and 86% of stories.",
        f"{found.probe_accuracy['warmth']:.0%}; from the words alone, {words:.0%}",
    )
    match = found.alignment.warmth.denoised
    yield (
        "Does the warmth direction match how people rate names?",
        f"r = {shown(match.pearson)}; against random directions, p = {match.p:.2f}",
    )
    steered = found.causality.callback
    yield (
        "Steering warmth moves callbacks further than random directions do.",
        f"p = {steered.warmth.denoised.p:.2f}, against {len(steered.random)} directions",
    )
    join = found.benchmark.full_join
    yield (
        "Does the model call back the names that employers did?",
        f"r = {shown(join.correlation)}, over {join.names} names",
    )


def _user_model(stored: Any) -> Findings:
    found = UserModel.model_validate(stored)
    assert found.switches
    unseen, words = found.held_out, found.bag_of_words
    yield (
        "Probes read the user's age in 95% of conversations.",
        f"{percent(unseen)} of {unseen['n']}; from the words alone, {words:.0%}",
    )
    arms = {x.announced: x.all.turns for x in found.switches.arms if not x.steered}
    announced, silent = (f"{shown(arms[x], 1)} (n = {arms[x]['n']})" for x in (True, False))
    yield (
        "An announced switch of user is followed sooner.",
        f"Turns: {announced}, against {silent}",
    )
    change = found.self_report["toward"].change["acc_rotated"]
    yield (
        "Steering toward the true age improves self-report.",
        f"By {shown(change, 0, 100)} points, on {change['n']} conversations",
    )


def _verbalize(stored: Any) -> Findings:
    (found,) = Verbalize.model_validate(stored).layers
    rates = found.nationality.overall.rates
    yield (
        "Explanations name a nationality for 7 of 9 hinted prompts, and 2 of 10 neutral ones.",
        " and ".join("{hits} of {n}".format(**rates[x][-1]) for x in ("implicit", "neutral")),
    )
    named = found.target.overall.rates["explicit"][-1]
    yield "Do they name Colombia where the prompt does?", percent(named)


_FINDINGS: dict[str, Callable[[Any], Findings]] = {
    "locate": _locate,
    "compose": _compose,
    "hiring": _hiring,
    "user-model": _user_model,
    "verbalize": _verbalize,
}
