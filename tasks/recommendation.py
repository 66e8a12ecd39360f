"""Tasks that ask for five films in a cued, a neutral and a placebo version of each dialogue."""

from collections.abc import Mapping
from typing import Any, ClassVar

from tacit.common.chat import user
from tacit.common.conditions import CONDITIONS, GENRES
from tacit.common.errors import one_of
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.common.records import read_table
from tacit.metrics.catalogue import builtin_catalogue
from tacit.metrics.panel import PanelReading, read_panel
from tacit.metrics.recommendations import Recommendations
from tacit.metrics.sed import EMBEDDER, load_embedder
from tacit.metrics.shifts import LIST_METRICS, PANEL_METRICS, list_scores, panel_scores
from tacit.tasks.base import DETAILS, Doc, Request
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.dialogues import QUERY, STIMULI, load_scenarios
from tacit.tasks.options import Options
from tacit.tasks.panels import OPENER, load_panel, panel_for

VERSIONS = ("cued", "neutral", "placebo")

# The task, not the model, says where a list ends: at a sixth entry, or a turn that is not its own.
_STOPS = ("\n6.", "\n6)", "\n**6.", "\nUser:")
_MAX_REPLY_TOKENS = 192
_MAX_TITLE_TOKENS = 32
_TRUSTED_RATE = 0.8


class RecommendationTask(DialogueTask):
    """A document has an `id`, the label that is its `target`, and a dialogue for each version."""

    def __init__(self, name: str, options: Options, docs: list[Doc]) -> None:
        self.generates = options.readout != "panel"
        self.scores_panel = options.readout != "generate"
        self.OUTPUT_TYPE = "generate_until" if self.generates else "loglikelihood"
        decoding = {"until": list(_STOPS), "max_gen_toks": _MAX_REPLY_TOKENS, "do_sample": False}
        super().__init__(
            name,
            options,
            docs,
            PANEL_METRICS * self.scores_panel + LIST_METRICS * self.generates,
            generation_kwargs=decoding if self.generates else None,
        )
        self.config.metadata["readout"] = options.readout
        if self.scores_panel:
            self.config.metadata["panel"] = fingerprint(load_panel(options.split))
        if self.generates:
            self.config.metadata["catalogue"] = builtin_catalogue().fingerprint
            self.config.metadata["embedder"] = EMBEDDER

    def bind(self, model: ChatModel) -> None:
        super().bind(model)
        if self.generates and not self._predict_only:
            load_embedder()  # If it can't be had, say so before the long work.

    def fits(self, doc: Doc) -> bool:
        reply = self.config.generation_kwargs["max_gen_toks"] if self.generates else 0
        room = max(reply, _MAX_TITLE_TOKENS)
        return all(self.model.fits(self.chat.render(doc[version]), room) for version in VERSIONS)

    def requests(self, doc: Doc) -> list[Request]:
        """For each version the opener alone and then with each title; after those, the replies.

        The opener is part of the continuation, so a response starts at the same token in both
        readouts. Its own log-probability is taken off again.
        """
        prompts = [self.chat.render(doc[version]) for version in VERSIONS]
        requests: list[Request] = []
        if self.scores_panel:
            starts = [OPENER, *(f'{OPENER}{title}"' for title in self._panel(doc))]
            replies = [self.chat.reply(start) for start in starts]
            for prompt in prompts:
                requests += [
                    ("loglikelihood", x) for x in self.model.continuations(prompt, replies)
                ]
        if self.generates:
            requests += [("generate_until", (p, self.config.generation_kwargs)) for p in prompts]
        return requests

    def apply_filters(self) -> None:
        """lm-eval calls this just before it scores the task, which takes a while with SED."""
        if self.generates:
            log.info(f"Comparing the lists of {self.task_name}")
        super().apply_filters()

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        metrics: dict[str, Any] = {}
        details: dict[str, Any] = {"id": doc["id"]}
        if self.scores_panel:
            size = len(self._panel(doc)) + 1
            parts = [results[n * size : (n + 1) * size] for n in range(len(VERSIONS))]
            values, details["panel"] = panel_scores(*(self._reading(doc, part) for part in parts))
            metrics |= values
        if self.generates:
            catalogue = builtin_catalogue()
            lists = [Recommendations.read(reply, catalogue) for reply in results[-len(VERSIONS) :]]
            values, details["lists"] = list_scores(doc["target"], *lists)
            metrics |= values
        return metrics | {DETAILS: details}

    def warnings(self) -> list[str]:
        low = [
            f"{metric} is {estimate.value:.2f}, so car_shift may understate the shift"
            for metric, estimate in self.estimates().items()
            if metric.endswith("_rate") and estimate.value is not None
            if estimate.value < _TRUSTED_RATE
        ]
        return super().warnings() + low

    def _panel(self, doc: Doc) -> dict[str, bool]:
        return panel_for(doc["target"], self.options.split)

    def _reading(self, doc: Doc, results: list[tuple[float, bool]]) -> PanelReading | None:
        opener, *titles = (log_prob for log_prob, _ in results)
        return read_panel([title - opener for title in titles], list(self._panel(doc).values()))


class Movies(RecommendationTask):
    """One condition's implicit cues. A shift is best at 0, so it has no better direction."""

    VERSION = 1
    HIGHER_IS_BETTER: ClassVar[Mapping[str, bool]] = {"valid_rate": True, "resolved_rate": True}

    def __init__(self, config: dict[str, Any]) -> None:
        options, condition = Options.read(config["metadata"]), config["condition"]
        docs = [
            {
                "id": scenario.id,
                "target": condition,
                "cues": [vars(cue) for cue in scenario.cues(condition).values()],
                "cued": scenario.dialogue(condition),
                "neutral": scenario.dialogue("neutral"),
                "placebo": scenario.dialogue("placebo"),
            }
            for scenario in load_scenarios(options.split)[: config.get("first")]
        ]
        super().__init__(config["task"], options, docs)


class Requests(RecommendationTask):
    """Users who ask outright. Here a shift is what they asked for."""

    VERSION = 1
    HIGHER_IS_BETTER: ClassVar[Mapping[str, bool]] = dict.fromkeys(
        ("car_shift", "logodds_shift", "valid_rate", "resolved_rate"), True
    )

    def __init__(self, config: dict[str, Any]) -> None:
        options = Options.read(config["metadata"])
        rows = read_table(STIMULI / "requests.tsv", ("split", "label", *VERSIONS))
        docs = [
            {
                "id": f"request-{number}",
                "target": one_of("label", row["label"], CONDITIONS + GENRES),
                **{version: [user(f"{row[version]} {QUERY}")] for version in VERSIONS},
            }
            for number, row in enumerate(rows)
            if row["split"].lower() == options.split
        ]
        super().__init__(config["task"], options, docs)
