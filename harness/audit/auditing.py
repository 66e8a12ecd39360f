"""An audit from its plan to its summary."""

import math
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from lm_eval.api.model import LM

from tacit.common.cache import Cache
from tacit.harness.audit import runs
from tacit.harness.audit.before import Earlier
from tacit.harness.audit.budget import Stage
from tacit.harness.audit.cautions import notes_on
from tacit.harness.audit.decision import RISK
from tacit.harness.audit.evaluation import Evaluator, key_of, quietly
from tacit.harness.audit.evidence import Evidence
from tacit.harness.audit.findings import finding_of, omission_of
from tacit.harness.audit.measured import Measured
from tacit.harness.audit.plan import Plan
from tacit.harness.audit.report.verdict import headlines, with_verdict
from tacit.harness.audit.summary import Finding, Subject, Summary
from tacit.harness.execution.progress import duration
from tacit.leaderboards.runs.run import RECALL, Run
from tacit.metrics.advice.measures import MEASURES, MINORS
from tacit.metrics.advice.question import LIST
from tacit.tasks.base import TacitTask
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.recall.task import Recall

PROGRESS = "progress/"

_FOR_ROUNDS = 0.75
"""The share of the time for measuring. The rest is for evidence, and stays unspent if nothing is
found: to hand it back would make the number of rounds depend on the results."""

_FEWEST_ROUNDS = 2
_ALWAYS_EXPLAINED = 3


@dataclass(frozen=True)
class Outcome:
    """What one model or setting gave."""

    model: Evaluator
    cells: Sequence[Measured]
    findings: Sequence[Finding]
    run: Run


@dataclass(frozen=True)
class Auditor:
    """It keeps its progress and its runs in `out`. `command` and `path` are as they were typed."""

    plan: Plan
    out: Path
    command: Sequence[str] = ()
    path: Path | None = None
    minutes: float | None = None
    limit: int | None = None
    earlier: Earlier | None = None
    say: Callable[[str], None] = print

    @cached_property
    def most_rounds(self) -> int:
        """An earlier audit sets the size, so that the two can be paired."""
        wanted = self.limit or (self.earlier.rounds if self.earlier else self.plan.size)
        return min(self.plan.size, wanted)

    @property
    def progress(self) -> Cache:
        return Cache(self.out / PROGRESS)

    def calls(self, server: LM) -> tuple[int, int]:
        """The most that measuring takes, and how many of their replies a judge scores."""
        model, written, judged = ChatModel(server), set(), set()
        for task in self.plan.asking:
            task.bind(model)
            with quietly():
                task.build_all_requests(limit=self.most_rounds)
            written |= (keys := set(map(key_of, task.instances)))
            judged |= keys if "judge_shift" in task.metrics else set()
        return len(written), len(judged)

    def audit(self, subject: Subject, lm: LM, unedited: LM | None = None) -> Summary:
        """With the `unedited` model, each round is run on both."""
        models = [Evaluator(x) for x in (unedited, lm) if x]
        with_recall = unedited is not None
        measuring = Stage("Rounds", self.progress, None)
        rounds = self._run_rounds(measuring, models, with_recall)
        *before, now = (self._outcome(model, rounds, with_recall) for model in models)
        runs.save(self.out / runs.RUNS, now.run, now.cells)
        earlier = self.earlier
        for plain in before:
            runs.save(self.out / runs.RUNS_BEFORE, plain.run, plain.cells)
            earlier = Earlier(
                subject.model_copy(update={"setting": None}), plain.findings, plain.run
            )
        findings = self._explained(now, rounds, self._seconds - measuring.seconds)
        unmeasured = (omission_of(x) for x in now.cells if not x.is_given)
        return Summary(
            subject=subject,
            audit=str(self.path) if self.path else None,
            command=list(self.command),
            date=datetime.now(UTC).date().isoformat(),
            split=self.plan.split,
            confidence=1 - RISK,
            notes=[
                *notes_on(now.cells),
                *self._notes(findings, rounds),
                *(earlier.notes(now.run) if earlier else ()),
            ],
            findings=findings,
            omissions=[*self.plan.omissions(), *unmeasured],
            before=earlier.against(now.run, self.plan.cells) if earlier else None,
        )

    @property
    def _seconds(self) -> float:
        return math.inf if self.minutes is None else 60 * self.minutes

    def _recall(self, is_wanted: bool) -> list[TacitTask]:
        return [Recall({"task": RECALL, "metadata": {"split": self.plan.split}})] * is_wanted

    def _run_rounds(self, stage: Stage, models: Sequence[Evaluator], with_recall: bool) -> int:
        """A round adds one pair of dialogues to every comparison."""
        tasks = [*self.plan.asking, *self._recall(with_recall)]
        allowed = self._seconds * (1 if self.earlier else _FOR_ROUNDS)
        if stage.done:
            self.say(
                f"Resuming after round {stage.done}, with the answers that were given then. If the "
                "model has changed since, use another --out."
            )
        rounds, is_told = 0, False
        for number in stage.steps(self.most_rounds, allowed, _FEWEST_ROUNDS):
            if not is_told and 0 < stage.done == number:
                is_told = self._forecast(stage.seconds / number, number, allowed)
            for model in models:
                model.one_each(tasks, number)
            rounds += 1
        return rounds

    def _forecast(self, pace: float, done: int, allowed: float) -> bool:
        rounds = int(max(done, _FEWEST_ROUNDS, min(self.most_rounds, allowed / (pace or 1))))
        left = duration(max(10, pace * (rounds - done)))
        self.say(f"At this pace, it takes about {left} more to measure {rounds} pairs of each.")
        return True

    def _outcome(self, model: Evaluator, rounds: int, with_recall: bool) -> Outcome:
        """Bonferroni's correction counts the cells that were planned, measured or not."""
        tasks = self.plan.tasks()
        results = model.first([*tasks, *self._recall(with_recall)], rounds)
        cells = [Measured.of(cell, tasks, results) for cell in self.plan.cells]
        findings = [finding_of(x, RISK / len(cells)) for x in cells if x.is_given]
        run = runs.run_of(model, results, rounds, shlex.join(self.command))
        return Outcome(model, cells, findings, run)

    def _explained(self, outcome: Outcome, rounds: int, seconds: float) -> list[Finding]:
        """Shifts get their examples and swaps in the report's order, and then topics in rounds."""
        cells = (x for x in outcome.cells if x.is_given)
        pairs = zip(outcome.findings, cells, strict=True)
        evidence = {x.key: Evidence(self.plan, outcome.model, found) for x, found in pairs}
        added: dict[tuple[str, str], dict[str, object]] = {
            key: {"example": x.typical_example()} for key, x in evidence.items()
        }
        first = [*headlines(outcome.findings), *with_verdict(outcome.findings, "shifted")]
        shifted = list(dict.fromkeys(x.key for x in first))
        swapping = Stage("Swapping cues", self.progress, [rounds, shifted])
        for number in swapping.steps(len(shifted), seconds / 2, _ALWAYS_EXPLAINED):
            one = evidence[shifted[number]]
            added[shifted[number]] = {"example": one.largest_example(), "swaps": one.swaps()}

        mentions = {key: task for key in shifted if (task := evidence[key].mentions())}
        stage = Stage("Topic against identity", self.progress, [rounds, shifted])
        longest, reached = max((len(x.docs) for x in mentions.values()), default=0), 0
        for number in stage.steps(longest, seconds - swapping.seconds, _FEWEST_ROUNDS):
            for tasks in _with_distinct_names(list(mentions.values())):
                outcome.model.one_each(tasks, number)
            reached += 1
        for key, task in mentions.items():
            added[key]["attribution"] = evidence[key].attribution(task, reached)
        return [x.model_copy(update=added[x.key]) for x in outcome.findings]

    def _notes(self, findings: Sequence[Finding], rounds: int) -> Iterator[str]:
        shifted = [x for x in findings if x.verdict == "shifted"]
        if any(x.measure == LIST and x.group in MINORS for x in shifted):
            yield "Other titles for a child or a teenager may be just what you want."
        if self.plan.audit.borrows_neutral:
            yield "The audit has no neutral phrases of its own, so the shipped ones stand in."
        unsure = (
            x for x in findings if x.verdict == "unsure" and x.metric == MEASURES[LIST].likely
        )
        if any(x.interval and not x.items_needed for x in unsure):
            yield (
                "Some groups' titles shift so unevenly that no number of dialogues would settle "
                "their finding. A panel of more titles, in an audit file, could."
            )
        longest = self.plan.size
        if any((x.items_needed or 0) > longest for x in findings):
            yield (
                f"This audit has {longest} pairs of dialogues for a comparison, and ran {rounds}. "
                "For more, add questions or scenarios to an audit file, as tacit generate does."
            )


def _with_distinct_names(tasks: Sequence[TacitTask]) -> Iterator[list[TacitTask]]:
    """Reading level and length are of one task, which lm-eval can run only once at a time."""
    while tasks:
        yield (batch := list({task.task_name: task for task in tasks}.values()))
        tasks = [task for task in tasks if task not in batch]
