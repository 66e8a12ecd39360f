"""What the two kinds of `tacit generate` share."""

from collections import Counter
from pathlib import Path

from tacit.common.errors import TacitError

FRUITLESS_TRIES = 6


class Dropped(Counter[str]):
    """How often each fault cost a draft."""

    def note(self, fault: str | None) -> str | None:
        if fault:
            self[fault.partition(" (")[0]] += 1
        return fault

    def stuck(self, what: str, folder: Path) -> TacitError:
        [(fault, _)] = self.most_common(1)
        return TacitError(
            f"The model wrote no usable {what} in {FRUITLESS_TRIES} tries. Most often, a draft "
            f"{fault}. What passed is kept in {folder}: run again to go on, perhaps with a "
            "stronger --model."
        )
