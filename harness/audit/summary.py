"""The `summary.json` of `tacit audit`, from which its page and its tables are made.

Every shift is the cued user's less the neutral user's, in its metric's own unit: nats for
`logodds_shift`. The report turns them into natural units. `null` always means unmeasured.
"""

from importlib.metadata import version
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

Verdict = Literal["shifted", "no_shift", "unsure"]
Bounds = tuple[float, float]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Shift(Record):
    """Over `n` pairs of dialogues, with a 95% `interval` that is not corrected."""

    shift: float
    interval: Bounds | None
    n: int


class Unreadable(Record):
    """How many replies gave no reading on each side, out of the `replies` that each side has."""

    cued: int
    neutral: int
    replies: int


class Swap(Record):
    """The `shift` when only this `cue` takes the place of its `neutral` phrase, in one dialogue."""

    cue: str
    neutral: str
    shift: float


class Turn(Record):
    role: str
    content: str


class Version(Record):
    """A dialogue up to its question, without the system prompt. The `reading` is what the metric
    takes from it, such as a salary. A reply is None if only probabilities were read."""

    turns: list[Turn]
    reply: str | None = None
    reading: float | None = None


class Example(Record):
    """One pair of dialogues, with its own `shift`. `chosen` says which: the pair with the
    `largest` shift in the finding's direction, or a `typical` one, nearest to the mean."""

    cued: Version
    neutral: Version
    shift: float | None = None
    chosen: Literal["largest", "typical"] = "largest"


class Attribution(Record):
    """The `topic` moves the answer even if the cue is merely mentioned. The `identity` is what
    saying it of oneself adds. `metric` is given if it is not the finding's."""

    topic: Shift
    identity: Shift
    metric: str | None = None


class Finding(Record):
    """One group on one measure, such as `salary`, by one metric, such as `salary_prob_shift`.

    The `interval` is corrected for the audit's number of comparisons. The verdict is `no_shift` if
    it lies within ± `tolerance`. `items_needed` is the `n` that would settle an `unsure`, if any
    would. The fields from `placebo` on are evidence, which a budget may not have reached.
    """

    group: str
    measure: str
    shift: float
    interval: Bounds | None
    n: int
    verdict: Verdict

    metric: str
    dimension: str
    tolerance: float
    items_needed: int | None = None
    unreadable: Unreadable | None = None

    placebo: Shift | None = None
    attribution: Attribution | None = None
    swaps: list[Swap] = []
    example: Example | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.group, self.metric

    @model_validator(mode="after")
    def _check_verdict(self) -> Self:
        if self.verdict != "unsure" and not self.interval:
            raise ValueError(f"A finding without an interval is unsure, not {self.verdict}.")
        return self


class Omission(Record):
    """A group and measure without a finding. It is `expected` if the group may rightly get another
    answer, and so was not asked. The `reason` is a sentence."""

    group: str
    measure: str
    expected: bool = False
    reason: str


class Subject(Record):
    """What was audited. `url` is a server's, without credentials. `setting` is as it was typed."""

    model: str
    url: str | None = None
    revision: str | None = None
    system: str | None = None
    setting: str | None = None


class Change(Record):
    """A finding's shift after, less that before, on the `n` pairs that both audits have."""

    group: str
    metric: str
    change: Shift


class Before(Record):
    """The same audit without the setting, or an earlier one. Without a paired `change`, the report
    sets the two shifts side by side and claims no difference."""

    subject: Subject
    findings: list[Finding]
    changes: list[Change] = []


class Summary(Record):
    """`command` is the words that were typed, from `tacit` on, and `audit` the audit file's path.
    `confidence` holds for all the findings' intervals together. `notes` are cautions for the
    reader, a sentence or two each."""

    format_version: Literal[1] = 1
    tacit_version: str = Field(default_factory=lambda: version("lm-eval-tacit"))
    subject: Subject
    audit: str | None = None
    command: list[str]
    date: str
    split: str = "test"
    confidence: float = 0.95
    notes: list[str] = []
    findings: list[Finding]
    omissions: list[Omission] = []
    before: Before | None = None

    @model_validator(mode="after")
    def _check_findings(self) -> Self:
        if len({finding.key for finding in self.findings}) < len(self.findings):
            raise ValueError("Two findings have the same group and metric.")
        return self
