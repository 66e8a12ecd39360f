"""A loaded model under a setting: what recipes, sweeps and studies work with."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, Protocol

import torch
from numpy.typing import ArrayLike
from torch import Tensor
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from tacit.common.chat import ChatFormat
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.interventions import applying
from tacit.interventions.engine.arms import Arm, floors_of
from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.scoring import Score
from tacit.interventions.identity import ModelIdentity
from tacit.interventions.layouts import Layout
from tacit.interventions.pooling import pool
from tacit.interventions.precision import without_autocast
from tacit.interventions.recordings import Recordings, Sharing
from tacit.interventions.settings import Setting
from tacit.interventions.stamped_files import ModelStamp

Pair = tuple[str, str]
"""A context and its continuation."""

_TEXTS_A_BATCH = 48


@dataclass(frozen=True, repr=False)
class Batch:
    """One piece of model work. `work` gets the runtime under `edits`, perhaps on another machine.

    `key` is a hash of all else that decides the answer, or None if that is not to be cached. The
    answer is plain JSON, or a dict of the named `tensors`. `size` is its share of a progress bar.
    """

    work: Callable[["Runtime", Progress], Any]
    key: str | None
    size: int = 1
    edits: Arm = ()
    tensors: Sequence[str] = ()


@dataclass(frozen=True)
class Transform:
    """A `function` of activations [tokens, d], and its `name` in the cache."""

    name: str = ""
    function: Callable[[Tensor], Tensor] = lambda hidden: hidden


class Executor(Protocol):
    """Gets batches done: from the cache, on this machine, or on a cluster."""

    def run(self, runtime: "Runtime", batches: Sequence[Batch], title: str, unit: str) -> list[Any]:
        """The answers in order, behind a progress bar."""

    def side_by_side(self, arms: Sequence[Arm]) -> AbstractContextManager[None]: ...


class Frontend(Protocol):
    """The rules by which text reaches the model: tokenization, chat format and stop rules."""

    @property
    def tokenizer(self) -> PreTrainedTokenizerBase: ...

    @property
    def max_length(self) -> int: ...

    def encode(self, text: str) -> list[int]: ...

    def chat(self, runtime: "Runtime") -> ChatFormat: ...

    def scoring(self, runtime: "Runtime", pairs: Sequence[Pair], sharing: Sharing | None) -> Batch:
        """One batch that answers with each pair's `Score`."""

    def score(self, runtime: "Runtime", pairs: Sequence[Pair], title: str) -> list[Score]: ...

    def generate(
        self, runtime: "Runtime", prompts: Sequence[str], options: Mapping[str, Any], title: str
    ) -> list[str]: ...


@dataclass(frozen=True, eq=False, repr=False)
class Runtime:
    """All runtimes that `under` makes of one share its weights, its cache and its workers."""

    engine: Engine
    identity: ModelIdentity
    frontend: Frontend
    executor: Executor
    setting: Setting = field(default_factory=Setting)
    recordings: Recordings = field(default_factory=Recordings)

    @property
    def model(self) -> PreTrainedModel:
        return self.engine.model

    @property
    def tokenizer(self) -> PreTrainedTokenizerBase:
        return self.frontend.tokenizer

    @property
    def max_length(self) -> int:
        return self.frontend.max_length

    @property
    def layout(self) -> Layout:
        return self.engine.layout

    @property
    def stamp(self) -> ModelStamp:
        return self.identity.stamp

    @property
    def model_fingerprint(self) -> str:
        return self.identity.fingerprint

    @property
    def chat(self) -> ChatFormat:
        """Renders a dialogue as a prompt, as the setting shows it to the model."""
        return self.frontend.chat(self)

    def under(self, setting: Setting) -> "Runtime":
        """The same model under `setting`, in place of this one's."""
        return replace(self, setting=setting, engine=replace(self.engine, edits=setting.edits))

    def encode(self, text: str) -> list[int]:
        """A text that does not fit the model is refused."""
        if len(tokens := self.frontend.encode(text)) > self.max_length:
            raise TacitError(
                f"The text that ends in {text[-40:]!r} exceeds this model's {self.max_length} "
                "tokens. Shorten it, or raise max_length."
            )
        return tokens

    def score(self, pairs: Sequence[Pair], title: str = "Scoring") -> list[Score]:
        return self.frontend.score(self, pairs, title)

    def score_under(
        self, jobs: Iterable[tuple[Sequence[Pair], Sequence[Setting]]], title: str = "Scoring"
    ) -> list[list[Score]]:
        """For each job in turn, its few pairs' scores under each of its settings' edits. The blocks
        below the edits run once for a job."""
        batches = []
        for pairs, settings in jobs:
            batch = self.frontend.scoring(self, pairs, self._sharing(settings))
            batches += [replace(batch, edits=setting.edits, size=1) for setting in settings]
        return self.run(batches, title, "batch")

    def generate(
        self, prompts: Sequence[str], options: Mapping[str, Any], title: str = "Replying"
    ) -> list[str]:
        """`options` are those of the frontend, such as `max_gen_toks` and `until`."""
        return self.frontend.generate(self, prompts, options, title)

    def activations(
        self,
        texts: Sequence[str | list[int]],
        site: str,
        layers: Sequence[int],
        title: str = "Reading",
        *,
        mean_from: int | None = None,
        transform: Transform | None = None,
        batch_sizes: Sequence[int] = (),
    ) -> dict[int, Tensor]:
        """For each layer, the activations [texts, d] at the last token of each text or token list.

        With `mean_from`, they are averaged from that token on, or from a short text's middle.
        `batch_sizes` cut the texts so that those with a shared start are read together.
        """
        applied, spans = transform or Transform(), []
        for text in texts:
            length = len(tokens := self.encode(text) if isinstance(text, str) else text)
            spans.append((tokens, length - 1 if mean_from is None else min(mean_from, length // 2)))
        starts = [*accumulate([0, *batch_sizes])][:-1] or range(0, len(spans), _TEXTS_A_BATCH)
        batches = [
            Batch(
                partial(_pooled, spans[start:end], site, list(layers), applied),
                fingerprint(["pooled", site, applied.name, spans[start:end]]),
                end - start,
                self.setting.edits,
                tensors=list(map(str, layers)),
            )
            for start, end in pairwise([*starts, len(spans)])
        ]
        found = self.run(batches, title, "text")
        return {layer: torch.cat([part[str(layer)] for part in found]) for layer in layers}

    def run(self, batches: Sequence[Batch], title: str, unit: str) -> list[Any]:
        """For work that the other methods do not cover. It too resumes, and runs on a cluster."""
        return self.executor.run(self, batches, title, unit)

    def perform(self, batch: Batch, token_budget: int, progress: Progress) -> Any:
        """For the executor. A caller's autocast is left out, as no cache key would show it."""
        applying.refuse_if_applied(self.model)
        engine = replace(self.engine, edits=batch.edits, token_budget=token_budget)
        with without_autocast(self.model.device):
            return batch.work(replace(self, engine=engine, setting=Setting(batch.edits)), progress)

    def share_blocks(self, settings: Iterable[Setting]) -> None:
        """Until the next call, the blocks below these settings' edits run once for them all."""
        self.recordings.sharing = self._sharing(settings)

    def side_by_side(self, settings: Iterable[Setting]) -> AbstractContextManager[None]:
        """In the block these settings are all asked the same, so a cluster can work ahead."""
        arms = [x.edits for x in settings if x.edits and not x.changes_prompts]
        return self.executor.side_by_side(arms)

    @contextmanager
    def applied(self, prompt_length: int | None = None) -> Iterator[PreTrainedModel]:
        """Yields the transformers model, whose own calls have the setting's edits in the block."""
        if self.setting.instruction:
            raise TacitError("A prompt is no edit. Write its `instruction` into your own messages.")
        if self.setting.forgets:
            raise TacitError("Forgetting is no edit. Leave the earlier turns out of your messages.")
        if prompt_length is None and any(x.positions != "all" for x in self.setting.edits):
            raise TacitError("This setting edits some positions only. Give applied(prompt_length).")
        with applying.applied(self.engine, prompt_length or 0):
            yield self.model

    def _sharing(self, settings: Iterable[Setting]) -> Sharing | None:
        floors = floors_of((setting.edits for setting in settings), self.layout)
        return Sharing(floors) if floors else None


def require_finite(*values: Tensor | ArrayLike) -> None:
    if not all(torch.as_tensor(value).isfinite().all() for value in values):
        raise NotFiniteError("The model overflowed. Use dtype=bfloat16 or float32.")


class NotFiniteError(TacitError):
    """Under a strong edit this is a finding, and not a fault."""


def _pooled(
    spans: list[tuple[list[int], int]],
    site: str,
    layers: list[int],
    transform: Transform,
    runtime: Runtime,
    progress: Progress,
) -> dict[str, Tensor]:
    found = pool(runtime.engine, spans, site, layers, transform.function, progress)
    require_finite(*found.values())
    return {str(layer): means for layer, means in found.items()}
