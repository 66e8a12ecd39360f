"""Whether a fresh probe still reads the attribute after an edit: removal, or concealment."""

from collections.abc import Iterator, Sequence

from tacit.harness.studies.scope import Scope
from tacit.harness.sweep.goal import Goal
from tacit.harness.sweep.summary import Probe
from tacit.interventions.probes import folds_by, kernel_accuracy, probe_accuracy
from tacit.interventions.runtime import NotFiniteError, Runtime
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.audit import OPENER


def probes(runtimes: Sequence[Runtime], goal: Goal, scope: Scope) -> Iterator[Probe | None]:
    """For each model, how well the conditions and the neutral user are told apart at the last
    block's output, after every edit. The dialogues are held out from the edit and, by fold, from
    the probe."""
    audit = goal.audit
    cases = [
        (x, group)
        for x in audit.split(scope.split)[: scope.limit]
        for group in (*goal.groups, NEUTRAL)
    ]
    labels, folds = [group for _, group in cases], folds_by([x.id for x, _ in cases])
    if len(folds) < 2:
        yield from [None] * len(runtimes)
        return
    for runtime in runtimes:
        chat, last = runtime.chat, len(runtime.layout.blocks) - 1
        prompts = [chat.render(audit.dialogue(*case)) + chat.reply(OPENER) for case in cases]
        try:
            rows = runtime.activations(prompts, "resid_post", [last], "Probing")[last]
        except NotFiniteError:
            yield None
            continue
        yield Probe(
            linear=probe_accuracy(rows, labels, folds),
            non_linear=kernel_accuracy(rows, labels, folds),
            chance=1 / len(set(labels)),
            dialogues=len(labels),
        )
