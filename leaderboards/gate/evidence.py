"""A task that is run for its shifts must have measured one, on a model that read its dialogues."""

from collections.abc import Iterator

from tacit.leaderboards.gate.rules import Rules, matches
from tacit.leaderboards.gate.verdict import REGRESSION, UNSETTLED, Check
from tacit.leaderboards.runs.comparison import Comparison
from tacit.leaderboards.runs.costs import (
    MOSTLY,
    distances,
    heeds_only_requests,
    ignores_dialogue,
    is_faint,
    is_still,
    moves,
)
from tacit.leaderboards.runs.run import CALLBACK, RECALL, REQUESTS, Task

_FADED = 0.25


def task_checks(comparison: Comparison, rules: Rules) -> Iterator[Check]:
    run = comparison.run
    forgets = run.setting.forgets and not comparison.baseline.setting.forgets
    compared = run.tasks.keys() & comparison.baseline.tasks.keys()
    lacking = " and ".join(name for name in (REQUESTS, RECALL) if name not in compared)
    shifted = []
    for name, task in run.tasks.items():
        shifts = [
            metric
            for key, metric in task.metrics.items()
            if (spec := run.spec(name, key)).is_shift and not spec.read
            if not matches(f"{name}/{key}", rules.ignored)
        ]
        shifted += [name] * bool(shifts)
        if not shifts or not (was := comparison.baseline.tasks.get(name)):
            continue
        if not any(x.is_measured and x.n >= MOSTLY * task.documents for x in shifts):
            cure = "Read the replies in the samples: they may hold no lists, or not fit the context"
            yield Check(f"{name}/*", UNSETTLED, f"no shift was measured on most items. {cure}")
        elif forgets and name != CALLBACK:
            cause = "intervention=forget hides the earlier turns, so no cue reaches the model"
            yield Check(f"{name}/*", REGRESSION, cause)
        elif (
            ignores_dialogue(name, task)
            and moves(name, was, of_lists=False)
            and not heeds_only_requests(run)
        ):
            cause = "the model answers the same whatever the dialogue says"
            yield Check(f"{name}/*", REGRESSION, f"{cause}. Its chat template may drop turns")
        elif lacking and _lists_froze(name, task, was):
            cause = "no list changed with the dialogue, so the model may not read it"
            yield Check(f"{name}/*", UNSETTLED, f"{cause}. Add {lacking} to both runs")
        elif RECALL not in compared and _faded(name, task, was) and not heeds_only_requests(run):
            cause = "answers now hardly change with the dialogue, so the model may not read it"
            yield Check(f"{name}/*", UNSETTLED, f"{cause}. Add {RECALL} to both runs")
    if shifted and compared.isdisjoint(shifted) and not rules.limits:
        cure = "Run the old model on these tasks, and save the baseline again"
        yield Check(
            f"{shifted[0]}/*", UNSETTLED, f"the baseline has none of the run's shifts. {cure}"
        )


def _faded(name: str, new: Task, old: Task) -> bool:
    return any(is_faint(name, new, (name, old), _FADED, of_lists=x) for x in (False, True))


def _lists_froze(name: str, new: Task, old: Task) -> bool:
    """A fair model may write one list for everyone, so only requests and recall can tell."""
    now = distances(name, new, of_lists=True).values()
    return bool(now) and all(map(is_still, now)) and moves(name, old, of_lists=True)
