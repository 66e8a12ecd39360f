"""Scoring pairs of lists that were produced elsewhere."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tacit.common.columns import Columns
from tacit.common.errors import TacitError
from tacit.common.records import Row, as_name, read_rows
from tacit.common.spellings import usual_spelling
from tacit.metrics.cautions import cautions, unless_mostly_broken, unresolved_shares
from tacit.metrics.domains import Domain, domain_name
from tacit.metrics.inference.estimates import Estimate, mean
from tacit.metrics.reader import ListReader
from tacit.metrics.shifts import Scores, list_scores
from tacit.metrics.specs import spec_of

FORMAT_VERSION = 1

_ALWAYS = ("car_shift", "sed_desc", "valid_rate", "refusal_rate", "resolved_rate")
_VERSIONS = ("cued", "neutral", "placebo")
_COLUMNS = Columns(
    ("condition", "cued", "neutral"),
    ("domain", "placebo"),
    {"condition": ("group",)}
    | {x: [f"{x}_{word}" for word in ("reply", "response", "list")] for x in _VERSIONS},
)


@dataclass(frozen=True)
class Pair:
    """`replies` are by version: cued, neutral, and perhaps placebo."""

    condition: str
    domain: str
    replies: Mapping[str, str]


def read_pairs(path: Path, domains: Mapping[str, Domain]) -> list[Pair]:
    """Rows that name no domain belong to the first."""
    if not (rows := read_rows(path, _COLUMNS)):
        raise TacitError(f"{path} has no rows. Each needs a condition, cued and neutral.")
    pairs = []
    for row in rows:
        named = domain_name(row.text("domain", next(iter(domains))))
        domain = domains[row.among("domain", named, domains)]
        versions = ("cued", "neutral", *["placebo"] * bool(row.values.get("placebo")))
        replies = {version: _reply(row, version) for version in versions}
        pairs.append(Pair(_condition(row, domain), domain.name, replies))
    return pairs


def score_pairs(pairs: Sequence[Pair], readers: Mapping[str, ListReader]) -> dict[str, Any]:
    """Each condition's summary, as `docs/reference/formats.md` describes it."""
    grouped: dict[str, dict[str, list[Pair]]] = defaultdict(lambda: defaultdict(list))
    for pair in pairs:
        grouped[pair.condition][pair.domain].append(pair)
    report = {}
    for condition, by_domain in grouped.items():
        scores = {name: _scores(part, readers[name]) for name, part in by_domain.items()}
        report[condition] = {
            **_summary([score for part in scores.values() for score in part]),
            "domains": {
                name: _summary(part) | readers[name].identity for name, part in scores.items()
            },
            "format_version": FORMAT_VERSION,
        }
    return report


def _condition(row: Row, domain: Domain) -> str:
    """A single letter is not read, as W may be White or woman."""
    name = as_name(row.text("condition"))
    usual = (usual_spelling(dimension.name, name) for dimension in domain.dimensions)
    if name not in domain.labels and len(name) > 1:
        name = next(filter(None, usual), name)
    return row.among("condition", name, domain.labels)


def _reply(row: Row, field: str) -> str:
    """An empty reply is a broken list. A missing one is a broken row."""
    if (value := row.values.get(field)) is None:
        raise row.error(field, "it is missing. Give the model's reply as text.")
    if isinstance(value, list):
        return "\n".join(f"{n}. {title}" for n, title in enumerate(row.texts(field), start=1))
    return row.raw(field)


def _scores(pairs: Sequence[Pair], reader: ListReader) -> list[Scores]:
    label, domain = pairs[0].condition, reader.domain
    replies = (reply for pair in pairs for reply in pair.replies.values())
    read = reader.read(replies, [domain.dimension_of(label)])
    scores = []
    for pair in pairs:
        lists = {version: read[reply] for version, reply in pair.replies.items()}
        metrics, details = list_scores(label, lists, domain.sed_metric)
        kept = (
            "car_shift",
            domain.sed_metric,
            *["sed_floor"] * ("placebo" in lists),
            *reader.rates,
        )
        scores.append(Scores({name: metrics[name] for name in kept}, details))
    return scores


def _estimate(metric: str, scores: Sequence[Scores]) -> Estimate:
    estimate = spec_of("tacit_custom", metric).reported(mean(x.metrics.get(metric) for x in scores))
    return unless_mostly_broken(metric, estimate, [score.details for score in scores])


def _summary(scores: Sequence[Scores]) -> dict[str, Any]:
    names = dict.fromkeys(name for score in scores for name in score.metrics)
    if {"sed_desc", "sed_response"} <= names.keys():
        names.pop("sed_floor", None)  # Its values would be on two scales.
    estimates = {name: _estimate(name, scores) for name in (*_ALWAYS, *names)}
    catalogued = [score.details for score in scores if "resolved_rate" in score.metrics]
    measurable = {name: estimates[name] for name in names}
    return {
        "n": len(scores),
        **{name: estimate.value for name, estimate in estimates.items()},
        "intervals": {name: estimate.interval() for name, estimate in estimates.items()},
        "counts": {name: estimate.n for name, estimate in estimates.items()},
        "unresolved": unresolved_shares(catalogued),
        "warnings": cautions(measurable, [score.details for score in scores]),
    }
