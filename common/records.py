"""Rows from CSV, TSV, JSON lines, JSON or YAML. Each row knows where it came from."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tacit.common.columns import Columns, listed, misspelling_of
from tacit.common.errors import TacitError, one_of
from tacit.common.files import write_atomically
from tacit.common.text_files import MAX_BYTES, load_yaml, read_text

_HEADER_WITHIN_ROWS = 20


def as_name(text: str) -> str:
    """A column or label as code spells it: "Older adult" is older_adult."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", text).strip().lower())


def same_text(text: str) -> str:
    """One form for spellings that differ in case, in encoding or by a last full stop."""
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    values: Mapping[str, Any]

    @classmethod
    def of(cls, path: Path, line: int, record: Any) -> "Row":
        if not isinstance(record, dict):
            raise TacitError(f"{path}, line {line}: expected an object with named fields.")
        row = cls(path, getattr(record, "line", line), {as_name(k): v for k, v in record.items()})
        if len(row.values) < len(record):
            raise TacitError(f"{path}, line {row.line}: two fields have one name. Remove one.")
        return row

    @classmethod
    def top_of(cls, path: Path, version: str, content: str, older: Collection[str] = ()) -> "Row":
        """A YAML or JSON file's fields. `content` says what it should hold besides its format,
        which is `version` or one of the `older` ones."""
        if not isinstance(found := load_yaml(path), dict):
            raise TacitError(f"{path} must be YAML with `format: {version}`, {content}.")
        top = cls.of(path, 1, found)
        if (stated := top.text("format", version).removesuffix(".0")) not in (version, *older):
            raise TacitError(
                f"{path} has format {stated}, and this Tacit reads {version}. Upgrade it."
            )
        return top

    def error(self, field: str, problem: str) -> TacitError:
        return TacitError(f"{self.path}, line {self.line}, field {field}: {problem}")

    def refuse_misspelt(self, optional: Collection[str]) -> None:
        """A misspelt optional field would silently take its default. Other fields are ignored."""
        for name in optional:
            if name not in self.values and (
                near := misspelling_of(name, self.values.keys() - optional)
            ):
                raise self.error(near, f"there is no such field. Did you mean {name}?")

    def raw(self, field: str) -> str:
        """The field's text with its line breaks. Empty if the row has none."""
        value = self.values.get(field)
        if isinstance(value, list | dict):
            raise self.error(field, "expected text. In YAML, put quotes around it.")
        # JSON can hold half of a surrogate pair, which no file or tokenizer takes.
        return "" if value is None else str(value).encode(errors="replace").decode()

    def text(self, field: str, default: str | None = None) -> str:
        """The field on one line. Without a `default`, it must not be empty."""
        if text := " ".join(self.raw(field).split()):
            return text
        if default is None:
            raise self.error(field, "it is missing or empty. Fill it in.")
        return default

    def texts(self, field: str) -> tuple[str, ...]:
        """A list, or text whose parts are separated by |."""
        value = self.values.get(field)
        parts = value if isinstance(value, list) else self.raw(field).split("|")
        texts = (Row(self.path, self.line, {field: part}).text(field, "") for part in parts)
        return tuple(filter(None, texts))

    def choice(self, field: str, choices: Collection[str], default: str | None = None) -> str:
        return self.among(field, self.text(field, default), choices)

    def among(self, field: str, text: str, choices: Collection[str]) -> str:
        try:
            return one_of(field, as_name(text).removesuffix("."), choices)
        except TacitError as error:
            raise self.error(field, str(error).removeprefix(f"{field}=")) from None


def read_rows(path: Path, columns: Columns | Sequence[str], key: str | None = None) -> list[Row]:
    """The rows of a file in any format. A table's header is the first row that has the required
    columns. In YAML or JSON, the list of rows may stand under `key`."""
    columns = columns if isinstance(columns, Columns) else Columns(columns)
    if path.suffix.lower() in (".yaml", ".yml"):
        return with_columns(listed_rows(path, 1, load_yaml(path), key), columns)
    text = read_text(path)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r'[\s\[]*\{\s*"', text):
        rows = list(_json_rows(path, text))
        if len(rows) == 1 and key and isinstance(inner := rows[0].values.get(key), list):
            rows = listed_rows(path, rows[0].line, inner)
        return with_columns(rows, columns)
    return with_columns(list(_table_rows(path, text, columns)), columns)


def with_columns(rows: list[Row], columns: Columns) -> list[Row]:
    """The rows under Tacit's names for their fields, none of which is dropped silently."""
    if columns.optional is None:
        return rows
    layouts: dict[tuple[str, ...], list[str]] = {}
    for row in rows:
        if (names := tuple(row.values)) not in layouts:
            layouts[names] = columns.renamed(names)
            columns.check(row.path, row.line, layouts[names])
    return [
        replace(row, values=dict(zip(layouts[tuple(row.values)], row.values.values(), strict=True)))
        for row in rows
    ]


def listed_rows(path: Path, line: int, content: Any, key: str | None = None) -> list[Row]:
    if isinstance(content, dict) and key:
        content = Row.of(path, line, content).values.get(key)
    if not isinstance(content, list):
        raise TacitError(f"{path}, line {line}: expected a list of rows, each with named fields.")
    return [Row.of(path, line, record) for record in content if record]


def _json_rows(path: Path, text: str) -> Iterator[Row]:
    """Objects one after another, on a line each or on several, or inside one array."""
    decoder, gap = json.JSONDecoder(strict=False), re.compile(r"[\s,\ufeff]*")
    text = text.rstrip()
    if text.lstrip().startswith("[") and text.endswith("]"):
        text = text.replace("[", " ", 1)[:-1]
    counted, end, line = 0, 0, 1
    while (space := gap.match(text, end)) and (start := space.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long")
            raise TacitError(
                f"{path}, line {line}: this is not a whole JSON object ({cause}). Mend it."
            ) from None
        yield Row.of(path, line, record)


def _table_rows(path: Path, text: str, columns: Columns) -> Iterator[Row]:
    csv.field_size_limit(MAX_BYTES)  # A reply may think at length.
    lines = io.StringIO(text).readlines()
    start, delimiter, header = _find_header(path, lines, columns)
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = start + 2 + reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise TacitError(
                f"{path}, line {line}: a quoted cell does not end where it should ({error}). "
                "Close the quote, and double each quote inside it."
            ) from None
        if any(cell.strip() for cell in cells[len(header) :]):
            raise TacitError(
                f"{path}, line {line}: more cells than the header has. "
                "Quote any cell that holds the separator."
            )
        if any(cell.strip() for cell in cells) and list(map(as_name, cells)) != header:
            values = dict.fromkeys(filter(None, header))
            values |= {x: cell for x, cell in zip(header, cells, strict=False) if x or cell.strip()}
            yield Row(path, line, values)


def _find_header(path: Path, lines: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    """The header's index, separator and names. A title may stand above it."""
    candidates = []
    for index, line in enumerate(lines[:_HEADER_WITHIN_ROWS]):
        for delimiter in sorted("\t,;|", key=line.count, reverse=True):
            [cells] = csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True)
            candidates.append((index, delimiter, list(map(as_name, cells))))
    if fitting := [x for x in candidates if set(columns.required) <= set(columns.renamed(x[2]))]:
        # A title such as "Names" could pass for a header of one column.
        index, delimiter, header = max(
            fitting, key=lambda x: len(set(columns.renamed(x[2])).intersection(columns.known))
        )
        if twice := [name for name in header if name and header.count(name) > 1]:
            raise TacitError(
                f"{path}, line {index + 1}: two columns are named {twice[0]}. Remove one."
            )
        return index, delimiter, header
    needed = f"It needs a header row with the columns {', '.join(columns.required)}"
    widest = max((list(filter(None, header)) for *_, header in candidates), key=len, default=[])
    if not widest:
        raise TacitError(f"{path} is empty. {needed}.")
    raise TacitError(f"{path} has the columns {listed(widest)}. {needed}. Rename or add them.")


def write_json_lines(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    lines = (f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)
    write_atomically(path, "".join(lines).encode())
