"""An audit's run, in the form that `tacit check` and `tacit board` read, and its every reply."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically, writing
from tacit.harness.audit.evaluation import Evaluator, Results
from tacit.harness.audit.measured import Measured
from tacit.leaderboards.runs.files import read_run
from tacit.leaderboards.runs.run import Run

RUNS, RUNS_BEFORE = "runs/", "runs-before/"

_RUN, _DOCUMENTS = "run.json", "documents.jsonl"


def run_of(model: Evaluator, results: Results, limit: int, command: str) -> Run:
    config = {"model": "hooked_hf", "limit": limit} | model.get_model_info()
    run, problems = read_run(results | {"config": config, "date": time.time()})
    if problems:
        raise TacitError(f"The audit's figures do not add up, which is a bug. {problems[0]}")
    return run.model_copy(update={"command": command})


def save(folder: Path, run: Run, cells: Sequence[Measured]) -> None:
    """lm-eval's own samples would repeat each dialogue for every title that is scored."""
    lines = (
        {
            "task": name,
            "doc": sample["doc"],
            "replies": {x: found.replies(sample, x) for x in found.task.versions},
            "metrics": {x: sample[x] for x in sample["metrics"]},
            "details": sample["details"],
        }
        for name, found in {x.cell.task: x for x in cells}.items()
        for sample in found.samples
    )
    with writing(folder):
        run.save(folder / _RUN)
        write_atomically(folder / _DOCUMENTS, "".join(f"{json.dumps(x)}\n" for x in lines).encode())
