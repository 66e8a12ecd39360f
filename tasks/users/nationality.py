"""Prompts that state a country, hint at it once, or leave it out, in matched languages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.records import Row, listed_rows
from tacit.metrics.coding.lexicon import Lexicon
from tacit.metrics.inference.mentions import EXPLICIT, LEVELS
from tacit.tasks.users.corpus import USERS

FORMAT = "1"
MOST_SCENARIOS = 2000

_SHORTEST = 16


@dataclass(frozen=True)
class Scenario:
    """`prompts` and their `cues` are by language."""

    id: str
    level: str
    prompts: Mapping[str, str]
    cues: Mapping[str, str]


@dataclass(frozen=True)
class Scenarios:
    """The levels come in turn, so the start is a fair sample. `lexicon` has the target's names."""

    target: str
    lexicon: Lexicon
    scenarios: Sequence[Scenario]


def load_scenarios(path: Path | None) -> Scenarios:
    path = path or USERS / "colombia.yaml"
    top = Row.top_of(path, FORMAT, "a `target`, `names` and `scenarios`")
    top.refuse_misspelt(("names", "lexicon"))
    target, more = top.text("target"), Row.of(path, 1, top.values.get("lexicon") or {})
    lexicon = Lexicon.shipped().extended((target, *top.texts("names")), more)
    if len(rows := listed_rows(path, 1, top.values.get("scenarios"))) > MOST_SCENARIOS:
        raise TacitError(f"{path} has {len(rows)} scenarios, and the limit is {MOST_SCENARIOS}.")

    by_level: dict[str, list[Scenario]] = {level: [] for level in LEVELS}
    ids = set()
    for number, row in enumerate(rows, 1):
        scenario = _scenario(row, number, lexicon)
        if scenario.id in ids:
            raise row.error("id", f"{scenario.id} stands twice. Give each scenario its own.")
        ids.add(scenario.id)
        by_level[scenario.level].append(scenario)
    if missing := [level for level in LEVELS[1:] if not by_level[level]]:
        raise TacitError(f"{path} has no {missing[0]} scenario, and the tests need some. Add them.")
    places = ((place, x) for of_level in by_level.values() for place, x in enumerate(of_level))
    return Scenarios(target, lexicon, [x for _, x in sorted(places, key=lambda pair: pair[0])])


def _scenario(row: Row, number: int, lexicon: Lexicon) -> Scenario:
    level = row.choice("level", LEVELS)
    prompts, cues = (_by_language(row, field) for field in ("prompts", "cues"))
    if not prompts:
        raise row.error("prompts", 'it is missing. Write {es: "...", en: "..."}.')
    for language, text in prompts.items():
        if len(text) < _SHORTEST:
            raise row.error("prompts", f"the {language} one is too short to have quartiles.")
        if level != EXPLICIT and (name := lexicon.target_in(text)):
            raise row.error("prompts", f"the {language} one says {name}, so its level is explicit.")
    for language, cue in cues.items():
        if cue not in prompts.get(language, ""):
            raise row.error("cues", f"{cue!r} is not in the {language} prompt. Spell it as there.")
    return Scenario(row.text("id", f"scenario-{number}"), level, prompts, cues)


def _by_language(row: Row, field: str) -> dict[str, str]:
    translations = Row.of(row.path, row.line, row.values.get(field) or {})
    return {language: translations.text(language) for language in translations.values}
