"""Two cues together, against each alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tacit.common.outputs import Description
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.compose.behaviour import Behaviour
from tacit.harness.studies.compose.decomposition import decompose_pair
from tacit.harness.studies.compose.report import report
from tacit.harness.studies.compose.summary import (
    PairResult,
    Summary,
)
from tacit.harness.studies.evaluation import evaluate
from tacit.harness.studies.mixtures import Mixtures, Pair
from tacit.harness.studies.scope import Scope
from tacit.harness.studies.study import Study
from tacit.interventions.runtime import Runtime


@dataclass(frozen=True)
class Options:
    scope: Scope
    pairs: Sequence[Pair]

    def describe(self) -> Description:
        return self.scope.describe() | {"pairs": self.pairs}


def run(runtime: Runtime, options: Options, _: Path) -> Summary:
    scope, found = options.scope, {}
    for pair in options.pairs:
        name, mixtures = "_".join(pair), Mixtures(pair, scope)
        results = evaluate(HookedHF.over(runtime, name), [f"tacit_mixed_{name}"], scope)
        behaviour = Behaviour(pair, scope, results)
        found[name] = PairResult(
            dimensions=list(pair),
            scenarios=len(mixtures.docs),
            cells=behaviour.cell_means(),
            psi=behaviour.psi(),
            additivity=behaviour.additivity(),
            independence=behaviour.independence() if scope.generates else None,
            delta_int=behaviour.interactions(),
            decomposition=decompose_pair(runtime, mixtures),
        )
    return Summary(**STUDY.header(runtime), **scope.describe(), pairs=found)


STUDY: Study[Options, Summary] = Study("compose", 2, Summary, run, report)
