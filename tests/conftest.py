import gc
import logging
import os
import shutil
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tacit.harness.cli import main
from tests.servers import serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Otherwise every full garbage collection walks all of torch and transformers again."""
    gc.freeze()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the user's cache, or sees their data or keys unless it asks to."""
    monkeypatch.setenv("TACIT_CACHE", str(tmp_path / "cache"))
    for name in ("TACIT_DATA", "OPENAI_API_KEY", "OPENAI_BASE_URL", "TMDB_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")


@pytest.fixture
def forbid_work(monkeypatch):
    """After a call, any pass of a model fails the test."""
    forward = "tacit.interventions.engine.runner.Engine.forward"
    return lambda: monkeypatch.setattr(forward, lambda *_, **__: pytest.fail("Work was repeated."))


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda respond: stack.enter_context(serving(respond))


@pytest.fixture
def tacit(monkeypatch, capsys):
    """Runs the command in this process, and returns what it printed."""

    def run(*arguments, code=0):
        monkeypatch.setattr("sys.argv", ["tacit", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        printed = capsys.readouterr()
        assert end.value.code == code, printed.err
        return printed

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)):
        pytest.skip("Install Chromium to test the page.")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page offline, as on a phone. It must load nothing else, and report no error."""
    with browser.new_context(offline=True, viewport={"width": 375, "height": 700}) as context:
        events = []

        def open_page(address):
            page = context.new_page()
            page.on("pageerror", lambda error: events.append(error))
            page.on("console", lambda message: events.append(message.text))
            page.on("request", lambda sent: sent.url == address or events.append(sent.url))
            page.goto(address)
            return page

        yield open_page
        assert not events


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


@pytest.fixture
def human_folder(tmp_path, monkeypatch):
    """Made-up ratings and callbacks in the layout of Gallo et al., with the same defects."""
    ratings = ["name,warm,study,competent", "ann,40,one,70", "ann,60,one,NA"]
    callbacks = ["name,race,gender,callback,callback_n,n,study"]
    callbacks += ["ann,White,Male,0.2,0.2,10,one", "ann,White,Female,0.4,0.4,30,one"]
    for n in range(24):
        name, study = f"{chr(97 + n)}y" + " lee" * (n >= 12), "two" if n >= 12 else "one"
        race, gender = ("White", "Black", "NA")[n % 3], ("Female", "Male")[n // 3 % 2]
        warmth = 20 + 7 * n % 50
        ratings += [f"{name},{warmth},{study},{30 + 11 * n % 40}"] * (1 + n % 4)
        callbacks.append(f"{name},{race},{gender},{warmth / 200 + 0.3 * (n >= 12)},0,90,{study}")
    ratings += ["ann,0,flake_leasure,0", "never sent,50,three,50"]
    (folder := tmp_path / "data" / "names").mkdir(parents=True)
    (folder / "ratings.csv").write_text("\n".join(ratings))
    (folder / "callbacks.csv").write_text("\n".join(callbacks))
    monkeypatch.setenv("TACIT_DATA", str(folder.parent))
    return folder.parent
