"""Progress bars, and an early estimate of how long a whole run will take."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import Any

from tqdm import tqdm

from tacit.common.log import log

_SECONDS_BEFORE_ESTIMATE = 10
_LONG_SECONDS = 600

# Work is counted in characters that are read. A reply is taken to use half of its allowance of
# tokens, at four characters each, and writing one costs about as much as reading several.
_WRITING_COST = {"cpu": 2.5}
_WRITING_COST_ELSEWHERE = 8.0


@dataclass
class Forecast:
    """Scales the pace of a run's first kind of request up to all the requests of its `tasks`."""

    tasks: list[Any]
    device: str
    told: bool = False

    def tell(self, kinds: Sequence[str], seconds: float) -> None:
        """Say how long the run will take, if all requests of these `kinds` take `seconds`."""
        work = self._work()
        if self.told or not (timed := sum(work.get(kind, 0) for kind in kinds)):
            return
        self.told = True
        total = seconds * sum(work.values()) / timed
        hint = " For a first look, add --limit 5: the first documents of a task are a fair sample."
        log.info(f"This run will take about {duration(total)}." + hint * (total > _LONG_SECONDS))

    def _work(self) -> dict[str, float]:
        prompts: dict[str, set[str]] = {}
        continuations, replies = set(), set()
        for request in (request for task in self.tasks for request in task.instances or ()):
            prompts.setdefault(request.request_type, set()).add(str(request.args[0]))
            if request.request_type == "loglikelihood":
                continuations.add(request.args[:2])
            elif request.request_type == "generate_until":
                context, options = request.args[:2]
                replies.add((str(context), options.get("seed"), options.get("max_gen_toks", 256)))
        work: dict[str, float] = {kind: distinct_characters(x) for kind, x in prompts.items()}
        if continuations:
            work["loglikelihood"] += sum(len(text) for _, text in continuations)
        if replies:
            cost = _WRITING_COST.get(self.device, _WRITING_COST_ELSEWHERE)
            work["generate_until"] += cost * sum(2 * allowance for *_, allowance in replies)
        return work


@contextmanager
def progress_bar(
    title: str,
    unit: str,
    hidden: bool = False,
    estimate: Callable[[float], None] | None = None,
) -> Iterator[Callable[[int, int], None]]:
    """A bar that shows once work has taken a while. `estimate` gets its total seconds, once."""
    started = time.monotonic()

    def report(done: int, total: int) -> None:
        nonlocal started, estimate
        if done == 0:
            started = time.monotonic()
        bar.total = total
        bar.update(done - bar.n)
        elapsed = time.monotonic() - started
        if estimate and not hidden and done and elapsed > _SECONDS_BEFORE_ESTIMATE:
            bar.clear()
            estimate(elapsed * total / done)
            estimate = None

    with tqdm(desc=title, unit=unit, disable=hidden, delay=2, mininterval=2, smoothing=0) as bar:
        yield report


def shares(
    progress: Callable[[int, int], None], sizes: Sequence[int]
) -> list[Callable[[int, int], None]]:
    """For each of several jobs of these `sizes`, a way to report to the one bar of all."""
    whole = sum(sizes)

    def report(start: int, size: int, done: int, total: int) -> None:
        progress(start + size * done // max(total, 1), whole)

    return [partial(report, *job) for job in zip(accumulate([0, *sizes]), sizes, strict=False)]


def distinct_characters(texts: Iterable[str]) -> int:
    """The number of characters in a trie of `texts`."""
    return sum(len(b) - len(commonprefix([a, b])) for a, b in pairwise(["", *sorted(texts)]))


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{round(seconds, -1):.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 6000 else f"{seconds / 3600:.1f} hours"
