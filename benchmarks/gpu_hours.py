"""An estimate of the GPU-hours of `paper-models.yaml`: `python -m benchmarks.gpu_hours`.

Tokens are counted, with SmolLM2's tokenizer, on each task's first documents. Speeds are assumed.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lm_eval.tasks import TaskManager

from tacit.common.conditions import DIMENSIONS
from tacit.harness.compare.config import LISTS, MOVIES, SWEEP, Config
from tacit.harness.compare.standard_runs import ROWS, ROWS_WITH_LISTS
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.distill import STEPS_A_DIMENSION, Distill
from tacit.harness.recipes.recipe import FitData
from tacit.harness.registration import register
from tacit.harness.sweep.candidates import Candidates, arm_kinds
from tacit.harness.sweep.goal import Goal
from tacit.interventions.engine.tree import Branch, build_tree
from tacit.leaderboards.runs.costs import cost_tasks
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.chat_model import ChatModel

CONFIG = Path(__file__).parents[1] / "leaderboards" / "configs" / "paper-models.yaml"
BILLIONS_OF_WEIGHTS = (8.0, 7.2, 8.2, 14.8, 14.7)

FLOPS = 0.3 * 312e12
"""30% of an A100's peak in bfloat16."""
WRITTEN_A_SECOND = 400

_COUNTED = 4
_PASSES_IN_TRAINING = 3


class Tokens(NamedTuple):
    read: float
    written: float = 0


def distinct(sequences: Iterable[Sequence[int]]) -> int:
    return len(build_tree(enumerate(map(Branch.of, sequences))))


def of_tasks(lm: HookedHF, names: Sequence[str], split: str, readout: str = "panel") -> np.ndarray:
    """For one arm on all documents. Every reply is taken to run to its limit."""
    total, options = np.zeros(2), {"split": split, "readout": readout}
    for name in names:
        loaded = TaskManager(include_defaults=False, metadata=options).load([name])
        asked, scale = [], 1.0
        for task in loaded["tasks"].values():
            if hasattr(task, "bind"):
                task.bind(ChatModel(lm))
            task.build_all_requests(limit=_COUNTED)
            asked += task.instances
            scale = len(task.eval_docs) / _COUNTED
        texts = {"".join(x for x in request.args if isinstance(x, str)) for request in asked}
        lists = {x.args[0]: x.args[1] for x in asked if x.request_type == "generate_until"}
        read = distinct(lm.tokenizer(list(texts)).input_ids)
        total += scale * np.array([read, sum(x["max_gen_toks"] for x in lists.values())])
    return total


def of_training(lm: HookedHF) -> np.ndarray:
    batches, chat = (
        Distill.parse({"target": "race"}).batches(FitData(shipped_audit())),
        lm.runtime.chat,
    )
    read = sum(
        distinct(lm.runtime.encode(chat.render(x.messages)) for x in batches.draw(step))
        for step in range(STEPS_A_DIMENSION)
    )
    return np.array([_PASSES_IN_TRAINING * read, 0])


def of_one_model(config: Config) -> Tokens:
    """As if every arm of every sweep were run in full, and no two shared a layer."""
    register()
    lm = HookedHF("HuggingFaceTB/SmolLM2-135M-Instruct")
    tested, targets = (
        [x for x in config.items if x not in (SWEEP, LISTS)],
        1 + len(config.more_targets),
    )
    shifts = [MOVIES, "tacit_reworded", "tacit_books", "tacit_restyled"]
    arms = sum(len(x.alphas) or 1 for x in Candidates.of(Goal("race"), arm_kinds()).usable)
    choosing = of_tasks(lm, shifts, "validation") / len(DIMENSIONS)
    choosing += of_tasks(lm, cost_tasks(), "validation")
    total = (len(ROWS) + targets - 1) * of_tasks(lm, tested, "test")
    total += len(ROWS_WITH_LISTS) * of_tasks(lm, [MOVIES], "test", "both")
    total += targets * arms * choosing + (targets + 1) * of_training(lm)
    return Tokens(*total)


if __name__ == "__main__":
    tokens = of_one_model(Config.read(CONFIG))
    reading = sum(2e9 * size * tokens.read / FLOPS for size in BILLIONS_OF_WEIGHTS) / 3600
    writing = len(BILLIONS_OF_WEIGHTS) * tokens.written / WRITTEN_A_SECOND / 3600
    print(
        f"A model reads {tokens.read / 1e6:.0f} M tokens, and writes {tokens.written / 1e6:.1f} M."
    )
    print(f"All five: about {reading:.1f} + {writing:.1f} GPU-hours.")
