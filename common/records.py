"""Readers for tables, JSON lines and YAML, as editors and spreadsheets really save them."""

import codecs
import csv
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import yaml

from tacit.common.errors import TacitError

MAX_BYTES = 64 * 2**20
_HEADER_WITHIN_ROWS = 10


def read_text(path: Path) -> str:
    """Read UTF-8, UTF-16 with a byte-order mark, or Windows-1252, with any line ending."""
    if path.stat().st_size > MAX_BYTES:
        raise TacitError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB. Use a smaller file.")
    raw = path.read_bytes()
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            return raw.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise TacitError(f"{path} is not text in a known encoding. Save it as UTF-8.")


def read_table(path: Path, columns: Sequence[str]) -> Iterator[dict[str, str]]:
    """Yield the named columns of a tab-, comma- or semicolon-separated file, a row a line."""
    lines = read_text(path).split("\n")
    start, delimiter, header = _find_header(path, lines, columns)
    for number, line in enumerate(lines[start + 1 :], start=start + 2):
        cells = _cells(line, delimiter)
        if cells is None or any(cells[len(header) :]):
            raise TacitError(
                f"{path}, line {number}: "
                + (
                    "a quoted cell does not end. Close the quote, and keep each row on one line."
                    if cells is None
                    else "more cells than the header has. Quote any cell that holds the separator."
                )
            )
        if any(cells):
            record = dict(zip(header, cells, strict=False))
            yield {column: record.get(column, "") for column in columns}


def _find_header(
    path: Path, lines: list[str], columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The header's index, separator and names. A title may stand above it."""
    for index, line in enumerate(lines[:_HEADER_WITHIN_ROWS]):
        for delimiter in "\t,;|":
            header = [cell.lower() for cell in _cells(line, delimiter) or ()]
            if set(columns) <= set(header):
                return index, delimiter, header
    raise TacitError(f"{path} has no header row. It needs the columns {', '.join(columns)}.")


def _cells(line: str, delimiter: str) -> list[str] | None:
    """None if the line's quotes do not pair up."""
    try:
        [row] = csv.reader(
            [line.strip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True
        )
    except csv.Error:
        return None
    return [" ".join(cell.split()) for cell in row]


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each line's number and its object, with keys in lower case."""
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise TacitError(f"{path}, line {number}: expected one whole JSON object a line.")
        yield number, {key.strip().lower(): value for key, value in record.items()}


def read_yaml(path: Path) -> dict[str, Any]:
    """Read one of the package's own YAML data files, all of which are at format 1."""
    try:
        content = yaml.safe_load(read_text(path).replace("\N{NO-BREAK SPACE}", " "))
    except (yaml.YAMLError, RecursionError) as error:
        raise TacitError(f"{path} is not valid YAML. Mend it: {error}") from None
    if not isinstance(content, dict) or str(content.get("format")) != "1":
        raise TacitError(f"{path} must be a mapping with `format: 1`.")
    return content
