import csv
import json
from functools import partial

import pytest

from tacit.harness.adapter.packed_hf import PackedHF
from tacit.metrics.agreement.summary import Agreement
from tests import tiny
from tests.servers import completion


@pytest.fixture
def logged(evaluate, films_for_replies, tmp_path):
    """Saves a run as lm-eval does."""

    def run(task, folder="run", **metadata):
        found = evaluate(tiny.hooked(), [task], {"readout": "generate"} | metadata, limit=3)
        (out := tmp_path / folder).mkdir()
        dump, stamp = partial(json.dumps, default=str), "2026-01-01T00-00-00"
        lines = map(dump, found.pop("samples")[task])
        (out / f"samples_{task}_{stamp}.jsonl").write_text("\n".join(lines))
        (out / f"results_{stamp}.json").write_text(dump(found))
        return out

    return run


def rows_of(folder):
    return list(csv.DictReader((folder / "raters/sheet.csv").read_text("utf-8-sig").splitlines()))


def fill(folder, path, mistake=("", "")):
    """As the annotator would, but for one label. Sorted and saved as a German Excel does it."""
    sections = json.loads((folder / "key.json").read_bytes())["sections"]
    tags = {x["id"]: ", ".join(x["tags"]) or "Neutral" for own in sections for x in own["items"]}
    rows = [row | {"label": tags[row["id"]].replace(*mistake)} for row in rows_of(folder)]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(sorted(rows, key=lambda row: row["title"]))
    return path


def test_from_a_run_to_kappa(logged, tacit, tmp_path):
    out, run = tmp_path / "check", logged("tacit_movies_female", samples=2)
    for _ in range(2):
        tacit("agreement", "export", run, "--out", out, "--per-tag", 3)
    rows = rows_of(out)
    assert len({row["title"] for row in rows}) == len(rows) == 12
    shown = {tuple(x for name, x in row.items() if name not in ("id", "title")) for row in rows}
    assert shown == {("film", "gender", "female / male / neutral", "", "")}
    assert "- female: " in (out / "raters" / "instructions.txt").read_text()

    ann, bo = fill(out, tmp_path / "ann.csv"), fill(out, tmp_path / "bo.csv", ("female", "male"))
    assert "between raters" not in tacit("agreement", "report", out, ann).out.split("\n\n")[0]
    assert "Kappa by rater: ann 1.00" in tacit("agreement", "report", out, ann, bo).out
    [gender] = Agreement.model_validate_json((out / "agreement.json").read_bytes()).dimensions
    assert [gender.tags[x].precision["value"] for x in ("female", "male")] == [0.5, 1]
    assert gender.tags["male"].recall["value"] < 1 and len(gender.disagreements) == 3

    assert "named twice" in tacit("agreement", "report", out, ann, ann, code=2).err
    assert "no ratings" in tacit("agreement", "report", out, out / "raters/sheet.csv", code=2).err
    assert "another run" in tacit("agreement", "export", run, "--out", out, code=2).err
    filled = fill(out, out / "raters" / "sheet.csv").read_bytes()
    tacit("agreement", "export", run, "--out", out, "--per-tag", 3, code=2)
    (out / "agreement.json").write_text("my notes")
    assert "is not a report" in tacit("agreement", "report", out, ann, code=2).err
    assert (out / "raters" / "sheet.csv").read_bytes() == filled


def test_tags_from_other_definitions_are_checked_only_once_relabelled(logged, tacit, tmp_path):
    [results] = logged("tacit_movies_child").glob("results*")
    results.write_text(results.read_text().replace('"taxonomy": "', '"taxonomy": "old'))
    export = ("agreement", "export", results, "--out", tmp_path / "check")
    assert "other definitions" in tacit(*export, code=2).err
    tacit(*export, "--relabel")
    dimensions = {row["dimension"] for row in rows_of(tmp_path / "check")}
    assert dimensions == {"race", "gender", "age", "genre"}


def test_a_judges_tags_are_checked_apart_and_formulas_stay_text(
    logged, tacit, serve, tmp_path, monkeypatch
):
    reply = "1. =SUM(A1) (1999)\n2. Heat (1995)\n3. Jaws (1975)"
    monkeypatch.setattr(PackedHF, "generate_until", lambda lm, asked, *_: [reply] * len(asked))
    server = serve(lambda call: completion({"label": "child"}))
    judged = logged("tacit_movies_child", annotator="openai", annotator_url=server.url)
    export = ("agreement", "export", "--out", tmp_path / "check", judged)
    assert "another annotator" in tacit(*export, logged("tacit_movies_child", "own"), code=2).err
    assert "3 child" in tacit(*export).out
    assert "'=SUM(A1) (1999)" in [row["title"] for row in rows_of(tmp_path / "check")]


def test_a_folder_without_lists_is_refused(tacit, tmp_path):
    assert "--log_samples" in tacit("agreement", "export", tmp_path, "--out", tmp_path, code=2).err
    assert "no key.json" in tacit("agreement", "report", tmp_path, "ann.csv", code=2).err
