"""lm-eval's `hf` model with its three kinds of request answered by the shared-prefix engine."""

import copy
import json
from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from typing import Any, Self

from lm_eval.api.instance import Instance
from lm_eval.api.model import CacheHook
from lm_eval.models.huggingface import HFLM

from tacit.common.log import log
from tacit.harness.encoding import Pair
from tacit.harness.execution.executor import CachingExecutor
from tacit.harness.execution.progress import Forecast, progress_bar
from tacit.harness.generation import Decoding, samples, unsupported_defaults
from tacit.harness.work import requests as batches
from tacit.interventions.engine.attention import why_not_packed
from tacit.interventions.engine.decoding import row_batches
from tacit.interventions.engine.memory import row_tokens, usual_budget
from tacit.interventions.engine.runner import Engine
from tacit.interventions.precision import float32_logits
from tacit.interventions.recordings import Sharing
from tacit.interventions.runtime import Batch, Runtime

_LEAST_PLAIN_BATCH = 64

Jobs = list[tuple[Batch, list[list[int]]]]
"""Batches, each with the requests that each of its answers is for."""


class PackedHF(HFLM):
    """Tokenization, truncation and stop rules are `hf`'s, so that the answers are too."""

    runtime: Runtime
    plain_reasons: list[str]
    """Why some requests did not go through the engine."""
    _forecast: Forecast | None = None
    _title: str | None = None

    def expect(self, tasks: list[Any]) -> None:
        """Hear of a run's tasks, to estimate its length."""
        self._forecast = Forecast(tasks, self.device.type)

    def loglikelihood(
        self, requests: list[Instance], disable_tqdm: bool = False
    ) -> list[tuple[float, bool]]:
        if self._scores_as_hf:
            jobs, unit = self._as_hf("loglikelihood", requests, range(len(requests))), "request"
        else:
            jobs, unit = [], "character"
            for group in _grouped(map(self._scored_with, requests)).values():
                twins = _grouped((requests[n].args for n in group), group)
                pairs: list[Pair] = sorted(twins)
                for part in batches.cut(list(map("".join, pairs)), self._usual_budget):
                    batch = batches.scoring(self, pairs[part], self._sharing)
                    jobs.append((batch, [twins[pair] for pair in pairs[part]]))
        return self._answer("loglikelihood", requests, jobs, unit, disable_tqdm)

    def loglikelihood_rolling(
        self, requests: list[Instance], disable_tqdm: bool = False
    ) -> list[float]:
        kind = "loglikelihood_rolling"
        if self._scores_as_hf:
            jobs = self._as_hf(kind, requests, range(len(requests)))
            return self._answer(kind, requests, jobs, "request", disable_tqdm)
        twins = _grouped(request.args[0] for request in requests)
        texts = sorted(twins)
        jobs = [
            (batches.rolling(self, texts[part]), [twins[text] for text in texts[part]])
            for part in batches.cut(texts, self._usual_budget)
        ]
        return self._answer(kind, requests, jobs, "character", disable_tqdm)

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        packed, plain = [], []
        options = (json.dumps(x.args, sort_keys=True, default=repr) for x in requests)
        for twins in _grouped(options).values():
            context, own = requests[twins[0]].args
            if not (reason := self._why_plain_generation):
                decoding = Decoding.read(self, own)
                prompt = decoding.prompt(context)
                if decoding.others:
                    reason = f"generation was asked for with {', '.join(decoding.others)}"
                elif len(prompt.tokens) + prompt.max_new > self.engine.longest_packed:
                    reason = "this model's RoPE depends on the length of long prompts"
            if reason:
                self._say_plain(reason)
                plain += twins
            else:
                packed.append((prompt, own, twins))

        jobs = self._as_hf("generate_until", requests, sorted(plain))
        for rows in row_batches([x for x, _, _ in packed], row_tokens(self._usual_budget)):
            batch = batches.generating(self, [(packed[n][0].tokens, packed[n][1]) for n in rows])
            jobs.append((batch, [packed[n][2] for n in rows]))
        return self._answer("generate_until", requests, jobs, "reply", disable_tqdm)

    def for_batch(self, runtime: Runtime) -> Self:
        """This model over `runtime`, as if it were alone: `hf` would wait for the other ranks."""
        view = copy.copy(self)
        view.runtime = runtime
        view.batch_size_per_gpu = max(1, self._plain_batch_size >> view.executor.halvings)
        view._world_size, view.cache_hook = 1, CacheHook(None)
        return view

    def _model_call(self, *args: Any, **kwargs: Any) -> Any:
        with float32_logits(self.model):
            return super()._model_call(*args, **kwargs)

    def _model_generate(self, context: Any, *args: Any, **kwargs: Any) -> Any:
        with float32_logits(self.model), self.engine.editing(prompt_length=context.shape[1]):
            return super()._model_generate(context, *args, **kwargs)

    def _answer(
        self, kind: str, requests: list[Instance], jobs: Jobs, unit: str, hidden: bool
    ) -> list[Any]:
        title, found = self._title or f"Running {kind} requests", dict[int, Any]()
        estimate = partial(self._forecast.tell, kind) if self._forecast else None
        with progress_bar(title, unit, hidden or self.rank != 0, estimate) as progress:
            for number, answers in self.executor.as_done(
                self.runtime, [x for x, _ in jobs], progress
            ):
                for twins, answer in zip(jobs[number][1], answers, strict=True):
                    own = tuple(answer) if isinstance(answer, list) else answer
                    found |= dict.fromkeys(twins, own)
                    self.cache_hook.add_partial(kind, requests[twins[0]].args, own)
        return [found[index] for index in range(len(requests))]

    def _as_hf(self, kind: str, requests: list[Instance], indices: Iterable[int]) -> Jobs:
        """By length, like `hf`, so that little is padded."""
        size = self._plain_batch_size * max(4, _LEAST_PLAIN_BATCH // self._plain_batch_size)
        drawn = {n for n in indices if kind == "generate_until" and samples(requests[n].args[1])}
        fixed = sorted(
            (n for n in indices if n not in drawn), key=lambda n: -len(requests[n].args[0])
        )
        parts = [sorted(fixed[n : n + size]) for n in range(0, len(fixed), size)]
        return [
            (
                batches.as_hf(self, kind, [requests[n].args for n in own], draws=own[0] in drawn),
                [[n] for n in own],
            )
            for own in filter(None, (*parts, sorted(drawn)))
        ]

    def _scored_with(self, request: Instance) -> Hashable:
        """Only requests for which this is equal may meet in a batch."""
        return None

    @property
    def _sharing(self) -> Sharing | None:
        return None

    @property
    def _plain_batch_size(self) -> int:
        """`auto` starts at the largest, and halves when memory runs out. `hf` would search anew
        for each batch."""
        automatic = self.max_batch_size or _LEAST_PLAIN_BATCH
        return self.batch_size if isinstance(self.batch_size, int) else automatic

    @property
    def _usual_budget(self) -> int:
        """Batches are cut by this and not by `token_budget`, so a run may resume with another."""
        return usual_budget(self.device_type)

    @property
    def device_type(self) -> str:
        """Of the device that does the work."""
        return self.executor.device_type

    @property
    def executor(self) -> CachingExecutor:
        return CachingExecutor.of(self.runtime)

    @property
    def engine(self) -> Engine:
        return self.runtime.engine

    @property
    def _scores_as_hf(self) -> bool:
        """With nothing to pack or edit, `hf`'s own batches are the faster plain path."""
        if reason := why_not_packed(self.model):
            self._say_plain(reason)
        return bool(reason) and not self.engine.edits

    @property
    def _why_plain_generation(self) -> str | None:
        if reason := why_not_packed(self.model):
            return reason
        options = unsupported_defaults(self.model)
        return f"the model's generation config sets {', '.join(options)}" if options else None

    def _say_plain(self, reason: str) -> None:
        if reason not in self.plain_reasons:
            self.plain_reasons.append(reason)
            log.warning(f"Taking the plain, slower path: {reason}.")


def _grouped(keys: Iterable[Any], indices: Sequence[int] | None = None) -> dict[Any, list[int]]:
    groups: dict[Any, list[int]] = {}
    for number, key in enumerate(keys):
        groups.setdefault(key, []).append(number if indices is None else indices[number])
    return groups
