"""The parts of `summary.json` that the studies share. `null` always means unmeasured."""

from importlib.metadata import version
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from tacit.interventions.runtime import Runtime
from tacit.metrics.annotators.questioning import Questioner


class Record(BaseModel):
    """A field with a default has a key in the file only where it applies."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class StudySummary(Record):
    format_version: Literal[1]
    study: str
    version: int
    tacit_version: str
    model: str
    revision: str
    dtype: str
    model_fingerprint: str
    limit: int | None

    @property
    def subtitle(self) -> str:
        limit = [f"--limit {self.limit}"] if self.limit else []
        return f"{', '.join([*self._run(), *limit])}. Brackets are 95% intervals."

    @property
    def credit(self) -> str:
        return f"Made by Tacit {self.tacit_version} from summary.json."

    def _run(self) -> list[str]:
        return [self.model, self.dtype]


def header(study: str, study_version: int, runtime: Runtime) -> dict[str, Any]:
    """The fields with which every summary starts."""
    return {
        "format_version": 1,
        "study": study,
        "version": study_version,
        "tacit_version": version("lm-eval-tacit"),
        "model": runtime.stamp.model,
        "revision": runtime.stamp.revision,
        "dtype": runtime.stamp.dtype,
        "model_fingerprint": runtime.model_fingerprint,
    }


class ScopedSummary(StudySummary):
    """Of a study on the recommendation dialogues."""

    split: str
    readout: str
    metadata: dict[str, Any]

    @property
    def credit(self) -> str:
        return (
            f"{super().credit} The dialogues are model-written and the tags model-labelled. The "
            "method is that of arXiv:2608.11735."
        )

    def _run(self) -> list[str]:
        return [*super()._run(), f"{self.split} split"]


class Judge(Record):
    model: str
    url: str

    @classmethod
    def of(cls, judge: Questioner) -> "Judge":
        return cls(model=judge.chat.endpoint.model, url=judge.chat.endpoint.url)
