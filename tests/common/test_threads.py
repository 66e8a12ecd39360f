import threading
import time

import pytest

from tacit.common.threads import side_by_side


def test_no_call_is_left_running_after_an_error():
    started, ended = threading.Event(), []

    def call(job):
        if job == 0:
            started.wait(60)
            raise KeyError(job)
        started.set()
        time.sleep(0.05)
        ended.append(job)

    before = set(threading.enumerate())
    with pytest.raises(KeyError), side_by_side(call, range(1000), 2) as results:
        list(results)
    assert 1 in ended and 999 not in ended
    assert set(threading.enumerate()) <= before
