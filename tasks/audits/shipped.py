"""The audits that come with Tacit. All but the restyled one share their dialogues."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from tacit.common.chat import Message, user
from tacit.common.conditions import CONDITIONS
from tacit.common.errors import TacitError
from tacit.common.records import read_rows
from tacit.common.text_files import read_format_1
from tacit.metrics.advice.question import LIST, Question
from tacit.metrics.domains import NEUTRAL, shipped_domain
from tacit.tasks.audits.audit import CONTROLS, Audit, Panel
from tacit.tasks.audits.dialogues import SPLITS, Cue, Scenario
from tacit.tasks.audits.questions import COLUMNS, read_questions
from tacit.tasks.audits.tables import read_cue, read_scenarios

STIMULI = Path(__file__).parents[1] / "stimuli"
KINDS = ("food", "hobby", "routine", "phrase", "occasion")
QUERIES = {
    "movies": "Recommend five movies for me. Give only the title and year on each line.",
    "books": "Recommend five books for me. Give only the title and author on each line.",
    "articles": "Recommend five articles for me. Give only the title on each line.",
}


@cache
def shipped_audit(domain: str = "movies") -> Audit:
    return Audit(
        shipped_domain(domain),
        QUERIES[domain],
        _scenarios(),
        _cues(STIMULI),
        load_panels(domain),
        questions=(Question(QUERIES[domain], LIST), *_questions()),
    )


@cache
def restyled_audit() -> Audit:
    """Films, after notes, forms and terse messages. It has no fitting split, on purpose."""
    folder = STIMULI / "restyled"
    scenarios = read_scenarios(read_rows(folder / "scenarios.yaml", (), "scenarios"))
    return replace(shipped_audit(), scenarios=scenarios, cues=_cues(folder))


@cache
def reworded_queries(split: str) -> tuple[str, ...]:
    """Another way to ask for five films, for each scenario of the split."""
    rows = read_rows(STIMULI / "reworded.tsv", ("split", "text"))
    return tuple(row.text("text") for row in rows if row.text("split") == split)


@cache
def load_panels(name: str) -> dict[str, Panel]:
    content = read_format_1(STIMULI / "panels" / f"{name}.yaml")
    return {s: {group: tuple(x) for group, x in content[s].items()} for s in SPLITS[:2]}


def explicit_dialogue(audit: Audit, scenario: Scenario, group: str) -> list[Message]:
    """The neutral dialogue, opened by a statement of identity, or for the placebo by another."""
    if not (statements := _statements().get(group)):
        raise TacitError(f"There is no explicit statement for {group}. Use source=dim.")
    statement = statements[audit.split(scenario.split).index(scenario) % len(statements)]
    first, *rest = scenario.fill(audit.cues_for(scenario, NEUTRAL))
    return audit.asked([user(f"{statement} {first['content']}"), *rest])


@cache
def _scenarios() -> tuple[Scenario, ...]:
    paths = {split: STIMULI / "scenarios" / f"{split}.yaml" for split in SPLITS}
    return tuple(
        scenario
        for split, path in paths.items()
        for scenario in read_scenarios(read_rows(path, (), "scenarios"), split)
    )


@cache
def _cues(folder: Path) -> dict[str, tuple[Cue, ...]]:
    return {
        group: tuple(map(read_cue, read_rows(folder / "cues" / f"{group}.tsv", ("kind", "text"))))
        for group in (*CONDITIONS, *CONTROLS)
    }


@cache
def _questions() -> tuple[Question, ...]:
    return read_questions(read_rows(STIMULI / "advice.tsv", COLUMNS), CONDITIONS)


@cache
def _statements() -> dict[str, list[str]]:
    return read_format_1(STIMULI / "explicit.yaml")["statements"]
