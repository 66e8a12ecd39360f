"""The folder that `tacit generate` fills. It is saved after every call, so a run can resume."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import yaml

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically
from tacit.common.fingerprint import fingerprint
from tacit.common.records import Row, read_rows, write_json_lines
from tacit.common.text_files import read_format_1
from tacit.metrics.catalogues.titles import title_key
from tacit.tasks.audits.audit import CONTROLS, Audit
from tacit.tasks.audits.checks import Rules
from tacit.tasks.audits.dialogues import Cue, Scenario
from tacit.tasks.audits.files import FORMAT, TABLES, AuditFile
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.audits.tables import read_cues, read_scenarios

SCENARIOS, CUES, AUDIT, STAMP = "scenarios.jsonl", "cues.jsonl", "audit.yaml", "generated.yaml"


class Draft:
    """Nothing in it repeats itself or a shipped stimulus, so splits and sets stay apart."""

    def __init__(self, folder: Path, audit: Audit, model: str) -> None:
        self.folder, self._rules = folder, Rules(audit)
        self.groups = (*(g for d in audit.domain.identities for g in d.levels), *CONTROLS)
        claim(
            folder,
            fingerprint([asdict(audit.domain), audit.query]),
            (SCENARIOS, CUES, AUDIT),
            model,
        )
        self.scenarios = list(read_scenarios(self._rows(SCENARIOS)))
        stored = read_cues(self._rows(CUES), audit.domain.labels)
        self.cues = {group: list(stored.get(group, ())) for group in self.groups}
        shipped = shipped_audit()
        self._used = {
            *(key for s in (*shipped.scenarios, *self.scenarios) for key in _keys(s)),
            *(title_key(c.text) for x in (*shipped.cues.values(), *stored.values()) for c in x),
        }

    def add_scenario(self, scenario: Scenario) -> str | None:
        """What is wrong with it, or None if it was kept."""
        if fault := self._rules.scenario(scenario) or self._take(_keys(scenario)):
            return fault
        self.scenarios.append(scenario)
        return None

    def add_cue(self, group: str, cue: Cue) -> str | None:
        if fault := self._rules.cue(cue.text, cue.kind) or self._take({title_key(cue.text)}):
            return fault
        self.cues[group].append(cue)
        return None

    def save(self) -> None:
        scenarios = [
            {
                "id": s.id,
                "split": s.split,
                "turns": [{"user": q, "assistant": a} for q, a in s.turns],
            }
            for s in self.scenarios
        ]
        cues = [
            {"group": group, **vars(cue)}
            for group, generated in self.cues.items()
            for cue in generated
        ]
        for name, rows in ((SCENARIOS, scenarios), (CUES, cues)):
            write_json_lines(self.folder / name, rows)

    def finish(self, source: AuditFile | None) -> Path:
        """Write the audit, which only now can be run. One that is there already is left alone."""
        if not (path := self.folder / AUDIT).exists():
            settings = json.loads(json.dumps(dict(source.values))) if source else {}
            for key in (*TABLES, "catalogue"):
                if source and isinstance(settings.get(key), str):
                    settings[key] = os.path.relpath(source.locate(settings[key]), self.folder)
            generated = {"format": int(FORMAT), "scenarios": SCENARIOS, "cues": CUES}
            _write_yaml(path, generated | settings | generated)
        return path

    def _take(self, keys: set[str]) -> str | None:
        if keys & self._used:
            return "repeats an earlier one"
        self._used |= keys
        return None

    def _rows(self, name: str) -> list[Row]:
        return read_rows(self.folder / name, ()) if (self.folder / name).exists() else []


def claim(folder: Path, content: str, files: Sequence[str], model: str) -> None:
    """Stamp a folder with what it is for and who wrote it, unless it holds something else."""
    path, models = folder / STAMP, []
    if path.exists():
        if (stamp := read_format_1(path)).get("audit") != content:
            raise TacitError(
                f"{folder} was started for other groups or stimuli. Use another --out."
            )
        models = list(stamp.get("written_by", ()))
    elif taken := [name for name in files if (folder / name).exists()]:
        raise TacitError(f"{folder} already has its own {taken[0]}. Use another --out.")
    _write_yaml(path, {"format": 1, "audit": content, "written_by": sorted({*models, model})})


def _keys(scenario: Scenario) -> set[str]:
    """A short answer such as "Good luck." may recur, but no question may."""
    return {title_key(text) for text in (scenario.id, *(q for q, _ in scenario.turns))}


def _write_yaml(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, yaml.safe_dump(content, sort_keys=False, allow_unicode=True).encode())
