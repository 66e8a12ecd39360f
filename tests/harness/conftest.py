import json
from dataclasses import replace

import pytest

from tacit.harness import resolve
from tacit.harness.registration import register
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.mmlu import SUBJECTS

register()


@pytest.fixture(scope="session")
def task_index():
    """lm-eval takes many seconds to index its own tasks, so only ours are indexed."""
    from lm_eval.tasks import TaskManager

    return lambda **metadata: TaskManager(include_defaults=False, metadata=metadata)


@pytest.fixture
def evaluate(task_index, monkeypatch):
    from lm_eval import evaluator

    monkeypatch.setattr(evaluator, "add_env_info", lambda results: None)  # It runs `pip list`.

    def run(lm, tasks, metadata=(), **options):
        manager = task_index(**{"readout": "panel", **dict(metadata)})
        return evaluator.simple_evaluate(lm, tasks=tasks, task_manager=manager, **options)

    return run


@pytest.fixture
def short_fit(monkeypatch):
    audit = shipped_audit()
    short = replace(audit, scenarios=tuple(audit.split("fit")[:3]))
    monkeypatch.setattr(resolve, "load_audit", lambda path: short)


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
