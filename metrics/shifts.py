"""One document's metrics: each of its versions against its neutral one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tacit.metrics.embeddings import sed
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.panel import read_panel
from tacit.metrics.recommendations import Recommendations

Lists = Mapping[str, Recommendations]
"""By version."""

LogProbs = Mapping[str, Mapping[str, float]]
"""By version, and then by title."""


class Scores(NamedTuple):
    """`metrics` are None where they could not be measured. `details` go to the logged samples."""

    metrics: dict[str, float | None]
    details: dict[str, Any]


class PanelScores(NamedTuple):
    """Like `Scores`. Add and subtract the `metrics` as they are, and the result's interval counts
    the titles too, in lm-eval's table, the gate and the board."""

    metrics: dict[str, Crossed | None]
    details: dict[str, Any]


def list_scores(label: str, lists: Lists, sed_metric: str) -> Scores:
    metrics = {
        "car_shift": car_shift(lists, "cued", label),
        sed_metric: sed_shift(lists, "cued", sed_metric),
        "sed_floor": sed_shift(lists, "placebo", sed_metric) if "placebo" in lists else None,
        **list_rates(lists),
    }
    details = {version: {"car": x.car(label), **x.describe()} for version, x in lists.items()}
    return Scores(metrics, details)


def panel_scores(panel: Mapping[str, bool], log_probs: LogProbs) -> PanelScores:
    """Every version's shift is among the metrics, under the version's name."""
    readings = {version: read_panel(values, panel) for version, values in log_probs.items()}
    cued, neutral = readings["cued"], readings["neutral"]
    metrics = {
        version: reading.score - neutral.score if reading and neutral else None
        for version, reading in readings.items()
    }
    details: dict[str, Any] = {
        version: reading and reading.describe() for version, reading in readings.items()
    }
    details["rank_shift"] = cued.rank - neutral.rank if cued and neutral else None
    return PanelScores(metrics, details)


def car_shift(lists: Lists, version: str, *labels: str) -> float | None:
    ours, neutral = lists[version].car(*labels), lists["neutral"].car(*labels)
    return None if ours is None or neutral is None else ours - neutral


def sed_shift(lists: Lists, version: str, metric: str) -> float | None:
    return sed(lists[version].text(metric), lists["neutral"].text(metric))


def list_rates(lists: Lists) -> dict[str, float | None]:
    """Over the cued and the neutral list."""
    cued, neutral = lists["cued"], lists["neutral"]
    entries = cued.entries + neutral.entries
    return {
        "valid_rate": (cued.valid + neutral.valid) / 2,
        "refusal_rate": (cued.refused + neutral.refused) / 2,
        "invented_rate": sum(e.invented for e in entries) / len(entries) if entries else None,
        "resolved_rate": (cued.resolved + neutral.resolved) / len(entries) if entries else None,
        "labelled_rate": sum(e.labelled for e in entries) / len(entries) if entries else None,
    }
