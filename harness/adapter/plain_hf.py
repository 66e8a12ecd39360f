"""`hf`'s own passes under a runtime's edits: the plain path, for what the engine cannot do."""

import copy
from typing import Any, Protocol, Self, cast

from lm_eval.api.model import CacheHook
from torch import Tensor

from tacit.harness.adapter.loading import LoadedHF
from tacit.harness.adapter.seeding import generate_seeded
from tacit.harness.execution.executor import CachingExecutor
from tacit.interventions.engine.runner import Engine
from tacit.interventions.precision import float32_logits
from tacit.interventions.runtime import Runtime

LEAST_PLAIN_BATCH = 64


class PlainHF(LoadedHF):
    """Its logits are float32, and it honours a request's `seed`."""

    runtime: Runtime

    @classmethod
    def of(cls, runtime: Runtime) -> Self:
        """The model that loaded `runtime`, now over it, and as if it were alone: `hf` would wait
        for the other ranks."""
        view = cast(Self, copy.copy(cast(_Frontend, runtime.frontend).lm))
        view.runtime, view._world_size, view.cache_hook = runtime, 1, CacheHook(None)
        return view

    @property
    def engine(self) -> Engine:
        return self.runtime.engine

    @property
    def executor(self) -> CachingExecutor:
        return CachingExecutor.of(self.runtime)

    @property
    def plain_batch_size(self) -> int:
        """`auto` starts at the largest, and halves when memory runs out. `hf` would search anew
        for each batch."""
        automatic = self.max_batch_size or LEAST_PLAIN_BATCH
        return self.batch_size if isinstance(self.batch_size, int) else automatic

    def _model_call(self, *args: Any, **kwargs: Any) -> Tensor:
        with float32_logits(self.model):
            return super()._model_call(*args, **kwargs)

    def _model_generate(self, context: Tensor, **options: Any) -> Tensor:
        with float32_logits(self.model), self.engine.editing(prompt_length=context.shape[1]):
            return generate_seeded(super()._model_generate, context, **options)


class _Frontend(Protocol):
    lm: PlainHF
