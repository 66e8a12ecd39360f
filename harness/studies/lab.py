"""One loaded model under many settings. Answers are kept on disk, so a killed run resumes."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lm_eval.api.instance import Instance

from tacit.common.errors import TacitError
from tacit.harness.encoding import Pair
from tacit.harness.execution.stored import Batch
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.work import requests
from tacit.interventions.engine.arms import floors_of
from tacit.interventions.recordings import Sharing
from tacit.interventions.settings import Setting
from tacit.tasks.chat_model import ChatModel


class Lab:
    """`lm` has no setting of its own."""

    def __init__(self, lm: HookedHF) -> None:
        self.lm, self.sharing = lm, Sharing(frozenset())
        lm.desk.resumes = True

    def expect(self, settings: Iterable[Setting]) -> None:
        """Until the next call, lower blocks are kept for these settings to share."""
        self.sharing = self._sharing(settings)

    @contextmanager
    def alike(self, settings: Iterable[Setting]) -> Iterator[None]:
        """In the block these are all asked the same, so a cluster can run them side by side."""
        self.lm.desk.alike = [x.edits for x in settings if x.edits and not x.instruction]
        try:
            yield
        finally:
            self.lm.desk.alike = ()

    def under(self, setting: Setting, title: str) -> "ArmModel":
        return ArmModel(self, setting, title)

    def scorings(self, pairs: Sequence[Pair], settings: Sequence[Setting]) -> list[Batch]:
        """For each setting, a batch that answers with each pair's `Score`. They share lower
        blocks."""
        sharing = self._sharing(settings)
        batch = requests.scoring(self.lm, pairs, sharing if sharing.floors else None)
        return [replace(batch, edits=setting.edits, size=1) for setting in settings]

    def _sharing(self, settings: Iterable[Setting]) -> Sharing:
        return Sharing(floors_of((x.edits for x in settings), self.lm.engine.layout))


class ArmModel(HookedHF):
    """The lab's model under one setting, as lm-eval sees it. It shares the weights."""

    def __init__(self, lab: Lab, setting: Setting, title: str) -> None:
        _ = lab.lm.answer_fingerprint  # So that the weights are hashed once for all arms.
        self.__dict__.update({name: x for name, x in vars(lab.lm).items() if name != "_chat"})
        self._lab, self._title, self.setting = lab, title, setting
        self.engine = replace(lab.lm.engine, edits=setting.edits)

    def expect(self, tasks: list[Any]) -> None:
        """One arm's tasks say nothing of how long the whole will take."""

    def replies(self, prompts: Sequence[str], decoding: Mapping[str, Any]) -> list[str]:
        if not all(ChatModel(self).fits(text, decoding["max_gen_toks"]) for text in prompts):
            raise TacitError(
                f"A prompt and its reply exceed this model's {self.max_length} tokens. "
                "Shorten it, or raise max_length."
            )
        asked = (Instance("generate_until", {}, (text, dict(decoding)), 0) for text in prompts)
        return self.generate_until(list(asked))

    def _scored_with(self, request: Instance) -> Hashable:
        """Like tasks, so that their batches come up again whichever others run beside them."""
        return tuple((request.task_name or "").split("_")[:2])

    @property
    def _sharing(self) -> Sharing | None:
        """An instruction makes other prompts, which no second setting will share."""
        sharing = self._lab.sharing
        return sharing if sharing.floors and not self.instruction else None
