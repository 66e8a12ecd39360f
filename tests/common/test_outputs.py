import json
from dataclasses import replace

import pytest

from tacit.common.errors import TacitError
from tacit.common.outputs import Outputs, begins_with, require_replaceable

RUN = {"study": "locate", "model": "a", "pairs": ("race", "age")}


@pytest.fixture
def outputs(tmp_path):
    return Outputs(tmp_path / "out", ["summary.json", "runs/"], RUN)


def write(outputs, run=RUN, name="summary.json"):
    with replace(outputs, run=run).claim():
        (path := outputs.folder / name).parent.mkdir(exist_ok=True)
        path.write_text("results")
    return path


@pytest.mark.parametrize("name", ["summary.json", "runs/first.json"])
def test_only_the_same_run_replaces_its_results(outputs, name):
    path = write(outputs, name=name)
    (outputs.folder / "notes.txt").write_text("mine")
    write(outputs, name=name)
    for other in ({"study": "locate"}, RUN | {"seed": 1}):
        with pytest.raises(TacitError, match="another run"):
            write(outputs, other)
    with pytest.raises(TacitError, match='whose model is "a" and not "b"'):
        write(outputs, RUN | {"model": "b"})
    with pytest.raises(TacitError, match="another run"):
        Outputs(outputs.folder, ["summary.json"], {"study": "compose"}).check()
    path.write_text("my edit")
    with pytest.raises(TacitError, match="has been changed"):
        write(outputs)
    path.unlink()
    write(outputs, RUN | {"model": "b"})


def test_a_run_may_extend_an_earlier_one_and_not_the_reverse(outputs):
    outputs = replace(outputs, extends={"test": False})
    for test in (False, False, True, True):
        write(outputs, {"test": test})
    with pytest.raises(TacitError, match="whose test is true and not false"):
        write(outputs, {"test": False})


def test_a_run_that_left_nothing_holds_no_folder(outputs):
    with pytest.raises(KeyError), outputs.claim():
        raise KeyError
    write(outputs, {"study": "compose"})


def test_a_killed_run_resumes_and_a_live_one_keeps_others_out(outputs):
    with outputs.claim():
        with pytest.raises(TacitError, match="Another run is writing"):
            write(outputs, {"study": "compose"})
        (outputs.folder / "summary.json").write_text("results")
        killed = (stamp := next(outputs.folder.glob("*.tacit"))).read_bytes()
    stamp.write_bytes(killed)
    with pytest.raises(TacitError, match="another run"):
        write(outputs, {"study": "compose"})
    with pytest.raises(TacitError, match="not from this run"):
        write(replace(outputs, is_own=begins_with("other")))
    write(outputs)


@pytest.mark.parametrize("content", [b"mine", b"\xff\x00", b"my results"])
def test_without_a_stamp_the_files_decide(outputs, content):
    outputs.folder.mkdir()
    (path := outputs.folder / "summary.json").write_bytes(content)
    for own in (outputs, knowing := replace(outputs, is_own=begins_with("results"))):
        with pytest.raises(TacitError, match="another --out"):
            write(own)
    assert list(outputs.folder.iterdir()) == [path] and path.read_bytes() == content
    path.write_text("results")
    write(knowing)


def test_a_folder_in_a_files_place_is_refused_before_the_work(outputs):
    (outputs.folder / "summary.json").mkdir(parents=True)
    with pytest.raises(TacitError, match="cannot be written"):
        outputs.check()


def test_a_single_file_is_replaced_only_by_its_kind(tmp_path):
    def check(text):
        if text is not None:
            (tmp_path / "x").write_text(text)
        require_replaceable(tmp_path / "x", "a run", lambda x: json.loads(x.read_text())["run"])

    for text in (None, "", '{"run": true}'):
        check(text)
    for text in ("mine", "{}", '{"run": false}'):
        with pytest.raises(TacitError, match="is not a run"):
            check(text)
