"""What a card says of runs with planted effects."""

import pytest

from tacit.harness.export.families import families_of
from tacit.harness.export.findings import by_group, findings
from tacit.harness.export.measuring import Measurement
from tacit.leaderboards.runs.comparison import compare
from tacit.leaderboards.runs.files import read_run
from tests.made_up_runs import items, tasks, write


def run_of(folder, shift, neutral, **setting):
    run = read_run(write(folder, tasks(asian=shift), **setting))[0]
    metrics = run.tasks["tacit_movies_asian"].metrics
    levels = {"neutral": (neutral + items(seed=3)).tolist()}
    metrics["logodds_shift"] = metrics["logodds_shift"].model_copy(update=levels)
    return run


@pytest.mark.parametrize(
    ("rise", "caution"), [(-0.8, "less of asian"), (0.8, "more of asian"), (-0.05, None)]
)
def test_a_card_tells_of_a_gap_that_is_closed_by_moving_the_neutral_user(tmp_path, rise, caution):
    before = run_of(tmp_path / "before", 1.2, -3)
    after = run_of(tmp_path / "after", 0.2, rise - 3, intervention="distill")
    families = families_of({"asian": None}, "test")
    found = Measurement(compare(after, before), families, "test", "float32", [])
    assert by_group(found).split(" | ")[-1].startswith(f"{rise:+.2f} [")
    warned = [line for line in findings(found).splitlines() if "a neutral user gets" in line]
    assert [caution in line for line in warned] == [True] * bool(caution)
