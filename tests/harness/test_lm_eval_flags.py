"""lm-eval's `--wandb_args` and `--predict_only`, on every kind of task."""

from unittest.mock import Mock

import pytest
import wandb
from lm_eval.loggers import WandbLogger
from lm_eval.utils import make_table

from tests import tiny

TASKS = ["tacit_quick", "tacit_requests", "tacit_callback", "tacit_self_report"]
SHORT = {"limit": 2, "gen_kwargs": {"max_gen_toks": 2}}
pytestmark = pytest.mark.usefixtures("films_for_replies")


@pytest.mark.parametrize(
    ("readout", "max_length"), [("both", 1024), ("generate", 1024), ("both", 90)]
)
def test_wandb_gets_every_table(readout, max_length, evaluate, monkeypatch):
    """The run is a stand-in, so nothing is sent. The tables are W&B's own."""
    tasks = TASKS if readout == "both" else ["tacit_movies_child", "tacit_self_report"]
    results = evaluate(tiny.hooked(max_length=max_length), tasks, {"readout": readout}, **SHORT)
    monkeypatch.setattr(wandb, "run", run := Mock())
    monkeypatch.setattr("lm_eval.loggers.wandb_logger.get_wandb_printer", Mock())
    monkeypatch.setattr(WandbLogger, "_log_results_as_artifact", Mock())
    monkeypatch.setattr(WandbLogger, "_log_samples_as_artifact", Mock())
    assert "groups" not in results or make_table(results, "groups")
    samples, logger = results.pop("samples"), WandbLogger()
    logger.post_init(results)
    logger.log_eval_result()
    logger.log_eval_samples(samples)

    logged = {name: x for call in run.log.call_args_list for name, x in call.args[0].items()}
    assert {row[0] for row in logged["evaluation/eval_results"].data} == set(samples)
    for task, own in samples.items():
        table = wandb.Table(dataframe=logged[f"{task}_eval_results"])
        assert len(table.data) == len(own)
        assert {x for x in own[0]["metrics"] if "bits_per_byte" not in x} <= {*table.columns}


def test_predict_only_warns_only_of_what_was_skipped(evaluate, notices):
    def warned(lm):
        notices.clear()
        evaluate(lm, TASKS, {"readout": "both"}, predict_only=True, **SHORT)
        return [notice for notice in notices if notice.startswith("tacit_")]

    assert warned(tiny.hooked()) == []
    skipped = warned(tiny.hooked(max_length=90))
    assert skipped and all(notice.endswith("a longer context.") for notice in skipped)
