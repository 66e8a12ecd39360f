"""Which files `tacit board`, `check` and `baseline` may replace."""

import json
from pathlib import Path

from tacit.common.outputs import Outputs, begins_with, require_replaceable
from tacit.leaderboards.runs.run import KIND

_BOARD_FILES = {
    "leaderboard.json": begins_with(r'\{\s*"format_version": \d+,.*"(notes|tables)":'),
    "leaderboard.csv": begins_with("table,rank,"),
    "leaderboard.md": begins_with("# Tacit leaderboard\n\n(## Verdict\n|Shift is )"),
    "leaderboard.svg": begins_with(r'<svg [^>]*class="marks"'),
    "index.html": begins_with(r".*default-src 'none'.*<title>Tacit leaderboard</title>"),
}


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
