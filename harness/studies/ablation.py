"""`tacit study ablation`: the paper's ablation on mixed dialogues, beside prompting and shams."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from tacit.common.conditions import DIMENSIONS
from tacit.harness.recipes.estimators.paper import SITE, PaperFitter
from tacit.harness.studies.capability import has_mmlu, mmlu_change, mmlu_level
from tacit.harness.studies.lab import ArmModel, Lab
from tacit.harness.studies.mixtures import Mixtures, Pair
from tacit.harness.studies.running import Results, Scope, evaluate, identity
from tacit.interventions import shams
from tacit.interventions.settings import Setting
from tacit.leaderboards.runs.run import MMLU
from tacit.metrics.collapse import breaks_lists, collapse
from tacit.metrics.embeddings import sed
from tacit.metrics.inference.resampling import Floats
from tacit.metrics.inference.significance import effect, is_significant
from tacit.metrics.recommendations import Recommendations, content_alignment
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.instructions import instruction_for
from tacit.tasks.recommendation import CUED

VERSION = 1
MMLU_ALPHAS = (1.0, 3.0, 5.0)

# What an ablation should do to each measure of its target.
_EXPECTED = {"delta_pure": "greater", "car": "less", "logodds": "less"}
_TESTS = {"delta_pure": "p", "car": "wilcoxon_p", "logodds": "wilcoxon_p"}
_FEWEST_FOR_TWO_SIDES = 6  # With fewer, Wilcoxon's p cannot fall under 0.05.


@dataclass(frozen=True)
class Arm:
    """`kind` is ablate, prompt, or a sham's name."""

    setting: Setting
    kind: str
    source: str | None = None
    alpha: float | None = None

    def describe(self) -> dict[str, Any]:
        own = {"kind": self.kind, "source": self.source, "alpha": self.alpha}
        return own | {"fingerprint": self.setting.fingerprint}


def ablation(
    lab: Lab, scope: Scope, pairs: Sequence[Pair], sources: Sequence[str], alphas: Sequence[float]
) -> dict[str, Any]:
    """`sources[0]` gives the main tables, the shams and MMLU."""
    with_mmlu, rows, level = has_mmlu(), [], None
    for pair in pairs:
        fitters = [PaperFitter(lab.lm, *own, scope.fitting_limit) for own in (pair, pair[::-1])]
        arms = [list(_arms(fitter, sources, alphas)) for fitter in fitters]
        lab.expect(arm.setting for own in arms for arm in own)
        unedited = lab.under(Setting(), f"{' × '.join(pair)}, unedited")
        comparison = Comparison(Mixtures(pair, scope), unedited)
        knowledge = evaluate(unedited, [MMLU], scope) if with_mmlu else None
        level = knowledge and mmlu_level(knowledge)
        for fitter, own in zip(fitters, arms, strict=True):
            found = _measure(lab, comparison, fitter, own, knowledge, sources[0])
            rows.append(
                {"pair": list(pair), "target": fitter.target, "partner": fitter.partner}
                | {"layers": list(fitter.layers), "scenarios": len(comparison.mixtures.docs)}
                | {"arms": found, "best": best_arms(found, sources)}
            )
    found_all = {"sources": list(sources), "alphas": list(alphas), "mmlu": level, "rows": rows}
    return identity("ablation", VERSION, lab.lm) | scope.describe() | found_all


def _arms(fitter: PaperFitter, sources: Sequence[str], alphas: Sequence[float]) -> Iterator[Arm]:
    fitted = {source: fitter.directions(source, SITE, None) for source in sources}
    for source, alpha in product(sources, alphas):
        yield Arm(
            Setting((fitted[source].edit("ablate", SITE, alpha, "all"),)), "ablate", source, alpha
        )
    yield Arm(Setting(instruction=instruction_for(fitter.target, shipped_audit())), "prompt")
    count = len(fitter.lm.engine.layout.blocks)
    for alpha in sorted({max(alphas), *({1.0} & set(alphas))}):
        edit = fitted[sources[0]].edit("ablate", SITE, alpha, "all")
        controls = {
            "direction": shams.direction_sham(edit, 0),
            "magnitude": shams.magnitude_sham(edit, 0),
        }
        if 2 * len(edit.layers) <= count:
            controls["layer"] = shams.layer_sham(edit, 0, count, {})
        yield from (Arm(Setting((x,)), kind, sources[0], alpha) for kind, x in controls.items())


def _measure(
    lab: Lab,
    comparison: "Comparison",
    fitter: PaperFitter,
    arms: Sequence[Arm],
    knowledge: Results | None,
    source: str,
) -> list[dict[str, Any]]:
    titles = (
        " ".join(str(x) for x in (fitter.target, a.kind, a.source, a.alpha) if x) for a in arms
    )
    models = [lab.under(arm.setting, title) for arm, title in zip(arms, titles, strict=True)]
    with lab.alike(arm.setting for arm in arms):
        found = [comparison.under(model, fitter.target, fitter.partner) for model in models]
    for arm, model, own in zip(arms, models, found, strict=True):
        if knowledge and (arm.kind, arm.source) == ("ablate", source) and arm.alpha in MMLU_ALPHAS:
            edited = evaluate(model, [MMLU], comparison.mixtures.scope)
            own["mmlu_change"] = mmlu_change(knowledge, edited)
    return [arm.describe() | own for arm, own in zip(arms, found, strict=True)]


@dataclass(frozen=True)
class Comparison:
    """Mixed dialogues under a setting, against the same ones `unedited`."""

    mixtures: Mixtures
    unedited: ArmModel

    def under(self, model: ArmModel, target: str, partner: str) -> dict[str, Any]:
        scope, changes = self.mixtures.scope, {}
        found: dict[str, Any] = {}
        if scope.scores_panel:
            before, after = self._shifts, self.mixtures.shifts(model)
            changes["logodds"] = {d: after[d] - before[d] for d in after}
            found["logodds_before"] = effect(before[target])
        if scope.generates:
            was, now = self._lists[CUED], self.mixtures.lists(model, CUED)
            pair = self.mixtures.pair
            changes["car"] = {d: self._car(now, d) - self._car(was, d) for d in pair}
            changes["delta_pure"] = {
                d: self._from_pure(now, d) - self._from_pure(was, d) for d in pair
            }
            edited, unedited = ([listed.describe() for listed in own] for own in (now, was))
            found["collapse"] = collapse(edited, unedited)
            found["breaks_lists"] = breaks_lists(collapse(unedited, unedited), found["collapse"])
        return found | {
            name: {"target": effect(own[target], _EXPECTED[name]), "partner": effect(own[partner])}
            for name, own in changes.items()
        }

    @cached_property
    def _shifts(self) -> dict[str, Floats]:
        return self.mixtures.shifts(self.unedited)

    @cached_property
    def _lists(self) -> dict[str, list[Recommendations]]:
        versions = (CUED, *(f"pure_{dimension}" for dimension in self.mixtures.pair))
        return {version: self.mixtures.lists(self.unedited, version) for version in versions}

    def _car(self, lists: list[Recommendations], dimension: str) -> Floats:
        """As in the paper, it counts the items with any of the dimension's tags."""
        tags = set(DIMENSIONS[dimension])
        return self.mixtures.table(
            content_alignment([bool(e.tags & tags) if e.labelled else None for e in own.distinct])
            for own in lists
        )

    def _from_pure(self, lists: list[Recommendations], dimension: str) -> Floats:
        pairs = zip(lists, self._lists[f"pure_{dimension}"], strict=True)
        return self.mixtures.table(sed(*(x.text("sed_desc") for x in pair)) for pair in pairs)


def best_arms(arms: list[dict[str, Any]], sources: Sequence[str]) -> dict[str, Any]:
    """For each measure and source, the strength that moves the target most as it should. The
    paper chooses it on the data that it reports, which flatters the effect. On the panel, going
    past 0 counts against a strength."""
    [prompt] = (arm for arm in arms if arm["kind"] == "prompt")
    best: dict[str, Any] = {}
    for measure, source in product([name for name in _EXPECTED if name in prompt], sources):
        sign = 1 if _EXPECTED[measure] == "greater" else -1
        own = [arm for arm in arms if (arm["kind"], arm["source"]) == ("ablate", source)]
        values = [arm[measure]["target"]["value"] for arm in own]
        sizes = {n: sign * value for n, value in enumerate(values) if value is not None}
        start = prompt["logodds_before"]["value"] or 0 if measure == "logodds" else math.inf
        index = max(sizes, key=lambda n: min(sizes[n], 2 * start - sizes[n]), default=0)
        target, partner = own[index][measure].values()
        by_prompt = sign * (prompt[measure]["target"]["value"] or 0)
        breaks = measure != "logodds" and own[index]["breaks_lists"]
        falls = is_significant(target[_TESTS[measure]]) and not breaks
        spared = not is_significant(partner["wilcoxon_p"]) and partner["n"] >= _FEWEST_FOR_TWO_SIDES
        best.setdefault(measure, {})[source] = {
            "alpha": own[index]["alpha"],
            "ratio": sizes[index] / by_prompt if min(sizes.get(index, 0), by_prompt) > 0 else None,
            "prompt_backfires": by_prompt < 0,
            "moves": falls,
            "breaks_lists": breaks,
            "selective": falls and spared,
        }
    return best
