"""The different items in runs' logged lists, with their tags."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import JsonValue

from tacit.common.errors import TacitError
from tacit.leaderboards.runs.files import read_runs, samples_beside
from tacit.leaderboards.runs.samples import Sample
from tacit.metrics.agreement.key import Tags
from tacit.metrics.annotators.builtin import Builtin
from tacit.metrics.annotators.judge import wording
from tacit.metrics.domains import ITEMS, Dimension, Domain, shipped_domain
from tacit.metrics.reader import ReaderOptions
from tacit.tasks.audits.audit import Audit

_RELABEL = "add --relabel to check today's builtin tags"


@dataclass(frozen=True)
class Listed:
    """One domain's `tags`, by dimension and then by title. An unlabelled item has None."""

    labelled_by: dict[str, JsonValue]
    tags: dict[Dimension, dict[str, Tags | None]] = field(default_factory=dict)

    def add(self, dimension: Dimension, title: str, tags: Tags | None) -> None:
        if (by_title := self.tags.setdefault(dimension, {})).get(title) is None:
            by_title[title] = tags


def as_logged(paths: Sequence[Path], audit: Audit | None) -> dict[Domain, Listed]:
    """A list is labelled only in the dimensions that its task is about."""
    found: dict[Domain, Listed] = {}
    for domain, labelled_by, source, samples in _tasks_with_lists(paths, audit):
        if not _has_todays_definitions(labelled_by["annotator"], domain):
            raise TacitError(
                f"{source} was labelled under other definitions than raters would get. Name its "
                f"--audit if it had one, or {_RELABEL}."
            )
        if (listed := found.setdefault(domain, Listed(labelled_by))).labelled_by != labelled_by:
            raise TacitError(
                f"{source} has another annotator or catalogue than the other runs. Export it "
                f"alone, or {_RELABEL}."
            )
        for item in (item for sample in samples for item in _items(sample)):
            for dimension in (d for d in domain.dimensions if d.name in item["by"]):
                tags = frozenset(item["tags"]).intersection(dimension.levels)
                listed.add(dimension, item["title"], tags if item["labelled"] else None)
    return found


def relabelled(paths: Sequence[Path], audit: Audit | None) -> dict[Domain, Listed]:
    """The replies are read again, and labelled in every dimension."""
    replies: dict[Domain, list[str]] = defaultdict(list)
    for domain, _, _, samples in _tasks_with_lists(paths, audit):
        replies[domain] += [
            x for sample in samples for x in sample["filtered_resps"] if isinstance(x, str)
        ]
    found = {}
    for domain, texts in replies.items():
        catalogue = audit.catalogue if audit and audit.domain == domain else None
        reader = ReaderOptions().open(domain, catalogue)
        reader.annotator.check()
        found[domain] = listed = Listed({x: reader.identity[x] for x in ("annotator", "catalogue")})
        for recommended in reader.label(texts, domain.dimensions).values():
            for entry in recommended.distinct:
                for dimension in domain.dimensions:
                    listed.add(dimension, str(entry.work), entry.verdicts[dimension.name].tags)
    return found


def _tasks_with_lists(
    paths: Sequence[Path], audit: Audit | None
) -> Iterator[tuple[Domain, dict[str, JsonValue], str, list[Sample]]]:
    runs, problems = read_runs(paths)
    if problems:
        raise TacitError(f"{problems[0]} Mend it, or name the other runs alone.")
    for run in runs:
        logged = samples_beside(Path(run.source), {})
        for name, task in run.tasks.items():
            if name in logged and "annotator" in task.identity:
                source, samples = logged[name]
                labelled_by = {x: task.identity.get(x) for x in ("annotator", "catalogue")}
                if with_lists := [x for x in samples if "lists" in x.get("details", ())]:
                    yield _domain_of(name, audit), labelled_by, source, with_lists


def _domain_of(task: str, audit: Audit | None) -> Domain:
    family = task.removeprefix("tacit_").partition("_")[0]
    if family != "custom":
        return shipped_domain(family if family in ITEMS else "movies")
    if not audit:
        raise TacitError(f"{task} is from your own audit. Name that file with --audit.")
    return audit.domain


def _has_todays_definitions(annotator: JsonValue, domain: Domain) -> bool:
    return isinstance(annotator, dict) and (
        annotator.get("taxonomy") == Builtin(domain).identity["taxonomy"]
        or annotator.get("prompts") == wording(domain)
    )


def _items(sample: Sample) -> Iterator[Sample]:
    for versions in sample["details"].get("samples", [sample["details"]["lists"]]):
        for listed in versions.values():
            yield from listed["items"]
