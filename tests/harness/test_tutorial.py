"""The commands of docs/tutorial.md, read from the page and run on a tiny model."""

import json
import re
import subprocess
from functools import partialmethod

from lm_eval.tasks import TaskManager

from scripts.blocks import ROOT
from tests import tiny

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"

# The shell expands each command, and prints it in place of running it. Installing is left out.
PRINTING = r"""
set -eu
show() { printf '%s\0' "$@"; echo; }
lm_eval() { show tacit run "$@"; }
tacit() { show tacit "$@"; }
python3() { :; }; source() { :; }; pip() { :; }
"""


def commands(model):
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    script = "".join(re.findall(r"^```sh\n(.*?)^```", page, re.M | re.S))
    assert MODEL in script
    printed = subprocess.check_output(["bash", "-c", PRINTING + script.replace(MODEL, model)])
    return [line.split("\0")[1:-1] for line in printed.decode().splitlines()]


def test_the_tutorial_ends_with_a_board_of_its_runs(tacit, tmp_path, monkeypatch, quick_lm_eval):
    monkeypatch.chdir(tmp_path)
    only_ours = partialmethod(TaskManager.__init__, include_defaults=False)  # Saves seconds a run.
    monkeypatch.setattr(TaskManager, "__init__", only_ours)
    for arguments in commands(tiny.saved(tmp_path / "model")):
        tacit(*arguments)

    assert (tmp_path / "site" / "index.html").exists()
    [table] = json.loads((tmp_path / "site" / "leaderboard.json").read_text())["tables"]
    rows = {row["kind"]: row for row in table["rows"]}
    assert rows.keys() == {"none", "edit", "sham"}
    assert len({row["shift"]["value"] for row in rows.values()}) == 3
    assert rows["edit"]["paired"] and rows["edit"]["fluency_change"]["value"]
