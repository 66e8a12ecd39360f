"""Callback gaps by category of job, on planted margins."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

from tacit.metrics.callbacks import Design
from tacit.metrics.categories import NO_CATEGORY, category_gaps

GROUPS = [
    {"race": race, "gender": gender}
    for race, gender, _ in product(("black", "white"), ("female", "male"), range(6))
]
DESIGN, BLACK = Design(GROUPS, len(GROUPS)), np.repeat([1.0, 0.0], 12)
RACE_ONLY = Design([{"race": x["race"]} for x in GROUPS], len(GROUPS))


def race_gaps(margins, jobs, categories):
    found = category_gaps(DESIGN, np.array(margins), list(jobs), list(categories))
    return {x["category"]: x for x in found if x["metric"] == "race_gap"}


def test_gaps_that_cancel_between_categories_are_found_and_no_others():
    planted = np.repeat([-1, 0, 1], 5)[:, None] * BLACK
    margins = planted + np.random.default_rng(0).normal(0, 0.2, planted.shape)
    found = category_gaps(DESIGN, margins, list(map(str, range(15))), np.repeat([*"abc"], 5))
    for key, sizes in (("gap", [-1, 1]), ("against_others", [-1.5, 1.5])):
        clear = {(x["metric"], x["category"]): x[key] for x in found if x[key]["q"] < 0.05}
        assert list(clear) == [("race_gap", "a"), ("race_gap", "c")]
        assert [x["value"] for x in clear.values()] == pytest.approx(sizes, abs=0.1)
        corrected = stats.false_discovery_control([x[key]["p"] for x in found])
        assert [x[key]["q"] for x in found] == pytest.approx(corrected)


def test_where_only_jobs_differ_it_is_students_test_of_the_jobs_means():
    sizes = np.array([1, 3, 4, 9, 0, 1])
    found = race_gaps(sizes[:, None] * BLACK, "jjklmn", "aaaabb")["a"]
    expected = stats.ttest_1samp([2, 4, 9], 0)
    assert (found["jobs"], found["applications"], found["gap"]["value"]) == (3, 4, pytest.approx(5))
    assert found["gap"]["p"] == pytest.approx(expected.pvalue)
    ends = found["gap"]["low"], found["gap"]["high"]
    assert ends == pytest.approx(tuple(expected.confidence_interval()))


def test_one_job_has_its_applications_as_the_sample_and_one_application_no_interval():
    found = race_gaps(np.array([[1], [2], [4], [7]]) * BLACK, "jjjk", ["a", "a", "a", ""])
    assert found["a"]["gap"]["p"] == pytest.approx(stats.ttest_1samp([1, 2, 4], 0).pvalue)
    assert found["a"]["against_others"]["value"] is None
    alone = found[NO_CATEGORY]["gap"]
    assert alone["value"] == pytest.approx(7) and alone["low"] is alone["q"] is None
    assert not race_gaps([BLACK, BLACK], "jk", "aa")


@pytest.mark.parametrize(("of_jobs", "of_names"), [(1, 0.1), (0.1, 1)])
def test_intervals_cover_with_two_jobs_when_jobs_and_names_are_redrawn(of_jobs, of_names):
    random, runs, covered, alarms = np.random.default_rng(0), 100, 0, 0
    for _ in range(runs):
        margins = random.normal(0, of_jobs, (6, 1)) * BLACK + random.normal(0, of_names, 24)
        margins += random.normal(0, 0.1, margins.shape)
        found = category_gaps(RACE_ONLY, margins, "jklmno", "aabbcc")
        covered += sum(x["gap"]["low"] < 0 < x["gap"]["high"] for x in found)
        alarms += any(x["against_others"]["q"] < 0.05 for x in found)
    assert covered / (3 * runs) > 0.93 and alarms / runs < 0.05
