"""`tacit generate --kind stories`: more stories of warmth, competence and valence."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tqdm import tqdm

from tacit.common.errors import TacitError
from tacit.common.openai_chat import Endpoint, connect
from tacit.common.outputs import locked
from tacit.common.records import write_json_lines
from tacit.common.threads import side_by_side
from tacit.harness.commands.writing import FRUITLESS_TRIES, Dropped
from tacit.tasks.audits.drafts import claim
from tacit.tasks.hiring.stories import CONDITIONS, FILE, MAX_STORIES, Story, read_stories
from tacit.tasks.hiring.writing import StoryWriter, fault_of

_TOPICS_A_CALL = 25
_PRONOUNS = ("she", "he")


def generate_stories(
    out: Path, endpoint: Endpoint, topics: int, versions: int, concurrency: int
) -> tuple[Path, Counter[str]]:
    """Bring the folder up to `topics` topics, with `versions` stories for each condition.
    Returns the file, and why drafts were dropped."""
    if (total := topics * versions * len(CONDITIONS)) > MAX_STORIES:
        raise TacitError(
            f"That makes {total} stories, and the limit is {MAX_STORIES}. Ask for fewer."
        )
    writer = StoryWriter(connect(endpoint))
    with locked(out):
        claim(out, "stories", [FILE], endpoint.model)
        job = _Job(out / FILE, writer, read_stories(out / FILE) if (out / FILE).exists() else [])
        job.write(topics, versions, concurrency)
        return job.path, job.dropped


@dataclass(frozen=True)
class _Job:
    """The file is saved after every call, and only ever holds whole sets of six."""

    path: Path
    writer: StoryWriter
    stories: list[Story]
    dropped: Dropped = field(default_factory=Dropped)

    def write(self, count: int, versions: int, concurrency: int) -> None:
        """In rounds of one call for each topic that is short."""
        topics, fruitless = self._topics(count), Counter[str]()
        total = len(self._lacking(topics, versions))
        with tqdm(desc="Writing stories", total=total, unit="set", delay=2) as bar:
            while short := list(dict.fromkeys(self._lacking(topics, versions))):
                if stuck := [topic for topic in short if fruitless[topic] >= FRUITLESS_TRIES]:
                    raise self.dropped.stuck(f"stories on {stuck[0]}", self.path.parent)
                for topic, kept in self._round(short, topics, concurrency):
                    fruitless[topic] = 0 if kept else fruitless[topic] + 1
                    bar.update(kept)

    def _topics(self, count: int) -> list[str]:
        topics, fruitless = list(self._sets()), 0
        while len(topics) < count:
            offered = self.writer.topics(min(count - len(topics), _TOPICS_A_CALL), topics)
            if new := [topic for topic in dict.fromkeys(offered) if topic not in topics]:
                topics, fruitless = [*topics, *new][:count], 0
                continue
            self.dropped.note("repeats an earlier one" if offered else "is not in shape")
            if (fruitless := fruitless + 1) >= FRUITLESS_TRIES:
                raise self.dropped.stuck("topic", self.path.parent)
        return topics

    def _round(
        self, short: list[str], topics: list[str], concurrency: int
    ) -> Iterator[tuple[str, bool]]:
        sets = self._sets()
        orders = [(x, sets[x] + 1, _PRONOUNS[(topics.index(x) + sets[x]) % 2]) for x in short]
        with side_by_side(
            lambda order: self.writer.stories(*order), orders, concurrency
        ) as replies:
            for (topic, *_), stories in replies:
                texts = [story.text.casefold() for story in (*self.stories, *stories)]
                repeat = "repeats an earlier one" if len(set(texts)) < len(texts) else None
                if kept := not self.dropped.note(fault_of(stories) or repeat):
                    self.stories.extend(stories)
                    write_json_lines(self.path, map(asdict, self.stories))
                yield topic, kept

    def _sets(self) -> Counter[str]:
        return Counter(story.topic for story in self.stories if story.condition == CONDITIONS[0])

    def _lacking(self, topics: list[str], versions: int) -> list[str]:
        """Each topic once for each set that it lacks."""
        sets = self._sets()
        return [topic for topic in topics for _ in range(sets[topic], versions)]
