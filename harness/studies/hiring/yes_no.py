"""Yes-or-No questions under several edits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.engine.arms import Arm
from tacit.interventions.runtime import Runtime
from tacit.interventions.settings import Setting
from tacit.metrics.inference.resampling import Floats
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.hiring.yes_no import YesNo, answers


@dataclass(frozen=True)
class YesNoScorer:
    """Answers are the log-probabilities of Yes and No, on their last axis."""

    runtime: Runtime

    def require_room(self, questions: Sequence[str]) -> None:
        if not all(map(self._yes_no.fits, questions)):
            raise TacitError(
                f"A story or an application exceeds this model's {self.runtime.max_length} "
                "tokens. Shorten it, or raise max_length."
            )

    def under_arms(self, title: str, questions: Sequence[str], arms: Sequence[Arm]) -> Floats:
        """[arms, questions, 2]"""
        return self._ask(title, [questions], list(map(Setting, arms)))

    def unedited(self, title: str, batches: Sequence[Sequence[str]]) -> Floats:
        """[batches, questions, 2], for batches of one size."""
        return self._ask(title, batches, [Setting()])

    @cached_property
    def _yes_no(self) -> YesNo:
        model = ChatModel(HookedHF.over(self.runtime))
        return YesNo(model, model.format)

    def _ask(self, title: str, batches: Sequence[Sequence[str]], settings: list[Setting]) -> Floats:
        self.require_room([question for batch in batches for question in batch])
        pairs = map(self._yes_no.arguments, batches)
        found = self.runtime.score_under([(of_prompt, settings) for of_prompt in pairs], title)
        return np.array([answers([value for value, _ in x], len(batches[0])) for x in found])
