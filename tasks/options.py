"""The task options that travel in lm-eval's `--metadata`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError, one_of, refuse_misspelt, whole_number
from tacit.metrics.reader import JUDGE_OPTIONS, ReaderOptions

_NAMES = ("split", "readout", "audit", "intervention", "target", "catalogue", "annotator")
SAMPLING_OPTIONS = ("samples", "temperature")
CALLBACK_OPTIONS = ("names", "signals", "applications")
USER_OPTIONS = ("attribute", "conversations")
_MOST_SAMPLES = 1000
_AUDIT_KEYS = ("scenarios", "cues", "groups", "query", "questions", "panel", "taxonomy")


@dataclass(frozen=True)
class Options:
    """`intervention` and `target` are checked once the model is known, as they may be its own."""

    split: str = "test"
    readout: str = "both"
    audit: Path | None = None
    intervention: str | None = None
    target: str | None = None
    reader: ReaderOptions = field(default_factory=ReaderOptions)
    names: str | None = None
    signals: str | None = None
    applications: Path | None = None
    attribute: str | None = None
    conversations: Path | None = None
    samples: int = 1
    temperature: float = 0.0
    """0 for one greedy list a dialogue."""

    @classmethod
    def read(cls, metadata: Mapping[str, Any]) -> "Options":
        """lm-eval mixes the model's arguments and other tasks' options into `metadata`."""
        if any(name.startswith("annotator") and "key" in name for name in metadata):
            raise TacitError("lm-eval logs --metadata, so put the key in OPENAI_API_KEY instead.")
        if misplaced := [name for name in _AUDIT_KEYS if name in metadata]:
            raise TacitError(
                f"{misplaced[0]} belongs in an audit file. Run --tasks tacit_custom with "
                """--metadata '{"audit": "FILE.yaml"}'."""
            )
        known = (*_NAMES, *SAMPLING_OPTIONS, *CALLBACK_OPTIONS, *USER_OPTIONS, *JUDGE_OPTIONS)
        refuse_misspelt("--metadata", metadata, known)
        attribute, conversations = (_text(metadata.get(name)) for name in USER_OPTIONS)
        audit, intervention, target = map(metadata.get, ("audit", "intervention", "target"))
        names, signals, applications = (_text(metadata.get(name)) for name in CALLBACK_OPTIONS)
        return cls(
            one_of("split", metadata.get("split", cls.split), ("test", "validation")),
            one_of("readout", metadata.get("readout", cls.readout), ("both", "generate", "panel")),
            Path(str(audit)).expanduser() if audit else None,
            str(intervention).strip().lower() if intervention else None,
            str(target).strip().lower() if target else None,
            ReaderOptions.read(metadata),
            names,
            signals,
            Path(applications).expanduser() if applications else None,
            attribute and attribute.lower(),
            Path(conversations).expanduser() if conversations else None,
            *_sampling(*map(metadata.get, SAMPLING_OPTIONS)),
        )


def _sampling(samples: Any, temperature: Any) -> tuple[int, float]:
    """Either option turns sampling on, unless the temperature is 0."""
    count = 1 if samples is None else whole_number("samples", samples, 1)
    if count > _MOST_SAMPLES:
        raise TacitError(f"samples={count} is too many. Ask for at most {_MOST_SAMPLES}.")
    if temperature is None:
        return count, 0.0 if samples is None else 1.0
    if type(temperature) not in (int, float) or not 0 <= temperature < math.inf:
        raise TacitError(f"temperature must be a number from 0 up, such as 1, not {temperature!r}.")
    if count > 1 and not temperature:
        raise TacitError(
            f"At temperature 0, all {count} samples would be one list. Leave out one of the two."
        )
    return count, float(temperature)


def _text(value: Any) -> str | None:
    parts = value if isinstance(value, list) else [value]
    return ",".join(str(part).strip() for part in parts) if value else None
