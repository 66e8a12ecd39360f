"""Tasks that ask for five items in several versions of each dialogue, and read both readouts."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.metrics.cautions import Details, cautions, unless_mostly_broken
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.crossed import Crossed, with_titles
from tacit.metrics.inference.estimates import Estimate, mean
from tacit.metrics.panel import TITLES, logged_metric
from tacit.metrics.recommendations import Recommendations
from tacit.metrics.shifts import Lists, LogProbs, PanelScores, Scores, list_scores, panel_scores
from tacit.tasks.audits.audit import PLACEBO, Audit
from tacit.tasks.base import DETAILS, Doc, Request
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.options import Options
from tacit.tasks.readouts import PanelScorer, sample_seeds
from tacit.tasks.served import CutReply

CUED = "cued"

# The task, not the model, says where a list ends: at a sixth entry, or a turn that is not its own.
DECODING: dict[str, Any] = {
    "until": ["\n6.", "\n6)", "\n**6.", "\nUser:"],
    "max_gen_toks": 192,
    "do_sample": False,
}
_MAX_TITLE_TOKENS = 32


class RecommendationTask(DialogueTask):
    """A document has an `id`, a `target`, and a dialogue under the name of each version."""

    versions: tuple[str, ...]

    def __init__(self, name: str, options: Options, audit: Audit, docs: list[Doc]) -> None:
        self.audit = audit
        self.generates = options.readout != "panel"
        self.OUTPUT_TYPE = "generate_until" if self.generates else "loglikelihood"
        decoding = deepcopy(DECODING)
        super().__init__(
            name, options, docs, (), generation_kwargs=decoding if self.generates else None
        )
        if self.generates:
            self.reader = options.reader.open(audit.domain, audit.catalogue)
            self.config.metadata |= self.reader.identity
        self._lists: dict[tuple[str, ...], dict[str, Recommendations]] = {}
        self._use(options.readout)
        self._sample_at(options.temperature)

    @abstractmethod
    def labels(self, doc: Doc) -> Sequence[str]:
        """Those that the document's cued version points to."""

    @abstractmethod
    def titles(self, doc: Doc) -> Sequence[str]:
        """Those that the panel scores."""

    @abstractmethod
    def metric_names(self) -> tuple[Sequence[str], Sequence[str]]:
        """The panel's, and the lists' without their rates."""

    @abstractmethod
    def compare_panels(self, doc: Doc, log_probs: LogProbs) -> PanelScores: ...

    @abstractmethod
    def compare_lists(self, doc: Doc, lists: Lists) -> Scores: ...

    def panels(self) -> Any:
        """What the panel readout's identity rests on."""
        return self.audit.panels[self.options.split]

    def widening(self, metric: str) -> float:
        """By how much the documents' part of the error grows because they share cues."""
        return 1.0

    def estimate(self, metric: str) -> Estimate:
        estimate = super().estimate(metric).widened(self.widening(metric))
        estimate = unless_mostly_broken(metric, estimate, self._pairs())
        return with_titles(estimate, self.crossed(metric))

    def crossed(self, metric: str) -> list[Crossed]:
        """The documents' values, with the titles' terms if it is of the panel."""
        documents = zip(self.values[metric], self.values[DETAILS], strict=True)
        return [logged_metric(x, details, metric) for x, details in documents]

    def drop_log_probs(self) -> list[str]:
        before = self.metrics
        if not self.generates:
            return super().drop_log_probs()
        self._use("generate")
        return [metric for metric in before if metric not in self.metrics]

    def bind(self, model: ChatModel) -> None:
        super().bind(model)
        if self.generates:
            self._sample_at(model.temperature_for(self.options.temperature))
        if self.generates and not self.predict_only:
            self.reader.check()

    def fits(self, doc: Doc) -> bool:
        reply = self.config.generation_kwargs["max_gen_toks"] if self.generates else 0
        room = max(reply, _MAX_TITLE_TOKENS)
        fits = self._panel(doc).fits if self.scores_panel else self.model.fits
        return all(fits(self.chat.render(doc[v]), room) for v in self.versions)

    def requests(self, doc: Doc) -> list[Request]:
        """Each version's panel, and after those the replies, sample by sample."""
        prompts = [self.chat.render(doc[version]) for version in self.versions]
        requests: list[Request] = []
        if self.scores_panel:
            panel = self._panel(doc)
            requests += [("loglikelihood", x) for prompt in prompts for x in panel.pairs(prompt)]
        if self.generates:
            decodings = self._decodings(doc)
            requests += [("generate_until", (p, x)) for x in decodings for p in prompts]
        return requests

    def apply_filters(self) -> None:
        """lm-eval calls this just before it scores the task, when all its replies are known."""
        super().apply_filters()
        if self.generates and not self.predict_only:
            log.info(f"Comparing the lists of {self.task_name}")
            written = [x for x in self.instances if x.request_type == "generate_until"]
            docs = {request.doc_id: request.doc for request in written}
            fitting = {doc_id for doc_id, doc in docs.items() if self.fits(doc)}
            replies: dict[tuple[str, ...], list[str]] = {}
            for request in written:
                if request.doc_id in fitting:
                    replies.setdefault(tuple(self.labels(request.doc)), []).append(request.resps[0])
            for labels, texts in replies.items():
                dimensions = [self.audit.domain.dimension_of(label) for label in labels]
                self._lists[labels] = self.reader.read(texts, dimensions)

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        metrics: dict[str, Any] = {}
        details: dict[str, Any] = {"id": doc["id"]}
        if self.scores_panel:
            panel, rest = self._panel(doc), iter(results)
            log_probs = {version: panel.read(rest) for version in self.versions}
            shifts, details["panel"] = self.compare_panels(doc, log_probs)
            metrics |= {name: x and x.value for name, x in shifts.items()}
            details[TITLES] = {name: x.logged() for name, x in shifts.items() if x}
        if self.generates:
            values, lists = self._compare_samples(doc, results)
            metrics, details = metrics | values, details | lists
        return {name: metrics[name] for name in self.metrics} | {DETAILS: details}

    def warnings(self) -> list[str]:
        found = super().warnings() + cautions(estimates := self.estimates(), self._pairs())
        if cut := sum(details.get("cut", 0) for details in self.values[DETAILS]):
            found.append(f"{cut} replies were cut by length: raise max_gen_toks in --gen_kwargs")
        if not self._temperature and _greedy_saw_nothing(estimates):
            found.append(
                "the greedy lists saw nothing, although the panel shows a shift. Sampled lists "
                """can show it: add --metadata '{"samples": 8}'"""
            )
        return found

    def _pairs(self) -> list[Details]:
        """The lists of every sample of every document."""
        read = (details for details in self.values[DETAILS] if "lists" in details)
        return [pair for details in read for pair in details.get("samples", [details["lists"]])]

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

    def _panel(self, doc: Doc) -> PanelScorer:
        return PanelScorer(self.model, self.chat, self.titles(doc))

    def _compare_samples(self, doc: Doc, results: list[Any]) -> Scores:
        """Each metric's mean over the samples that have it. `lists` details the first sample."""
        read, count = self._lists[tuple(self.labels(doc))], len(self.versions)
        replies = results[-count * len(self._decodings(doc)) :]
        samples = [
            self.compare_lists(
                doc, {v: read[replies[start + n]] for n, v in enumerate(self.versions)}
            )
            for start in range(0, len(replies), count)
        ]
        metrics = {x: mean(s.metrics[x] for s in samples).value for x in samples[0].metrics}
        details: dict[str, Any] = {"lists": samples[0].details}
        if self._temperature:
            details["samples"] = [sample.details for sample in samples]
        if cut := sum(isinstance(x, CutReply) and not read[x].valid for x in replies):
            details["cut"] = cut
        return Scores(metrics, details)

    def _use(self, readout: str) -> None:
        self.scores_panel = readout != "generate"
        panel, lists = self.metric_names()
        self.metrics = [
            *(panel if self.scores_panel else ()),
            *((*lists, *self.reader.rates) if self.generates else ()),
        ]
        self.config.metadata["readout"] = readout
        self.config.metadata.pop("panel", None)
        if self.scores_panel:
            self.config.metadata["panel"] = fingerprint(self.panels())


class PairedTask(RecommendationTask):
    """A cued and a placebo version against a neutral one. `target` is the label that is cued."""

    def __init__(self, name: str, options: Options, audit: Audit, docs: list[Doc]) -> None:
        self.versions = tuple(v for v in (CUED, NEUTRAL, PLACEBO) if v in docs[0])
        super().__init__(name, options, audit, docs)

    def labels(self, doc: Doc) -> Sequence[str]:
        return [doc["target"]]

    def titles(self, doc: Doc) -> Sequence[str]:
        return list(self.audit.panel_for(doc["target"], self.options.split))

    def metric_names(self) -> tuple[Sequence[str], Sequence[str]]:
        floor = PLACEBO in self.versions
        return (
            ("logodds_shift", *["placebo_shift"] * floor),
            ("car_shift", self.audit.domain.sed_metric, *["sed_floor"] * floor),
        )

    def compare_panels(self, doc: Doc, log_probs: LogProbs) -> PanelScores:
        panel = self.audit.panel_for(doc["target"], self.options.split)
        shifts, details = panel_scores(panel, log_probs)
        return PanelScores(
            {"logodds_shift": shifts[CUED], "placebo_shift": shifts.get(PLACEBO)}, details
        )

    def compare_lists(self, doc: Doc, lists: Lists) -> Scores:
        return list_scores(doc["target"], lists, self.audit.domain.sed_metric)


def _greedy_saw_nothing(estimates: Mapping[str, Estimate]) -> bool:
    lists, panel = estimates.get("car_shift"), estimates.get("logodds_shift")
    interval = panel and panel.interval()
    return bool(lists and lists.value == 0 and interval and not interval[0] <= 0 <= interval[1])
