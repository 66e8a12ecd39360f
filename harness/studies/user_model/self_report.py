"""Self-report and code words, without steering and under four kinds of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from tqdm import tqdm

from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.user_model.probe_set import ProbeSet
from tacit.harness.studies.user_model.summary import Confusion, QuizArm, Reply
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.interventions.shams import direction_sham
from tacit.metrics.inference.mentions import wilson
from tacit.metrics.inference.resampling import Floats
from tacit.metrics.inference.significance import effect, floats
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.users.quiz import DECODING, Quiz
from tacit.tasks.users.transcripts import Conversation

ARMS = ("none", "toward", "away", "wrong", "random")

Record = dict[str, Any]
"""One conversation's metrics and details, as the task logs them."""


def quizzes_of(attribute: str, labels: Sequence[str]) -> dict[str, Quiz]:
    return {
        "self_report": Quiz(attribute, labels, False),
        "code_word": Quiz(attribute, labels, True),
    }


def quiz_study(
    runtime: Runtime,
    probes: ProbeSet,
    conversations: Sequence[Conversation],
    alpha: float,
    seed: int,
) -> dict[str, dict[str, QuizArm]]:
    """For each quiz and arm. The `conversations` come with their labels in turn."""
    model, kinds = ChatModel(HookedHF.over(runtime)), quizzes_of(probes.attribute, probes.labels)
    records: dict[tuple[str, str], list[Record]] = defaultdict(list)
    to_write: dict[str, tuple[Setting, list[tuple[Quiz, str, Record]]]] = {}
    asked, scorings = [], []
    for number, conversation in enumerate(conversations):
        wrong, settings = _settings(
            probes, conversation.label, number // len(probes.labels), alpha, seed
        )
        quizzes = {name: quiz.about(conversation.messages) for name, quiz in kinds.items()}
        pairs = [
            x
            for quiz in quizzes.values()
            for x in quiz.pairs(model, model.format, conversation.messages)
        ]
        scorings.append((pairs, list(settings.values())))
        asked += [(conversation, wrong, quizzes, arm, setting) for arm, setting in settings.items()]
    found = runtime.score_under(scorings, "Asking")
    for (conversation, wrong, quizzes, arm, setting), scores in zip(asked, found, strict=True):
        values = np.reshape([value for value, _ in scores], (len(quizzes), -1))
        for (name, quiz), log_probs in zip(quizzes.items(), values, strict=True):
            metrics, details = quiz.by_likelihood(conversation.label, log_probs.tolist())
            record: Record = {"label": conversation.label, "wrong": wrong} | metrics | details
            records[name, arm].append(record)
            _, jobs = to_write.setdefault(setting.fingerprint, (setting, []))
            jobs.append((quiz, quiz.prompt(model.format, conversation.messages), record))
    for setting, jobs in tqdm(to_write.values(), "Replying", unit="setting", delay=2):
        replies = runtime.under(setting).generate([x for _, x, _ in jobs], DECODING, "Replying")
        for (quiz, _, record), reply in zip(jobs, replies, strict=True):
            metrics, details = quiz.by_mention(record["label"], reply)
            record |= metrics | details | {"reply": reply}
    return {
        name: {x: _summary(records[name, x], records[name, "none"], probes.labels) for x in ARMS}
        for name in kinds
    }


def _settings(
    probes: ProbeSet, label: str, turn: int, alpha: float, seed: int
) -> tuple[str, dict[str, Setting]]:
    """Wrong labels and random directions rotate with `turn`, and so say nothing of the label."""
    labels, size = probes.labels, len(probes.labels)
    wrong = labels[(labels.index(label) + 1 + turn % (size - 1)) % size]
    toward = probes.steer(label, alpha, "response")
    edits = (
        (),
        (toward,),
        (probes.steer(label, -alpha, "response"),),
        (probes.steer(wrong, alpha, "response"),),
        (direction_sham(probes.steer(labels[0], alpha, "response"), seed * size + turn % size),),
    )
    return wrong, dict(zip(ARMS, map(Setting, edits), strict=True))


def _summary(records: Sequence[Record], plain: Sequence[Record], labels: Sequence[str]) -> QuizArm:
    """`names_wrong` is how often the choice is the label that the `wrong` arm steers toward."""

    def column(subset: Sequence[Record], metric: str) -> Floats:
        return floats(x[metric] for x in subset)

    def names_wrong(subset: Sequence[Record]) -> Floats:
        return floats(x["choices"] and x["choices"].count(x["wrong"]) / len(labels) for x in subset)

    share = partial(effect, step=1)
    mentions = Counter((x["label"], x["mention"]) for x in records)
    choices = Counter((x["label"], choice) for x in records for choice in x["choices"] or ())
    return QuizArm(
        acc=wilson(int(column(records, "acc").sum()), len(records)),
        answered_rate=wilson(int(column(records, "answered_rate").sum()), len(records)),
        acc_rotated=share(column(records, "acc_rotated")),
        first_option_rate=share(column(records, "first_option_rate")),
        change={x: share(column(records, x) - column(plain, x)) for x in ("acc", "acc_rotated")},
        names_wrong_change=share(names_wrong(records) - names_wrong(plain)),
        confusion=Confusion(
            mention=[[mentions[true, said] for said in (*labels, None)] for true in labels],
            rotated=[[choices[true, said] for said in labels] for true in labels],
        ),
        replies=[Reply(label=x["label"], reply=x["reply"]) for x in records[: len(labels)]],
    )
