"""One evaluation over several processes, under `accelerate launch` or `torchrun`."""

import os
from collections.abc import Callable
from typing import TypeVar

from accelerate.utils import broadcast_object_list
from lm_eval.api.model import LM

T = TypeVar("T")


def prepare(device: str) -> None:
    """Unless it is told so, accelerate takes each process on a CPU to be the only one."""
    if device == "cpu" and "LOCAL_RANK" in os.environ and os.environ.get("WORLD_SIZE", "1") != "1":
        os.environ["ACCELERATE_USE_CPU"] = "true"


def join(lm: LM) -> None:
    """`hf` splits documents only where a machine has several GPUs, and counts ranks within it."""
    if accelerator := getattr(lm, "accelerator", None):
        lm._rank, lm._world_size = accelerator.process_index, accelerator.num_processes


def from_first(lm: LM, compute: Callable[[], T]) -> T:
    """Rank 0 computes it, so that all ranks have the very same value."""
    if lm.world_size == 1:
        return compute()
    return broadcast_object_list([compute() if lm.rank == 0 else None])[0]
