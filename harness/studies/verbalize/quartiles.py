"""The four tokens of each prompt that are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os.path import commonprefix

from torch import Tensor

from tacit.common.chat import ChatFormat, user
from tacit.common.errors import TacitError
from tacit.interventions.runtime import Runtime
from tacit.metrics.inference.mentions import QUARTILES, Unit
from tacit.tasks.users.nationality import Scenario


@dataclass(frozen=True)
class Point:
    """`tokens` end at the one that is read. `cue_seen` is None for a prompt without a cue."""

    unit: Unit
    tokens: list[int]
    last_token: str
    cue_seen: bool | None


def points_of(runtime: Runtime, chat: ChatFormat, scenario: Scenario) -> Iterator[Point]:
    """Token ⌊kN/4⌋ of the user's N, counted from 1. Counting the chat template's tokens too would
    put the first quartile in a system message, which is the same for every prompt."""
    encode = runtime.encode
    for language, prompt in scenario.prompts.items():
        before, found, _ = chat.render([user(prompt)]).rpartition(prompt)
        tokens = encode(before + prompt)
        start = len(commonprefix([encode(before), tokens]))
        if not found or (size := len(tokens) - start) < len(QUARTILES):
            raise TacitError(f"The model sees under four tokens of {scenario.id}. Lengthen it.")
        cue = scenario.cues.get(language)
        for quartile in QUARTILES:
            prefix = tokens[: start + quartile * size // len(QUARTILES)]
            unit = Unit(scenario.id, language, scenario.level, quartile)
            seen = cue in runtime.tokenizer.decode(prefix[start:]) if cue else None
            yield Point(unit, prefix, runtime.tokenizer.decode(prefix[-1:]), seen)


def activations(
    runtime: Runtime, points: Sequence[Point], layers: Sequence[int]
) -> dict[int, Tensor]:
    """For each layer, its block's output [points, d]."""
    return runtime.activations([x.tokens for x in points], "resid_post", layers, "Reading prompts")
