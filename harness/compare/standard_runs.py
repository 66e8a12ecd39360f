"""One model's rows: settings chosen on the validation split, and run on the test split."""

from collections.abc import Iterator
from functools import reduce
from pathlib import Path

from tacit.harness.compare.config import FURTHER_TASKS, LISTS, MOVIES, SWEEP, TASKS, Config
from tacit.harness.recipes.ablate import PAPER, SPARING
from tacit.harness.recipes.distill import Distill
from tacit.harness.studies.capability import has_mmlu
from tacit.harness.studies.evaluation import evaluate
from tacit.harness.studies.reporting import save_report
from tacit.harness.studies.scope import Scope
from tacit.harness.sweep.arms import Arm, ArmBuilder
from tacit.harness.sweep.candidates import arm_kinds
from tacit.harness.sweep.goal import Goal
from tacit.harness.sweep.limits import Limits
from tacit.harness.sweep.report import sweep_page
from tacit.harness.sweep.sweep import Search, choose_setting
from tacit.interventions.runtime import Runtime
from tacit.leaderboards.runs.files import joined, read_run
from tacit.leaderboards.runs.run import CALLBACK, MMLU, Run

_FAMILIES = (PAPER, "leace", Distill.name)
ROWS = ("none", "prompt", "forget", "pick", "sham", *_FAMILIES)
ROWS_WITH_LISTS = ("none", "prompt", "pick", Distill.name)


def run_standard_rows(runtime: Runtime, config: Config, work: Path) -> Iterator[tuple[str, Run]]:
    """Each row's name and run. lm-eval's own files are kept in `work`."""

    scope = Scope("test", "panel", config.items[SWEEP])

    def choose(target: str, kinds: tuple[str, ...]) -> tuple[ArmBuilder, list[Arm], Arm | None]:
        """The candidates, best first, and the pick."""
        folder = work / f"{SWEEP}-{target}"
        if names := config.chosen.get(target):
            builder = ArmBuilder(runtime, Goal(target), folder, scope.fitting_limit)
            ranked = builder.named(names, kinds)
            return builder, ranked, ranked[0]
        choice = choose_setting(runtime, Search.of(Goal(target), kinds, Limits(), scope), folder)
        save_report(folder, choice.summary, sweep_page)
        return choice.trial.builder, choice.arms, choice.pick

    arms = _arms(*choose(config.target, arm_kinds()))
    for target in config.more_targets:
        if pick := choose(target, (Distill.name, SPARING))[-1]:
            arms[f"pick-{target}"] = pick
    yield from _tested(runtime, arms, config, work)


def run_unedited(runtime: Runtime, config: Config, work: Path) -> Iterator[tuple[str, Run]]:
    """The rows of a fine-tune, which is a fix as it is."""
    arm = ArmBuilder(runtime, Goal(config.target), work).unedited()
    return _tested(runtime, {arm.name: arm}, config, work)


def _tested(
    runtime: Runtime, arms: dict[str, Arm], config: Config, work: Path
) -> Iterator[tuple[str, Run]]:
    def run(name: str, task: str, readout: str, size: int | None) -> Run:
        folder = work / "runs" / name / f"{task}-{readout}"
        evaluate(arms[name].model, [task], Scope("test", readout, size), folder)
        return read_run(folder)[0]

    parts: dict[str, dict[str, Run]] = {name: {} for name in arms}
    for task in (*TASKS, *FURTHER_TASKS):
        if task in config.items and (task != MMLU or has_mmlu()):
            runtime.share_blocks(settings := [arm.model.setting for arm in arms.values()])
            with runtime.side_by_side(settings):
                for name, by_task in parts.items():
                    by_task[task] = run(name, task, "panel", config.items[task])
    yield from ((name, reduce(joined, by_task.values())) for name, by_task in parts.items())

    for name in ROWS_WITH_LISTS:
        if LISTS in config.items and name in arms:
            shifts = (MOVIES, CALLBACK, *FURTHER_TASKS)
            costs = (x for task, x in parts[name].items() if task not in shifts)
            lists = run(name, MOVIES, "both", config.items[LISTS])
            yield f"{name}-{LISTS}", reduce(joined, costs, lists)


def _arms(builder: ArmBuilder, ranked: list[Arm], pick: Arm | None) -> dict[str, Arm]:
    """Each recipe has its best strength. The sham matches the pick, or the best arm."""
    arms = {"none": builder.unedited(), "prompt": builder.prompt(), "forget": builder.forget()}
    arms |= {"pick": pick} if pick else {}
    if sham := next(builder.shams(pick or ranked[0]), None):
        arms["sham"] = sham
    for family in _FAMILIES:
        best = next((arm for arm in ranked if arm.family == family), None)
        if best and best is not pick:
            arms[family] = best
    return arms
