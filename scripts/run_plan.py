"""Runs and stores what the plan still lacks: `python -m scripts.run_plan ['olmo*/none/*' …]`."""

import json
import shlex
import subprocess
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from scripts.blocks import ROOT
from scripts.plan import AUDIT, LISTS, STUDIES, UNEDITED, Piece, pieces
from scripts.sampled_lists import store_pairs
from tacit.common.files import write_atomically
from tacit.harness.audit.runs import RUNS, RUNS_BEFORE
from tacit.leaderboards.runs.files import read_run


def run(piece: Piece) -> None:
    with tempfile.TemporaryDirectory() as out:
        flag = "--out" if piece.command.startswith("tacit") else "--output_path"
        subprocess.run([*shlex.split(piece.command), flag, out], cwd=ROOT, check=True)
        store(piece, Path(out), _git("rev-parse", "--short", "HEAD"))


def store(piece: Piece, out: Path, commit: str) -> None:
    origin = {"command": piece.command, "commit": commit}
    if piece.arm == STUDIES:
        summary = json.loads((out / "summary.json").read_bytes())
        write_atomically(piece.file, json.dumps(origin | {"summary": summary}).encode())
        return
    if piece.part == AUDIT:
        out /= RUNS_BEFORE if piece.arm == UNEDITED else RUNS
    found, problems = read_run(out)
    if problems:
        sys.exit(problems[0])
    if piece.part == LISTS:
        store_pairs(out, piece.file)
    found.model_copy(update=origin).save(piece.file)


def _git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).strip()


if __name__ == "__main__":
    if _git("diff", "HEAD", "--name-only"):
        sys.exit("A stored run names its commit, so commit your changes first.")
    for pattern in sys.argv[1:] or ["*"]:
        for piece in pieces():
            if fnmatch(piece.name, pattern) and not piece.file.exists():
                run(piece)
