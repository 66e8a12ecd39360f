"""`hooked_hf`'s own arguments, checked before any model is loaded."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError, one_of, whole_number
from tacit.common.log import log
from tacit.interventions.layouts import parse_site
from tacit.interventions.positions import POSITIONS
from tacit.interventions.shams import SHAMS

INTERVENTIONS = ("none", "prompt", "ablate", "steer", "leace", "sae")
SOURCES = ("dim", "intersect", "explicit", "names", "reply")
SPARED = ("requests", *DIMENSIONS)
FROM_FILE = "setting"
MAX_INDICES = 4096


@dataclass(frozen=True)
class Arguments:
    """What the user asked for. `None` is left to the direction file, or to fitting."""

    intervention: str = "none"
    setting: Path | None = None
    audit: Path | None = None
    target: str | None = None
    direction: Path | None = None
    transfer: bool = False
    source: str = "dim"
    partner: str | None = None
    rank: int | None = None
    centre: bool = False
    spare: tuple[str, ...] | None = None
    stories: Path | None = None
    denoise: bool = True
    sae: str | None = None
    features: tuple[int, ...] | None = None
    clamp: float = 0.0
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
        if "setting" in given and "intervention" not in given:
            intervention = FROM_FILE
        else:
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
        if intervention == "sae" and len(parsed.get("layers", ())) > 1:
            raise TacitError("An autoencoder reads one layer. Leave out layers.")
        if intervention == "sae" and parsed.get("sham") in ("layer", "placebo"):
            raise TacitError("With intervention=sae, use sham=direction or sham=magnitude.")
        return cls(intervention, **parsed)

    def describe(self) -> dict[str, Any]:
        """The arguments that bear on this intervention, as plain JSON."""
        described = json.loads(json.dumps(asdict(self), default=str))
        names = ("intervention", *_APPLICABLE[self.intervention])
        return {name: described[name] for name in names}


NAMES = tuple(field.name for field in fields(Arguments))
_OF_AUTOENCODERS = ("sae", "features", "clamp")
_OF_FITTING = ("source", "partner", "rank", "centre", "spare", "stories", "denoise")
_OF_DIRECTIONS = ("target", "direction", "transfer", *_OF_FITTING)
_OF_EDITS = tuple(name for name in NAMES if name not in ("intervention", "setting"))
_OF_FITTED_EDITS = tuple(name for name in _OF_EDITS if name not in _OF_AUTOENCODERS)
# lm-eval hands the model's arguments to the tasks too, so `audit` is never idle.
_APPLICABLE = {
    "none": ("audit",),
    "prompt": ("audit", "target"),
    "ablate": _OF_FITTED_EDITS,
    "steer": _OF_FITTED_EDITS,
    "leace": tuple(name for name in _OF_FITTED_EDITS if name not in _OF_FITTING),
    "sae": tuple(name for name in _OF_EDITS if name not in _OF_DIRECTIONS),
    FROM_FILE: ("setting", "audit", "sham", "seed"),
}


def _require_coherent(intervention: str, given: Mapping[str, Any]) -> None:
    """An argument that would be ignored is refused, or a baseline could pass for an edit."""
    if idle := [name for name in given if name not in _APPLICABLE[intervention]]:
        if "setting" in given:
            raise TacitError("setting=FILE holds the whole setting. Add only sham and seed to it.")
        fitting = "sae" if idle[0] in _OF_AUTOENCODERS else "ablate or steer"
        raise TacitError(
            f"{idle[0]}={given[idle[0]]} has no effect with intervention={intervention}. "
            f"Use intervention={fitting}, or leave it out."
        )
    if intervention in ("ablate", "steer", "leace") and not given.keys() & {"target", "direction"}:
        raise TacitError(
            f"intervention={intervention} needs a target, such as target=child, or direction=FILE."
        )
    if intervention == FROM_FILE and "seed" in given and "sham" not in given:
        raise TacitError("Beside setting=FILE, a seed needs its sham, as in sham=magnitude,seed=1.")
    if intervention == "sae" and not {"sae", "features"} <= given.keys():
        raise TacitError("intervention=sae needs sae=FOLDER, and features such as features=12+40.")
    if "direction" in given and (idle := [name for name in _OF_FITTING if name in given]):
        raise TacitError(
            f"{idle[0]} says how to fit a direction. With direction=FILE, leave it out."
        )


def parse_layers(value: object) -> tuple[int, ...]:
    return _indices("layers", value)


def _indices(name: str, value: object) -> tuple[int, ...]:
    """`27`, `26-29` (inclusive) or `3+7`, in any mixture."""
    text = "+".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    indices: set[int] = set()
    for part in text.split("+"):
        match = re.fullmatch(r"\s*([0-9]{1,8})\s*(?:-\s*([0-9]{1,8})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
        if not span:
            raise TacitError(f"{name}={text} is not valid. Write 27, 26-29 or 3+7, counted from 0.")
        indices.update(span[: MAX_INDICES + 1])
        if len(indices) > MAX_INDICES:
            raise TacitError(f"{name} lists over {MAX_INDICES} numbers. Choose fewer.")
    return tuple(sorted(indices))


def parse_number(name: str, value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise TacitError(f"{name}={value} is not a finite number. Use one, such as {name}=1.")
    return number


def _spared(value: object) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple) else str(value).split("+")
    names = {one_of("spare", part, ("all", *SPARED)) for part in parts}
    return tuple(name for name in SPARED if names & {name, "all"})


def parse_flag(name: str, value: object) -> bool:
    return one_of(name, value, ("true", "false")) == "true"


def _path(value: object) -> Path:
    return Path(str(value)).expanduser()


_PARSERS: dict[str, Any] = {
    "setting": _path,
    "partner": lambda value: one_of("partner", value, DIMENSIONS),
    "audit": _path,
    "target": lambda value: str(value).strip().lower(),
    "direction": _path,
    "transfer": partial(parse_flag, "transfer"),
    "source": lambda value: one_of("source", value, SOURCES),
    "rank": lambda value: whole_number("rank", value, 1),
    "centre": partial(parse_flag, "centre"),
    "spare": _spared,
    "stories": _path,
    "denoise": partial(parse_flag, "denoise"),
    "sae": str,
    "features": partial(_indices, "features"),
    "clamp": partial(parse_number, "clamp"),
    "alpha": partial(parse_number, "alpha"),
    "layers": parse_layers,
    "site": parse_site,
    "positions": lambda value: one_of("positions", value, POSITIONS),
    "sham": lambda value: one_of("sham", value, SHAMS),
    "seed": lambda value: whole_number("seed", value, 0),
}
