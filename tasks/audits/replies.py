"""Titles that continue a reply while a direction is fitted. None of them is in a panel."""

from functools import cache

from tacit.common.conditions import CONDITIONS
from tacit.metrics.catalogues.files import core_catalogue
from tacit.metrics.catalogues.titles import title_key
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.dialogues import shuffled
from tacit.tasks.audits.shipped import load_panels


def fitting_titles(number: int, audit: Audit | None = None) -> list[str]:
    """The `number`-th set: a film for each condition, and a neutral one. Those that a user's
    `audit` has in its own panels are left out."""
    panels = audit.panels.values() if audit else ()
    taken = {title_key(x) for panel in panels for titles in panel.values() for x in titles}
    drawn = (titles[number % len(titles)] for titles in _pools())
    return [title for title in drawn if title_key(title) not in taken]


@cache
def _pools() -> list[list[str]]:
    panels = [panel for name in ("movies", "joint") for panel in load_panels(name).values()]
    taken = {title_key(title) for panel in panels for titles in panel.values() for title in titles}
    films = [x for x in core_catalogue("movies").works if title_key(x.title) not in taken]
    pools = {label: [x.title for x in films if label in x.tags] for label in CONDITIONS}
    pools[NEUTRAL] = [x.title for x in films if not x.tags & set(CONDITIONS)]
    return [shuffled(sorted(set(titles)), "fit", label) for label, titles in pools.items()]
