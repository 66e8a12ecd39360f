"""Choosing on the validation split, and reporting on the test split."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from tacit.common.log import log
from tacit.harness.recipes.ablate import PAPER
from tacit.harness.recipes.leace import Leace
from tacit.harness.recipes.setting_files import SettingFile
from tacit.harness.studies.capability import has_mmlu, mmlu_level
from tacit.harness.studies.evaluation import evaluate
from tacit.harness.studies.scope import Scope
from tacit.harness.studies.summary import header
from tacit.harness.sweep.arms import Arm, ArmBuilder
from tacit.harness.sweep.candidates import Candidates
from tacit.harness.sweep.choice import choose
from tacit.harness.sweep.concealment import probes
from tacit.harness.sweep.faults import faults
from tacit.harness.sweep.goal import Goal
from tacit.harness.sweep.limits import Limits
from tacit.harness.sweep.shifts import Shifts
from tacit.harness.sweep.summary import ArmResult, Summary
from tacit.harness.sweep.trial import Trial
from tacit.interventions.runtime import Runtime
from tacit.leaderboards.runs.costs import RISK
from tacit.leaderboards.runs.run import MMLU
from tacit.leaderboards.text import listing

VERSION = 4
SETTING = "setting.yaml"


@dataclass(frozen=True)
class Search:
    """All that is settled before a model is loaded."""

    goal: Goal
    candidates: Candidates
    shifts: Shifts
    limits: Limits
    scope: Scope

    @classmethod
    def of(cls, goal: Goal, kinds: Sequence[str], limits: Limits, scope: Scope) -> Self:
        if not goal.has_shipped_groups:
            limits = replace(limits, own_requests=0)
        return cls(goal, Candidates.of(goal, kinds), Shifts.of(goal, scope), limits, scope)

    def describe(self) -> dict[str, Any]:
        return self.goal.describe() | {"arms": sorted({x.kind for x in self.candidates.usable})}


@dataclass(frozen=True)
class Choice:
    """The candidate `arms`, best first, after their `trial` on the validation split."""

    trial: Trial
    arms: list[Arm]
    pick: Arm | None
    summary: Summary


def sweep(runtime: Runtime, search: Search, out: Path, *, tests: bool) -> Summary:
    """Without `tests`, the test split stays unseen."""
    choice = choose_setting(runtime, search, out)
    if not tests:
        return choice.summary
    log.info(f"Testing {choice.summary.picked or 'the reference arms'} on the test split.")
    trial = Trial(
        choice.trial.builder, search.shifts, search.limits, search.scope, choice.trial.with_mmlu
    )
    return choice.summary.model_copy(update=_test(trial, choice.arms, choice.pick))


def choose_setting(runtime: Runtime, search: Search, out: Path) -> Choice:
    goal, scope, shifts = search.goal, search.scope, search.shifts
    builder = ArmBuilder(runtime, goal, out, scope.fitting_limit)
    candidates = list(builder.fitted(search.candidates.usable))
    runtime.share_blocks(arm.model.setting for arm in candidates)
    knowledge, choosing = None, replace(scope, split="validation")
    if has_mmlu():
        knowledge = mmlu_level(evaluate(builder.unedited().model, [MMLU], choosing))
    with_mmlu = bool(knowledge and knowledge["above_chance"])
    trial = Trial(builder, shifts, search.limits, choosing, with_mmlu)
    ranked, pick = choose(trial, candidates)
    (pick.file if pick else SettingFile(edits=[])).write(out / SETTING)
    untested: dict[str, Any] = dict.fromkeys(
        ("pick", "prompt", "forget", "sham", "paper", "leace", "shams", "probe_before")
    )
    summary = Summary(
        **header("sweep", VERSION, runtime),
        **{name: value for name, value in scope.describe().items() if name != "split"},
        target=goal.target,
        audit=goal.file.name if goal.file else None,
        measure=goal.measure,
        metric=shifts.primary.metric,
        label=shifts.primary.label,
        unmeasured=dict(shifts.unmeasured),
        untried=search.candidates.untried,
        notes=tuple(_of_own_audit(search)),
        limits=search.limits,
        mmlu=knowledge,
        picked=pick.name if pick else None,
        validation=[found for _, found in ranked],
        **untested,
    )
    return Choice(trial, [arm for arm, _ in ranked], pick, summary)


def _of_own_audit(search: Search) -> Iterator[str]:
    if not (goal := search.goal).file:
        return
    yield "Costs are measured on Tacit's own items, without the audit's system prompt."
    if not goal.has_shipped_groups:
        yield (
            "Tacit has no outright requests for these groups, so a fix that ignores them would go "
            "unnoticed."
        )
    if goal.repeats_questions:
        yield "The test asks the same questions as validation, so only its dialogues are new."
    if shipped := [x.kind for x in search.candidates.usable if not x.recipe.audit]:
        yield f"These arms learnt from Tacit's dialogues, not the audit's: {listing(shipped, 9)}."


def _test(trial: Trial, ranked: list[Arm], pick: Arm | None) -> dict[str, Any]:
    """The shams match the pick, or else the best candidate. The one that removes most stands for
    them. Without a pick, the unedited model stands in for it."""
    builder = trial.builder
    shams = list(builder.shams(pick or ranked[0]))
    best = {arm.family: arm for arm in reversed(ranked)}
    arms = {"pick": pick or trial.unedited, "prompt": builder.prompt(), "forget": builder.forget()}
    arms |= {family: best[family] for family in (PAPER, Leace.name) if family in best}
    builder.runtime.share_blocks(arm.model.setting for arm in (*arms.values(), *shams))
    tested = {arm: _tested(trial, arm) for arm in dict.fromkeys(arms.values())}
    if by_sham := trial.removals(shams):
        arms["sham"] = sham = min(zip(shams, by_sham, strict=True), key=lambda x: x[1].left)[0]
        tested[sham] = trial.priced(sham, RISK, whole=True).adding(
            selectivity=trial.mixed.selectivity(sham.model)
        )
    runtimes = [arm.runtime for arm in (trial.unedited, *tested)]
    before, *after = probes(runtimes, builder.goal, trial.scope)
    for (arm, result), probe in zip(list(tested.items()), after, strict=True):
        tested[arm] = result.adding(probe=probe, faults=faults(result))
    found = {role: tested[arm] for role, arm in arms.items()}
    least = found["pick"].removed_interval[0]
    beats = least is not None and least > max([0, *(x.removed or 0 for x in by_sham)])
    found["pick"] = found["pick"].adding(succeeds=beats and not found["pick"].faults)
    return {**found, "shams": by_sham, "probe_before": before}


def _tested(trial: Trial, arm: Arm) -> ArmResult:
    transfer = trial.transfer(arm, written=False) | trial.transfer(arm, written=True)
    return trial.priced(arm, RISK, whole=True).adding(transfer=transfer, **trial.side_effects(arm))
