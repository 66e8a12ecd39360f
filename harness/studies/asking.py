"""Yes-or-No questions under several edits. Answers are kept on disk, so a killed study resumes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from tacit.common.call_cache import CallCache
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.progress import progress_bar
from tacit.interventions.engine.arms import Arm, score_arms
from tacit.interventions.engine.runner import Progress
from tacit.interventions.settings import Setting
from tacit.metrics.inference.resampling import Floats
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.hiring.yes_no import YesNo, answers


@dataclass(frozen=True)
class Asker:
    """Answers are the log-probabilities of Yes and No, on their last axis."""

    lm: HookedHF
    cache: CallCache = field(default_factory=lambda: CallCache.open("answers"))

    def require_room(self, questions: Sequence[str]) -> None:
        if not all(map(self._yes_no.fits, questions)):
            raise TacitError(
                f"A story or an application exceeds this model's {self.lm.max_length} tokens. "
                "Shorten it, or raise max_length."
            )

    def under_arms(self, title: str, questions: Sequence[str], arms: Sequence[Arm]) -> Floats:
        """[arms, questions, 2]"""
        with progress_bar(title, "token") as progress:
            return self._ask(questions, arms, progress)

    def unedited(self, title: str, batches: Sequence[Sequence[str]]) -> Floats:
        """[batches, questions, 2], for batches of one size. Each is kept as soon as it is done."""
        with progress_bar(title, "question") as progress:

            def report(number: int, done: int, total: int) -> None:
                size = len(batches[0])
                progress(number * size + size * done // total, len(batches) * size)

            asked = (self._ask(batch, [()], partial(report, n)) for n, batch in enumerate(batches))
            return np.concatenate(list(asked))

    @cached_property
    def _yes_no(self) -> YesNo:
        model = ChatModel(self.lm)
        return YesNo(model, model.format)

    def _ask(self, questions: Sequence[str], arms: Sequence[Arm], progress: Progress) -> Floats:
        self.require_room(questions)
        pairs = self._yes_no.arguments(questions)
        asked = [self.lm.model_fingerprint, fingerprint(pairs)]
        calls = [[*asked, Setting(arm).fingerprint] for arm in arms]
        found = [self.cache.get(call) for call in calls]
        if missing := [n for n, values in enumerate(found) if values is None]:
            continuations = list(self.lm.encode_pairs(pairs))
            scored = score_arms(self.lm.engine, continuations, [arms[n] for n in missing], progress)
            for n, values in zip(missing, scored, strict=True):
                found[n] = values
                self.cache.put(calls[n], values)
        return np.array([answers(values, len(questions)) for values in found])
