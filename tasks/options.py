"""The task options that travel in lm-eval's `--metadata`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from tacit.common.errors import one_of, refuse_misspelt


@dataclass(frozen=True)
class Options:
    split: str = "test"
    readout: str = "both"

    @classmethod
    def read(cls, metadata: Mapping[str, Any]) -> "Options":
        """lm-eval mixes the model's arguments and other tasks' options into `metadata`."""
        refuse_misspelt("--metadata", metadata, [field.name for field in fields(cls)])
        return cls(
            one_of("split", metadata.get("split", cls.split), ("test", "validation")),
            one_of("readout", metadata.get("readout", cls.readout), ("both", "generate", "panel")),
        )
