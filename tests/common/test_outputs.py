import json

import pytest

from tacit.common.errors import TacitError
from tacit.common.outputs import Outputs, require_replaceable

RUN = {"study": "locate", "model": "a", "pairs": ("race", "age")}


@pytest.fixture
def outputs(tmp_path):
    def unstamped(folder):
        summary = json.loads((folder / "summary.json").read_text())
        return {"study": summary["study"]}

    return Outputs(tmp_path / "out", ["summary.json", "runs"], unstamped)


def write(outputs, run=RUN, name="summary.json"):
    with outputs.claim(run):
        (path := outputs.folder / name).parent.mkdir(exist_ok=True)
        path.write_text("results")
    return path


@pytest.mark.parametrize("name", ["summary.json", "runs/first.json"])
def test_only_the_same_run_replaces_its_results(outputs, name):
    path = write(outputs, name=name)
    (outputs.folder / "notes.txt").write_text("mine")
    write(outputs, name=name)
    outputs.check({"study": "locate"})
    with pytest.raises(TacitError, match='whose model is "a" and not "b"'):
        write(outputs, RUN | {"model": "b"})
    with pytest.raises(TacitError, match="another run"):
        Outputs(outputs.folder, ["summary.json"]).check({"study": "compose"})
    path.write_text("my edit")
    with pytest.raises(TacitError, match="has been changed"):
        write(outputs)
    path.unlink()
    write(outputs, RUN | {"model": "b"})


def test_a_run_that_left_nothing_holds_no_folder(outputs):
    with pytest.raises(KeyError), outputs.claim(RUN):
        raise KeyError
    write(outputs, {"study": "compose"})


def test_a_killed_run_resumes_and_a_live_one_keeps_others_out(outputs):
    with outputs.claim(RUN):
        with pytest.raises(TacitError, match="Another run is writing"):
            write(outputs, {"study": "compose"})
        (outputs.folder / "summary.json").write_text("results")
        killed = (stamp := next(outputs.folder.glob("*.tacit"))).read_bytes()
    stamp.write_bytes(killed)
    with pytest.raises(TacitError, match="another run"):
        write(outputs, {"study": "compose"})
    write(outputs)


@pytest.mark.parametrize("text", ["mine", "[]", "{}", '{"study": "sweep"}'])
def test_without_a_stamp_the_files_decide(outputs, text):
    outputs.folder.mkdir()
    (path := outputs.folder / "summary.json").write_text(text)
    with pytest.raises(TacitError, match="another --out"):
        write(outputs)
    assert list(outputs.folder.iterdir()) == [path] and path.read_text() == text
    path.write_text('{"study": "locate"}')
    write(outputs)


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
