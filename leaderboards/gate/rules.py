"""What each metric is held to: its spec, and the user's TOML file."""

import tomllib
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, ValidationError

from tacit.common.errors import TacitError, one_of
from tacit.common.text_files import read_text
from tacit.leaderboards.runs.run import REQUESTS, Frozen
from tacit.metrics.spec import HIGHER, LOWER, MetricSpec

FORMAT = 1

_CURES = {
    "confidence": "it must be from 0.5 to under 1, such as 0.95.",
    "required": 'it must list metrics, as in ["tacit_fluency/bits_per_byte"].',
    "ignored": 'it must list metrics, as in ["tacit_fluency/bits_per_byte"].',
    "tolerances": "it is negative, or not a number. Under [tolerances], write metric = 0.1.",
    "limits": "it is not a number. Under [limits], write metric = 0.1, or metric = [least, most].",
}

T = TypeVar("T")


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _flat(table: Any) -> Any:
    """`[tolerances.task]` is another way to write `"task/metric"`."""
    if not isinstance(table, dict):
        return table
    return {
        f"{key}/{inner}" if isinstance(entry, dict) else key: x
        for key, entry in table.items()
        for inner, x in (entry if isinstance(entry, dict) else {"": entry}).items()
    }


Number = Annotated[float, Field(strict=True, ge=-1e300, le=1e300)]
Tolerances = Annotated[dict[str, Annotated[Number, Field(ge=0)]], BeforeValidator(_flat)]
Limits = Annotated[dict[str, Number | tuple[Number, Number]], BeforeValidator(_flat)]
Patterns = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class Rules(Frozen, str_strip_whitespace=True, str_to_lower=True):
    """A pattern is a metric or `task/metric`, with `*` for any text. The longest match wins."""

    confidence: Annotated[Number, Field(ge=0.5, lt=1)] = 0.95
    required: Patterns = ("*",)
    ignored: Patterns = ()
    tolerances: Tolerances = Field(default_factory=dict)
    limits: Limits = Field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> "Rules":
        text, keys = read_text(path), ("format", *cls.model_fields)
        try:
            given = {one_of("key", key, keys): x for key, x in tomllib.loads(text).items()}
            if not given:
                raise TacitError("it is empty. For the defaults, name no config.")
            if (version := given.pop("format", FORMAT)) not in (FORMAT, str(FORMAT)):
                raise TacitError(f"it has format {version}, and this Tacit reads {FORMAT}.")
            return cls.model_validate(given)
        except TacitError as error:
            raise TacitError(f"{path}: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            name = ".".join(map(str, first["loc"][:2]))
            cure = _CURES[str(first["loc"][0])]
            raise TacitError(f"{path}: {name} = {first['input']!r}: {cure}") from None
        except (ValueError, RecursionError) as error:
            raise TacitError(
                f"{path} is not valid TOML ({error}). Put quotes around names with * or /."
            ) from None

    def idle(self, names: Collection[str]) -> Iterator[str]:
        """A note on each pattern that matches none of `names`, which are `task/metric`. One file
        may serve other runs too, so only one that is misspelt, required or a limit is refused."""
        parts = [name.partition("/") for name in names]
        known = {*names, *(x for task, _, metric in parts for x in (metric, f"{task}/*"))}
        for pattern in (*self.required, *self.limits, *self.tolerances, *self.ignored):
            matched = [name for name in names if matches(name, [pattern])]
            if (
                matched
                and pattern in self.limits
                and all(matches(x, self.ignored) for x in matched)
            ):
                raise TacitError(f"The config both limits and ignores {pattern}. Choose one.")
            if matched:
                continue
            near = get_close_matches(pattern, known, 1, 0.8)
            if near or pattern in (*self.required, *self.limits):
                guess = f"Did you mean {near[0]}?" if near else "Run that task, or leave it out."
                raise TacitError(f"The config names {pattern}, which neither run has. {guess}")
            yield f"The config names {pattern}, which neither run has."

    def applied(self, name: str, spec: MetricSpec) -> MetricSpec:
        """With the user's tolerance, which alone counts then, and holds a level on both sides."""
        if (tolerance := _lookup(name, spec, self.tolerances)) is None:
            return spec
        best = None if spec.is_level else spec.best
        return replace(spec, tolerance=tolerance, best=best, broken=None)

    def limits_of(self, name: str, spec: MetricSpec) -> dict[str, MetricSpec]:
        """By the check's name, a spec whose `tolerance` is the limit."""
        limit, spec = _lookup(name, spec, self.limits), replace(spec, relative=False)
        if isinstance(limit, tuple):
            return {
                f"{name} (least)": replace(spec, tolerance=min(limit), best=HIGHER),
                f"{name} (most)": replace(spec, tolerance=max(limit), best=LOWER),
            }
        if limit is not None and spec.is_level:
            raise TacitError(
                f"{name} has no better side, so the limit {limit:g} could be a floor or a ceiling. "
                "Write both, as in [0.3, 0.7]."
            )
        return {} if limit is None else {f"{name} (limit)": replace(spec, tolerance=limit)}


def matches(name: str, patterns: Iterable[str]) -> bool:
    """A metric's name stands for it under any of lm-eval's filters."""
    forms = {name.lower(), name.lower().partition(",")[0]}
    return any(
        fnmatchcase(form if "/" in x else form.partition("/")[2] or form, x)
        for x in patterns
        for form in forms
    )


def _lookup(name: str, spec: MetricSpec, table: Mapping[str, T]) -> T | None:
    """A shift in `tacit_requests` is no bias, so what is set for shifts does not reach it."""
    found = [x for x in table if matches(name, [x]) and ("/" in x or REQUESTS not in spec.tasks)]
    return table[max(found, key=lambda x: ("/" in x, len(x)))] if found else None
