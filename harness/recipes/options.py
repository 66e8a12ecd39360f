"""The types of recipes' options. lm-eval has guessed each value's type from its text."""

import math
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Self, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo

from tacit.common.errors import TacitError, one_of, whole_number

MAX_INDICES = 4096


class Options(BaseModel):
    """Faulty values raise a `TacitError` that names the option."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        try:
            return cls.model_validate({name: x for name, x in values.items() if x is not None})
        except ValidationError as error:
            first = error.errors()[0]
            if isinstance(cause := first.get("ctx", {}).get("error"), TacitError):
                raise cause from None
            name = ".".join(map(str, first["loc"][:1]))
            if first["type"] == "missing":
                raise TacitError(f"This intervention needs {name}. Add it.") from None
            given = f"{name}={first['input']}" if name else "This setting"
            raise TacitError(f"{given} is not valid. {first['msg']}.") from None

    def replace(self, **changes: object) -> Self:
        return self.parse(self.model_dump(exclude_unset=True) | changes)


def parse_indices(name: str, value: object) -> tuple[int, ...]:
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


def parse_layers(value: object) -> tuple[int, ...]:
    return parse_indices("layers", value)


def parse_number(name: str, value: object) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise TacitError(f"{name}={value} is not a finite number. Use one, such as {name}=1.")
    return number


def parse_flag(name: str, value: object) -> bool:
    return one_of(name, value, ("true", "false")) == "true"


def parsed_by(parse: Callable[[str, object], object]) -> BeforeValidator:
    """`parse` gets the option's name and its value."""

    def validate(value: object, info: ValidationInfo) -> object:
        return parse(str(info.field_name), value)

    return BeforeValidator(validate)


def among(choices: Collection[str]) -> BeforeValidator:
    return parsed_by(partial(one_of, choices=choices))


File = Annotated[Path, BeforeValidator(lambda value: Path(str(value)).expanduser())]
FolderOrName = Annotated[str, BeforeValidator(str)]
"""A folder, or else a name on the Hub."""
Flag = Annotated[bool, parsed_by(parse_flag)]
Number = Annotated[float, parsed_by(parse_number)]
Count = Annotated[int, parsed_by(partial(whole_number, least=1))]
Seed = Annotated[int, parsed_by(partial(whole_number, least=0))]
Indices = Annotated[tuple[int, ...], parsed_by(parse_indices)]
Target = Annotated[str, BeforeValidator(lambda value: str(value).strip().lower())]


def file_options(options: type[Options]) -> dict[str, bool]:
    """The options that hold a path, each with whether it may be a name on the Hub instead."""
    types = {
        x: (info.annotation, *get_args(info.annotation)) for x, info in options.model_fields.items()
    }
    paths = {x: False for x, kinds in types.items() if File in kinds or Path in kinds}
    return paths | {x: True for x, kinds in types.items() if FolderOrName in kinds}


def require_target(target: str | None, known: Collection[str], audit: Path | None) -> None:
    try:
        one_of("target", target, known)
    except TacitError as error:
        hint = "" if audit else " For a group of your own, add audit=FILE."
        raise TacitError(f"{error}{hint}") from None
