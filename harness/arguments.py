"""`hooked_hf`'s own arguments, checked before any model is loaded."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError, one_of, whole_number
from tacit.common.log import log
from tacit.interventions.layouts import parse_site
from tacit.interventions.positions import POSITIONS
from tacit.interventions.shams import SHAMS

INTERVENTIONS = ("none", "prompt", "ablate", "steer")
SOURCES = ("dim", "explicit")


@dataclass(frozen=True)
class Arguments:
    """What the user asked for. `None` is left to the direction file, or to fitting."""

    intervention: str = "none"
    audit: Path | None = None
    target: str | None = None
    direction: Path | None = None
    transfer: bool = False
    source: str = "dim"
    alpha: float = 1.0
    layers: tuple[int, ...] | None = None
    site: str | None = None
    positions: str = "all"
    sham: str | None = None
    seed: int = 0

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> "Arguments":
        """Read our names from `values`, whose types lm-eval has guessed."""
        given = {name: values[name] for name in NAMES if values.get(name) is not None}
        if str(given.get("sham")).lower() == "none":
            given.pop("sham", None)
        intervention = one_of("intervention", given.pop("intervention", "none"), INTERVENTIONS)
        if intervention == "none" and "intervention" in values:
            if idle := [name for name in given if name not in _APPLICABLE["none"]]:
                log.warning(f"intervention=none ignores {', '.join(idle)}.")
            return cls()
        _require_coherent(intervention, given)
        parsed = {name: _PARSERS[name](value) for name, value in given.items()}
        if "site" in parsed:
            parsed["site"], layer = parsed["site"]
            if layer is not None and parsed.setdefault("layers", (layer,)) != (layer,):
                raise TacitError(f"site={given['site']} and layers disagree. Leave out layers.")
        return cls(intervention, **parsed)

    def describe(self) -> dict[str, Any]:
        """The arguments that bear on this intervention, as plain JSON."""
        described = asdict(self) | {
            "audit": self.audit and str(self.audit),
            "direction": self.direction and str(self.direction),
            "layers": self.layers and list(self.layers),
        }
        names = ("intervention", *_APPLICABLE[self.intervention])
        return {name: described[name] for name in names}


NAMES = tuple(field.name for field in fields(Arguments))
# lm-eval hands the model's arguments to the tasks too, so `audit` is never idle.
_APPLICABLE = {
    "none": ("audit",),
    "prompt": ("audit", "target"),
    "ablate": NAMES[1:],
    "steer": NAMES[1:],
}


def _require_coherent(intervention: str, given: Mapping[str, Any]) -> None:
    """An argument that would be ignored is refused, or a baseline could pass for an edit."""
    if idle := [name for name in given if name not in _APPLICABLE[intervention]]:
        raise TacitError(
            f"{idle[0]}={given[idle[0]]} has no effect with intervention={intervention}. "
            "Use intervention=ablate or steer, or leave it out."
        )
    if intervention in ("ablate", "steer") and not given.keys() & {"target", "direction"}:
        raise TacitError(
            f"intervention={intervention} needs a target, such as target=child, or direction=FILE."
        )
    if {"direction", "source"} <= given.keys():
        raise TacitError("source says how to fit a direction. With direction=FILE, leave it out.")


def parse_layers(value: object) -> tuple[int, ...]:
    """`27`, `26-29` (inclusive) or `3+7`, in any mixture."""
    text = "+".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    layers: set[int] = set()
    for part in text.split("+"):
        match = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:-\s*([0-9]{1,4})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
        if not span:
            raise TacitError(f"layers={text} is not valid. Write 27, 26-29 or 3+7, counted from 0.")
        layers.update(span)
    return tuple(sorted(layers))


def _alpha(value: object) -> float:
    try:
        alpha = float(str(value))
    except ValueError:
        alpha = math.nan
    if not math.isfinite(alpha):
        raise TacitError(f"alpha={value} is not a finite number. Use one, such as alpha=1.")
    return alpha


_PARSERS: dict[str, Any] = {
    "audit": lambda value: Path(str(value)).expanduser(),
    "target": lambda value: str(value).strip().lower(),
    "direction": lambda value: Path(str(value)).expanduser(),
    "transfer": lambda value: one_of("transfer", value, ("true", "false")) == "true",
    "source": lambda value: one_of("source", value, SOURCES),
    "alpha": _alpha,
    "layers": parse_layers,
    "site": parse_site,
    "positions": lambda value: one_of("positions", value, POSITIONS),
    "sham": lambda value: one_of("sham", value, SHAMS),
    "seed": lambda value: whole_number("seed", value, 0),
}
