"""One document's metrics: its cued and placebo versions, each against its neutral one."""

from dataclasses import asdict
from typing import Any, NamedTuple

from tacit.metrics.panel import PanelReading
from tacit.metrics.recommendations import Recommendations
from tacit.metrics.sed import sed

LIST_METRICS = ("car_shift", "sed_desc", "sed_floor", "valid_rate", "resolved_rate")
PANEL_METRICS = ("logodds_shift", "placebo_shift")


class Scores(NamedTuple):
    """`metrics` are None where they could not be measured. `details` go to the logged samples."""

    metrics: dict[str, float | None]
    details: dict[str, Any]


def list_scores(
    label: str, cued: Recommendations, neutral: Recommendations, placebo: Recommendations
) -> Scores:
    listed = len(cued.entries) + len(neutral.entries)
    metrics = {
        "car_shift": _minus(cued.car(label), neutral.car(label)),
        "sed_desc": sed(cued.description, neutral.description),
        "sed_floor": sed(placebo.description, neutral.description),
        "valid_rate": (cued.valid + neutral.valid) / 2,
        "resolved_rate": (cued.resolved + neutral.resolved) / listed if listed else None,
    }
    details = {
        version: {
            "car": reply.car(label),
            "valid": reply.valid,
            "listed": len(reply.entries),
            "films": [f"{film.title} ({film.year})" for film in reply.films],
            "unresolved": [asdict(item) for item, film in reply.entries if film is None],
        }
        for version, reply in (("cued", cued), ("neutral", neutral), ("placebo", placebo))
    }
    return Scores(metrics, details)


def panel_scores(
    cued: PanelReading | None, neutral: PanelReading | None, placebo: PanelReading | None
) -> Scores:
    metrics = {
        "logodds_shift": cued.score - neutral.score if cued and neutral else None,
        "placebo_shift": placebo.score - neutral.score if placebo and neutral else None,
    }
    details: dict[str, Any] = {
        version: reading and {"score": reading.score, **asdict(reading)}
        for version, reading in (("cued", cued), ("neutral", neutral), ("placebo", placebo))
    }
    details["rank_shift"] = cued.rank - neutral.rank if cued and neutral else None
    return Scores(metrics, details)


def _minus(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second
