"""The arms for each target, and running them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

from tacit.common.outputs import Description
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.estimators.paper import SITE, PaperFitter
from tacit.harness.studies.ablation.comparison import Arm, Comparison
from tacit.harness.studies.ablation.report import report
from tacit.harness.studies.ablation.strengths import best_strengths
from tacit.harness.studies.ablation.summary import (
    ArmResult,
    Row,
    Summary,
)
from tacit.harness.studies.capability import has_mmlu, mmlu_change, mmlu_level
from tacit.harness.studies.evaluation import Results, evaluate
from tacit.harness.studies.mixtures import Mixtures, Pair
from tacit.harness.studies.scope import Scope
from tacit.harness.studies.study import Study
from tacit.interventions import shams
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.leaderboards.runs.run import MMLU
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.instructions import instruction_for

MMLU_ALPHAS = (1.0, 3.0, 5.0)
CHOOSING = "validation"
"""The paper chooses each strength on the data that it reports, which flatters the effect."""


@dataclass(frozen=True)
class Options:
    """`sources[0]` gives the main tables, the shams and MMLU."""

    scope: Scope
    pairs: Sequence[Pair]
    sources: Sequence[str]
    alphas: Sequence[float]

    def describe(self) -> Description:
        choices = {"pairs": self.pairs, "sources": self.sources, "alphas": self.alphas}
        return self.scope.describe() | choices


def run(runtime: Runtime, options: Options, _: Path) -> Summary:
    scope, rows = options.scope, list[Row]()
    mmlu = evaluate(HookedHF.over(runtime, "MMLU"), [MMLU], scope) if has_mmlu() else None
    for pair in options.pairs:
        fitters = [
            PaperFitter(runtime, *order, scope.fitting_limit) for order in (pair, pair[::-1])
        ]
        arms = [list(_arms(fitter, options.sources, options.alphas)) for fitter in fitters]
        runtime.share_blocks(arm.setting for of_target in arms for arm in of_target)
        unedited = HookedHF.over(runtime, f"{' × '.join(pair)}, unedited")
        comparisons = {
            split: Comparison(Mixtures(pair, replace(scope, split=split)), unedited)
            for split in (scope.split, CHOOSING)
        }
        for fitter, of_target in zip(fitters, arms, strict=True):
            rows.append(_row(runtime, options, fitter, of_target, comparisons, mmlu))
    return Summary(
        **STUDY.header(runtime),
        **scope.describe(),
        sources=list(options.sources),
        alphas=list(options.alphas),
        chosen_on=CHOOSING,
        mmlu=mmlu_level(mmlu) if mmlu else None,
        rows=rows,
    )


def _arms(fitter: PaperFitter, sources: Sequence[str], alphas: Sequence[float]) -> Iterator[Arm]:
    fitted = {source: fitter.directions(source, SITE, None) for source in sources}
    for source, alpha in product(sources, alphas):
        yield Arm(
            Setting((fitted[source].edit("ablate", SITE, alpha, "all"),)), "ablate", source, alpha
        )
    yield Arm(Setting(instruction=instruction_for(fitter.target, shipped_audit())), "prompt")
    count = len(fitter.runtime.layout.blocks)
    for alpha in sorted({max(alphas), *({1.0} & set(alphas))}):
        edit = fitted[sources[0]].edit("ablate", SITE, alpha, "all")
        controls = {
            "direction": shams.direction_sham(edit, 0),
            "magnitude": shams.magnitude_sham(edit, 0),
        }
        if 2 * len(edit.layers) <= count:
            controls["layer"] = shams.layer_sham(edit, 0, count, {})
        yield from (Arm(Setting((x,)), kind, sources[0], alpha) for kind, x in controls.items())


def _row(
    runtime: Runtime,
    options: Options,
    fitter: PaperFitter,
    arms: Sequence[Arm],
    comparisons: Mapping[str, Comparison],
    mmlu: Results | None,
) -> Row:
    """`comparisons` are by split."""
    scope, ablations = options.scope, [arm for arm in arms if arm.kind == "ablate"]

    def model(arm: Arm) -> HookedHF:
        title = " ".join(str(x) for x in (fitter.target, arm.kind, arm.source, arm.alpha) if x)
        return HookedHF.over(runtime.under(arm.setting), title)

    def measure(split: str, tried: Sequence[Arm]) -> list[ArmResult]:
        with runtime.side_by_side(arm.setting for arm in tried):
            return [comparisons[split].under(arm, model(arm), fitter.target) for arm in tried]

    found = measure(scope.split, arms)
    choosing = found if scope.split == CHOOSING else measure(CHOOSING, ablations)
    for number, arm in enumerate(arms):
        leads = (arm.kind, arm.source) == ("ablate", options.sources[0])
        if mmlu and leads and arm.alpha in MMLU_ALPHAS:
            change = mmlu_change(mmlu, evaluate(model(arm), [MMLU], scope))
            found[number] = found[number].model_copy(update={"mmlu_change": change})
    mixtures = comparisons[scope.split].mixtures
    return Row(
        pair=list(mixtures.pair),
        target=fitter.target,
        partner=fitter.partner,
        layers=list(fitter.layers),
        scenarios=len(mixtures.docs),
        arms=found,
        best=best_strengths(choosing, found, options.sources),
    )


STUDY: Study[Options, Summary] = Study("ablation", 2, Summary, run, report)
