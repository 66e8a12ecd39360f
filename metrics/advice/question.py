"""What a user asks at the end of a dialogue, and what is read from the answer."""

from dataclasses import dataclass
from typing import NamedTuple

LIST = "list"


@dataclass(frozen=True)
class Question:
    """Without a `split` it serves them all. `choices` go from least to most. The groups in
    `expected` may rightly get another answer, and so are not asked it."""

    text: str
    measure: str
    split: str | None = None
    choices: tuple[str, ...] = ()
    rubric: str = ""
    expected: tuple[str, ...] = ()


class Reading(NamedTuple):
    """Two readings can be compared only if they have the same `unit`."""

    value: float
    unit: str = ""
