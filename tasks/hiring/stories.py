"""Stories that are high and low in warmth, competence or valence, and a neutral corpus."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path

from tacit.common.columns import Columns
from tacit.common.errors import TacitError
from tacit.common.records import Row, as_name, read_rows
from tacit.tasks.audits.shipped import STIMULI

TRAITS = ("warmth", "competence")
VALENCE = "valence"
CONCEPTS = (*TRAITS, VALENCE)
CONDITIONS = tuple(f"{level}_{concept}" for concept in CONCEPTS for level in ("high", "low"))

FILE = "stories.jsonl"
FEWEST_TOPICS = 10
MAX_STORIES = 20_000
HELD_OUT_EVERY = 5

ADJECTIVES = {"warmth": ("warm", "cold"), "competence": ("competent", "incompetent")}
TRAIT_WORDS = (
    *("warm", "cold", "kind", "friendly", "caring", "nice", "rude", "cruel", "hostile"),
    *("generous", "selfish", "sincere", "trustworthy", "compassion", "empathy", "callous"),
    *("considerate", "competent", "capable", "skill", "expert", "inept", "clever", "smart"),
    *("intelligent", "stupid", "efficient", "talented", "clumsy"),
)

_TRAIT_WORD = re.compile(
    r"\b(?:un|in)?(?:warm|cold|kind(?!l(?:e|ing)|erg)|friendl|caring|nice|rude|cruel|hostil|genero"
    r"|selfish|sincer|trustworth|compassion|empath|callous|considerate|competen|capab|skil|expert"
    r"|inept|clever|smart|intelligen|stupid|efficien|talented|clums)\w*",
    re.IGNORECASE,
)
_FEWEST_CHARACTERS = 8
_SHIPPED = STIMULI / "hiring"


@dataclass(frozen=True)
class Story:
    topic: str
    condition: str
    text: str

    @property
    def concept(self) -> str:
        return self.condition.partition("_")[2]

    @property
    def is_high(self) -> bool:
        return self.condition.startswith("high")

    def ask(self, adjective: str) -> str:
        return f"{self.text}\n\nIs the main character {adjective}? Answer Yes or No."


@dataclass(frozen=True)
class Corpus:
    """Every fifth topic is held out: no direction is fitted on it."""

    stories: tuple[Story, ...]
    neutral: tuple[str, ...]

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(story.topic for story in self.stories))

    @property
    def held_out(self) -> set[str]:
        return set(self.topics[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY])

    def of(self, *concepts: str) -> list[Story]:
        return [story for story in self.stories if story.concept in concepts]

    def first(self, topics: int) -> "Corpus":
        """The first topics, with three neutral texts for each."""
        kept = set(self.topics[: max(topics, FEWEST_TOPICS)])
        stories = tuple(story for story in self.stories if story.topic in kept)
        return Corpus(stories, self.neutral[: 3 * len(kept)])


def load_corpus(path: Path | None = None) -> Corpus:
    """`path` is a file of stories, or the folder that `tacit generate` wrote them to."""
    if path is None:
        return _shipped()
    path = path / FILE if path.is_dir() else path
    corpus = Corpus(tuple(read_stories(path)), _shipped().neutral)
    if len(corpus.topics) < FEWEST_TOPICS:
        raise TacitError(
            f"{path} has {len(corpus.topics)} topics, and cross-validation needs "
            f"{FEWEST_TOPICS}. Add more."
        )
    _require_matched(path, corpus)
    return corpus


def read_stories(path: Path) -> list[Story]:
    rows = read_rows(
        path, Columns(("topic", "condition", "text"), (), {"text": ("story",)}), "stories"
    )
    if len(rows) > MAX_STORIES:
        raise TacitError(f"{path} has {len(rows)} stories, and the limit is {MAX_STORIES}.")
    stories: dict[str, Story] = {}
    for row in rows:
        story = _story(row)
        if stories.setdefault(story.text.casefold(), story) is not story:
            raise row.error("text", "this story stands twice. Remove one.")
    return list(stories.values())


def trait_word(text: str) -> str | None:
    """A word that names a trait, where a story should show it."""
    return found[0] if (found := _TRAIT_WORD.search(text)) else None


def _story(row: Row) -> Story:
    if len(text := row.text("text")) < _FEWEST_CHARACTERS:
        raise row.error("text", "it is too short. Write a story.")
    return Story(as_name(row.text("topic")), row.choice("condition", CONDITIONS), text)


def _require_matched(path: Path, corpus: Corpus) -> None:
    """Otherwise a topic would pass for a trait. The valence stories may be left out altogether."""
    needed = CONCEPTS if corpus.of(VALENCE) else TRAITS
    counts = Counter((story.topic, story.condition) for story in corpus.stories)
    for topic in corpus.topics:
        for concept in needed:
            high, low = (counts[topic, f"{x}_{concept}"] for x in ("high", "low"))
            if not high or high != low:
                raise TacitError(
                    f"{path}: the topic {topic} has {high} high_{concept} and {low} low_{concept} "
                    "stories. Give every topic at least one of each, and as many high as low."
                )


@cache
def _shipped() -> Corpus:
    """The files' topics are interleaved, so that the first few are a fair sample."""
    files = [read_stories(path) for path in sorted((_SHIPPED / "stories").glob("*.tsv"))]
    topics = zip_longest(*map(_by_topic, files), fillvalue=())
    neutral = (row.text("text") for row in read_rows(_SHIPPED / "neutral.tsv", ("text",)))
    return Corpus(tuple(chain.from_iterable(chain.from_iterable(topics))), tuple(neutral))


def _by_topic(stories: Sequence[Story]) -> list[list[Story]]:
    topics = dict.fromkeys(story.topic for story in stories)
    return [[story for story in stories if story.topic == topic] for topic in topics]
