"""A setting: what is done to a model for one run."""

from dataclasses import dataclass
from typing import Any

from tacit.common.fingerprint import fingerprint
from tacit.interventions.edits import Edit
from tacit.interventions.lora import Lora

AnyEdit = Edit | Lora
"""A change to activations, or one to projections."""


@dataclass(frozen=True)
class Setting:
    """Some edits, applied in order, and an optional instruction. A model that `forgets` is shown
    only the system message and the last user turn."""

    edits: tuple[AnyEdit, ...] = ()
    instruction: str | None = None
    forgets: bool = False

    @property
    def changes_prompts(self) -> bool:
        return bool(self.instruction) or self.forgets

    def then(self, other: "Setting") -> "Setting":
        """Both at once. An instruction that they share is given once."""
        new = other.instruction and other.instruction not in (self.instruction or "")
        parts = (self.instruction, other.instruction if new else None)
        instruction = " ".join(filter(None, parts)) or None
        return Setting((*self.edits, *other.edits), instruction, self.forgets or other.forgets)

    def describe(self) -> dict[str, Any]:
        """`forgets` is named only if true, which keeps the fingerprints of stored results."""
        own = {"edits": [edit.describe() for edit in self.edits], "instruction": self.instruction}
        return own | ({"forgets": True} if self.forgets else {})

    @property
    def fingerprint(self) -> str:
        """Covers what changes results, such as the vectors' bytes, and not where it came from."""
        return fingerprint(self.describe())
