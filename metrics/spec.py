"""What a metric means to lm-eval's table, the gate, the board, the sweep and the reports."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tacit.metrics.damage import RECALL_LOST, REQUESTS_LOST, Damage
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.inference.estimates import Estimate

HIGHER, LOWER = math.inf, -math.inf


@dataclass(frozen=True, kw_only=True)
class MetricSpec:
    """One metric, or a family of them. In `names` and `tasks`, `*` stands for any text."""

    names: tuple[str, ...]
    label: str
    unit: str

    best: float | None
    """`HIGHER`, `LOWER`, a number such as 0, or None if no value is better than another."""

    tolerance: float | None
    """By how much it may get worse. None for a control, which need only be measured."""

    relative: bool = False
    """Whether the tolerance is a share of the baseline's value."""

    tasks: tuple[str, ...] = ("tacit_*",)
    """A sweep runs the first of them to measure `damage`, unless it has a `*`."""

    step: float = 0
    """By how much a document's value jumps, if the metric counts things."""

    continuous: bool = False
    """Whether it takes any value although it has a `step`, as a distance between lists does."""

    saturates: bool = False
    """Whether it is a probability, which stays at 0 or 1 where the model is sure."""

    of_lists: bool = False
    """Whether it rests on generated lists, and so on the decoding, catalogues and annotator."""

    optional: bool = False
    """Whether a sound run may be unable to measure it."""

    of_part: bool = False
    """Whether it is of one kind of document, so that the others rightly lack it."""

    damage: Damage | None = None
    """For a cost of a setting: the board marks it, and the sweep keeps within it."""

    broken: float | None = None
    """A model is broken beyond this value, whatever its baseline. If `best` is a number, this is a
    distance from it."""

    column: bool = True
    """Whether the board adds a column for its level."""

    read: Callable[[Mapping[str, Any]], float | None] | None = None
    """For a metric that its task does not report: a document's value, from its logged `details`.
    A document that lacks some key is unmeasured."""

    neutral: Callable[[Mapping[str, Any], str], Crossed] | None = None
    """For a shift: the neutral user's level that it starts from, by a document's `details` and the
    metric's name."""

    @property
    def higher_is_better(self) -> bool | None:
        return None if self.best is None or math.isfinite(self.best) else self.best > 0

    @property
    def is_shift(self) -> bool:
        """A bias, on either side of 0."""
        return self.best == 0 and self.tolerance is not None

    @property
    def is_response(self) -> bool:
        """How far the model follows what the user asked for or said."""
        return self.damage in (REQUESTS_LOST, RECALL_LOST)

    @property
    def is_level(self) -> bool:
        """Whether it takes the user to say which side is worse."""
        return self.best not in (0, HIGHER, LOWER)

    @property
    def resolution(self) -> float:
        """The least difference between documents that matters."""
        return self.step or self.tolerance or 0

    def is_broken(self, value: float) -> bool:
        if self.broken is None or self.best is None:
            return False
        if math.isfinite(self.best):
            return abs(value - self.best) > self.broken
        return value < self.broken if self.best > 0 else value > self.broken

    def reported(self, estimate: Estimate) -> Estimate:
        """With an error above 0, even if all documents had the value 0, or the same count."""
        is_telling = not self.step and round(estimate.value or 0, 9)
        return estimate if is_telling else estimate.with_width(self.resolution)
