"""Lower blocks' outputs, kept in the host's memory for a batch's later arms."""

import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from tacit.interventions.engine.arms import SharedScoring
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.scoring import Continuation

_SHARE_OF_MEMORY = 0.25


@dataclass(frozen=True)
class Sharing:
    """Some arms' `floors`. What was recorded under another `name` is no longer needed."""

    floors: frozenset[int]
    name: str = field(default_factory=lambda: uuid.uuid4().hex)


class Recordings:
    """When they are full, new batches go unrecorded. Dropping old ones would serve no arm, as each
    visits the batches in the same order."""

    def __init__(self) -> None:
        self._name, self._scorings = "", dict[str, SharedScoring]()
        self.memory = _host_memory()
        self.sharing: Sharing | None = None

    def clear(self) -> None:
        self._scorings.clear()

    def scoring(
        self,
        engine: Engine,
        sharing: Sharing,
        key: str,
        encode: Callable[[], Sequence[Continuation]],
    ) -> SharedScoring:
        if sharing.name != self._name:
            self._name, self._scorings = sharing.name, {}
        if key in self._scorings:
            return self._scorings[key]
        held = sum(scoring.replay.size for scoring in self._scorings.values())
        if held >= _SHARE_OF_MEMORY * self.memory:
            return SharedScoring(engine, encode(), ())
        return self._scorings.setdefault(key, SharedScoring(engine, encode(), sharing.floors))


def _host_memory() -> int:
    """The machine's, or what the control group of a container or a Slurm job allows."""
    limits, root = [psutil.virtual_memory().total], Path("/sys/fs/cgroup")
    with suppress(OSError):
        cgroup = Path(Path("/proc/self/cgroup").read_text().rpartition(":/")[2].strip())
        for group in (cgroup, *cgroup.parents):
            with suppress(OSError, ValueError):
                limits.append(int((root / group / "memory.max").read_text()))
    return min(limits)
