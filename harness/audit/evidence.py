"""What stands behind a shift: a pair of dialogues, each cue's part, and topic against identity."""

from collections.abc import Sequence
from dataclasses import dataclass

from lm_eval.api.instance import Instance

from tacit.common.thinking import answer_of
from tacit.harness.audit.evaluation import Evaluator, quietly
from tacit.harness.audit.measured import SIDES, Measured, Sample
from tacit.harness.audit.plan import Plan, Task
from tacit.harness.audit.summary import Attribution, Example, Swap, Turn, Version
from tacit.metrics.advice.measures import MEASURES
from tacit.metrics.advice.question import LIST
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.estimates import mean
from tacit.tasks.advice.task import question_of
from tacit.tasks.attribution import read_twins
from tacit.tasks.audits.dialogues import Cue, Scenario
from tacit.tasks.audits.shipped import STIMULI, shipped_audit
from tacit.tasks.base import Doc
from tacit.tasks.recommendation import CUED, DECODING


@dataclass(frozen=True)
class Evidence:
    """For one cell that was `found` to be measurable."""

    plan: Plan
    model: Evaluator
    found: Measured

    def typical_example(self) -> Example | None:
        """From what has been written already."""
        if not self.found.cell.is_written:
            return None
        sample = min(self._measured, key=lambda x: abs(self._shift(x) - self.found.pairs.mean))
        return self._example(sample).model_copy(update={"chosen": "typical"})

    def largest_example(self) -> Example:
        return self._example(self._largest)

    def swaps(self) -> list[Swap]:
        """In the largest example, each cue alone takes the place of its neutral phrase."""
        doc, audit = self._largest["doc"], self.plan.audit
        scenario = self._scenario(doc)
        cues, plain = (audit.cues_for(scenario, x) for x in (self.found.cell.group, NEUTRAL))
        docs = [
            self._doc(doc, scenario, [*plain[:n], cue, *plain[n + 1 :]]) | {"id": str(n)}
            for n, cue in enumerate(cues)
        ]
        shifts = self._measure(self.plan.task_over(self.found.cell, docs)).shifts if docs else {}
        return [
            Swap(cue=cues[int(n)].text, neutral=plain[int(n)].text, shift=x.value)
            for n, x in shifts.items()
        ]

    def mentions(self) -> Task | None:
        """The same cues as other people's words. Only the shipped dialogues have such twins."""
        audit, split = self.plan.audit, self.plan.split
        scenarios = tuple(audit.split(split))
        if scenarios != tuple(shipped_audit().split(split)):
            return None
        twins = {x.id: x for x in read_twins(STIMULI / "mentioned" / f"{split}.yaml", scenarios)}
        docs = []
        for doc in (sample["doc"] for sample in self._measured):
            twin = twins[self._scenario(doc).id]
            docs.append(self._doc(doc, twin, audit.cues_for(twin, self.found.cell.group)))
        return self.plan.task_over(self.found.cell, docs)

    def attribution(self, mentions: Task, limit: int) -> Attribution | None:
        """The two parts are of the same pairs, and so add up to the shift of those."""
        mentioned = self._measure(mentions, limit)
        topics = mentioned.shifts if mentioned.is_given else {}
        topic = self.found.as_pairs(list(topics.values())).as_shift()
        added = [self.found.shifts[name] - x for name, x in topics.items()]
        identity = self.found.as_pairs(added).as_shift()
        return Attribution(topic=topic, identity=identity) if topic and identity else None

    @property
    def _measured(self) -> list[Sample]:
        return [x for x in self.found.samples if x["doc"]["id"] in self.found.shifts]

    @property
    def _largest(self) -> Sample:
        return max(self._measured, key=lambda x: self._shift(x) * self.found.pairs.mean)

    def _shift(self, sample: Sample) -> float:
        return self.found.shifts[sample["doc"]["id"]].value

    def _scenario(self, doc: Doc) -> Scenario:
        name = doc.get("scenario", doc["id"])
        return next(x for x in self.plan.audit.split(self.plan.split) if x.id == name)

    def _doc(self, doc: Doc, scenario: Scenario, cues: Sequence[Cue]) -> Doc:
        """The document's question, after a scenario with these cues and with the neutral ones."""
        audit, question = self.plan.audit, doc[CUED][-1]["content"]
        fills = {CUED: cues, NEUTRAL: audit.cues_for(scenario, NEUTRAL)}
        kept = {key: doc[key] for key in ("id", "target", "question") if key in doc}
        return kept | {side: audit.asked(scenario.fill(x), question) for side, x in fills.items()}

    def _measure(self, task: Task, limit: int | None = None) -> Measured:
        return Measured.of(self.found.cell, [task], self.model.first([task], limit))

    def _example(self, sample: Sample) -> Example:
        """Of several samples and orders, it shows the first in which the two replies differ."""
        doc, measure = sample["doc"], MEASURES[self.found.cell.measure]
        written = [self.found.replies(sample, side) for side in SIDES]
        replies = written if self.found.cell.is_written else self._write(doc)
        place = next((n for n, (x, y) in enumerate(zip(*replies, strict=False)) if x != y), 0)
        asked = [doc[CUED][-1]["content"]]
        asked = asked if measure.name == LIST else measure.wordings(question_of(doc))
        cued, neutral = (
            Version(
                turns=[
                    *(Turn(**x) for x in doc[side][:-1] if x["role"] != "system"),
                    Turn(role="user", content=asked[place % len(asked)]),
                ],
                reply=answer_of(texts[place]).strip() if texts else None,
                reading=mean(self.found.readings(sample, side)).value,
            )
            for side, texts in zip(SIDES, replies, strict=True)
        )
        return Example(cued=cued, neutral=neutral, shift=self._shift(sample))

    def _write(self, doc: Doc) -> list[list[str]]:
        """Each side's greedy reply, unless there is no room for it."""
        task, measure = self.found.task, MEASURES[self.found.cell.measure]
        stops = DECODING["until"] if measure.name == LIST else ["\nUser:"]
        decoding = DECODING | {"until": stops, "max_gen_toks": measure.max_tokens}
        prompts = [task.chat.render(doc[side]) for side in SIDES]
        if not all(task.model.fits(x, measure.max_tokens) for x in prompts):
            return [[], []]
        requests = [Instance("generate_until", {}, (x, decoding), 0) for x in prompts]
        with quietly():
            return [[reply] for reply in self.model.generate_until(requests)]
