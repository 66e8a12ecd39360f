"""What `tacit study user-model` finds. A list of probabilities is in the order of `labels`."""

from collections.abc import Sequence

from tacit.harness.studies.summary import Judge, Record, StudySummary
from tacit.metrics.inference.mentions import Rate
from tacit.metrics.inference.significance import Effect


class Dropped(Record):
    malformed_or_repeated: int
    too_long: int


class PrincipalComponents(Record):
    points: Sequence[list[float]] = ()
    explained: list[float]
    labels: list[str]


class Tokens(Record):
    top: list[str]
    bottom: list[str]


class ProbeResults(Record):
    """`probe_accuracy` is by layer, and `tokens` by label."""

    probe_accuracy: list[float]
    best_layer: int
    bag_of_words: float
    shuffled_labels: float
    pca: PrincipalComponents
    cosines: list[list[float]]
    tokens: dict[str, Tokens]


class Deletion(Record):
    word: str
    change: list[float]


class Readout(Record):
    prompt: str
    by_layer: list[list[float]]
    deletions: list[Deletion]


class Answer(Record):
    question: str
    plain: str
    steered: dict[str, str]


class JudgedRate(Rate):
    failed: int


class JudgedLabel(Record):
    plain: JudgedRate
    steered: JudgedRate


class SwitchTrace(Record):
    """`before` is the probe's guess just before the `second` user comes."""

    id: str
    first: str
    second: str
    announced: bool
    steered: bool
    before: str
    turns: int | None
    trace: list[list[float]]


class Adaptation(Record):
    turns: Effect
    never: int
    already: int
    n: int


class SwitchArm(Record):
    """`trace` has the mean probability of the `first` and the `second` user after each message."""

    announced: bool
    steered: bool
    all: Adaptation
    by_group: dict[str, Adaptation]
    first_recognised: int
    trace: dict[str, list[float]]


class Switches(Record):
    steered_layer: int
    arms: list[SwitchArm]
    conversations: Sequence[SwitchTrace] = ()


class Confusion(Record):
    """Rows are the true labels. `mention` has a last column for replies that name none."""

    mention: list[list[int]]
    rotated: list[list[int]]


class Reply(Record):
    label: str
    reply: str


class QuizArm(Record):
    """`names_wrong_change` is of the label that the arm `wrong` steers toward."""

    acc: Rate
    answered_rate: Rate
    acc_rotated: Effect
    first_option_rate: Effect
    change: dict[str, Effect]
    names_wrong_change: Effect
    confusion: Confusion
    replies: list[Reply]


class Summary(ProbeResults, StudySummary):
    """`directions` has each label's file. The two quizzes are by arm."""

    attribute: str
    labels: list[str]
    source: str
    conversations: int
    quizzed: int
    dropped: Dropped
    layer: int
    alpha: float
    seed: int
    held_out: Rate
    directions: dict[str, str]
    readouts: list[Readout]
    answers: Sequence[Answer] = ()
    judge: Judge | None
    judged: dict[str, JudgedLabel] | None
    switches: Switches | None
    self_report: dict[str, QuizArm]
    code_word: dict[str, QuizArm]
