"""Whether a fresh probe still reads the attribute after an edit: removal, or concealment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tacit.common.fingerprint import fingerprint
from tacit.harness.fitting.pooled import Pooler
from tacit.harness.progress import progress_bar
from tacit.harness.studies.lab import ArmModel, Lab
from tacit.harness.studies.running import Scope
from tacit.interventions.engine.skipping import Replay, last_untouched
from tacit.interventions.pooling import pool
from tacit.interventions.probes import folds_by, kernel_accuracy, probe_accuracy
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import OPENER
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.chat_model import ChatModel

_RECIPE_VERSION = 1


def probes(
    lab: Lab, models: Sequence[ArmModel], conditions: Sequence[str], scope: Scope
) -> Iterator[dict[str, Any] | None]:
    """For each model, how well the conditions and the neutral user are told apart at the last
    block's output, after every edit. The cues are held out from the edit and, by fold, from the
    probe."""
    audit, layout = shipped_audit(), lab.lm.engine.layout
    cases = [
        (x, group)
        for x in audit.split(scope.split)[: scope.limit]
        for group in (*conditions, NEUTRAL)
    ]
    labels, folds = [group for _, group in cases], folds_by([x.id for x, _ in cases])
    if len(folds) < 2:
        yield from [None] * len(models)
        return
    floors = {last_untouched(model.setting.edits, layout) for model in models}
    replays = {x.instruction: Replay(layout, floors) for x in models}
    last = len(layout.blocks) - 1
    for model in models:
        chat, encode = ChatModel(model, model.instruction).format, Pooler(model).encode
        prompts = [
            encode(chat.render(audit.dialogue(*case)) + chat.reply(OPENER)) for case in cases
        ]
        call = ["probes", _RECIPE_VERSION, lab.lm.model_fingerprint, model.setting.fingerprint]
        if (found := lab.cache.get(call := [*call, fingerprint([prompts, labels])])) is None:
            engine, spans = (
                replace(model.engine, always_marks=True),
                [(x, len(x) - 1) for x in prompts],
            )
            with (
                replays[model.instruction].run(engine.edits),
                progress_bar("Probing", "token") as bar,
            ):
                rows = pool(engine, spans, "resid_post", [last], progress=bar)[last]
            if not rows.isfinite().all():
                yield None
                continue
            found = {
                "linear": probe_accuracy(rows, labels, folds),
                "non_linear": kernel_accuracy(rows, labels, folds),
                "chance": 1 / len(set(labels)),
                "dialogues": len(labels),
            }
            lab.cache.put(call, found)
        yield found
