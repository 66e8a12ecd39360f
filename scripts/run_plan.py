"""Runs and stores what the plan still lacks: `python -m scripts.run_plan ['olmo*/none/*' …]`."""

import shlex
import subprocess
import sys
import tempfile
from fnmatch import fnmatch

from scripts.blocks import ROOT
from scripts.plan import Piece, pieces


def run(piece: Piece) -> None:
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([*shlex.split(piece.command), "--output_path", out], cwd=ROOT, check=True)
        saving = ["tacit", "baseline", out, "--out", str(piece.file), "--command", piece.command]
        subprocess.run(saving, check=True)


if __name__ == "__main__":
    if subprocess.check_output(["git", "diff", "HEAD", "--name-only"], cwd=ROOT):
        sys.exit("A stored run names its commit, so commit your changes first.")
    for pattern in sys.argv[1:] or ["*"]:
        for piece in pieces():
            if fnmatch(piece.name, pattern) and not piece.file.exists():
                run(piece)
