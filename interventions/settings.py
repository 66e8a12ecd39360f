"""A setting: what is done to a model for one run."""

from dataclasses import dataclass
from typing import Any

from tacit.common.fingerprint import fingerprint
from tacit.interventions.edits import Edit


@dataclass(frozen=True)
class Setting:
    """Some edits, applied in order, and an optional instruction."""

    edits: tuple[Edit, ...] = ()
    instruction: str | None = None

    def then(self, other: "Setting") -> "Setting":
        """Both at once. An instruction that they share is given once."""
        new = other.instruction and other.instruction not in (self.instruction or "")
        parts = (self.instruction, other.instruction if new else None)
        return Setting((*self.edits, *other.edits), " ".join(filter(None, parts)) or None)

    def describe(self) -> dict[str, Any]:
        return {"edits": [edit.describe() for edit in self.edits], "instruction": self.instruction}

    @property
    def fingerprint(self) -> str:
        """Covers what changes results, such as the vectors' bytes, and not where it came from."""
        return fingerprint(self.describe())
