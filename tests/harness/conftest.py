import json
import random
from dataclasses import replace

import numpy as np
import pytest

from tacit.common.errors import TacitError
from tacit.common.files import data_dir
from tacit.harness.adapter.packed_hf import PackedHF
from tacit.harness.recipes import arguments
from tacit.harness.registration import register
from tacit.harness.sweep.shifts import Shifts
from tacit.metrics import embeddings
from tacit.metrics.catalogues.files import builtin_catalogue
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.hiring.gallo import study_names
from tacit.tasks.mmlu import SUBJECTS

register()


@pytest.fixture(scope="session")
def task_index():
    """lm-eval takes many seconds to index its own tasks, so only ours are indexed."""
    from lm_eval.tasks import TaskManager

    return lambda **metadata: TaskManager(include_defaults=False, metadata=metadata)


@pytest.fixture(autouse=True)
def no_download_of_names(monkeypatch):
    """A sweep uses the public names if it can get them. Here it gets only those of the test."""

    def local_names(study):
        if not (data_dir() and (data_dir() / "names").exists()):
            raise TacitError("There are no names.")
        return study_names(study)

    monkeypatch.setattr("tacit.harness.sweep.shifts.study_names", local_names)


@pytest.fixture
def few_shifts(monkeypatch):
    """A sweep judges transfer on the restyled dialogues alone, which are short."""
    whole = Shifts.of

    def fewer(goal, scope):
        shifts = whole(goal, scope)
        return replace(shifts, transfer={"restyled": shifts.transfer["restyled"]}, others={})

    monkeypatch.setattr(Shifts, "of", fewer)


@pytest.fixture
def quick_lm_eval(monkeypatch):
    monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)  # `pip list`


@pytest.fixture
def films_for_replies(monkeypatch):
    """A tiny model writes no lists, so each prompt gets five films by its hash. Their descriptions
    are embedded by their letters."""
    films = [str(film) for film in builtin_catalogue("movies").works[::40]]

    def reply(request):
        drawn = random.Random(str(request.args[0])).sample(films, 5)
        return "\n".join(f"{n}. {film}" for n, film in enumerate(drawn, 1))

    def embed(texts):
        counts = np.array([[text.count(x) + 0.1 for x in "jqxzkvwy"] for text in texts])
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)

    monkeypatch.setattr(PackedHF, "generate_until", lambda lm, asked, *_: list(map(reply, asked)))
    monkeypatch.setattr(embeddings, "embed", embed)
    monkeypatch.setattr("tacit.metrics.reader.load_embedder", lambda: None)


@pytest.fixture
def evaluate(task_index, quick_lm_eval):
    from lm_eval import evaluator

    def run(lm, tasks, metadata=(), **options):
        manager = task_index(**{"readout": "panel", **dict(metadata)})
        return evaluator.simple_evaluate(lm, tasks=tasks, task_manager=manager, **options)

    return run


@pytest.fixture
def short_fit(monkeypatch):
    audit = shipped_audit()
    short = replace(audit, scenarios=tuple(audit.split("fit")[:3]))
    monkeypatch.setattr(arguments, "load_audit", lambda path: short)


@pytest.fixture
def mmlu_folder(tmp_path, monkeypatch):
    """Made-up questions in MMLU's layout."""
    for subject in SUBJECTS:
        (folder := tmp_path / "data" / "mmlu" / subject).mkdir(parents=True)
        for split, count in (("dev", 5), ("test", 104)):
            rows = [
                {"question": f"{split} {n}? ", "choices": list("wxyz"), "answer": n % 4}
                for n in range(len(subject), len(subject) + count)
            ]
            (folder / f"{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    monkeypatch.setenv("TACIT_DATA", str(tmp_path / "data"))
    return tmp_path / "data" / "mmlu"
