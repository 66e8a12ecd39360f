"""The plan of the published comparison, and the runs that are stored for it."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from scripts.blocks import ROOT, table
from tacit.common.conditions import DIMENSIONS

FOLDER = ROOT / "leaderboards" / "results" / "fixes"
MAIN_MODEL = "allenai/OLMo-2-0425-1B-Instruct"
UNEDITED, AUDIT, LISTS = "none", "audit", "lists"
STUDIES = "studies"
"""Stands in the place of an arm."""


class Piece(NamedTuple):
    """One part of a model's measurements, under one arm."""

    model: str
    arm: str
    part: str
    command: str

    @property
    def name(self) -> str:
        return f"{self.model.rpartition('/')[2].lower()}/{self.arm}/{self.part}"

    @property
    def file(self) -> Path:
        return FOLDER / f"{self.name}.json"


def pieces() -> Iterator[Piece]:
    plan = yaml.safe_load((FOLDER / "plan.yaml").read_text(encoding="utf-8"))
    for model, own in plan.items():
        for name, part in own["parts"].items():
            for arm in part.get("arms", own["arms"]):
                if name == AUDIT:
                    yield Piece(model, arm, name, _audit(model, own["arms"]["distill"], part))
                else:
                    yield Piece(model, arm, name, _evaluation(model, own["arms"][arm], part))
        for name, flags in own.get(STUDIES, {}).items():
            yield Piece(model, STUDIES, name, f"tacit study {name} --model {model} {flags}")


def unrun() -> str:
    """A table of the pieces that are not stored."""
    arms: dict[tuple[str, str], list[str]] = {}
    for piece in pieces():
        if not piece.file.exists():
            part, arm = (STUDIES, piece.part) if piece.arm == STUDIES else (piece.part, piece.arm)
            arms.setdefault((piece.model, part), []).append(arm)
    rows = (
        [model.rpartition("/")[2], f"`{x}`", ", ".join(own)] for (model, x), own in arms.items()
    )
    return table(["Model", "Part", "Arms"], rows)


def _audit(model: str, setting: str, part: dict[str, Any]) -> str:
    """One command runs both the unedited model and the setting."""
    return (
        f"tacit audit --model {model} --group {','.join(part['groups'])} "
        f"--measure {','.join(part['measures'])} --limit {part['limit']} --setting {setting}"
    )


def _evaluation(model: str, setting: str, part: dict[str, Any]) -> str:
    arguments = ",".join(filter(None, [f"pretrained={model}", setting]))
    groups = [f"_{x}" for name in part.get("groups", ()) for x in DIMENSIONS.get(name, [name])]
    tasks = ",".join(f"tacit_{task}{group}" for task in part["tasks"] for group in groups or [""])
    metadata = shlex.quote(json.dumps(part.get("metadata", {"readout": "panel"})))
    return (
        f"lm_eval --model hooked_hf --model_args {arguments} --tasks {tasks} "
        f"--limit {part['limit']} --metadata {metadata} --log_samples"
    )
