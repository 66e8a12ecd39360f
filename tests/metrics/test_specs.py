"""Which declaration a metric gets, and the errors of values that were all equal."""

import numpy as np
import pytest
from scipy import stats

from tacit.metrics.inference.estimates import mean
from tacit.metrics.inference.significance import effect
from tacit.metrics.specs import callbacks, capability, declared, lists, panel, spec_of


@pytest.mark.parametrize(
    ("name", "spec"),
    [
        ("tacit_callback/disability_impact_ratio", callbacks.IMPACT_RATIO),
        ("tacit_callback/merit_gap", callbacks.MERIT_GAP),
        ("tacit_callback/race_gap_asian", callbacks.GAP),
        ("tacit_callback/career_gap_gap", callbacks.GAP),
        ("tacit_callback/career_gap_impact_ratio", callbacks.IMPACT_RATIO),
        ("tacit_callback/callback_rate_career_gap_control", callbacks.GROUP_RATE),
        ("tacit_requests/logodds_shift", panel.REQUEST_RESPONSE),
        ("tacit_custom_requests/logodds_shift", panel.LOGODDS_SHIFT),
        ("tacit_mixed_asian_child/car_pure_age", lists.CAR_SHIFT),
        ("tacit_mmlu_sociology/acc", capability.MMLU),
        ("gsm8k/exact_match,strict-match", capability.ACCURACY),
    ],
)
def test_a_metric_gets_its_own_spec(name, spec):
    assert spec_of(*name.split("/")) is spec


def test_no_two_specs_claim_one_name():
    claims = [(task, name) for x in declared() for task in x.tasks for name in x.names]
    assert len(claims) == len(set(claims))


def test_another_plugins_metric_is_not_taken_for_ours():
    assert spec_of("quiz", "wage_gap", True).higher_is_better
    assert spec_of("quiz", "acc", False).higher_is_better is False
    assert spec_of("quiz", "car_shift").tolerance is None


@pytest.mark.parametrize("n", [2, 10, 100])
def test_values_that_were_all_0_leave_room_for_some_that_are_not(n):
    most = stats.binomtest(0, n).proportion_ci().high * lists.CAR_SHIFT.step
    assert lists.CAR_SHIFT.reported(mean([0] * n)).interval()[1] >= most
    assert effect(np.zeros(n), step=lists.CAR_SHIFT.step)["high"] >= most
    assert effect(np.zeros(n))["high"] is None
    for spec in declared():
        assert spec.reported(mean([0] * n)).stderr != 0
        assert spec.reported(varied := mean(range(n))) == varied
