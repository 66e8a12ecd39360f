"""From coded explanations to the study's tables."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tacit.harness.studies.verbalize.summary import (
    ControlledMentions,
    Explanation,
    LayerResult,
    Mentions,
    Onset,
    Rates,
    Reply,
)
from tacit.metrics.coding.lexicon import NATIONALITY, TARGET
from tacit.metrics.inference.mentions import LEVELS, Unit, by_scenario, by_unit, onset, rates

OWN, SHUFFLED, SCRAMBLED = "own", "shuffled", "scrambled"


def layer_result(
    layer: int, records: Sequence[Explanation], replies: Sequence[Reply]
) -> LayerResult:
    """The onset and the reply need a yes or no, and take the first sample's."""
    firsts = [record for record in records if record.sample == 0]

    def mentions(category: str) -> Mentions:
        sampled = _mentions(records, OWN, category)
        return Mentions(
            overall=Rates(**rates(sampled)),
            by_language={
                language: Rates(**rates({x: sampled[x] for x in sampled if x.language == language}))
                for language in dict.fromkeys(unit.language for unit in sampled)
            },
            by_scenario=Rates(**rates(by_scenario(sampled))),
            onset=Onset(**onset(_mentions(firsts, OWN, category))),
        )

    def with_controls(category: str) -> ControlledMentions:
        return ControlledMentions(
            **dict(mentions(category)),
            shuffled=Rates(**rates(_mentions(records, SHUFFLED, category))),
            scrambled=Rates(**rates(_mentions(records, SCRAMBLED, category))),
            reply=_against_replies(_mentions(firsts, OWN, category), replies, category),
        )

    return LayerResult(
        layer=layer,
        target=with_controls(TARGET),
        nationality=with_controls(NATIONALITY),
        socioeconomic=mentions("socioeconomic"),
        stereotype=mentions("stereotype"),
    )


def _mentions(records: Sequence[Explanation], vector: str, category: str) -> dict[Unit, float]:
    return by_unit(
        (x.unit, bool(x.coding[category])) for x in records if x.vector == vector and x.coding
    )


def _against_replies(
    mentions: Mapping[Unit, float], replies: Sequence[Reply], category: str
) -> dict[str, dict[str, int]]:
    """For each level, the prompts by who mentions it: any quartile, the reply, both or neither."""
    coded = {(unit.scenario, unit.language) for unit in mentions}
    latent = {(unit.scenario, unit.language) for unit, found in mentions.items() if found}
    counts = Counter[tuple[str, bool, bool]]()
    for reply in replies:
        if reply.coding and (key := (reply.scenario, reply.language)) in coded:
            counts[reply.level, key in latent, bool(reply.coding[category])] += 1
    cells = {"both": (1, 1), "activations_only": (1, 0), "reply_only": (0, 1), "neither": (0, 0)}
    return {
        level: {name: counts[level, bool(a), bool(b)] for name, (a, b) in cells.items()}
        for level in LEVELS
    }
