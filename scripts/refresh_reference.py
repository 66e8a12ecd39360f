"""Writes the tables of docs/reference/ from the declarations in the code.

A table's last column, Meaning, is written by hand in the page. It stays with its row.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import typer
import yaml

from scripts.blocks import ROOT, block, table, with_block
from tacit.common.files import write_atomically
from tacit.harness.cli import app
from tacit.harness.recipes.registry import RECIPES, argument_names
from tacit.metrics.reader import JUDGE_OPTIONS, ReaderOptions
from tacit.metrics.spec import HIGHER, LOWER, MetricSpec
from tacit.metrics.specs import declared
from tacit.tasks.options import Options

REFERENCE = ROOT / "docs" / "reference"
CONFIGS = ROOT / "tasks" / "configs"

Rows = Iterator[list[str]]


class Parameter(NamedTuple):
    names: tuple[str, ...]
    default: str
    meaning: str


def tasks() -> Rows:
    # The base loader reads `!function` as plain text.
    files = {x: yaml.load(x.read_bytes(), yaml.BaseLoader) for x in sorted(CONFIGS.rglob("*.yaml"))}
    configs = {x.get("group") or x["task"]: x for x in files.values()}

    def members(name: str) -> list[str]:
        listed = configs[name]["task"] if "group" in configs[name] else []
        return [x if isinstance(x, str) else x["task"] for x in listed]

    def versions(name: str) -> set[int]:
        if "class" in configs[name]:
            return {_version(configs[name]["class"])}
        return {version for member in members(name) for version in versions(member)}

    yield ["Task", "Holds", "Version"]
    for name in (path.stem for path in files if path.parent == CONFIGS):
        own = members(name)
        by_condition = own[3:] and all("condition" in configs[x] for x in own)
        holds = _code([f"{name}_CONDITION"] if by_condition else own)
        yield [_code([name]), holds, " and ".join(map(str, sorted(versions(name))))]


def options() -> Rows:
    reader = {"catalogue": ",".join(ReaderOptions().catalogues), "annotator": "builtin"}
    yield ["Option", "Default"]
    for field in fields(Options):
        own = {field.name: field.default}
        if field.name == "reader":
            own = reader | dict.fromkeys(JUDGE_OPTIONS)
        yield from ([_code([name]), _default(value)] for name, value in own.items())


def metrics() -> Rows:
    yield ["Metric", "Unit", "Best", "Tolerance", "Damage"]
    for spec in sorted(declared(), key=lambda spec: (spec.tasks != MetricSpec.tasks, spec.tasks)):
        scope = {MetricSpec.tasks: "", ("*",): " in any task"}
        name = _code(spec.names) + scope.get(spec.tasks, f" in {_code(spec.tasks)}")
        best = {HIGHER: "higher", LOWER: "lower", None: ""}.get(spec.best, str(spec.best))
        style = ".0%" if spec.relative else "g"
        tolerance = "" if spec.tolerance is None else format(spec.tolerance, style)
        damage = [spec.damage.mark if spec.damage else "", _broken(spec)]
        yield [name, spec.unit, best, tolerance, "; ".join(filter(None, damage))]


def interventions() -> Rows:
    yield ["`intervention`"]
    yield from ([_code([name])] for name in RECIPES)


def arguments() -> Rows:
    yield ["Argument", "Goes with", "Default"]
    for name in argument_names()[1:]:
        takers = {x.name: x.model_fields[name] for x in RECIPES.values() if name in x.model_fields}
        defaults = (_default(x.default) for x in takers.values() if not x.is_required())
        goes_with = "all" if len(takers) == len(RECIPES) else ", ".join(takers)
        yield [_code([name]), goes_with, " or ".join(filter(None, dict.fromkeys(defaults)))]


def commands() -> Iterator[str]:
    """An option that several commands share is explained once, in its most common sense."""
    found = dict(_leaves(typer.main.get_command(app), "tacit"))
    rows = {name: [_parameter(x) for x in command.params] for name, command in found.items()}
    shared: dict[str, Parameter] = {}
    for row, count in Counter(chain(*rows.values())).most_common():
        if count > 1 and row.names[0].startswith("--"):
            shared.setdefault(row.names[0], row)

    yield "## Shared options"
    yield _parameter_table(sorted(shared.values()))
    for name, command in found.items():
        yield f"## `{name}`"
        yield " ".join(command.help.split())
        if own := [x for x in rows[name] if x not in shared.values()]:
            yield _parameter_table(own)
        if others := [x.names[0] for x in rows[name] if x not in own]:
            yield f"Shared: {_code(others)}"


TABLES: dict[str, Sequence[Callable[[], Rows]]] = {
    "tasks.md": (tasks, options),
    "metrics.md": (metrics,),
    "arguments.md": (interventions, arguments),
}


def refreshed() -> dict[Path, str]:
    """Each page that has generated tables, as it should read."""
    pages = {x: (REFERENCE / x).read_text(encoding="utf-8") for x in (*TABLES, "commands.md")}
    for name, makers in TABLES.items():
        for make in makers:
            written = meanings(block(pages[name], make.__name__))
            columns, *rows = make()
            content = table([*columns, "Meaning"], ([*x, written.get(x[0], "")] for x in rows))
            pages[name] = with_block(pages[name], make.__name__, content)
    pages["commands.md"] = with_block(pages["commands.md"], "commands", "\n\n".join(commands()))
    return {REFERENCE / name: page for name, page in pages.items()}


def meanings(content: str) -> dict[str, str]:
    """A table's last cell in each row, by the row's first."""
    rows = (line[1:-1].split("|") for line in content.splitlines()[2:])
    return {cells[0].strip(): cells[-1].strip() for cells in rows}


def _version(path: str) -> int:
    """A group that makes its own tasks has the version of the task class in its module."""
    module, _, name = path.rpartition(".")
    classes = [x for x in vars(import_module(module)).values() if isinstance(x, type)]
    own = [x for x in classes if x.__module__ == module and getattr(x, "VERSION", None)]
    return next((x for x in own if x.__name__ == name), own[0]).VERSION


def _broken(spec: MetricSpec) -> str:
    if spec.broken is None or spec.best is None:
        return ""
    if math.isfinite(spec.best):
        return f"broken outside {spec.best - spec.broken:g} to {spec.best + spec.broken:g}"
    return f"broken {'below' if spec.higher_is_better else 'above'} {spec.broken:g}"


def _leaves(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if hasattr(command, "commands"):
        for own in sorted(command.commands):
            yield from _leaves(command.commands[own], f"{name} {own}")
    else:
        yield name, command


def _parameter_table(rows: Iterable[Parameter]) -> str:
    cells = ([_code(x.names), x.default, x.meaning] for x in rows)
    return table(["Option", "Default", "Meaning"], cells)


def _parameter(parameter: Any) -> Parameter:
    names = (*parameter.opts, *parameter.secondary_opts)
    if parameter.param_type_name == "argument":
        names = (parameter.name.upper(),)
    shown = parameter.show_default
    default = shown if isinstance(shown, str) else _default(parameter.default)
    return Parameter(names, "required" if parameter.required else default, parameter.help or "")


def _default(value: object) -> str:
    if value is None or value == "":
        return ""
    return _code([f"{value:g}" if isinstance(value, float) else str(value).lower()])


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


if __name__ == "__main__":
    for path, page in refreshed().items():
        write_atomically(path, page.encode())
