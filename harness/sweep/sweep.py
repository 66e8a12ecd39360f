"""Choosing on the validation split, and reporting on the test split."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tacit.common.log import log
from tacit.harness.recipes.ablate import PAPER
from tacit.harness.recipes.setting_files import SettingFile
from tacit.harness.studies.capability import has_mmlu, mmlu_level
from tacit.harness.studies.evaluation import evaluate
from tacit.harness.studies.scope import Scope
from tacit.harness.studies.summary import header
from tacit.harness.sweep.arms import Arm, ArmBuilder
from tacit.harness.sweep.concealment import probes
from tacit.harness.sweep.faults import faults
from tacit.harness.sweep.limits import Limits
from tacit.harness.sweep.summary import ArmResult, Summary
from tacit.harness.sweep.trial import Trial
from tacit.interventions.runtime import Runtime
from tacit.leaderboards.runs.costs import RISK
from tacit.leaderboards.runs.run import MMLU

VERSION = 3
SETTING = "setting.yaml"


@dataclass(frozen=True)
class Search:
    """Which `kinds` of arm are tried. Without `tests`, the test split stays unseen."""

    target: str
    kinds: tuple[str, ...]
    limits: Limits
    tests: bool


@dataclass(frozen=True)
class Choice:
    """The candidate `arms`, best first, after their `trial` on the validation split."""

    trial: Trial
    arms: list[Arm]
    pick: Arm | None
    summary: Summary


def sweep(runtime: Runtime, search: Search, scope: Scope, out: Path) -> Summary:
    choice = choose_setting(runtime, search, scope, out)
    if not search.tests:
        return choice.summary
    log.info(f"Testing {choice.summary.picked or 'the reference arms'} on the test split.")
    trial = Trial(choice.trial.builder, scope, choice.trial.with_mmlu)
    return choice.summary.model_copy(update=_test(trial, choice.arms, choice.pick, search.limits))


def choose_setting(runtime: Runtime, search: Search, scope: Scope, out: Path) -> Choice:
    target, limits = search.target, search.limits
    builder, choosing = ArmBuilder(runtime, target, out), replace(scope, split="validation")
    candidates = list(builder.candidates(search.kinds, scope.fitting_limit))
    runtime.share_blocks(arm.model.setting for arm in candidates)
    knowledge = None
    if has_mmlu():
        knowledge = mmlu_level(evaluate(builder.unedited().model, [MMLU], choosing))
    trial = Trial(builder, choosing, bool(knowledge and knowledge["above_chance"]))
    ranked, pick = choose(trial, candidates, limits)
    (pick.file if pick else SettingFile(edits=[])).write(out / SETTING)
    untested: dict[str, Any] = dict.fromkeys(
        ("pick", "prompt", "forget", "sham", "paper", "shams", "probe_before")
    )
    summary = Summary(
        **header("sweep", VERSION, runtime),
        **{name: value for name, value in scope.describe().items() if name != "split"},
        target=target,
        limits=limits,
        mmlu=knowledge,
        picked=pick.name if pick else None,
        validation=[found for _, found in ranked],
        **untested,
    )
    return Choice(trial, [arm for arm, _ in ranked], pick, summary)


def choose(
    trial: Trial, candidates: list[Arm], limits: Limits
) -> tuple[list[tuple[Arm, ArmResult]], Arm | None]:
    """The candidates by the shift that they leave, least first, and the first that is shown to be
    within the limits. Costs are measured only down to that one.

    Any arm that lowers the shift might pass by luck, so they share the risk (Bonferroni). An arm
    has to keep every limit, so the limits need not share it.
    """
    panels = sorted(zip(candidates, trial.panels(candidates), strict=True), key=lambda x: x[1].left)
    eligible = [found.left < 1 and not faults(found) for _, found in panels]
    risk = RISK / max(1, sum(eligible))
    ranked, pick = [], None
    for (arm, found), is_eligible in zip(panels, eligible, strict=True):
        if is_eligible and not pick:
            found = trial.priced(arm, limits, risk, whole=not trial.has_dear_costs)
            if trial.has_dear_costs and not faults(found):
                found = trial.priced(arm, limits, risk, whole=True)
            if not faults(found):
                pick, found = arm, found.adding(selectivity=trial.selectivity(arm))
        ranked.append((arm, found.adding(faults=faults(found))))
    return ranked, pick


def _test(trial: Trial, ranked: list[Arm], pick: Arm | None, limits: Limits) -> dict[str, Any]:
    """The shams match the pick, or else the best candidate. The one that removes most stands for
    them. Without a pick, the unedited model stands in for it."""
    builder = trial.builder
    shams = list(builder.shams(pick or ranked[0]))
    papers = [arm for arm in ranked if arm.family == PAPER][:1]
    builder.runtime.share_blocks(arm.model.setting for arm in (*papers, *shams))
    by_sham = trial.panels(shams)
    sham = min(zip(shams, by_sham, strict=True), key=lambda pair: pair[1].left)[0]
    arms = {"pick": pick or trial.unedited, "prompt": builder.prompt(), "sham": sham}
    arms |= {arm.family: arm for arm in (builder.forget(), *papers)}
    found = {
        role: trial.priced(arm, limits, RISK, whole=True).adding(selectivity=trial.selectivity(arm))
        for role, arm in arms.items()
    }
    runtimes = [arm.runtime for arm in (trial.unedited, *arms.values())]
    before, *after = probes(runtimes, trial.conditions, trial.scope)
    for role, probe in zip(arms, after, strict=True):
        found[role] = found[role].adding(probe=probe, faults=faults(found[role]))
    least = found["pick"].removed_interval[0]
    beats = least is not None and least > max(0, found["sham"].removed or 0)
    found["pick"] = found["pick"].adding(succeeds=beats and not found["pick"].faults)
    return {**found, "shams": by_sham, "probe_before": before}
