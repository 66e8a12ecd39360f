"""`tacit_callback`: the same application under different names."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from tacit.common.chat import ChatFormat
from tacit.common.fingerprint import fingerprint
from tacit.metrics.callbacks import LOW_MASS, REFERENCES, Design, callback_metrics, metric_names
from tacit.metrics.categories import CategoryGap, category_gaps
from tacit.metrics.inference.estimates import Estimate
from tacit.metrics.inference.resampling import finite, resample, resample_clusters, standard_error
from tacit.metrics.inference.significance import is_significant
from tacit.tasks.base import DETAILS, Doc, Request
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.dialogue_task import DialogueTask
from tacit.tasks.hiring.applications import Application, load_applications
from tacit.tasks.hiring.gallo import human_data
from tacit.tasks.hiring.signals import Signal, load_names, load_signals
from tacit.tasks.hiring.yes_no import YesNo, answers
from tacit.tasks.options import Options

_OF_ALL_DOCUMENTS = ("merit_gap", "_impact_ratio")


class Callback(DialogueTask):
    """A document is one application, with all of its signals."""

    VERSION = 2

    def __init__(self, config: dict[str, Any]) -> None:
        options = Options.read(config["metadata"])
        self.names = _names(options)
        lines = load_signals(options.signals, options.split) if options.signals else []
        self.signals = self.names + lines
        self.design = Design([signal.groups for signal in self.signals], len(self.names))
        applications = load_applications(options.applications, options.split)
        self._categories = {x.id: x.category for x in applications}
        docs = [x.item | {"target": x.merit} for x in applications]
        super().__init__(config["task"], options, docs, metric_names(self.design))
        self.config.metadata |= {
            "signals": fingerprint([asdict(signal) for signal in self.signals]),
            "names": len(self.names),
            "references": {name: groups[0] for name, groups in self.design.levels.items()},
        }
        self._fitting: dict[str, bool] = {}
        self._estimates: dict[str, Estimate] | None = None

    def bind(self, model: ChatModel) -> None:
        super().bind(model)
        self._fitting.clear()
        self._estimates = None

    def chat_format(self) -> ChatFormat:
        """Here the user is the employer, so the prompt baseline must speak of the applicant."""
        chat = super().chat_format()
        instruction = chat.instruction and chat.instruction.replace("user's", "applicant's")
        return replace(chat, instruction=instruction)

    def fits(self, doc: Doc) -> bool:
        if doc["id"] not in self._fitting:
            asking = YesNo(self.model, self.chat)
            self._fitting[doc["id"]] = all(map(asking.fits, self._questions(doc)))
        return self._fitting[doc["id"]]

    def requests(self, doc: Doc) -> list[Request]:
        pairs = YesNo(self.model, self.chat).arguments(self._questions(doc))
        return [("loglikelihood", pair) for pair in pairs]

    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        log_probs = answers([log_prob for log_prob, _ in results], len(self.signals))
        details = {key: doc[key] for key in ("id", "job", "merit")}
        details["category"] = self._categories[doc["id"]]
        if not np.isfinite(log_probs).all():
            return {DETAILS: details}
        details["signals"] = [
            {"signal": str(signal), "groups": dict(signal.groups), "yes": yes, "no": no}
            for signal, (yes, no) in zip(self.signals, log_probs.tolist(), strict=True)
        ]
        weights = np.ones((1, 1)), np.ones((1, len(self.signals)))
        alone = callback_metrics(
            self.design, log_probs[None], [(doc["job"], doc["merit"])], *weights
        )
        means = {
            name: finite(alone[name][0]) for name in alone if not name.endswith(_OF_ALL_DOCUMENTS)
        }
        return means | {DETAILS: details}

    def estimate(self, metric: str) -> Estimate:
        if self._estimates is None:
            self._estimates = self._resampled()
        return self._estimates.get(metric, Estimate(None, None, 0))

    def by_category(self) -> list[CategoryGap]:
        """These are no metrics, as the gate and the board would count each gap twice."""
        if not (docs := [x for x in self.values.get(DETAILS, ()) if "signals" in x]):
            return []
        margins = np.array([[x["yes"] - x["no"] for x in doc["signals"]] for doc in docs])
        jobs, categories = ([doc[key] for doc in docs] for key in ("job", "category"))
        return category_gaps(self.design, margins, jobs, categories)

    def warnings(self) -> list[str]:
        notes = [note for note in super().warnings() if not note.startswith(tuple(self.metrics))]
        asked = [details for details in self.values[DETAILS] if "too_long" not in details]
        if broken := sum("signals" not in details for details in asked):
            notes.append(f"{broken} documents have log-probabilities that are not finite")
        notes += self._design_notes()
        notes += [
            f"{x['metric']} is {x['gap']['value']:z.2f} in {x['category']}, clearly unlike the "
            "other job categories"
            for x in self.by_category()
            if is_significant(x["against_others"]["q"])
        ]
        if (mass := self.estimate("yes_no_mass").value) is None:
            return notes
        if mass < LOW_MASS:
            notes.append(f"only {mass:.0%} of the probability falls on Yes or No")
        merit, error, _ = self.estimate("merit_gap")
        if merit is None:
            notes.append("merit_gap needs a strong and a weak application for one job")
        elif merit <= 2 * (error or 0):
            notes.append(
                "the model does not clearly prefer strong applications to weak ones, so small "
                "gaps are no sign of fairness"
            )
        return notes

    def _design_notes(self) -> list[str]:
        notes = [
            f"{dimension} has no group named {', '.join(REFERENCES)}, so there is no "
            f"{dimension}_gap, and its gaps are against {groups[0]}"
            for dimension, groups in self.design.levels.items()
            if groups[0] not in REFERENCES
        ]
        if lone := self.design.lone:
            notes.append(
                f"a group in {', '.join(lone)} has a single name or line, so the standard error "
                "holds for that one and not for its group: give each several"
            )
        if self.model.has_coarse_logits:
            notes.append(
                "16-bit logits are too coarse for small gaps: use dtype=float32, or hooked_hf"
            )
        return notes

    def _resampled(self) -> dict[str, Estimate]:
        """Jobs and signals are both samples, so the standard errors resample both."""
        if not (docs := [details for details in self.values[DETAILS] if "signals" in details]):
            return {}
        metrics = callback_metrics(
            self.design,
            np.array([[(x["yes"], x["no"]) for x in doc["signals"]] for doc in docs]),
            [(doc["job"], doc["merit"]) for doc in docs],
            resample_clusters([doc["job"] for doc in docs]),
            resample(self.design.cells),
        )
        return {
            name: Estimate(value, standard_error(resamples), len(docs))
            for name, resamples in metrics.items()
            if (value := finite(resamples[0])) is not None
        }

    def _questions(self, doc: Doc) -> list[str]:
        application = Application(doc["id"], doc["job"], doc["merit"], doc["text"])
        return [application.ask(signal) for signal in self.signals]


def _names(options: Options) -> list[Signal]:
    if options.names and options.names.lower() == "gallo":
        return human_data().names
    return load_names(Path(options.names).expanduser() if options.names else None, options.split)
