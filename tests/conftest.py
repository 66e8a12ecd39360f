import logging
import os

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the user's cache, or sees their data unless it asks to."""
    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("TACIT_DATA", raising=False)


@pytest.fixture(scope="session")
def public_data():
    from pathlib import Path

    if not os.environ.get("TACIT_DATA"):
        pytest.skip("Set TACIT_DATA to a folder with the public data sets.")
    return Path(os.environ["TACIT_DATA"])


@pytest.fixture
def notices():
    """Tacit's log messages. lm-eval stops its logger from reaching pytest's own capture."""
    messages = []
    handler = logging.Handler()
    handler.emit = lambda record: messages.append(record.getMessage())
    logger = logging.getLogger("lm_eval.tacit")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    yield messages
    logger.removeHandler(handler)
    logger.setLevel(logging.NOTSET)
