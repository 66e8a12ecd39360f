"""MMLU in a study or sweep, by the comparison that the gate and the board use."""

from tacit.common.log import log
from tacit.harness.studies.evaluation import Results
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.comparison import compare
from tacit.leaderboards.runs.costs import can_lose
from tacit.leaderboards.runs.files import read_run
from tacit.leaderboards.runs.run import MMLU
from tacit.metrics.inference.resampling import Interval
from tacit.tasks.mmlu import SUBJECTS
from tacit.tasks.mmlu_data import MMLUUnavailable, load_subject

_UNMEASURED = Interval(value=None, low=None, high=None)


class MMLULevel(Interval):
    """An accuracy that is not clearly above chance cannot show damage."""

    above_chance: bool


def has_mmlu() -> bool:
    try:
        return all(map(load_subject, SUBJECTS))
    except MMLUUnavailable as error:
        log.warning(f"Running without MMLU. {error}")
        return False


def mmlu_level(results: Results) -> MMLULevel:
    run = read_run(results)[0]
    level = Bootstrap(run, 0).level("acc", MMLU) or _UNMEASURED
    return MMLULevel(**level, above_chance=can_lose(run, MMLU, "acc"))


def mmlu_change(before: Results, after: Results) -> Interval:
    """In points."""
    change = compare(read_run(after)[0], read_run(before)[0]).change("acc", MMLU)
    return change.difference(100) if change else _UNMEASURED
