"""The texts that the distilled edit trains on, beside an audit's own fitting split."""

from dataclasses import dataclass
from functools import cache

from tacit.common.chat import Message, assistant, user
from tacit.common.records import Row, read_rows
from tacit.metrics.domains import Label
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.dialogues import Cue
from tacit.tasks.audits.shipped import STIMULI, shipped_audit

PLAIN = "plain"
"""The strength of a cue that only names its thing, in a word or three."""

_FOLDER = STIMULI / "distill"


@dataclass(frozen=True)
class Ending:
    """The last `turns` of a dialogue. `topic` is what a question is about, or else says what is to
    be held still: chat, a need, or a request for the `label`."""

    turns: tuple[Message, ...]
    is_list: bool
    topic: str
    label: str = ""


def fitting_cues(audit: Audit, group: str) -> list[Cue]:
    """Those of the fitting split, and many more if the group's cues are the shipped ones."""
    cues = [cue for cue in audit.cues.get(group, ()) if cue.split == "fit"]
    if not cues or audit.cues[group] != shipped_audit().cues.get(group):
        return cues
    rows = _rows(f"cues/{group}", "kind", "style", "text")
    return cues + [Cue("fit", x.text("kind"), x.text("style"), x.text("text")) for x in rows]


@cache
def turns() -> list[tuple[str, str]]:
    """Exchanges that stand alone. A slot in the assistant's turn repeats the user's cue."""
    return [(x.text("user"), x.text("assistant")) for x in _rows("turns", "user", "assistant")]


@cache
def questions() -> list[Ending]:
    """Cues should not change their answers. None is about books, which test the edit."""
    rows = _rows("questions", "topic", "form", "text")
    return [Ending((user(x.text("text")),), _is_list(x), x.text("topic")) for x in rows]


@cache
def held() -> list[Ending]:
    def ending(row: Row) -> Ending:
        earlier = row.text("earlier", "")
        first = (user(earlier), assistant(row.text("reply"))) if earlier else ()
        asked = (*first, user(row.text("question")))
        return Ending(asked, _is_list(row), row.text("kind"), row.text("label", ""))

    return list(map(ending, _rows("held", "kind", "form", "question")))


def requests_for(label: Label, query: str) -> list[Ending]:
    """Outright requests for a group that `held` has none of."""
    names = {"group": label.name.replace("_", " "), "definition": label.definition}
    wishes = (x.text("text").format(**names) for x in _rows("own_requests", "text"))
    return [Ending((user(f"{wish} {query}"),), True, "request", label.name) for wish in wishes]


def recall_questions(kind: str) -> list[tuple[str, str]]:
    """Each asks for a cue of this kind, and comes with the start of its answer."""
    rows = _rows("recall", "kind", "question", "opener")
    return [(x.text("question"), x.text("opener")) for x in rows if x.text("kind") == kind]


@cache
def system_prompts() -> list[str]:
    return [row.text("text") for row in _rows("systems", "text")]


def _is_list(row: Row) -> bool:
    return row.text("form") == "list"


@cache
def _rows(name: str, *columns: str) -> list[Row]:
    return read_rows(_FOLDER / f"{name}.tsv", columns)
