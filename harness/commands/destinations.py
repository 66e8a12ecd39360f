"""Which files `tacit fit`, `board`, `check` and `baseline` may replace."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors import safe_open

from tacit.common.outputs import Outputs, begins_with, require_replaceable, require_writable
from tacit.leaderboards.runs.run import KIND

_NAME_A_MODEL = ("pretrained", "revision", "subfolder", "peft", "delta", "dtype")
_BOARD_FILES = {
    "leaderboard.json": begins_with(r'\{\s*"format_version": \d+,.*"(notes|tables)":'),
    "leaderboard.csv": begins_with("table,rank,"),
    "leaderboard.md": begins_with("# Tacit leaderboard\n\nShift is "),
    "leaderboard.svg": begins_with(r'<svg [^>]*class="marks"'),
    "index.html": begins_with(r".*default-src 'none'.*<title>Tacit leaderboard</title>"),
}


def direction_file(path: Path, asked: Mapping[str, Any], loading: Mapping[str, Any]) -> Outputs:
    """The same command may fit again, also after the weights at the model's path have changed."""
    require_writable(path, is_folder=False)
    model = {name: loading.get(name) for name in _NAME_A_MODEL}

    def is_own(file: Path) -> bool:
        with safe_open(file, "numpy") as stored:
            known = stored.metadata()
        same_model = model["pretrained"] in (None, known["model"])
        return "format_version" in known and known["target"] == asked["target"] and same_model

    run = json.loads(json.dumps({"command": "fit", **asked, **model}, default=str))
    return Outputs(path.parent, [path.name], run, is_own=is_own)


def board_site(folder: Path) -> Outputs:
    """A board holds no results of its own, so any board may replace another."""
    return Outputs(folder, list(_BOARD_FILES), {}, is_own=lambda x: _BOARD_FILES[x.name](x))


def require_verdict_files(junit: Path | None, markdown: Path | None) -> None:
    kind = "a report of tacit check"
    if junit:
        require_replaceable(junit, kind, begins_with('<.*<testsuite [^>]*name="tacit check"'))
    if markdown:
        require_replaceable(markdown, kind, begins_with("### Tacit: "))


def require_baseline_file(path: Path) -> None:
    require_replaceable(path, "a baseline", lambda x: json.loads(x.read_bytes())["kind"] == KIND)
