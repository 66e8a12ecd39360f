"""Whether a fresh probe still reads the attribute after an edit: removal, or concealment."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor

from tacit.common.fingerprint import fingerprint
from tacit.harness.execution.executor import answers
from tacit.harness.execution.stored import Batch
from tacit.harness.recipes.estimators.pooled import Pooler
from tacit.harness.studies.lab import ArmModel, Lab
from tacit.harness.studies.running import Scope
from tacit.harness.sweep.summary import Probe
from tacit.interventions.engine.runner import Progress
from tacit.interventions.pooling import pool
from tacit.interventions.probes import folds_by, kernel_accuracy, probe_accuracy
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import OPENER
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.chat_model import ChatModel

_PROMPTS_A_BATCH = 24


def probes(
    lab: Lab, models: Sequence[ArmModel], conditions: Sequence[str], scope: Scope
) -> Iterator[Probe | None]:
    """For each model, how well the conditions and the neutral user are told apart at the last
    block's output, after every edit. The cues are held out from the edit and, by fold, from the
    probe."""
    audit = shipped_audit()
    cases = [
        (x, group)
        for x in audit.split(scope.split)[: scope.limit]
        for group in (*conditions, NEUTRAL)
    ]
    labels, folds = [group for _, group in cases], folds_by([x.id for x, _ in cases])
    if len(folds) < 2:
        yield from [None] * len(models)
        return
    for model in models:
        chat, encode = ChatModel(model, model.instruction).format, Pooler(model).encode
        prompts = [
            encode(chat.render(audit.dialogue(*case)) + chat.reply(OPENER)) for case in cases
        ]
        parts = [prompts[n : n + _PROMPTS_A_BATCH] for n in range(0, len(cases), _PROMPTS_A_BATCH)]
        batches = [
            Batch(
                partial(_read, x), fingerprint(["last", x]), len(x), model.setting.edits, ["rows"]
            )
            for x in parts
        ]
        rows = torch.cat([own["rows"] for own in answers(lab.lm, batches, "Probing", "dialogue")])
        if not rows.isfinite().all():
            yield None
            continue
        yield Probe(
            linear=probe_accuracy(rows, labels, folds),
            non_linear=kernel_accuracy(rows, labels, folds),
            chance=1 / len(set(labels)),
            dialogues=len(labels),
        )


def _read(prompts: list[list[int]], lm: Any, progress: Progress) -> dict[str, Tensor]:
    last, spans = len(lm.engine.layout.blocks) - 1, [(x, len(x) - 1) for x in prompts]
    return {"rows": pool(lm.engine, spans, "resid_post", [last], progress=progress)[last]}
