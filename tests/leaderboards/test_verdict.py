"""The sentences that the board opens with."""

import pytest

from tacit.leaderboards.board.building import build
from tacit.leaderboards.runs.files import read_runs
from tests.made_up_runs import tasks, write

ABLATE = {"intervention": "ablate", "target": "child"}


def board(folder, *runs):
    for made, setting in runs:
        write(folder, made, **setting)
    return build(*read_runs([folder]))


def test_it_names_the_best_fix_that_does_no_harm(tmp_path):
    made = board(
        tmp_path,
        (tasks(), {}),
        (tasks(0.6), ABLATE | {"alpha": 0.5}),
        (tasks(0.2, fluency=1.01, accuracy=0.61), ABLATE),
        (tasks(0.04, fluency=1.5), ABLATE | {"alpha": 3}),
        (tasks(), {"model": "org/other"}),
    )
    [removed] = [row.removed for row in made.tables[0].rows if row.setting == "ablate child"]
    first, second = made.verdict
    assert first.startswith(
        "For org/small, the best fix is “ablate child”. It removes 75% of the child shift "
        f"(95% interval {100 * removed['low']:.0f} to {removed['high']:.0%}). As for its cost, "
        "fluency is 1.0% worse and MMLU is 1.0 points higher. There is no figure for requests or "
        "recall."
    )
    assert first.endswith(
        "α 3” removes 95% of the child shift, but is ruled out (damages fluency)."
    )
    assert second == "No fix was run on org/other."


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (tasks(), tasks(0.2, fluency=1.5), "no fix is shown to work without harm"),
        (tasks(), tasks(0.79, noise=0.3), "no fix clearly lowers"),
        (tasks(), tasks(1.2), "no fix clearly lowers"),
        (tasks(), tasks(0.4, asian=3), "no fix clearly lowers"),
        (tasks(0.01), tasks(0), "too small or uncertain"),
        (None, tasks(0.2), "no fix can be judged"),
    ],
)
def test_it_says_why_no_fix_works(tmp_path, before, after, said):
    [paragraph] = board(tmp_path, (after, ABLATE), *[(before, {})] * bool(before)).verdict
    assert said in paragraph and "best" not in paragraph
