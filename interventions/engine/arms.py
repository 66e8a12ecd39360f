"""The same continuations under several edits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from tacit.interventions.edits import Edit
from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.scoring import Continuation, score
from tacit.interventions.engine.skipping import Replay, last_untouched

Arm = tuple[Edit, ...]


def score_arms(
    engine: Engine,
    continuations: Sequence[Continuation],
    arms: Sequence[Arm],
    progress: Progress = lambda done, total: None,
) -> Iterator[list[float]]:
    """Yield the log-likelihoods under each arm, in place of the engine's own edits.

    The blocks below the first edited one run once for all arms.
    """
    layer = last_untouched((edit for arm in arms for edit in arm), engine.layout)
    # Marks shape the tree, so only arms that agree on them make the same passes.
    replays = {marked: Replay(engine.layout, layer) for marked in (False, True)}

    def report(number: int, done: int, total: int) -> None:
        progress(number * total + done, len(arms) * total)

    for number, arm in enumerate(arms):
        edited, values = replace(engine, edits=arm), [0.0] * len(continuations)
        with replays[edited.is_positional].run():
            for index, value, _ in score(edited, continuations, partial(report, number)):
                values[index] = value
        yield values
