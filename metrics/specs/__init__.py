"""The declared metrics: each `MetricSpec` at the top level of a module in this folder."""

import pkgutil
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module

from tacit.metrics.spec import HIGHER, LOWER, MetricSpec

UNDECLARED_TOLERANCE = 0.02


@cache
def declared() -> tuple[MetricSpec, ...]:
    modules = (import_module(f"{__name__}.{x.name}") for x in pkgutil.iter_modules(__path__))
    found = (x for module in modules for x in vars(module).values() if isinstance(x, MetricSpec))
    return tuple(dict.fromkeys(found))


@cache
def spec_of(task: str, metric: str, higher_is_better: bool | None = None) -> MetricSpec:
    """The spec that spells out most of the task's name, and then of the metric's.

    Another plugin's metric is as `higher_is_better` says, which is all that lm-eval records.
    """
    name = metric.partition(",")[0]  # lm-eval appends the filter.
    fits = {spec: (_spelt(task, spec.tasks), _spelt(name, spec.names)) for spec in declared()}
    if found := [spec for spec, fit in fits.items() if min(fit) >= 0]:
        spec = max(found, key=fits.__getitem__)
        if task.startswith("tacit_") or higher_is_better in (None, spec.higher_is_better):
            return spec
    if higher_is_better is None:
        return MetricSpec(names=(), label=metric, unit="", best=None, tolerance=None)
    best = HIGHER if higher_is_better else LOWER
    return MetricSpec(names=(), label=metric, unit="", best=best, tolerance=UNDECLARED_TOLERANCE)


def read_from_details(task: str) -> dict[str, MetricSpec]:
    """The task's metrics that are not in its results, by name."""
    return {x.names[0]: x for x in declared() if x.read and _spelt(task, x.tasks) >= 0}


def _spelt(name: str, patterns: tuple[str, ...]) -> int:
    """How many of its characters the best pattern spells out, or −1 if none matches."""
    return max((len(x.replace("*", "")) for x in patterns if fnmatchcase(name, x)), default=-1)
