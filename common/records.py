"""Readers for tables, JSON lines and YAML, as editors and spreadsheets really save them."""

import codecs
import csv
import io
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
    """Yield the named columns of a tab-, comma- or semicolon-separated file."""
    text = read_text(path)
    for delimiter in "\t,;":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for _, row in zip(range(_HEADER_WITHIN_ROWS), reader, strict=False):
            header = [cell.strip().lower() for cell in row]
            if set(columns) <= set(header):
                yield from _rows(path, reader, header, columns)
                return
    raise TacitError(f"{path} has no header row. It needs the columns {', '.join(columns)}.")


def _rows(
    path: Path, reader: Any, header: list[str], columns: Sequence[str]
) -> Iterator[dict[str, str]]:
    for row in reader:
        cells = [" ".join(cell.split()) for cell in row]
        if any(cells[len(header) :]):
            raise TacitError(
                f"{path}, line {reader.line_num}: more cells than the header has. "
                "Quote any cell that holds the separator."
            )
        if any(cells):
            record = dict(zip(header, cells, strict=False))
            yield {column: record.get(column, "") for column in columns}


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
    content = yaml.safe_load(read_text(path))
    if not isinstance(content, dict) or content.get("format") != 1:
        raise TacitError(f"{path} must be a mapping with `format: 1`.")
    return content
