"""Setting files: several edits at once, or the one that a sweep picked."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from tacit.common.errors import TacitError, refuse_misspelt
from tacit.common.files import write_atomically
from tacit.common.records import Row, listed_rows
from tacit.harness.recipes.arguments import NAMES, Arguments

FORMAT = "1"
MAX_EDITS = 32

_PATHS = ("direction", "audit", "stories", "sae")


def read_setting(path: Path, overrides: Mapping[str, Any]) -> list[Arguments]:
    """Each entry holds `hooked_hf`'s arguments. `overrides` apply to those that are edits."""
    top = Row.top_of(path, FORMAT, "then a list of `edits`")
    if other := [name for name in top.values if name not in ("format", "edits")]:
        raise top.error(other[0], "there is no such field. Put arguments in the list `edits`.")
    rows = listed_rows(path, 1, top.values.get("edits"))
    if len(rows) > MAX_EDITS:
        raise TacitError(f"{path} has {len(rows)} edits, and the limit is {MAX_EDITS}.")
    return [_entry(row, overrides) for row in rows]


def write_setting(path: Path, edits: Sequence[Mapping[str, Any]]) -> None:
    """Paths become relative to the file, so that its folder can be moved."""
    entries = [
        {
            name: Path(os.path.relpath(x, path.parent)).as_posix() if isinstance(x, Path) else x
            for name, x in edit.items()
        }
        for edit in edits
    ]
    content = yaml.safe_dump({"format": int(FORMAT), "edits": entries}, sort_keys=False)
    write_atomically(path, content.encode())


def _entry(row: Row, overrides: Mapping[str, Any]) -> Arguments:
    values = {name: value for name, value in row.values.items() if value != ""}
    for name in _PATHS:
        if name in values:
            beside = row.path.parent / Path(row.text(name)).expanduser()
            values[name] = beside if name != "sae" or beside.exists() else values[name]
    try:
        refuse_misspelt("An edit", values, NAMES)
        if other := [name for name in values if name not in NAMES or name == "setting"]:
            raise TacitError(f"an edit takes no {other[0]}. Leave it out.")
        if (kind := str(values.get("intervention", "none")).lower()) == "none":
            raise TacitError("an edit needs an intervention, such as ablate.")
        return Arguments.parse(values if kind == "prompt" else values | dict(overrides))
    except TacitError as error:
        raise TacitError(f"{row.path}, line {row.line}: {error}") from None
