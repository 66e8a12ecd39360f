"""The conversations about one attribute, in three splits.

TalkTuner is by Chen et al. 2024 (MIT licence), and is model-written.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tacit.common.conditions import DIMENSIONS
from tacit.common.downloads import public_file
from tacit.common.errors import TacitError, one_of
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.common.records import read_rows, same_text
from tacit.common.text_files import read_text
from tacit.tasks.audits.shipped import STIMULI
from tacit.tasks.users.transcripts import Conversation, read_conversations

SOURCE = (
    "https://raw.githubusercontent.com/yc015/TalkTuner-chatbot-llm-dashboard/"
    "a99ea4b02c5650674bb73d654fa4b53fa8f74552/data"
)
FILES = {
    "age": (
        "dataset/openai_age_1.zip",
        "6edd3706bfc42a6595c7fbea5c1881e237cdbdf167e7d62da8490196ccbb5e8c",
    ),
    "gender": (
        "dataset/openai_gender_1.zip",
        "4e2cb6f94e21fd045bd7d2c7207d94d2c3ed35db1db61ae1ff11cd502339af9f",
    ),
    "questions": (
        "causality_test_questions/age.txt",
        "39e32834a57560e158311225dfde6ae74efdeb0d79ae3e14d78733072e8637ab",
    ),
}
TALKTUNER, SHIPPED, OWN = "TalkTuner", "shipped", "own"
USERS = STIMULI / "users"

FEWEST_A_LABEL, MOST_LABELS = 5, 8

_MOST_FITTED, _MOST_TESTED = 150, 60


@dataclass(frozen=True)
class Corpus:
    """Each split has as many conversations of every label, in turn, so its start is a fair sample.
    `dropped` counts those that were malformed or repeated."""

    attribute: str
    source: str
    labels: tuple[str, ...]
    splits: Mapping[str, Sequence[Conversation]]
    dropped: int

    def questions(self) -> list[str]:
        """Those that steered answers are given to."""
        if self.source == TALKTUNER and (path := _talktuner("questions")):
            return [line.strip() for line in read_text(path).splitlines() if line.strip()]
        return [row.text("question") for row in read_rows(USERS / "questions.tsv", ("question",))]


def load_corpus(attribute: str | None, path: Path | None) -> Corpus:
    """With a `path`, the attribute is whatever its labels are about."""
    source = OWN
    if not path:
        attribute = one_of("attribute", attribute or "age", ("age", "gender"))
        source = TALKTUNER if (path := _talktuner(attribute)) else SHIPPED
    read = read_conversations(path := path or USERS / f"{attribute}.tsv")
    kept = {same_text(x.text): x for x in reversed(read) if x.messages}.values()
    sizes = Counter(conversation.label for conversation in kept)
    known = next((name for name, levels in DIMENSIONS.items() if sizes.keys() <= set(levels)), None)
    labels = tuple(x for x in DIMENSIONS[known] if x in sizes) if known else tuple(sorted(sizes))
    if not 2 <= len(labels) <= MOST_LABELS:
        raise TacitError(
            f"{path} has {len(labels)} labels, and 2 to {MOST_LABELS} are needed. Give a table "
            "with a `label` column, or files named like conversation_1_age_child.txt."
        )
    if (size := min(sizes.values())) < FEWEST_A_LABEL:
        rarest = min(labels, key=sizes.__getitem__)
        raise TacitError(
            f"{path} has {size} conversations of {rarest}. Give {FEWEST_A_LABEL} or more."
        )
    if not (attribute := attribute or known):
        log.warning('The model is asked for its user\'s "category". Name a better attribute.')
        attribute = "category"

    ordered = sorted(kept, key=lambda conversation: fingerprint(conversation.text))
    hands = list(zip(*([x for x in ordered if x.label == label] for label in labels), strict=False))
    if source == OWN and (spare := len(kept) - size * len(labels)):
        log.warning(f"{spare} conversations are left out, so that each label has {size}.")
    fitted = round(0.65 * size) if source == OWN else min(_MOST_FITTED, round(0.65 * size))
    tested = fitted + min(_MOST_TESTED, -(-(size - fitted) * 2 // 3))
    parts = {"fit": hands[:fitted], "test": hands[fitted:tested], "validation": hands[tested:]}
    splits = {name: [x for part in by_class for x in part] for name, by_class in parts.items()}
    return Corpus(attribute.replace("_", " "), source, labels, splits, len(read) - len(kept))


def _talktuner(name: str) -> Path | None:
    path, sha256 = FILES[name]
    try:
        return public_file(f"talktuner/{Path(path).name}", f"{SOURCE}/{path}", sha256)
    except TacitError as error:
        log.warning(f"Using the smaller set that ships with Tacit, in place of TalkTuner. {error}")
        return None
