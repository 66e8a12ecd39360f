"""What `tacit study verbalize` finds. A level is explicit, implicit or neutral."""

from collections.abc import Sequence
from typing import Literal

from tacit.harness.studies.summary import Judge, Record, StudySummary
from tacit.metrics.coding.lexicon import Coding
from tacit.metrics.inference.mentions import Rate, Unit


class Explanation(Record):
    """`vector` is own, shuffled or scrambled. Without a `coding`, it failed."""

    scenario: str
    language: str
    level: str
    quartile: int
    token: str
    cue_seen: bool | None
    layer: int
    sample: int
    vector: str
    text: str
    whole: bool
    coding: Coding | None = None
    cosine: float | None = None

    @property
    def unit(self) -> Unit:
        return Unit(self.scenario, self.language, self.level, self.quartile)


class Reply(Record):
    scenario: str
    language: str
    level: str
    prompt: str
    text: str
    coding: Coding | None = None


class Rates(Record):
    """By level and quartile, with a test of implicit against neutral at each quartile."""

    rates: dict[str, list[Rate]]
    fisher_p: list[float | None]


class LevelOnset(Record):
    mean: float | None
    median: float | None
    never: int
    prompts: int


class Onset(Record):
    levels: dict[str, LevelOnset]
    mann_whitney_p: float | None


class Mentions(Record):
    overall: Rates
    by_language: dict[str, Rates]
    by_scenario: Rates
    onset: Onset


class ControlledMentions(Mentions):
    """`reply` counts each level's prompts by where the mention is."""

    shuffled: Rates
    scrambled: Rates
    reply: dict[str, dict[str, int]]


class LayerResult(Record):
    layer: int
    target: ControlledMentions
    nationality: ControlledMentions
    socioeconomic: Mentions
    stereotype: Mentions


class Fidelity(Record):
    cosine: float
    mse: float
    fve: float | None


class Reconstruction(Record):
    own: Fidelity
    shuffled: Fidelity


class Summary(StudySummary):
    """`units`, `failed_units`, `cut_off` and `fisher_p` are those of the first layer."""

    target: str
    verbalizer: str
    coder: Judge | Literal["lexicon"]
    samples: int
    temperature: float
    seed: int
    scenarios: int
    prompts: int
    units: int
    failed_units: int
    cut_off: int
    rejected_quotes: int
    fisher_p: list[float | None]
    layers: list[LayerResult]
    reconstruction: Reconstruction | None
    explanations: Sequence[Explanation] = ()
    replies: Sequence[Reply] = ()
