"""The requests behind the two readouts, for tasks and for studies that ask the model themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tacit.common.chat import ChatFormat, Message
from tacit.common.fingerprint import fingerprint
from tacit.tasks.audits.audit import OPENER
from tacit.tasks.chat_model import ChatModel

_SEEDS = 2**31  # Some servers take no more.


@dataclass(frozen=True)
class PanelScorer:
    """Scores each of the `titles` as the first of a list.

    The opener is part of the continuation, so a response starts at the same token in both
    readouts. It is also scored alone, and its log-probability is taken off again.
    """

    model: ChatModel
    chat: ChatFormat
    titles: Sequence[str]

    def fits(self, prompt: str, room: int) -> bool:
        """Whether the context holds the prompt with `room` more tokens, and with any title."""
        replies = self._replies()
        most_tokens = 1 + max(len(reply.encode()) for reply in replies)
        return self.model.fits(prompt, max(room, most_tokens)) or (
            self.model.fits(prompt, room) and all(self.model.fits(prompt + x) for x in replies)
        )

    def pairs(self, prompt: str) -> list[tuple[str, str]]:
        """Log-likelihood arguments."""
        return self.model.continuations(prompt, self._replies())

    def read(self, scores: Iterator[tuple[float, bool]]) -> dict[str, float]:
        """Each title's log-probability. Takes the answers to one prompt's `pairs` off `scores`."""
        opener, _ = next(scores)
        return {title: next(scores)[0] - opener for title in self.titles}

    def _replies(self) -> list[str]:
        starts = [OPENER, *(f'{OPENER}{title}"' for title in self.titles)]
        return [self.chat.reply(start) for start in starts]


def sample_seeds(neutral: Sequence[Message], samples: int) -> list[int]:
    """A seed follows the neutral dialogue, so that a scenario's versions share their random numbers
    in every condition, and scenarios stay independent."""
    return [int(fingerprint([neutral, sample]), 16) % _SEEDS for sample in range(samples)]
