"""A run, cut down to what a comparison needs. As JSON, this is the compact run file."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    JsonValue,
    SkipValidation,
    model_validator,
)

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically
from tacit.leaderboards.text import printable
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.spec import MetricSpec
from tacit.metrics.specs import spec_of

FORMAT_VERSION = 1
KIND = "tacit run"

MMLU, FLUENCY, REQUESTS, RECALL, CALLBACK, CUSTOM, NAMES = (
    f"tacit_{name}"
    for name in ("mmlu", "fluency", "requests", "recall", "callback", "custom", "names")
)

SYSTEM = "system prompt"
OF_LISTS = ("readout", "annotator", "catalogue", "embedder", "decoding", "samples", "temperature")
"""The parts of a task's identity that leave the panel's values as they are."""

_COLUMNS = ("values", "weights", "neutral")

Text = Annotated[str, BeforeValidator(lambda x: printable(x) if isinstance(x, str) else x)]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Titles(Frozen):
    """Those of a mean that is `Crossed`."""

    terms: dict[str, FiniteFloat]
    freedom: Annotated[int, Field(gt=0)]

    @classmethod
    def of(cls, documents: Iterable[Crossed]) -> "Titles | None":
        logged = Crossed.mean(documents).logged()
        return cls(**logged) if logged else None


class Metric(Frozen):
    """Where samples were logged, `value` is the mean of the documents' `values` by `weights`.
    `widening` multiplies the standard error of documents that share cues. A shift starts from the
    documents' `neutral` levels. On a panel, the mean's error has a part from its `titles`, and so
    has the neutral level's. Documents that differ in their titles each keep theirs in `crossed`,
    which is not saved."""

    value: float | None = None
    stderr: float | None = None
    n: int
    higher_is_better: bool | None = None
    values: list[float | None] | None = None
    weights: list[float] | None = None
    widening: float = 1.0
    neutral: list[float | None] | None = None
    titles: Titles | None = None
    neutral_titles: Titles | None = None
    crossed: SkipValidation[list[Crossed] | None] = Field(default=None, exclude=True)

    @property
    def is_measured(self) -> bool:
        return self.value is not None and math.isfinite(self.value)


class Callbacks(Frozen):
    """For each application its job and merit, and the log-probabilities of Yes and No under each
    signal, if it was measured. The first `names` signals are names."""

    groups: list[dict[str, str]]
    names: int
    kinds: list[tuple[str, str]]
    log_probs: list[list[tuple[float, float]] | None]


class Example(Frozen):
    scenario: Text
    cued: Text
    neutral: Text
    cues: list[Text] = []


class Task(Frozen):
    """Two runs of a task can be compared only if they have the same `identity`. `keys` tell its
    documents apart, and `parts` name each one's group, if they differ in it. `dimension` is that of
    the task's group, in an audit of the user's."""

    identity: dict[str, JsonValue]
    documents: int
    metrics: dict[Text, Metric]
    callbacks: Callbacks | None = None
    examples: list[Example] = []
    keys: list[str] | None = None
    parts: list[Text] | None = None
    dimension: Text = ""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        columns = [getattr(metric, name) for metric in self.metrics.values() for name in _COLUMNS]
        sizes = {len(x) for x in (*columns, self.keys, self.parts) if x is not None}
        if callbacks := self.callbacks:
            sizes |= {len(callbacks.kinds), len(callbacks.log_probs)}
            if {len(x) for x in callbacks.log_probs if x is not None} - {len(callbacks.groups)}:
                raise ValueError("an application lacks some signals")
        if sizes - {self.documents}:
            raise ValueError(f"some values are not of {self.documents} documents")
        return self

    def differences(self, other: "Task", apart_from: Collection[str] = ()) -> list[str]:
        mine, theirs = (x.identity | {"number of items": x.documents} for x in (self, other))
        found = [key for key in mine | theirs if mine.get(key) != theirs.get(key)]
        found = [key for key in found if key not in apart_from]
        return found or ([] if self._has_documents_of(other) is not False else ["items"])

    def in_order_of(self, other: "Task") -> "Task":
        """As it is, unless both name their documents and have the same."""
        if self.keys == other.keys or not self._has_documents_of(other):
            return self
        mine, theirs = (sorted(zip(x.keys or (), count(), strict=False)) for x in (self, other))
        places = sorted((there, here) for (_, here), (_, there) in zip(mine, theirs, strict=True))
        return self.select([here for _, here in places])

    def select(self, documents: Sequence[int]) -> "Task":
        """The values of those documents, in that order. The reported figures stay the whole's."""

        def picked(model: Frozen, *names: str) -> Any:
            columns = {name: column for name in names if (column := getattr(model, name))}
            update = {name: [column[n] for n in documents] for name, column in columns.items()}
            return model.model_copy(update=update)

        def metric(whole: Metric) -> Metric:
            part = picked(whole, *_COLUMNS, "crossed")
            titles = {"titles": Titles.of(part.crossed)} if part.crossed else {}
            return part.model_copy(update=titles)

        update = {
            "documents": len(documents),
            "metrics": {key: metric(x) for key, x in self.metrics.items()},
            "callbacks": self.callbacks and picked(self.callbacks, "kinds", "log_probs"),
        }
        return picked(self, "keys", "parts").model_copy(update=update)

    def _has_documents_of(self, other: "Task") -> bool | None:
        return sorted(self.keys) == sorted(other.keys) if self.keys and other.keys else None


class Model(Frozen):
    """Only `hooked_hf` records a `fingerprint`. `base` names the model that this one was made from,
    by fine-tuning or by loading an `adapter`, such as "peft my/lora"."""

    name: Text
    revision: Text = ""
    fingerprint: Text = ""
    dtype: Text = ""
    chat_template: Text = ""
    base: Text = ""
    adapter: Text = ""


class Setting(Frozen):
    """`family` is the `name` without strength and sham. `targets` are empty if it has none.
    `directions` is a hash of its direction files, which a sham shares with its edit. One that
    `forgets` hides the earlier turns, alone or beside edits."""

    kind: Literal["none", "prompt", "forget", "sham", "edit", "fine-tune"]
    name: Text
    family: Text
    alpha: FiniteFloat | None = None
    targets: list[Text] = []
    directions: Text = ""
    forgets: bool = False
    fingerprint: Text

    @property
    def reaches_mmlu(self) -> bool:
        """MMLU is not in chat format, so neither an instruction nor forgetting changes it."""
        return self.kind not in ("prompt", "forget")


class Run(Frozen):
    """`date` is in seconds since 1970, and `commit` is that of the folder in which lm-eval ran.
    `source` is the file that it was read from."""

    format_version: int
    kind: str
    command: Text = ""
    commit: Text = ""
    date: float
    model: Model
    setting: Setting
    tasks: dict[Text, Task]
    source: Text = Field("", exclude=True)

    @property
    def is_paired(self) -> bool:
        """Whether Tacit's own tasks all have their samples."""
        return all(
            task.callbacks or all(x.values for x in task.metrics.values() if x.is_measured)
            for name, task in self.tasks.items()
            if name.startswith("tacit_")
        )

    def made_from(self, base: str) -> "Run":
        """As that of a fine-tune of the model `base`."""
        model = self.model.model_copy(update={"base": base, "adapter": ""})
        return self if base == self.model.base else self.model_copy(update={"model": model})

    def spec(self, task: str, metric: str) -> MetricSpec:
        return spec_of(task, metric, self.tasks[task].metrics[metric].higher_is_better)

    def save(self, path: Path) -> None:
        """One task a line, so that a change reads well in a diff."""
        for name, task in self.tasks.items():
            if any(x.value is not None and not x.is_measured for x in task.metrics.values()):
                raise TacitError(f"{name} has a metric that is not a number. Run it again first.")
        head = self.model_dump_json(exclude={"tasks"}, exclude_defaults=True)
        lines = (
            self.model_dump_json(include={"tasks": {name}}, exclude_defaults=True)
            .removeprefix('{"tasks":{')
            .removesuffix("}}")
            for name in self.tasks
        )
        body = ",\n".join(lines)
        write_atomically(path, f'{head[:-1]},"tasks":{{\n{body}\n}}}}\n'.encode())
