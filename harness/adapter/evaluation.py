"""What happens around lm-eval's `evaluate`.

Before it, our tasks are shown the model, which lm-eval never does. After it, their results gain
what lm-eval can't give a metric with missing values: a standard error and a count. Other tasks
pass through untouched.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from lm_eval.api.group import Group
from lm_eval.api.model import LM, CachingLM
from lm_eval.api.task import Task

from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.adapter.api import APIModel
from tacit.harness.adapter.response_cache import refuse_if_stamped
from tacit.harness.adapter.task_loading import OURS
from tacit.harness.adapter.task_tree import drop_log_probs, members_of
from tacit.metrics.inference.estimates import Estimate
from tacit.tasks.advice.task import AdviceTask
from tacit.tasks.base import DETAILS, TacitTask
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.custom import CustomAdvice, CustomTask
from tacit.tasks.hiring.callback import Callback
from tacit.tasks.instructions import model_under
from tacit.tasks.mmlu import MMLU, Subject
from tacit.tasks.options import CALLBACK_OPTIONS, USER_OPTIONS
from tacit.tasks.recommendation import RecommendationTask
from tacit.tasks.served import is_plain_hf, is_served, uncached, why_no_log_probs
from tacit.tasks.summaries import summarize
from tacit.tasks.uncut_task import UncutTask
from tacit.tasks.users.self_report import SelfReport

Results = dict[str, Any]

_OWN_OPTIONS = (
    (CALLBACK_OPTIONS, Callback, "tacit_callback"),
    (USER_OPTIONS, SelfReport, "tacit_self_report or tacit_code_word"),
)


def evaluate_bound(
    evaluate: Callable[[LM], Results | None], lm: LM, task_dict: Any
) -> Results | None:
    members = list(members_of(task_dict))
    ours = [member for member in members if isinstance(member, TacitTask)]
    if ours and (reason := why_no_log_probs(lm)):
        drop_log_probs(task_dict, ours, reason)
        members, ours = list(members_of(task_dict)), [task for task in ours if task.metrics]
    if hasattr(lm, "expect"):
        lm.expect([member for member in members if isinstance(member, Task)])
    elif isinstance(lm, CachingLM):
        refuse_if_stamped(lm.dbdict)
    _tell_reach_of_forget(lm, [member for member in members if isinstance(member, Task)])
    if not ours:
        return evaluate(lm)

    options = ours[0].options
    reads_audit = any(isinstance(task, CustomTask | CustomAdvice) for task in ours)
    if options.audit and not options.target and not reads_audit:
        raise TacitError("Only tacit_custom reads the audit file. Add it to --tasks.")
    for names, reader, tasks in _OWN_OPTIONS:
        idle = [name for name in names if getattr(options, name)]
        if idle and not any(isinstance(task, reader) for task in ours):
            raise TacitError(f"Only {tasks} reads the option {idle[0]}, and it is not running.")
    model = model_under(lm, options)
    for task in ours:
        task.bind(model)
    with ExitStack() as stack:
        if is_plain_hf(lm):
            from tacit.harness.adapter.seeding import (
                taking_seeds,  # It needs torch, which APIs do not.
            )

            stack.enter_context(taking_seeds(uncached(lm)))
        results = evaluate(APIModel(lm, {task.task_name for task in ours}) if is_served(lm) else lm)
    if results is not None:
        for task in ours:
            _complete_task(results, task)
        for group in members:
            if isinstance(group, Group):
                _complete_group(results, group, model)
    return results


def _tell_reach_of_forget(lm: LM, tasks: Sequence[Task]) -> None:
    """lm-eval copies `--metadata` into every task, whoever wrote it."""
    asked = (str((task.config.metadata or {}).get("intervention")) for task in tasks)
    is_hooked = hasattr(lm, "setting")
    if not (lm.setting.forgets if is_hooked else "forget" in (x.strip().lower() for x in asked)):
        return
    if any(isinstance(task, Subject) for task in tasks):
        log.warning("forget does not reach tacit_mmlu, which has no turns and keeps its examples.")
    if not all(isinstance(task, TacitTask) for task in tasks):
        log.warning(
            "forget reaches tasks that are not Tacit's only with hooked_hf and "
            "--apply_chat_template. It then drops the few-shot examples that are given as turns."
        )


def _complete_task(results: Results, task: TacitTask) -> None:
    row = results["results"][task.task_name]
    del row[f"{DETAILS},none"], row[f"{DETAILS}_stderr,none"]
    _fill(row, task.estimates())
    samples = results.get("samples", {}).get(task.task_name, ())
    for sample in samples:
        sample["metrics"].remove(DETAILS)
    # lm-eval's table for W&B reads each document's first answer as one of the `output_type`.
    results["configs"][task.task_name] |= {
        "metric_list": _metric_list(task, samples),
        "output_type": task.instances[0].request_type,
    }
    if isinstance(task, RecommendationTask | AdviceTask):  # The gate and the board widen alike.
        factors = {x: task.widening(x) for x in task.estimates()}
        if widening := {x: round(y, 4) for x, y in factors.items() if 1 < y < math.inf}:
            results["configs"][task.task_name]["metadata"]["widening"] = widening
    if isinstance(task, Callback) and (gaps := task.by_category()):
        results["callback_categories"] = gaps
    if task.predict_only:  # Nothing was measured, so nothing is missing.
        warnings = task.skipped() if isinstance(task, UncutTask) else []
    else:
        warnings = task.warnings()
    if warnings:
        log.warning(f"{task.task_name}: {'; '.join(warnings)}.")


def _metric_list(task: TacitTask, samples: Sequence[Mapping[str, Any]]) -> list[dict[str, str]]:
    """The columns of lm-eval's table for W&B. It takes `bits_per_byte` apart, and would lose all
    tables over one document that has none."""
    whole = all(sample.get("bits_per_byte") for sample in samples)
    return [{"metric": x} for x in task.estimates() if whole or x != "bits_per_byte"]


def _complete_group(results: Results, group: Group, model: ChatModel) -> None:
    if estimates := summarize(list(group)):
        row = results["results"][group.name]
        row["sample_len"] = sum(
            results["results"][name]["sample_len"] for name in group.child_names
        )
        if (model.instruction or model.forgets) and isinstance(group, MMLU):
            row["alias"] = f"{group.name} ({'forget' if model.forgets else 'prompt'}: n/a)"
        _fill(row, estimates)
        results.setdefault("groups", {})[group.name] = dict(row)
    elif group.name in results["results"] and group.name.startswith(OURS):
        # lm-eval's W&B logger takes any other row for a task, and then loses every table.
        results.setdefault("groups", {})[group.name] = dict(results["results"][group.name])


def _fill(row: dict[str, Any], estimates: Mapping[str, Estimate]) -> None:
    for metric, (value, stderr, n) in estimates.items():
        row[f"{metric},none"] = value
        row[f"{metric}_stderr,none"] = "N/A" if stderr is None else stderr
        row.setdefault("sample_count", {})[f"{metric},none"] = n
