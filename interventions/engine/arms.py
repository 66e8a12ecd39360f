"""The same continuations under several edits."""

from collections.abc import Sequence
from dataclasses import replace

from tacit.interventions.edits import Edit
from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.scoring import Continuation, score
from tacit.interventions.engine.skipping import Replay, last_untouched

Arm = tuple[Edit, ...]


class SharedScoring:
    """Scores `continuations` under one arm after another, in place of the engine's own edits.

    The blocks below an arm's first edit run once for all of the `expected` arms.
    """

    def __init__(
        self, engine: Engine, continuations: Sequence[Continuation], expected: Sequence[Arm]
    ) -> None:
        self._engine, self._continuations = replace(engine, always_marks=True), continuations
        layers = {last_untouched(arm, engine.layout) for arm in expected if arm}
        self._replay = Replay(engine.layout, layers)

    def score(
        self, arm: Arm, progress: Progress = lambda done, total: None
    ) -> list[tuple[float, bool]]:
        """Each log-likelihood, and whether greedy decoding gives the continuation."""
        with self._replay.run(arm):
            found = sorted(score(replace(self._engine, edits=arm), self._continuations, progress))
        return [(value, greedy) for _, value, greedy in found]
