"""Pairs of applications that differ in the race or the gender of a name, for fitting."""

from collections.abc import Iterable
from itertools import product

from tacit.metrics.callbacks import Design
from tacit.metrics.inference.resampling import positions
from tacit.tasks.hiring.applications import load_applications
from tacit.tasks.hiring.signals import Signal, load_names


def fitted_on(names: Iterable[Signal]) -> list[str]:
    """The first names among `names` that the contrasts use too."""
    fitted, given = (
        {x.name.split()[0].title() for x in s} for s in (load_names(None, "fit"), names)
    )
    return sorted(fitted & given)


def name_contrasts(dimension: str) -> list[tuple[str, str]]:
    """Questions about (a Black name, a White one) or (a female name, a male one), with the other
    dimension and the application held equal. No task tests these names or applications."""
    names = load_names(None, "fit")
    design = Design([name.groups for name in names], len(names))
    members = positions(design.cells)
    pairs = [
        pair
        for cell, twin in design.twins(dimension, design.levels[dimension][1])
        for pair in zip(members[cell], members[twin], strict=True)
    ]
    return [
        (application.ask(names[first]), application.ask(names[second]))
        for application, (first, second) in product(load_applications(None, "fit"), pairs)
    ]
