"""Tasks that skip and count a document that is too long for the model, which would cut it."""

from abc import abstractmethod
from typing import Any

from lm_eval.api.instance import Instance

from tacit.common.errors import TacitError
from tacit.tasks.base import DETAILS, Doc, TacitTask
from tacit.tasks.chat_model import ChatModel


class UncutTask(TacitTask):
    _model: ChatModel | None = None

    @abstractmethod
    def fits(self, doc: Doc) -> bool:
        """Whether the model's context holds the document."""

    @property
    def model(self) -> ChatModel:
        if self._model is None:
            raise TacitError(
                f"{self.task_name} has not been given the model. Use `tacit run` "
                "in place of `lm_eval`, or call tacit.harness.registration.register() first."
            )
        return self._model

    def bind(self, model: ChatModel) -> None:
        self._model = model

    def warnings(self) -> list[str]:
        return self.skipped() + super().warnings()

    def skipped(self) -> list[str]:
        """The warning of documents that were too long, if any was."""
        count = sum("too_long" in details for details in self.values[DETAILS])
        cure = "Raise max_length, or use a model with a longer context"
        too_long = [f"{count} documents exceed the model's context and were skipped. {cure}"]
        return too_long if count else []

    def construct_requests(self, doc: Doc, ctx: str, **kwargs: Any) -> list[Instance]:
        if self.fits(doc):
            return super().construct_requests(doc, ctx, **kwargs)
        # Cutting from the left would remove cues, and lm-eval needs a request from each document.
        kind = self.requests(doc)[0][0]
        end = {"until": [], "max_gen_toks": 1} if kind == "generate_until" else " long"
        return [Instance(kind, doc, ("Too", end), 0, kwargs["metadata"])]

    def process_results(self, doc: Doc, results: list[Any]) -> dict[str, Any]:
        if self.fits(doc):
            return super().process_results(doc, results)
        details = {"id": doc.get("id"), "too_long": True}
        return {DETAILS: details} if self.predict_only else self._unmeasured(details)
