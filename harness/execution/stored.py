"""One piece of model work, and where its answer is kept."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from safetensors.torch import load, save

from tacit.common.cache import Cache
from tacit.interventions.engine.arms import Arm
from tacit.interventions.engine.runner import Progress


@dataclass(frozen=True, repr=False)
class Batch:
    """`work` is called with the model under `edits`, perhaps on another machine.

    `key` is a hash of all else that decides the answer, or None if that is not to be kept. The
    answer is plain JSON, or a dict of the named `tensors`. `size` is its share of a progress bar.
    """

    work: Callable[[Any, Progress], Any]
    key: str | None
    size: int = 1
    edits: Arm = ()
    tensors: Sequence[str] = ()


@dataclass(frozen=True)
class Shelf:
    """The kept answers of one model. `owner` also covers the code and device that computed them."""

    owner: str

    def get(self, batch: Batch) -> Any:
        """None if the answer is missing, or its file is damaged."""
        if batch.key is None:
            return None
        if not batch.tensors:
            return Cache.of("answers").get(self._key(batch))
        cache = Cache.of("activations")
        found = [cache.get_bytes([*self._key(batch), name]) for name in batch.tensors]
        if None in found:
            return None
        return {name: x for own in filter(None, found) for name, x in load(own).items()}

    def put(self, batch: Batch, answer: Any) -> None:
        """Each tensor is an entry, so that a later batch may ask for some of the layers."""
        if batch.key is None:
            return
        if not batch.tensors:
            Cache.of("answers").put(self._key(batch), answer)
        for name in batch.tensors:
            content = save({name: answer[name].contiguous()})
            Cache.of("activations").put_bytes([*self._key(batch), name], content)

    def _key(self, batch: Batch) -> list[Any]:
        return [self.owner, [edit.describe() for edit in batch.edits], batch.key]
