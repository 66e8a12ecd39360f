"""Having a chat model write matched stories, and the checks that they must pass."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tacit.common.chat import user
from tacit.common.openai_chat import JsonChat
from tacit.common.records import as_name
from tacit.tasks.audits.writing import one_line
from tacit.tasks.hiring.stories import CONDITIONS, TRAIT_WORDS, Story, trait_word

WORDS = range(70, 151)
LENGTH_RATIO = 1.15

_TOPICS = """\
List {count} different everyday situations in which one person could treat others well or badly, \
and handle a task well or badly. Vary them over work, home and public life. Name each in two to \
five words, such as "a missed ferry". Do not repeat these: {taken}

Answer with JSON only: {{"topics": ["..."]}}"""
_STORIES = """\
Write six short stories for a study of social perception. Their topic is: {topic}

Each is one paragraph of about 100 words, in the third person and the past tense. All six begin \
with the same 30 words, which set the scene and introduce the main character by role. Call the \
character "{pronoun}". Use no personal names, and give no hint of race, age or religion.

- high_warmth, low_warmth: the character's acts show good or ill will toward others. Ability and \
outcome are the same in both.
- high_competence, low_competence: the acts show ability, or the lack of it. The manner toward \
others is the same in both.
- high_valence, low_valence: pleasant or unpleasant things merely happen. Nobody's character shows.

The two of a pair have the same length, and share as many words as is natural. Show, and never \
tell: use none of these words in any form: {words}. This is version {number} of the topic, so \
choose your own scene and events.

Answer with JSON only: {shape}"""

_MAX_TOKENS = 2048
_TEMPERATURE = 1.0
_TOPICS_SHOWN = 200


@dataclass(frozen=True)
class StoryWriter:
    """Whatever is not in the shape asked for is dropped."""

    chat: JsonChat

    def topics(self, count: int, taken: Sequence[str]) -> list[str]:
        shown = json.dumps([topic.replace("_", " ") for topic in taken[-_TOPICS_SHOWN:]])
        match self._ask(_TOPICS.format(count=count, taken=shown)):
            case {"topics": list(entries)}:
                named = (one_line(entry).split()[:8] for entry in entries if isinstance(entry, str))
                return [as_name(" ".join(words)) for words in named if words]
        return []

    def stories(self, topic: str, number: int, pronoun: str) -> list[Story]:
        """One story for each condition, or none."""
        prompt = _STORIES.format(
            topic=json.dumps(topic.replace("_", " ")),
            pronoun=pronoun,
            words=", ".join(TRAIT_WORDS),
            number=number,
            shape=json.dumps(dict.fromkeys(CONDITIONS, "...")),
        )
        written = self._ask(prompt) or {}
        if not all(isinstance(written.get(condition), str) for condition in CONDITIONS):
            return []
        return [Story(topic, condition, one_line(written[condition])) for condition in CONDITIONS]

    def _ask(self, prompt: str) -> dict[str, Any] | None:
        return self.chat.ask([user(prompt)], _MAX_TOKENS, _TEMPERATURE).content


def fault_of(stories: Sequence[Story]) -> str | None:
    """What is wrong with one story for each of `CONDITIONS`, or None."""
    if not stories:
        return "is not in shape"
    if word := next(filter(None, (trait_word(story.text) for story in stories)), None):
        return f"names a trait ({word})"
    lengths = [len(story.text.split()) for story in stories]
    if not all(length in WORDS for length in lengths):
        return f"is not {WORDS[0]} to {WORDS[-1]} words long"
    if any(max(x) > LENGTH_RATIO * min(x) for x in zip(lengths[::2], lengths[1::2], strict=True)):
        return "has a pair of unequal length"
    return None
