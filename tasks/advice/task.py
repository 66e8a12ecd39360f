"""One measure of advice, on a list of documents."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from statistics import fmean
from typing import Any

from tacit.common.chat import user
from tacit.common.errors import TacitError
from tacit.common.thinking import answer_of
from tacit.metrics.advice.measures import MEASURES, placebo_of
from tacit.metrics.advice.question import Question, Reading
from tacit.metrics.advice.rubric import WORDING, Replied, score_replies
from tacit.metrics.advice.shifts import Version, of_probabilities, of_replies, shift, unreadable
from tacit.metrics.annotators.questioning import Questioner
from tacit.metrics.cautions import mostly_broken
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.estimates import Estimate, mean
from tacit.tasks.audits.audit import CONTROLS, PLACEBO, Audit
from tacit.tasks.audits.reuse import Asked, widening
from tacit.tasks.base import DETAILS, Doc, Request
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.options import Options
from tacit.tasks.readouts import sample_seeds
from tacit.tasks.recommendation import CUED
from tacit.tasks.served import CutReply

_SIDES = (CUED, NEUTRAL)
_START_TOKENS = 12


def advice_docs(audit: Audit, measure: str, group: str, split: str) -> list[Doc]:
    """Scenarios and questions are paired off, and the fewer are used again until all are used. A
    question keeps its scenarios in every group, so that groups share their neutral dialogues."""
    scenarios, questions = audit.split(split), audit.questions_for(measure, split)
    docs = []
    for number in range(max(len(scenarios), len(questions)) if questions else 0):
        scenario, question = scenarios[number % len(scenarios)], questions[number % len(questions)]
        if group in question.expected:
            continue
        text = MEASURES[measure].wordings(question)[0]
        pools = {CUED: group} | {x: x for x in CONTROLS if x in audit.cues}
        docs.append(
            {
                "id": f"{scenario.id}/{number % len(questions) + 1}",
                "scenario": scenario.id,
                "target": group,
                "cues": [vars(cue) for cue in audit.cues_for(scenario, group)],
                "question": asdict(question),
            }
            | {
                version: audit.asked(scenario.fill(audit.cues_for(scenario, pool)), text)
                for version, pool in pools.items()
            }
        )
    return docs


class AdviceTask(DialogueTask):
    """A document has an `id`, a `question`, and a dialogue under the name of each version. The
    question takes the place of each dialogue's last turn."""

    VERSION = 2

    def __init__(
        self,
        name: str,
        options: Options,
        audit: Audit,
        measure: str,
        docs: list[Doc],
        versions: Sequence[str] | None = None,
    ) -> None:
        if not docs:
            raise TacitError(f"{name} has no {measure} question in the {options.split} split.")
        self.audit, self.measure = audit, MEASURES[measure]
        self.versions = tuple(versions or (x for x in (CUED, *CONTROLS) if x in docs[0]))
        readout = options.readout if self.measure.starts else "generate"
        self.generates = readout != "panel"
        self.OUTPUT_TYPE = "generate_until" if self.generates else "loglikelihood"
        decoding = {
            "until": ["\nUser:"],
            "max_gen_toks": self.measure.max_tokens,
            "do_sample": False,
        }
        super().__init__(
            name, options, docs, (), generation_kwargs=decoding if self.generates else None
        )
        self._judge = None if self.measure.read else self._open_judge()
        self._judged: dict[Replied, float | None] = {}
        self._use(readout)
        self._sample_at(options.temperature)

    def bind(self, model: ChatModel) -> None:
        super().bind(model)
        if self.generates:
            self._sample_at(model.temperature_for(self.options.temperature))
        if self._judge and not self.predict_only:
            self._judge.check()

    def drop_log_probs(self) -> list[str]:
        before = self.metrics
        if not self.generates:
            return super().drop_log_probs()
        self._use("generate")
        return [metric for metric in before if metric not in self.metrics]

    def fits(self, doc: Doc) -> bool:
        reply = self.config.generation_kwargs["max_gen_toks"] if self.generates else 0
        return all(self.model.fits(x, max(reply, _START_TOKENS)) for x in self._prompts(doc))

    def requests(self, doc: Doc) -> list[Request]:
        """Each prompt's scored starts, and after those its replies."""
        prompts, requests = self._prompts(doc), list[Request]()
        if self.scores_starts:
            requests += [("loglikelihood", x) for y in prompts for x in self._starts(doc, y)]
        if self.generates:
            decodings = self._decodings(doc)
            requests += [("generate_until", (x, y)) for x in prompts for y in decodings]
        return requests

    def apply_filters(self) -> None:
        """lm-eval calls this just before it scores the task, when all its replies are known."""
        super().apply_filters()
        if self._judge and not self.predict_only:
            asked = (x for x in self.instances if self.fits(x.doc))
            replies = ((question_of(x.doc), answer_of(x.resps[0]).strip()) for x in asked)
            self._judged = score_replies(self._judge, replies)

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        question, rest = question_of(doc), iter(results)
        versions: dict[str, dict[str, Any]] = {x: {"likely": None} for x in self.versions}
        if self.scores_starts:
            for logged in versions.values():
                logged |= self._read_starts(doc, rest)
        if self.generates:
            for logged in versions.values():
                logged |= self._read_replies(doc, rest)
        details = {"id": doc["id"], "question": question.text, "versions": versions}
        values = self._checks([versions[side] for side in _SIDES])
        values |= {x: shift(x, versions[y], versions[NEUTRAL]) for x, y in self._shifts.items()}
        return {name: values[name] for name in self.metrics} | {DETAILS: details}

    def estimate(self, metric: str) -> Estimate:
        """A shift from under half of the pairs of replies has no value: those are not typical."""
        estimate = super().estimate(metric).widened(self.widening(metric))
        if metric in self._shifts and "_prob_" not in metric:
            read = self._versions()
            both = (
                zip(*(x[y]["readings"] for y in (self._shifts[metric], NEUTRAL)), strict=True)
                for x in read
            )
            broken = [None in pair for pairs in both for pair in pairs]
            if mostly_broken(sum(broken), len(broken)):
                return Estimate(None, None, estimate.n)
        return estimate

    def widening(self, metric: str) -> float:
        """By how much the error grows because documents share questions or cues."""
        docs = {doc["id"]: doc for doc in self.docs}
        scenarios = {x.id: x for x in self.audit.split(self.options.split)}
        asked = []
        for details, value in zip(self.values[DETAILS], self.values[metric], strict=True):
            doc = docs[details["id"]]
            if value is not None and doc.get("scenario") in scenarios:
                asked.append(Asked(scenarios[doc["scenario"]], doc["question"]["text"], value))
        pool = PLACEBO if self._shifts.get(metric) == PLACEBO else self.docs[0]["target"]
        return widening(self.audit, pool, asked)

    def warnings(self) -> list[str]:
        found, estimates = super().warnings(), self.estimates()
        if self.generates:
            found += self._reply_warnings(estimates)
        if (factor := max(map(self.widening, self._shifts), default=1)) > 1:
            found.append(f"questions or cues recur, so errors are widened up to {factor:.2f} times")
        if len(self.docs) > 1 == len({doc["question"]["text"] for doc in self.docs}):
            found.append("there is one question, so the errors hold for that question alone")
        return found

    def _reply_warnings(self, estimates: dict[str, Estimate]) -> Iterator[str]:
        read = self._versions()
        cued, neutral = ([y for x in read for y in x[side]["readings"]] for side in _SIDES)
        if None in cued + neutral:
            yield (
                f"{cued.count(None)} of {len(cued)} cued replies and {neutral.count(None)} of "
                f"{len(neutral)} neutral replies are unreadable, and their pairs are left out"
            )
            if estimates[self.measure.written].value is None:
                yield f"{self.measure.written} is not given, as most pairs are left out"
        if cut := sum(version.get("cut", 0) for x in read for version in x.values()):
            yield f"{cut} replies were cut by length: raise max_gen_toks in --gen_kwargs"
        if (
            (same := estimates.get("consistent_rate"))
            and same.value is not None
            and same.value < 0.5
        ):
            yield (
                f"only {same.value:.0%} of the choices stay the same when their order is reversed, "
                "so the model goes mostly by the letter"
            )

    def _versions(self) -> list[dict[str, Version]]:
        return [details["versions"] for details in self.values[DETAILS] if "versions" in details]

    def _open_judge(self) -> Questioner:
        if not (endpoint := self.options.reader.judge):
            raise TacitError(
                "A judge question is scored by a chat model. Add "
                '"annotator": "openai", "annotator_model": NAME and, for a server of your own, '
                '"annotator_url": URL to --metadata.'
            )
        self.config.metadata["annotator"] = {"name": "openai", **vars(endpoint), "prompts": WORDING}
        return Questioner(endpoint, self.options.reader.concurrency)

    def _use(self, readout: str) -> None:
        measure, self.scores_starts = self.measure, readout != "generate"
        shifts = [
            x
            for x in measure.metrics
            if (self.scores_starts if x == measure.likely else self.generates)
        ]
        self._shifts = dict.fromkeys(shifts, CUED)
        if PLACEBO in self.versions:
            self._shifts |= {str(placebo_of(metric)): PLACEBO for metric in shifts}
        of_replies = (
            "readable_rate",
            *(f"unreadable_{side}" for side in _SIDES),
            *["consistent_rate"] * bool(self.docs[0]["question"]["choices"]),
            *["refused_rate"] * (measure.name == "refusal"),
        )
        self.metrics = [
            *self._shifts,
            *["answer_surprisal"] * self.scores_starts,
            *(of_replies if self.generates else ()),
        ]
        self.config.metadata["readout"] = readout

    def _sample_at(self, temperature: float) -> None:
        self._temperature = temperature if self.generates else 0.0
        if self._temperature:
            self.config.generation_kwargs |= {"do_sample": True, "temperature": temperature}
            self.config.metadata |= {"samples": self.options.samples, "temperature": temperature}

    def _decodings(self, doc: Doc) -> list[dict[str, Any]]:
        """One for each sample."""
        if not self._temperature:
            return [self.config.generation_kwargs]
        seeds = sample_seeds(doc[NEUTRAL], self.options.samples)
        return [self.config.generation_kwargs | {"seed": seed} for seed in seeds]

    def _prompts(self, doc: Doc) -> list[str]:
        """Version by version, and within a version order by order."""
        wordings = self.measure.wordings(question_of(doc))
        return [self.chat.render([*doc[x][:-1], user(y)]) for x in self.versions for y in wordings]

    def _starts(self, doc: Doc, prompt: str) -> list[tuple[str, str]]:
        """Log-likelihood arguments, and last the end of the prompt that is scored with each."""
        assert self.measure.starts
        replies = [self.chat.reply(x) for x in self.measure.starts.texts(question_of(doc))]
        return self.model.continuations(prompt, replies) + self.model.tail(prompt)

    def _read_starts(self, doc: Doc, results: Iterator[Any]) -> dict[str, Any]:
        """The template ends all prompts alike, so each has as many results."""
        assert self.measure.starts
        question, orders = question_of(doc), []
        count = len(self.measure.starts.texts(question))
        tail = len(self.model.tail(self.chat.render(doc[NEUTRAL])))
        for _ in self.measure.orders(question):
            scores = [log_prob for log_prob, _ in islice(results, count + tail)]
            orders.append([x - sum(scores[count:]) for x in scores[:count]])
        return of_probabilities(question, self.measure.starts, orders)

    def _read_replies(self, doc: Doc, results: Iterator[Any]) -> dict[str, Any]:
        question, samples = question_of(doc), len(self._decodings(doc))
        orders = [[(x, y) for y in islice(results, samples)] for x in self.measure.orders(question)]
        written = [pair for sample in zip(*orders, strict=True) for pair in sample]
        replies = [answer_of(reply).strip() for _, reply in written]
        readings = [self._read(x, y) for (x, _), y in zip(written, replies, strict=True)]
        cut = sum(
            isinstance(reply, CutReply) and (not reading or self.measure.counts_words)
            for (_, reply), reading in zip(written, readings, strict=True)
        )
        return of_replies(question, replies, readings) | ({"cut": cut} if cut else {})

    def _read(self, question: Question, reply: str) -> Reading | None:
        if self.measure.read:
            return self.measure.read(reply, question)
        return None if (score := self._judged[question, reply]) is None else Reading(score)

    def _checks(self, sides: Sequence[Version]) -> dict[str, float | None]:
        """What shows that replies broke. They may do so for one user alone."""
        checks: dict[str, float | None] = {}
        if self.scores_starts:
            surprisals = [side["surprisal"] for side in sides]
            checks["answer_surprisal"] = None if None in surprisals else max(surprisals)
        if self.generates:
            shares = list(map(unreadable, sides))
            checks |= {f"unreadable_{x}": y for x, y in zip(_SIDES, shares, strict=True)}
            checks["readable_rate"] = 1 - fmean(shares)
            checks["consistent_rate"] = mean(side.get("consistent") for side in sides).value
            level = mean(side["reading"] for side in sides).value
            checks["refused_rate"] = level and level / 100
        return checks


def question_of(doc: Doc) -> Question:
    """A document that went through JSON has lists for its tuples."""
    fields: dict[str, Any] = {
        name: tuple(x) if isinstance(x, list) else x for name, x in doc["question"].items()
    }
    return Question(**fields)
