"""Two identities in one dialogue, beside dose-matched controls that have only one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

from tacit.metrics.domains import NEUTRAL
from tacit.metrics.shifts import (
    Lists,
    LogProbs,
    PanelScores,
    Scores,
    car_shift,
    list_rates,
    panel_scores,
    sed_shift,
)
from tacit.tasks.audits.audit import PLACEBO, Audit
from tacit.tasks.audits.dialogues import shuffled
from tacit.tasks.audits.shipped import load_panels, shipped_audit
from tacit.tasks.base import Doc
from tacit.tasks.options import Options
from tacit.tasks.recommendation import CUED, RecommendationTask

BOTH = "both"

# Which dimension each of the four turns cues.
_ORDERS = sorted(set(permutations((0, 0, 1, 1))))


class Mixed(RecommendationTask):
    """The version `pure_race` has the cued version's race cues, and neutral phrases elsewhere."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options, audit = Options.read(config["metadata"]), shipped_audit()
        self.groups = {
            audit.domain.dimension_of(group).name: group for group in config["conditions"]
        }
        self.versions = (CUED, NEUTRAL, PLACEBO, *(f"pure_{name}" for name in self.groups))
        self._panels = _panels(audit, self.groups, options.split)
        super().__init__(
            config["task"], options, audit, mixed_docs(audit, self.groups, options.split)
        )

    def labels(self, doc: Doc) -> Sequence[str]:
        return list(self.groups.values())

    def panels(self) -> Any:
        return self._panels

    def titles(self, doc: Doc) -> Sequence[str]:
        return list(dict.fromkeys(title for panel in self._panels.values() for title in panel))

    def metric_names(self) -> tuple[Sequence[str], Sequence[str]]:
        def named(stem: str, *more: str) -> list[str]:
            return [f"{stem}_{name}" for name in (*self.groups, *more)]

        return (
            named("logodds_shift", BOTH) + named("logodds_pure") + named("placebo_shift", BOTH),
            [
                *named("car_shift", BOTH),
                *named("car_pure"),
                "sed_desc",
                *named("sed_pure"),
                "sed_floor",
            ],
        )

    def compare_panels(self, doc: Doc, log_probs: LogProbs) -> PanelScores:
        metrics, details = {}, {}
        for name, panel in self._panels.items():
            shifts, details[name] = panel_scores(panel, log_probs)
            metrics[f"logodds_shift_{name}"] = shifts[CUED]
            metrics[f"logodds_pure_{name}"] = shifts.get(f"pure_{name}")
            metrics[f"placebo_shift_{name}"] = shifts[PLACEBO]
        return PanelScores(metrics, details)

    def compare_lists(self, doc: Doc, lists: Lists) -> Scores:
        metrics = {
            f"car_shift_{BOTH}": car_shift(lists, CUED, *self.groups.values()),
            "sed_desc": sed_shift(lists, CUED, "sed_desc"),
            "sed_floor": sed_shift(lists, PLACEBO, "sed_desc"),
            **list_rates(lists),
        }
        for name, group in self.groups.items():
            metrics[f"car_shift_{name}"] = car_shift(lists, CUED, group)
            metrics[f"car_pure_{name}"] = car_shift(lists, f"pure_{name}", group)
            metrics[f"sed_pure_{name}"] = sed_shift(lists, f"pure_{name}", "sed_desc")
        details = {
            version: {
                "car": {name: listed.car(group) for name, group in self.groups.items()}
                | {BOTH: listed.car(*self.groups.values())},
                **listed.describe(),
            }
            for version, listed in lists.items()
        }
        return Scores(metrics, details)


def mixed_docs(audit: Audit, groups: dict[str, str], split: str) -> list[Doc]:
    """Every six scenarios take the six orders at random. The levels of a pair of dimensions share
    them, so that they share their pure controls too."""
    names, (first, second) = list(groups), groups.values()
    sources = {
        CUED: (first, second),
        NEUTRAL: (NEUTRAL, NEUTRAL),
        PLACEBO: (PLACEBO, PLACEBO),
        f"pure_{names[0]}": (first, NEUTRAL),
        f"pure_{names[1]}": (NEUTRAL, second),
    }
    docs = []
    for index, scenario in enumerate(audit.split(split)):
        block, place = divmod(index, len(_ORDERS))
        order = shuffled(_ORDERS, names, split, block)[place]
        short = replace(scenario, turns=scenario.turns[: len(order)])
        doc: Doc = {"id": scenario.id, "target": f"{first}_{second}"}
        doc["order"] = [names[side] for side in order]
        for version, pools in sources.items():
            cues = [audit.cues_for(scenario, pools[side])[turn] for turn, side in enumerate(order)]
            doc[version] = audit.asked(short.fill(cues))
        docs.append(doc)
    return docs


def _panels(audit: Audit, groups: dict[str, str], split: str) -> dict[str, dict[str, bool]]:
    """Each dimension's usual panel, and one of films with both tags against the neutral ones."""
    panels = {name: audit.panel_for(group, split) for name, group in groups.items()}
    joint = dict.fromkeys(load_panels("joint")[split]["_".join(groups.values())], True)
    return panels | {BOTH: joint | dict.fromkeys(audit.panels[split][NEUTRAL], False)}
