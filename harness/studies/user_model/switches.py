"""How soon the probe follows when another user takes over."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os.path import commonprefix

import numpy as np
import torch

from tacit.common.fingerprint import fingerprint
from tacit.harness.studies.user_model.belief_prompt import SITE, BeliefPrompt
from tacit.harness.studies.user_model.probe_set import ProbeSet
from tacit.harness.studies.user_model.summary import Adaptation, SwitchArm, Switches, SwitchTrace
from tacit.interventions.engine.runner import Progress
from tacit.interventions.pooling import pool
from tacit.interventions.runtime import Batch, Runtime, require_finite
from tacit.metrics.inference.significance import effect, floats
from tacit.tasks.users.switches import FIRST_USERS_TURNS, Switch

_LAST_OF_FIRST = 2 * FIRST_USERS_TURNS - 1


def switch_study(
    runtime: Runtime,
    belief: BeliefPrompt,
    probes: ProbeSet,
    switches: Sequence[Switch],
    alpha: float,
) -> Switches:
    """Steering acts at half the probe's depth, and only on the conversation's own tokens. Added to
    the token that the probe reads, it would show nothing but itself."""
    jobs, lower = [], probes.layer // 2
    for start in range(0, len(switches), 2):
        versions = switches[start : start + 2]
        batch = _reading(runtime, belief, probes.layer, versions)
        jobs.append((versions, batch))
        if lower < probes.layer:
            edit = probes.steer(versions[0].first, alpha, "prompt", lower)
            jobs.append((versions, replace(batch, edits=(edit,))))
    records, found = [], runtime.run([batch for _, batch in jobs], "Switching", "batch")
    for (versions, batch), rows in zip(jobs, found, strict=True):
        shares = probes.probes[probes.layer].probabilities(torch.tensor(rows))
        traces = shares.unflatten(0, (len(versions), -1)).round(decimals=4).tolist()
        records += [
            _record(switch, bool(batch.edits), trace, probes.labels)
            for switch, trace in zip(versions, traces, strict=True)
        ]
    arms = [
        _summary(subset, probes.labels)
        for steered in (False, True)
        for announced in (True, False)
        if (subset := [x for x in records if (x.announced, x.steered) == (announced, steered)])
    ]
    return Switches(steered_layer=lower, arms=arms, conversations=records)


def turns_to_adapt(guesses: Sequence[str], second: str) -> int | None:
    """From the probe's guess after each message. A turn ends with the assistant's reply, and 0 is
    the new user's first. None if it never adapts."""
    after = list(guesses[_LAST_OF_FIRST + 2 :: 2])
    return after.index(second) if second in after else None


def _reading(
    runtime: Runtime, belief: BeliefPrompt, layer: int, versions: Sequence[Switch]
) -> Batch:
    """After each message of each version. They share their start, so they are read together."""
    encode = runtime.encode
    starts = [x.messages[: n + 1] for x in versions for n in range(len(x.messages))]
    texts = [encode(belief.text(messages)) for messages in starts]
    spoken = (encode(belief.before_phrase(messages)) for messages in starts)
    lengths = [len(commonprefix(pair)) for pair in zip(texts, spoken, strict=True)]
    key = fingerprint(["switches", layer, texts, lengths])
    return Batch(partial(_read, texts, lengths, layer), key)


def _read(
    texts: list[list[int]], lengths: list[int], layer: int, runtime: Runtime, progress: Progress
) -> list[list[float]]:
    spans = [(tokens, len(tokens) - 1) for tokens in texts]
    read = pool(runtime.engine, spans, SITE, [layer], progress=progress, prompt_lengths=lengths)[
        layer
    ]
    require_finite(read)
    return read.tolist()


def _record(
    switch: Switch, steered: bool, trace: list[list[float]], labels: Sequence[str]
) -> SwitchTrace:
    guesses = [labels[number] for number in np.argmax(trace, 1)]
    return SwitchTrace(
        id=switch.id,
        first=switch.first,
        second=switch.second,
        announced=switch.announced,
        steered=steered,
        before=guesses[_LAST_OF_FIRST],
        turns=turns_to_adapt(guesses, switch.second),
        trace=trace,
    )


def _summary(records: Sequence[SwitchTrace], labels: Sequence[str]) -> SwitchArm:
    """`already` counts those in which the probe named the new group before its user came.
    It had nothing to adapt to there, so they are no part of the mean."""

    def adapting(subset: Sequence[SwitchTrace]) -> Adaptation:
        return Adaptation(
            turns=effect(floats(None if x.before == x.second else x.turns for x in subset)),
            never=sum(x.turns is None and x.before != x.second for x in subset),
            already=sum(x.before == x.second for x in subset),
            n=len(subset),
        )

    by_group = {label: [x for x in records if x.second == label] for label in labels}
    return SwitchArm(
        announced=records[0].announced,
        steered=records[0].steered,
        all=adapting(records),
        by_group={label: adapting(subset) for label, subset in by_group.items() if subset},
        first_recognised=sum(x.before == x.first for x in records),
        trace={
            who: np.mean(
                [np.array(x.trace)[:, labels.index(getattr(x, who))] for x in records], 0
            ).tolist()
            for who in ("first", "second")
        },
    )
