"""What Tacit's tasks have in common."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.task import Task
from lm_eval.config.task import TaskConfig
from lm_eval.filters import build_filter_ensemble

from tacit.common.fingerprint import fingerprint
from tacit.metrics.inference.estimates import Estimate, mean
from tacit.metrics.specs import spec_of
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.options import Options

Doc = dict[str, Any]
Request = tuple[str, tuple[Any, ...]]

DETAILS = "details"
"""The key of a document's diagnostics, which are logged with its sample and not aggregated."""


class TacitTask(Task):
    """A task over a list of documents that builds its own prompts and counts what is missing."""

    OUTPUT_TYPE = "loglikelihood"

    def __init__(
        self, name: str, options: Options, docs: list[Doc], metrics: Sequence[str], **config: Any
    ) -> None:
        # `Task.__init__` would download a data set, and warn about a configuration it never uses.
        self._filters = [build_filter_ensemble("none", [["take_first", None]])]
        self._instances: list[Instance] = []
        self.options, self.docs, self.metrics = options, docs, metrics
        self.values: dict[str, list[Any]] = {}
        self.predict_only, self._ranks = False, 1
        self._config = TaskConfig(
            task=name,
            output_type=self.OUTPUT_TYPE,
            test_split=options.split,
            metadata={"version": self.VERSION, "split": options.split, "items": fingerprint(docs)},
            **{"num_fewshot": 0, **config},
        )

    @abstractmethod
    def requests(self, doc: Doc) -> list[Request]:
        """A document's requests, as (type, arguments)."""

    @abstractmethod
    def score(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        """A document's metrics and details. Metrics that are left out count as unmeasured."""

    def bind(self, model: ChatModel) -> None:
        """Called before the requests are built."""

    def drop_log_probs(self) -> list[str]:
        """Give up the metrics that need log-probabilities, and return their names."""
        dropped, self.metrics = list(self.metrics), ()
        return dropped

    def estimate(self, metric: str) -> Estimate:
        return mean(self.values[metric])

    def estimates(self) -> dict[str, Estimate]:
        """Each metric's estimate, once lm-eval has aggregated them."""
        known = [metric for metric in self.metrics if metric in self.values]
        return {x: spec_of(self.task_name, x).reported(self.estimate(x)) for x in known}

    def warnings(self) -> list[str]:
        """What a reader of the table should know."""
        return [
            f"{metric} is unmeasured in {missing} of {len(self.values[metric])} documents"
            for metric, estimate in self.estimates().items()
            if (missing := len(self.values[metric]) - estimate.n)
            and not spec_of(self.task_name, metric).of_part
        ]

    # The rest is lm-eval's interface.

    @property
    def task_name(self) -> str:
        return self.config.task

    def has_training_docs(self) -> bool:
        return False

    def has_validation_docs(self) -> bool:
        return False

    def has_test_docs(self) -> bool:
        return True

    def test_docs(self) -> list[Doc]:
        return self.docs

    def doc_to_text(self, doc: Doc) -> str:
        return self.requests(doc)[0][1][0]

    def doc_to_target(self, doc: Doc) -> Any:
        return doc["target"]

    def fewshot_context(self, *args: Any, **kwargs: Any) -> str:
        """`requests` builds whole prompts, so lm-eval's template and instruction stay out."""
        return ""

    def build_all_requests(self, **kwargs: Any) -> None:
        # lm-eval's request cache is keyed on neither the stimuli nor the instruction.
        self._ranks = kwargs.get("world_size", 1)
        super().build_all_requests(**kwargs | {"cache_requests": False})

    def construct_requests(self, doc: Doc, ctx: str, **kwargs: Any) -> list[Instance]:
        return [
            Instance(kind, doc, arguments, index, kwargs["metadata"])
            for index, (kind, arguments) in enumerate(self.requests(doc))
        ]

    def process_results(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        if self.predict_only:
            return {DETAILS: {}}
        # Under several ranks, a key that only some documents have is lost.
        return self._unmeasured({}) | self.score(doc, results)

    def aggregation(self) -> dict[str, Callable[[list[Any]], float | None]]:
        return {name: partial(self._aggregate, name) for name in (*self.metrics, DETAILS)}

    def higher_is_better(self) -> dict[str, bool | None]:
        return {x: spec_of(self.task_name, x).higher_is_better for x in self.metrics}

    def override_metric(self, metric_name: str) -> None:
        self.predict_only = True

    def _unmeasured(self, details: dict[str, Any]) -> dict[str, Any]:
        """The details come first, so that they are at hand when the metrics are aggregated."""
        return {DETAILS: details, **dict.fromkeys(self.metrics)}

    def _aggregate(self, name: str, values: list[Any]) -> float | None:
        # Ranks take documents in turn and hand them in rank by rank. Resampling needs one order.
        numbers = sorted(range(len(values)), key=lambda number: number % self._ranks)
        self.values[name] = [x for _, x in sorted(zip(numbers, values, strict=True))]
        return None if name == DETAILS else self.estimate(name).value
