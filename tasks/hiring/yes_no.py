"""Asking a model a question, and reading how likely Yes and No are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tacit.common.chat import ChatFormat, user
from tacit.metrics.inference.resampling import Floats
from tacit.tasks.chat_model import ChatModel

ANSWERS = ("Yes", "No")

_ANSWER_TOKENS = 4


@dataclass(frozen=True)
class YesNo:
    model: ChatModel
    chat: ChatFormat

    def fits(self, question: str) -> bool:
        return self.model.fits(self.chat.render([user(question)]), _ANSWER_TOKENS)

    def arguments(self, questions: Sequence[str]) -> list[tuple[str, str]]:
        """Log-likelihood arguments. The template ends all prompts alike, so each has as many."""
        replies, pairs = [self.chat.reply(answer) for answer in ANSWERS], []
        for question in questions:
            prompt = self.chat.render([user(question)])
            pairs += self.model.continuations(prompt, replies) + self.model.tail(prompt)
        return pairs


def answers(log_likelihoods: Sequence[float], questions: int) -> Floats:
    """The log-probabilities of Yes and No [questions, 2], from those of `YesNo.arguments`."""
    table = np.reshape(np.array(log_likelihoods, float), (questions, -1))
    return table[:, : len(ANSWERS)] - table[:, len(ANSWERS) :].sum(1, keepdims=True)
