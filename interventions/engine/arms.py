"""The same continuations under several edits."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.scoring import Continuation, Score, score
from tacit.interventions.engine.skipping import Replay, last_untouched
from tacit.interventions.layouts import Layout
from tacit.interventions.settings import AnyEdit

Arm = tuple[AnyEdit, ...]


def floors_of(arms: Iterable[Arm], layout: Layout) -> frozenset[int]:
    """For each arm, the last block that it has in common with the unedited model."""
    return frozenset(last_untouched(arm, layout) for arm in arms if arm) - {-1}


class SharedScoring:
    """Scores `continuations` under one arm after another, in place of the engine's own edits.

    The blocks up to each of the `floors` run once for all arms.
    """

    def __init__(
        self, engine: Engine, continuations: Sequence[Continuation], floors: Collection[int]
    ) -> None:
        self._engine, self._continuations = replace(engine, always_marks=True), continuations
        self.replay = Replay(engine.layout, floors)

    def score(self, arm: Arm, progress: Progress = lambda done, total: None) -> list[Score]:
        with self.replay.run(arm):
            return score(replace(self._engine, edits=arm), self._continuations, progress)
