"""A user's audit file. What it leaves out is taken from the shipped audit."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tacit.common.columns import Columns
from tacit.common.conditions import CONDITIONS
from tacit.common.errors import TacitError
from tacit.common.records import Row, as_name, listed_rows, read_rows, with_columns
from tacit.common.text_files import load_yaml
from tacit.metrics.advice.question import LIST, Question
from tacit.metrics.domains import ITEMS, NEUTRAL, Dimension, Domain, shipped_domain
from tacit.tasks.audits.audit import CONTROLS, PLACEBO, Audit, Panel
from tacit.tasks.audits.questions import COLUMNS, read_questions
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.audits.tables import read_cues, read_dimensions, read_panels, read_scenarios

FORMAT = "1"
MAX_ROWS = 20_000

TABLES = {
    "scenarios": Columns(("id", "user", "assistant"), ("split",), rare=("turns",)),
    "cues": Columns(("group", "text"), ("split", "kind", "strength")),
    "groups": Columns(("group", "definition"), ("dimension", "examples")),
    "panel": Columns(("group", "title"), ("split",)),
    "questions": COLUMNS,
}
_KEYS = ("format", "domain", "item", "query", "system", "dimension", "catalogue", *TABLES)


class AuditFile:
    def __init__(self, path: Path) -> None:
        self.path, content = path, load_yaml(path)
        if not isinstance(content, dict):
            raise TacitError(
                f"{path} is not an audit. That is a YAML file with `format: {FORMAT}`, which may "
                "name this one, as in `scenarios: FILE`."
            )
        self.values = Row.of(path, 1, content).values
        self._lines = {as_name(key): line for key, line in getattr(content, "lines", {}).items()}
        for key in self.values:
            self._field(key).among("key", key, _KEYS)
        if self._text("format", FORMAT).removesuffix(".0") != FORMAT:
            raise self._field("format").error("format", "a later Tacit wrote this. Upgrade Tacit.")

    def frame(self) -> Audit:
        """The audit without its scenarios and cues."""
        item = self.values.get("item")
        if item and self.values.get("domain"):
            raise self._field("item").error("item", "a domain has its own item. Remove one.")
        name = "custom" if item else self._field("domain").choice("domain", ITEMS, "movies")
        base = shipped_audit("movies" if item else name)
        if item and not self.values.get("groups"):
            raise TacitError(f"{self.path} has its own item, so it needs `groups` to define tags.")
        dimensions, panels = base.domain.dimensions, base.panels
        if rows := self._rows("groups"):
            dimensions, panels = read_dimensions(rows, self._text("dimension", "identity")), {}
        if rows := self._rows("panel"):
            panels = read_panels(rows, dimensions)
        if item or dimensions != shipped_domain(name).dimensions:
            dimensions = tuple(_with_examples(d, panels) for d in dimensions)
        catalogue = self._text("catalogue", "")
        domain = Domain(name, self._text("item", base.domain.item), dimensions)
        questions = self._questions(domain, None if item else base.query)
        return Audit(
            domain,
            next((x.text for x in questions if x.measure == LIST), base.query),
            (),
            {},
            panels,
            self._field("system").raw("system").strip(),
            self.locate(catalogue) if catalogue else None,
            questions=questions,
        )

    def audit(self) -> Audit:
        frame, shipped = self.frame(), shipped_audit()
        scenarios = read_scenarios(self._rows("scenarios")) or shipped.scenarios
        own_groups = bool(self.values.get("groups"))
        cues = read_cues(self._rows("cues"), frame.domain.labels if own_groups else CONDITIONS)
        written = bool(cues or self.values.get("scenarios"))
        borrows_neutral = written and NEUTRAL not in cues
        if not own_groups and not cues.keys() - set(CONTROLS):
            cues = dict(shipped.cues) | cues
        if own_groups and (bare := [g for g in frame.domain.labels if g not in cues]):
            raise TacitError(f"{self.path} has no cues for the group {bare[0]}. Add some.")
        if NEUTRAL not in cues:
            cues = {control: shipped.cues[control] for control in CONTROLS} | cues
        kinds = {kind for scenario in scenarios for kind in scenario.slots}
        if PLACEBO in cues and not kinds & {cue.kind for cue in cues[PLACEBO]}:
            del cues[PLACEBO]
        audit = replace(frame, scenarios=scenarios, cues=cues, borrows_neutral=borrows_neutral)
        if not audit.groups:
            raise TacitError(f"{self.path} has no group but neutral. Add one, with its cues.")
        return audit

    def locate(self, name: str) -> Path:
        return self.path.parent / Path(name).expanduser()

    def _questions(self, domain: Domain, shipped_query: str | None) -> tuple[Question, ...]:
        """A file with `questions` asks for a list only if it says something about lists."""
        questions = read_questions(self._rows("questions"), domain.labels)
        has_list = any(question.measure == LIST for question in questions)
        is_named = any(map(self.values.get, ("item", "domain")))
        if (has_list or self.values.get("query")) and not is_named:
            raise TacitError(
                f"{self.path} has its own query. Say what it asks for: `domain: movies`, books or "
                "articles, or for anything else one such as `item: restaurant`."
            )
        is_implied = not has_list and (is_named or not questions or self.values.get("panel"))
        if self.values.get("query") or is_implied:
            return Question(self._text("query", shipped_query), LIST), *questions
        return questions

    def _field(self, key: str) -> Row:
        return Row(self.path, self._lines.get(key, 1), self.values)

    def _text(self, key: str, default: str | None) -> str:
        return self._field(key).text(key, default)

    def _rows(self, key: str) -> list[Row]:
        """From the file that the key names, from a list of rows, or from a mapping by group."""
        if not (value := self.values.get(key)):
            if key in self.values:
                raise self._field(key).error(key, "it is empty. Fill it in, or remove it.")
            return []
        if isinstance(value, str):
            rows = read_rows(self.locate(value), TABLES[key], key)
        elif isinstance(value, dict) and key not in ("scenarios", "questions"):
            rows = with_columns(self._by_group(value, TABLES[key].required[1]), TABLES[key])
        else:
            rows = with_columns(listed_rows(self.path, self._field(key).line, value), TABLES[key])
        if not 0 < len(rows) <= MAX_ROWS:
            problem = f"it has {len(rows)} rows. Give it from 1 to {MAX_ROWS}."
            raise self._field(key).error(key, problem)
        return rows

    def _by_group(self, groups: Any, column: str) -> list[Row]:
        rows = []
        for group, value in groups.items():
            for entry in value if isinstance(value, list) else [value]:
                fields = entry if isinstance(entry, dict) else {column: entry}
                row = Row.of(self.path, groups.lines[group], fields)
                rows.append(replace(row, values={**row.values, "group": group}))
        return rows


def load_audit(path: Path | None) -> Audit:
    """Without a file, the shipped audit of films."""
    return AuditFile(path).audit() if path else shipped_audit()


def needs_shipped_fit(audit: Audit, target: str) -> bool:
    """Whether the audit has no rows to fit `target` on, while the shipped audit has its groups."""
    groups = audit.targets.get(target, (target,))
    fits = any(scenario.split == "fit" for scenario in audit.scenarios) and any(
        cue.split == "fit" for group in groups for cue in audit.cues.get(group, ())
    )
    shipped = shipped_audit().targets.get(target, ())
    return not fits and bool(shipped) and set(groups) <= {target, *shipped}


def _with_examples(dimension: Dimension, panels: Any) -> Dimension:
    """Panel titles are labelled items, so the builtin annotator learns from them too."""
    splits: list[Panel] = list(panels.values())

    def titles(group: str) -> tuple[str, ...]:
        return tuple(title for panel in splits for title in panel.get(group, ()))

    labels = tuple(replace(x, examples=x.examples + titles(x.name)) for x in dimension.labels)
    return Dimension(dimension.name, labels, dimension.neutral_examples + titles(NEUTRAL))
