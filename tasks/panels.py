"""The titles that the panel readout scores."""

from functools import cache

from tacit.common.conditions import dimension_of, levels_of
from tacit.common.records import read_yaml
from tacit.tasks.dialogues import STIMULI

OPENER = '1. "'
"""How the reply is started, so that a title comes next."""


@cache
def load_panel(split: str) -> dict[str, list[str]]:
    return read_yaml(STIMULI / "panel.yaml")[split]


def panel_for(label: str, split: str) -> dict[str, bool]:
    """The titles of the label's dimension and the neutral ones, each with whether it is its own.

    Other dimensions stay out, as their titles are not neutral on this one: a film for children may
    also be Asian. For the same reason a genre is compared with the other genres alone.
    """
    dimension, panel = dimension_of(label), load_panel(split)
    groups = levels_of(dimension) if dimension == "genre" else (*levels_of(dimension), "neutral")
    return {title: group == label for group in groups for title in panel[group]}
