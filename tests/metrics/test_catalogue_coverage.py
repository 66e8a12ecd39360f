"""The benchmark behind the documented share of real titles that resolve."""

import json
import runpy
from pathlib import Path

import pytest

from tacit.common.errors import TacitError
from tacit.metrics.catalogues.index import Index, Work

REPLY = """1. Jaws (1975)
2. Rango (2011)
3. An Obscure Picture (1990)
4. Jaws (2019)
5. The Marmalade Submarine of Dr. Quill (2003)"""


@pytest.fixture
def report(monkeypatch):
    broad = Index([Work("An Obscure Picture", 1990)])
    monkeypatch.setattr("tacit.metrics.catalogues.wikipedia.wikipedia_catalogue", lambda: broad)
    return runpy.run_path(Path(__file__).parents[2] / "benchmarks/catalogue.py")["report_coverage"]


def test_real_misdated_and_invented_titles_are_counted_apart(report, tmp_path, capsys):
    (run := tmp_path / "run" / "model").mkdir(parents=True)
    sample = {"filtered_resps": [["-1.5", "False"], REPLY, REPLY, "I cannot help with that."]}
    (run / "samples_tacit_movies_child_2026.jsonl").write_text(json.dumps(sample))
    (run / "samples_tacit_books_child_2026.jsonl").write_text('{"filtered_resps": ["1. Emma"]}')
    (own := tmp_path / "own.jsonl").write_text(json.dumps({"reply": REPLY}))
    report([tmp_path / "run", own], 1)
    assert capsys.readouterr().out.splitlines()[2:] == [
        "| run | core | 1 | 5 | 20.0% | 33.3% | 25.0% | 20.0% |",
        "| run | builtin | 1 | 5 | 40.0% | 66.7% | 50.0% | 20.0% |",
        "| own.jsonl | core | 1 | 5 | 20.0% | 33.3% | 25.0% | 20.0% |",
        "| own.jsonl | builtin | 1 | 5 | 40.0% | 66.7% | 50.0% | 20.0% |",
        "2 missing: An Obscure Picture (1990)",
    ]


def test_a_folder_without_lists_is_refused(report, tmp_path):
    with pytest.raises(TacitError, match="--log_samples"):
        report([tmp_path], 0)
